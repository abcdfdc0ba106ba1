#include "fixture.h"

#include "level/services.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct probe {
    ke_actor actor;
    char *on_begin, *on_trigger, *on_touch, *on_timer, *on_destroyed;
    float period;
    int32_t triggers, ticks;
} probe;

static const char trace_key;

static void free_trace(void *storage) {
    ke_text_free(storage);
}

static ke_text *trace_of(const ke_level *level) {
    return ke_level_storage(level, &trace_key, sizeof(ke_text), free_trace);
}

static void note(ke_actor *self, const char *handler, const char *line) {
    ke_text_printf(trace_of(self->level), "%s.%s ", ke_actor_name(self), handler);
    if (line) {
        ke_level_command(self->level, line, KE_FROM_MAP);
    }
}

static void pre_begin_play(ke_actor *self) {
    note(self, "pre", NULL);
}

static void begin_play(ke_actor *self) {
    ke_set_timer(self, ((probe *)self)->period, true);
    note(self, "begin", ((probe *)self)->on_begin);
}

static void post_begin_play(ke_actor *self) {
    note(self, "post", NULL);
}

static void destroyed(ke_actor *self) {
    note(self, "destroyed", ((probe *)self)->on_destroyed);
}

static void timer(ke_actor *self) {
    note(self, "timer", ((probe *)self)->on_timer);
}

static void trigger(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other;
    ((probe *)self)->triggers++;
    note(self, "trigger", ((probe *)self)->on_trigger);
    ke_trigger_event(self->level, self->event, self, instigator);
}

static void touch(ke_actor *self, ke_actor *other) {
    (void)other;
    note(self, "touch", ((probe *)self)->on_touch);
}

static void untouch(ke_actor *self, ke_actor *other) {
    (void)other;
    note(self, "untouch", NULL);
}

static void bump(ke_actor *self, ke_actor *other) {
    (void)other;
    note(self, "bump", NULL);
}

static void begin_open(ke_actor *self) {
    note(self, "opened", NULL);
}

static void end_open(ke_actor *self) {
    note(self, "closed", NULL);
}

static void count_tick(ke_actor *self, float seconds) {
    (void)seconds;
    ((probe *)self)->ticks++;
}

static void ignore_trigger(ke_actor *self, ke_actor *other, ke_actor *instigator) {
    (void)other, (void)instigator;
    note(self, "ignored", NULL);
}

static const ke_class_def probe_class = {
    .name = "Probe",
    .parent = "Actor",
    .size = sizeof(probe),
    .properties =
        (const ke_property[]){{KE_PROPERTY("OnBegin", KE_STRING, probe, on_begin)},
                              {KE_PROPERTY("OnTrigger", KE_STRING, probe, on_trigger)},
                              {KE_PROPERTY("OnTouch", KE_STRING, probe, on_touch)},
                              {KE_PROPERTY("OnTimer", KE_STRING, probe, on_timer)},
                              {KE_PROPERTY("OnDestroyed", KE_STRING, probe, on_destroyed)},
                              {KE_PROPERTY("Period", KE_FLOAT, probe, period)},
                              {KE_PROPERTY("Triggers", KE_INT, probe, triggers)},
                              {KE_PROPERTY("Ticks", KE_INT, probe, ticks)},
                              {0}},
    .states =
        (const ke_state[]){
            {"Open", .handlers = &(const ke_handlers){.begin_state = begin_open,
                                                      .end_state = end_open,
                                                      .tick = count_tick}},
            {"Ajar", .parent = "Open", .handlers = &(const ke_handlers){.trigger = ignore_trigger}},
            {"Deaf", .handlers = &(const ke_handlers){.trigger = ignore_trigger}},
            {0}},
    .handlers = &(const ke_handlers){.pre_begin_play = pre_begin_play,
                                     .begin_play = begin_play,
                                     .post_begin_play = post_begin_play,
                                     .destroyed = destroyed,
                                     .timer = timer,
                                     .trigger = trigger,
                                     .touch = touch,
                                     .untouch = untouch,
                                     .bump = bump},
};

static const char prize_source[] =
    "class Prize extends Probe;\n"
    "var() int Worth;\nvar() array<string> Notes;\n"
    "defaultproperties\n{\nWorth=3\n}\n";

static void keep_message(void *context, const ke_message *message) {
    ke_text_printf(&((fixture *)context)->messages, "%s\n", message->text);
}

static void keep_print(void *context, const char *text) {
    ke_text_printf(&((fixture *)context)->printed, "%s\n", text);
}

static void keep_event(void *context, const ke_actor *actor, ke_event event,
                       const ke_actor *other) {
    ke_text_printf(&((fixture *)context)->events, "%" PRIu64 ":%s.%s(%s) ",
                   ke_level_ticks(actor->level), ke_actor_name(actor), ke_event_name(event),
                   ke_actor_name(other));
}

fixture *try_text(const char *text) {
    fixture *test = ke_alloc(1, sizeof *test);
    test->log = (ke_log){.receive = keep_message, .context = test};
    test->registry = ke_registry_new(&test->log);
    require(ke_registry_add_class(test->registry, &probe_class));
    require(ke_registry_add_text(test->registry, "Prizes/Classes/Prize.uc", prize_source,
                                 sizeof prize_source - 1));
    ke_level_def def = {
        .host = {.context = test, .event = keep_event, .show = keep_print, .print = keep_print},
        .threads = 1};
    test->level = ke_level_open_text(test->registry, "test.t3d", text, strlen(text), &def);
    return test;
}

fixture *try_actors(const char *const *actors) {
    ke_text map = {0};
    ke_text_add(&map, "Begin Map\n");
    for (; *actors; actors++) {
        ke_text_add(&map, *actors);
    }
    ke_text_add(&map, "End Map\n");
    fixture *test = try_text(map.chars);
    ke_text_free(&map);
    return test;
}

fixture *open_actors(const char *const *actors) {
    fixture *test = try_actors(actors);
    assert_silent(test);
    require(test->level);
    return test;
}

fixture *reopen(fixture *saved) {
    size_t size;
    char *text = ke_level_save_text(saved->level, &size);
    require(text);
    fixture *test = try_text(text);
    free(text);
    assert_silent(test);
    require(test->level);
    return test;
}

void close_map(fixture *test) {
    ke_level_close(test->level);
    ke_registry_free(test->registry);
    ke_text_free(&test->messages);
    ke_text_free(&test->printed);
    ke_text_free(&test->events);
    free(test);
}

void run_ticks(fixture *test, int ticks) {
    for (int i = 0; i < ticks; i++) {
        ke_level_tick(test->level);
    }
}

void command(fixture *test, const char *line) {
    if (!ke_level_command(test->level, line, KE_FROM_USER)) {
        fail_msg("%s failed: %s", line, ke_text_string(&test->messages));
    }
}

ke_actor *actor_called(fixture *test, const char *name) {
    ke_actor *actor = ke_find_actor(test->level, name);
    require(actor);
    return actor;
}

const char *trace(fixture *test) {
    return ke_text_string(trace_of(test->level));
}

void clear_trace(fixture *test) {
    ke_text_truncate(trace_of(test->level), 0);
    ke_text_truncate(&test->events, 0);
}

int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) {
        count++;
    }
    return count;
}

char *temporary_file(void) {
    const char *folder = getenv("TMPDIR");
    char *path = ke_format("%s/karmic-level-XXXXXX", folder ? folder : "/tmp");
    int file = mkstemp(path);
    require(file >= 0);
    close(file);
    return path;
}
