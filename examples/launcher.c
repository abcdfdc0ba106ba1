// A program that embeds the engine. It declares an actor class, opens a map from memory, runs its
// own main loop, and reads poses as a renderer would.
//
// A ball drops onto a Launcher, which throws it back up and then needs a moment to recharge.
#include <karmic/engine/karma.h>
#include <karmic/engine/level.h>

#include <stdio.h>
#include <string.h>

typedef struct launcher {
    ke_actor actor; // the parent's struct comes first
    float speed, recharge_time;
    int32_t launches;
} launcher;

// Maps, `set`, `--watch` and saved games all work from this table.
static const ke_property launcher_properties[] = {
    {KE_PROPERTY("Speed", KE_FLOAT, launcher, speed), .unit = KE_UU_PER_S, .range = KE_AT_LEAST(0),
     .help = "How fast a body leaves it."},
    {KE_PROPERTY("RechargeTime", KE_FLOAT, launcher, recharge_time), .unit = KE_SECONDS,
     .range = KE_ABOVE(0), .help = "How long it rests after a launch."},
    {KE_PROPERTY("Launches", KE_INT, launcher, launches), .flags = KE_READ_ONLY,
     .help = "How many bodies it has thrown."},
    {0}};

static void launch(ke_actor *self, ke_actor *other) {
    launcher *pad = (launcher *)self;
    if (!ke_k_is_simulated(other)) {
        return;
    }
    other->velocity.z = pad->speed;
    ke_field_changed(&other->object, &other->velocity);
    pad->launches++;
    ke_trigger_event(self->level, self->event, self, other);
    ke_goto_state(self, "Recharging");
}

static void start_recharging(ke_actor *self) {
    ke_set_timer(self, ((launcher *)self)->recharge_time, false);
}

static void finish_recharging(ke_actor *self) {
    ke_level_show(self->level, "The launcher is ready again.");
    ke_goto_state(self, "Ready");
}

static const ke_handlers ready = {.touch = launch};
static const ke_handlers recharging = {.begin_state = start_recharging, .timer = finish_recharging};

static const ke_state launcher_states[] = {{.name = "Ready", .is_auto = true, .handlers = &ready},
                                           {.name = "Recharging", .handlers = &recharging},
                                           {0}};

static const ke_class_def launcher_class = {
    .name = "Launcher",
    .parent = "Actor",
    .package = "Example",
    .help = "Throws up the bodies that touch it, and sends its Event.",
    .size = sizeof(launcher),
    .properties = launcher_properties,
    .defaults = "bCollideActors=True\nSpeed=400\nRechargeTime=0.5\n",
    .states = launcher_states,
};

static const char map[] =
    "Begin Map\n"
    "Begin Actor Class=Launcher Name=Pad\n"
    "    Speed=10m/s\n"
    "End Actor\n"
    "Begin Actor Class=KActor Name=Ball\n"
    "    StaticMesh=StaticMesh'Shapes.Sphere'\n"
    "    DrawScale=0.4\n"
    "    Location=(Z=160)\n"
    "    KParams.KStartEnabled=True\n"
    "End Actor\n"
    "End Map\n";

static void on_message(void *context, const ke_message *message) {
    (void)context;
    fprintf(stderr, "%s\n", message->text);
}

static void on_show(void *context, const char *text) {
    (void)context;
    puts(text);
}

static void draw(const ke_level *level, float blend) {
    for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        if (actor->draw_type == KE_DT_STATIC_MESH && !actor->hidden) {
            kp_pose pose = ke_actor_drawn_pose(actor, blend);
            printf("%*s\n", 4 + (int)(pose.position.z / 4), ke_actor_name(actor));
        }
    }
}

// Three seconds at 11 frames a second. The level ticks at 60 Hz whatever the frame rate.
static bool play(ke_level *level) {
    for (int frame = 0; frame < 33; frame++) {
        draw(level, ke_level_advance(level, 1.0 / 11));
    }
    int launches = ((launcher *)ke_find_actor(level, "Pad"))->launches;
    printf("%d launches\n", launches);
    return launches == 3;
}

int main(void) {
    ke_log log = {.receive = on_message};
    ke_registry *registry = ke_registry_new(&log);
    ke_registry_add_class(registry, &launcher_class);

    ke_level_def def = {.host = {.show = on_show}};
    ke_level *level = ke_level_open_text(registry, "example", map, strlen(map), &def);
    bool succeeded = level && play(level) && log.warnings == 0;

    ke_level_close(level);
    ke_registry_free(registry);
    return succeeded ? 0 : 1;
}
