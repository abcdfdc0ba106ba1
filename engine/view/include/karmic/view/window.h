// A window with an OpenGL 3.3 core context, and its input.
#pragma once

#include <karmic/physics/math.h>

#define KV_API KP_API

// Why something failed, as a sentence for the user.
typedef struct kv_error {
    char text[320];
} kv_error;

typedef struct kv_window kv_window;

typedef struct kv_window_def {
    const char *title;
    int width, height;
    bool fullscreen;
    bool vsync;
    bool hidden; // only the context is wanted, as for a screenshot; needs no display
} kv_window_def;

typedef enum kv_event_type {
    KV_EVENT_QUIT,
    KV_EVENT_KEY_DOWN, // buttons are keys too, and a held key does not repeat
    KV_EVENT_KEY_UP,
    KV_EVENT_MOUSE_MOVE,
    KV_EVENT_FOCUS_LOST,
    // A game controller's triggers, and each direction of its sticks, are keys that go part way.
    KV_EVENT_KEY_PRESSURE,
} kv_event_type;

typedef struct kv_event {
    kv_event_type type;
    int key;
    float dx, dy;   // rightward and downward
    float pressure; // 0 to 1
} kv_event;

KV_API kv_window_def kv_default_window_def(void);
// NULL on failure. The context is current on the calling thread.
KV_API kv_window *kv_open_window(const kv_window_def *def, kv_error *error);
KV_API void kv_close_window(kv_window *window);

// False for a hidden window, and on a machine with no display.
KV_API bool kv_window_is_on_screen(const kv_window *window);
// In pixels, which on a dense screen are more than were asked for.
KV_API void kv_window_size(const kv_window *window, int *width, int *height);
KV_API void kv_set_fullscreen(kv_window *window, bool fullscreen);
// A captured mouse is hidden and moves without bounds.
KV_API void kv_capture_mouse(kv_window *window, bool captured);
KV_API void kv_swap_window(kv_window *window);

// False when no event is waiting.
KV_API bool kv_poll_event(kv_window *window, kv_event *event);
// Takes "W", "Space", "Left Shift", "LeftMouse", "PadA" and so on, in any letter case. A key is
// a place on the keyboard, named after the US layout. 0 for an unknown name.
KV_API int kv_key_from_name(const char *name);
