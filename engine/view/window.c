#include "pads.h"
#include "support.h"

#include <SDL.h>
#include <glad/gl.h>
#include <stdlib.h>

struct kv_window {
    SDL_Window *sdl;
    SDL_GLContext context;
    bool on_screen;
    kv_pads pads;
};

// Mouse buttons are numbered after the keyboard's keys.
enum {
    MOUSE_KEYS = SDL_NUM_SCANCODES
};

kv_window_def kv_default_window_def(void) {
    return (kv_window_def){.title = "Karmic", .width = 1280, .height = 720, .vsync = true};
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool start_video(void) {
#ifdef __linux__
    // Spares the user the complaints of each driver that SDL would try. SDL_VIDEODRIVER still wins.
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    }
#endif
    // Ctrl+C is the host's business.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    return SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
}

static bool create_context(kv_window *window, const kv_window_def *def) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    if (!window->on_screen) {
        flags |= SDL_WINDOW_HIDDEN;
    } else if (def->fullscreen) {
        flags |= SDL_WINDOW_FULLSCREEN_DESKTOP;
    }
    window->sdl = SDL_CreateWindow(def->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   def->width, def->height, flags);
    window->context = window->sdl ? SDL_GL_CreateContext(window->sdl) : NULL;
    return window->context && gladLoadGL((GLADloadfunc)SDL_GL_GetProcAddress) &&
           GLAD_GL_VERSION_3_3;
}

kv_window *kv_open_window(const kv_window_def *def, kv_error *error) {
    kv_window *window = calloc(1, sizeof *window);
    if (!window || !start_video()) {
        kv_fail(error, "cannot open a window: %s", window ? SDL_GetError() : "out of memory");
        free(window);
        return NULL;
    }
    window->on_screen = !def->hidden && SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") != 0;
    if (!create_context(window, def)) {
        kv_fail(error,
                "drawing needs OpenGL 3.3, which this machine does not offer (%.140s). Update the "
                "graphics driver, or install Mesa's software one (libgl1-mesa-dri on Debian)",
                SDL_GetError());
        kv_close_window(window);
        return NULL;
    }
    SDL_GL_SetSwapInterval(def->vsync);
    SDL_StopTextInput();
    if (window->on_screen) {
        kv_open_pads(&window->pads);
    }
    return window;
}

void kv_close_window(kv_window *window) {
    if (!window) {
        return;
    }
    kv_close_pads(&window->pads);
    if (window->context) {
        SDL_GL_DeleteContext(window->context);
    }
    if (window->sdl) {
        SDL_DestroyWindow(window->sdl);
    }
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    free(window);
}

bool kv_window_is_on_screen(const kv_window *window) {
    return window->on_screen;
}

void kv_window_size(const kv_window *window, int *width, int *height) {
    SDL_GL_GetDrawableSize(window->sdl, width, height);
}

void kv_set_fullscreen(kv_window *window, bool fullscreen) {
    SDL_SetWindowFullscreen(window->sdl, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void kv_capture_mouse(kv_window *window, bool captured) {
    SDL_SetRelativeMouseMode(captured && window->on_screen ? SDL_TRUE : SDL_FALSE);
}

void kv_swap_window(kv_window *window) {
    SDL_GL_SwapWindow(window->sdl);
}

static kv_event key_event(Uint8 state, int key) {
    return (kv_event){.type = state == SDL_PRESSED ? KV_EVENT_KEY_DOWN : KV_EVENT_KEY_UP,
                      .key = key};
}

static bool translate(const SDL_Event *from, kv_event *to) {
    switch (from->type) {
    case SDL_QUIT:
        *to = (kv_event){.type = KV_EVENT_QUIT};
        return true;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        *to = key_event(from->key.state, (int)from->key.keysym.scancode);
        return !from->key.repeat;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        *to = key_event(from->button.state, MOUSE_KEYS + from->button.button);
        return true;
    case SDL_MOUSEMOTION:
        *to = (kv_event){.type = KV_EVENT_MOUSE_MOVE,
                         .dx = (float)from->motion.xrel,
                         .dy = (float)from->motion.yrel};
        return true;
    case SDL_WINDOWEVENT:
        *to = (kv_event){.type = KV_EVENT_FOCUS_LOST};
        return from->window.event == SDL_WINDOWEVENT_FOCUS_LOST;
    default:
        return false;
    }
}

bool kv_poll_event(kv_window *window, kv_event *event) {
    SDL_Event raw;
    while (!kv_next_pad_event(&window->pads, event)) {
        if (!window->on_screen || !SDL_PollEvent(&raw)) {
            return false;
        }
        if (translate(&raw, event)) {
            return true;
        }
        kv_note_pad_event(&window->pads, &raw);
    }
    return true;
}

int kv_key_from_name(const char *name) {
    static const char *const buttons[] = {"LeftMouse", "MiddleMouse", "RightMouse", "Mouse4",
                                          "Mouse5"};
    for (int i = 0; i < (int)SDL_arraysize(buttons); i++) {
        if (SDL_strcasecmp(name, buttons[i]) == 0) {
            return MOUSE_KEYS + SDL_BUTTON_LEFT + i;
        }
    }
    int pad_key = kv_pad_key_from_name(name);
    return pad_key ? pad_key : (int)SDL_GetScancodeFromName(name);
}
