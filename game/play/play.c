// karmic play: a level in a window.
#include "play/play.h"
#include "core/memory.h"
#include "core/text.h"
#include "interrupt.h"
#include "play/controls.h"
#include "play/display.h"
#include "play/hud.h"
#include "play/sounds.h"
#include "program.h"

#include <karmic/engine/mesh.h>
#include <karmic/engine/player.h>
#include <karmic/engine/units.h>
#include <karmic/engine/vehicle.h>

#include <time.h>

static const char first_map[] = "Courtyard";
static const double shortest_frame = 1.0 / 300, paused_frame = 1.0 / 20, mesh_check_interval = 0.5;

typedef struct game {
    kg_session *session;
    const char *map;
    const kg_level_source *source; // NULL unless another program is the host
    kg_settings settings;
    kg_display display;
    kg_sounds sounds;
    ke_log terminal; // where the session's messages went before the HUD had them too
    bool paused, quitting, leaving;

    ke_level *level; // NULL while it opens
    kv_scene *scene;
    kg_controls controls;
    kg_hud hud;
    float blend;
    float eye_height; // follows the player's a little late, which smooths stairs
    double next_mesh_check;
} game;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void show_message(void *context, const char *text) {
    game *self = context;
    kg_show_message(&self->hud, text);
    ke_note(&self->terminal, ke_at(NULL, 0), "%s", text);
}

static void play_sound(void *context, const char *name, kp_vec3 location, float volume) {
    game *self = context;
    if (self->level && self->sounds.mixer) {
        kg_play_sound(&self->sounds, self->level, name, location, volume);
    }
}

static void show_problem(void *context, const ke_message *message) {
    game *self = context;
    kg_show_problem(&self->hud, message->text);
    ke_report(&self->terminal, message->severity, message->place, "%s", message->cause);
}

static bool is_replaying(const game *self) {
    return ke_level_replay_ticks_left(self->level) > 0;
}

// By a command, so that a recording brings its player with it.
static ke_actor *spawn_player(ke_level *level) {
    char name[32] = "Player";
    for (int number = 2; ke_find_actor(level, name); number++) {
        snprintf(name, sizeof name, "Player%d", number);
    }
    char *command = ke_format("spawn PlayerPawn %s", name);
    ke_level_command(level, command, KE_FROM_USER);
    free(command);
    return ke_find_player(level);
}

static void look_as(game *self, const ke_actor *player) {
    ke_rotator view = ke_quat_to_rotator(ke_eye_pose(player, 1).rotation);
    self->controls.yaw = (float)view.yaw;
    self->controls.pitch = (float)view.pitch;
}

// A player who has fallen out of the world starts again. False if none can be made.
static bool provide_player(game *self) {
    if (is_replaying(self) || ke_find_player(self->level)) {
        return true;
    }
    const ke_actor *player = spawn_player(self->level);
    if (player) {
        look_as(self, player);
    }
    return player != NULL;
}

static void close_level(game *self) {
    kv_destroy_scene(self->scene);
    if (self->level) {
        ke_level_close(self->level);
    }
    self->scene = NULL;
    self->level = NULL;
}

// If the map no longer opens, the level that is being played goes on.
static bool open_level(game *self) {
    ke_host host = {
        .context = self, .show = show_message, .print = show_message, .sound = play_sound};
    self->hud = (kg_hud){0};
    const kg_options *options = &self->session->options;
    ke_level_def def = {host, options->threads, options->simd};
    ke_level *level = self->source ? self->source->open(self->source->context, &def)
                                   : kg_open_map(self->session, self->map, &host);
    if (!level) {
        return self->level != NULL;
    }
    close_level(self);
    self->level = level;
    if (!kg_start_recordings(self->session, level)) {
        return false;
    }
    const ke_actor *player = ke_find_player(level);
    if (player) {
        look_as(self, player);
    } else if (!ke_find_player_start(level)) {
        ke_warning(&self->session->log, ke_at(self->map, 0),
                   "there is no PlayerStart, so the player starts at the origin");
    }
    return provide_player(self);
}

static void set_paused(game *self, bool paused) {
    self->paused = paused;
    kg_release_keys(&self->controls);
    kv_capture_mouse(self->display.window, !paused && !is_replaying(self));
}

static void take_screenshot(game *self) {
    char *path = kg_picture_path(self->map, ke_level_ticks(self->level));
    if (kg_save_picture(&self->display, path, &self->session->log)) {
        char *text = ke_format("Saved %s", path);
        show_message(self, text);
        free(text);
    }
    free(path);
}

// False if the game cannot go on.
static bool act(game *self, unsigned actions) {
    if (actions & 1u << KG_FULLSCREEN) {
        self->settings.fullscreen = !self->settings.fullscreen;
        kv_set_fullscreen(self->display.window, self->settings.fullscreen);
    }
    if (actions & 1u << KG_SCREENSHOT) {
        take_screenshot(self);
    }
    // These two wait for a pause, since they lie next to the keys that walk.
    self->leaving |= self->paused && actions & 1u << KG_QUIT;
    self->quitting |= self->leaving;
    bool restarts = self->paused && actions & 1u << KG_RESTART;
    if (restarts && !open_level(self)) {
        return false;
    }
    if (restarts || actions & 1u << KG_PAUSE || (self->paused && actions & 1u << KG_FIRE)) {
        set_paused(self, !self->paused);
    }
    return true;
}

static bool handle_events(game *self) {
    kv_event event;
    while (kv_poll_event(self->display.window, &event)) {
        if (event.type == KV_EVENT_QUIT) {
            self->quitting = true;
        } else if (event.type == KV_EVENT_FOCUS_LOST) {
            // The game runs on, so that a file saved in an editor shows at once.
            kg_release_keys(&self->controls);
        } else if ((!self->paused || event.type != KV_EVENT_MOUSE_MOVE) &&
                   !act(self, kg_take_event(&self->controls, &self->settings, &event))) {
            return false;
        }
    }
    return true;
}

static void reload_changed_files(game *self) {
    const ke_log *log = &self->session->log;
    int problems = log->errors + log->warnings;
    bool changed = ke_registry_poll(self->session->registry);
    if (changed) {
        for (ke_actor *actor = ke_first_actor(self->level); actor; actor = ke_next_actor(actor)) {
            ke_object_refresh(&actor->object);
        }
        bool fullscreen = self->settings.fullscreen;
        self->settings = kg_read_settings(self->session->registry);
        self->settings.fullscreen = fullscreen;
    }
    if (now() >= self->next_mesh_check) {
        self->next_mesh_check = now() + mesh_check_interval;
        changed |= ke_level_reload_meshes(self->level) > 0;
    }
    if (changed && self->session->options.record) {
        ke_warning(&self->session->log, ke_at(self->session->options.record, 0),
                   "a recording holds no reloads, so its replay may diverge from here on");
    }
    if (changed && problems == log->errors + log->warnings) {
        memset(self->hud.problems, 0, sizeof self->hud.problems);
        show_message(self, "Reloaded");
    }
}

static bool advance(game *self, float seconds) {
    if (!provide_player(self)) {
        return false;
    }
    bool was_replaying = is_replaying(self);
    uint64_t ticks = ke_level_ticks(self->level);
    kg_chase(&self->controls, ke_driven_vehicle(ke_find_player(self->level)), self->blend, seconds);
    ke_input input = kg_steer(&self->controls, seconds);
    ke_level_set_input(self->level, &input);
    self->blend = ke_level_advance(self->level, seconds);
    if (ke_level_ticks(self->level) != ticks) {
        kg_forget_taps(&self->controls);
    }
    const ke_actor *player = was_replaying ? ke_find_player(self->level) : NULL;
    if (player) {
        look_as(self, player);
    }
    if (was_replaying && !is_replaying(self)) {
        show_message(self, "The replay is over, and the player is yours");
        set_paused(self, false);
    }
    kg_age_hud(&self->hud, seconds);
    return true;
}

// The view turns with the mouse at once, without waiting for a tick.
static kp_pose view_of(game *self, const ke_actor *player, float seconds) {
    kp_pose view = ke_eye_pose(player, self->blend);
    view.rotation = ke_rotator_to_quat(
        (ke_rotator){.pitch = (int32_t)self->controls.pitch, .yaw = (int32_t)self->controls.yaw});
    const ke_actor *vehicle = ke_driven_vehicle(player);
    if (vehicle) {
        return ke_chase_pose(vehicle, self->blend, view.rotation);
    }
    float behind = view.position.z - self->eye_height;
    bool eases = player->physics == KE_PHYS_WALKING && fabsf(behind) < 64;
    self->eye_height = view.position.z - (eases ? behind * expf(-18 * seconds) : 0);
    view.position.z = self->eye_height;
    return view;
}

static bool draw(game *self, float seconds) {
    kv_renderer *renderer = self->display.renderer;
    self->scene = self->scene ? self->scene : kv_create_scene(renderer, self->level);
    if (!self->scene) {
        return false;
    }
    kv_frame frame = kg_start_frame(&self->display, &self->settings);
    const ke_actor *player = ke_find_player(self->level);
    if (player) {
        frame.camera.pose = view_of(self, player, seconds);
    } else {
        kv_choose_camera(self->level, &frame.camera);
    }
    kv_draw_scene(self->scene, self->blend, ke_driven_vehicle(player) ? NULL : player, &frame);
    kg_hud_state state = {&self->settings, player, self->paused, is_replaying(self),
                          ke_level_has_ended(self->level)};
    kg_draw_hud(&self->hud, &state, renderer, &frame);
    kv_render(renderer, &frame);
    kv_show_picture(renderer, self->display.window);
    kv_swap_window(self->display.window);
    if (self->sounds.mixer) {
        kv_set_listener(self->sounds.mixer, frame.camera.pose);
    }
    return true;
}

// Where the screen does not pace the frames, this keeps the game from spinning.
static void wait_until(double time) {
    double left = time - now();
    if (left > 0) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(left * 1e9)}, NULL);
    }
}

static bool play_in_window(game *self) {
    ke_log *log = &self->session->log;
    self->sounds.mixer = kv_open_mixer(self->settings.volume);
    log->receive = show_problem;
    log->context = self;
    set_paused(self, false);
    bool going = draw(self, 0);
    for (double last = now(); going && !self->quitting && !kg_interrupted();) {
        wait_until(last + (self->paused ? paused_frame : shortest_frame));
        double time = now();
        float seconds = kp_min((float)(time - last), 0.25f);
        last = time;
        reload_changed_files(self);
        going =
            handle_events(self) && (self->paused || advance(self, seconds)) && draw(self, seconds);
    }
    log->receive = self->terminal.receive;
    log->context = self->terminal.context;
    const char *png = self->session->options.screenshot;
    return going && (!png || self->source || kg_save_picture(&self->display, png, log));
}

static bool play_unseen(game *self) {
    uint64_t ticks = is_replaying(self) ? ke_level_replay_ticks_left(self->level)
                                        : (uint64_t)3 * KE_TICKS_PER_SECOND;
    uint64_t done = 0;
    for (; done < ticks && !kg_interrupted(); done++) {
        ke_level_tick(self->level);
    }
    const char *chosen = self->session->options.screenshot;
    char *png =
        chosen ? ke_copy_string(chosen) : kg_picture_path(self->map, ke_level_ticks(self->level));
    bool saved = kg_draw_still(&self->display, &self->settings, self->level) &&
                 kg_save_picture(&self->display, png, &self->session->log);
    if (saved) {
        printf(
            "There is no display, so the level ran for %.3g s without a window. Its picture is "
            "%s\n",
            (double)done / KE_TICKS_PER_SECOND, png);
    }
    free(png);
    return saved;
}

int kg_play(kg_session *session) {
    const kg_options *options = &session->options;
    game self = {.session = session,
                 .map = options->operands.count ? options->operands.items[0] : first_map,
                 .terminal = session->log,
                 .settings = kg_read_settings(session->registry)};
    bool done = kg_check_writable(session, options->screenshot) && open_level(&self) &&
                kg_open_display(&self.display, &self.settings, false, &session->log);
    if (done) {
        kg_defer_interrupt();
        done = kv_window_is_on_screen(self.display.window) ? play_in_window(&self)
                                                           : play_unseen(&self);
        done &= kg_finish_recording(session, self.level);
    }
    close_level(&self);
    kg_close_sounds(&self.sounds);
    kg_close_display(&self.display);
    return kg_interrupted() ? KG_EXIT_INTERRUPTED : done ? KG_EXIT_DONE : KG_EXIT_BAD_INPUT;
}

kg_play_end kg_play_level(kg_session *session, const kg_display *display,
                          const kg_level_source *source) {
    game self = {.session = session,
                 .map = source->name,
                 .source = source,
                 .display = *display,
                 .terminal = session->log,
                 .settings = kg_read_settings(session->registry)};
    bool done = open_level(&self) && play_in_window(&self);
    kv_capture_mouse(display->window, false);
    close_level(&self);
    kg_close_sounds(&self.sounds);
    return !done ? KG_PLAY_FAILED : self.leaving ? KG_PLAY_LEFT : KG_PLAY_CLOSED;
}
