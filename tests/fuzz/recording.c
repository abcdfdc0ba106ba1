// A recording, and through it any command, played on a small level. Whatever it does, the level
// must then save, open again and go on as it would have.
#include "fuzz.h"

enum {
    TICKS = 12
};

static const char map[] =
    "Begin Actor Class=StaticMeshActor Name=Floor\n"
    "StaticMesh=Shapes.Box\nLocation=(Z=-100)\nEnd Actor\n"
    "Begin Actor Class=KActor Name=Box\n"
    "StaticMesh=Shapes.Box\nTag=Box\nEnd Actor\n"
    "Begin Actor Class=Trigger Name=Gate\n"
    "TriggerType=TT_AnyProximity\nEvent=Box\nEnd Actor\n";

static void run(ke_level *level, int ticks) {
    for (int i = 0; i < ticks; i++) {
        ke_level_tick(level);
    }
}

static void check_save(ke_level *level) {
    size_t size;
    char *text = ke_level_save_text(level, &size);
    ke_level *continued = ke_level_open_text(ke_level_registry(level), "save", text, size,
                                             &(ke_level_def){.threads = 1});
    expect(continued != NULL);
    run(level, 3);
    run(continued, 3);
    expect(ke_level_hash(continued) == ke_level_hash(level));
    ke_level_close(continued);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ke_log log = quiet_log();
    ke_registry *registry = ke_registry_new(&log);
    ke_level *level =
        ke_level_open_text(registry, "map", map, sizeof map - 1, &(ke_level_def){.threads = 1});
    if (ke_level_replay_text(level, "recording", (const char *)data, size)) {
        run(level, TICKS);
        if (ke_level_replay_ticks_left(level) == 0) {
            check_save(level);
        }
    }
    ke_level_close(level);
    ke_registry_free(registry);
    return 0;
}
