// bench-ragdolls FILE.ka...: drops every asset from 2 m in 20 orientations, and prints how many
// drops slept within 8 s, and the worst of their joints.
#include "ragdoll_drop.h"

#include "asset/skeletal/ka.h"
#include "object/mods.h"

#include <stdio.h>

enum {
    DROPS = 20
};

static const char map[] =
    "Begin Map\nBegin Actor Class=StaticMeshActor Name=Floor\n"
    "StaticMesh=Shapes.Box\nLocation=(Z=-50)\nDrawScale3D=(X=80,Y=80,Z=1)\n"
    "End Actor\nEnd Map\n";

static void measure(ke_level *level, const char *asset) {
    drop_result worst = {0, 0, {0, 0}};
    int slept = 0;
    for (uint32_t seed = 0; seed < DROPS; seed++) {
        drop_result drop = drop_ragdoll(level, asset, seed);
        slept += !isinf(drop.seconds);
        worst = (drop_result){
            kp_max(worst.seconds, drop.seconds),
            kp_max(worst.widest_gap, drop.widest_gap),
            {kp_max(worst.end.gap, drop.end.gap), kp_max(worst.end.excess, drop.end.excess)}};
    }
    printf("%-20s %6d %8.2f %8.2f %8.3f %8.2f\n", asset, slept, (double)worst.seconds,
           (double)worst.widest_gap * 1000, (double)worst.end.gap * 1000, (double)worst.end.excess);
}

int main(int count, char **paths) {
    ke_log log = {0};
    printf("%-20s %6s %8s %8s %8s %8s\n", "asset", "slept", "last s", "gap mm", "end mm",
           "end deg");
    for (int i = 1; i < count; i++) {
        ke_registry *registry = ke_registry_new(&log);
        ke_ka_file *file = ke_ka_read(paths[i], &log);
        ke_registry_add_path(registry, paths[i], &log);
        ke_level *level = ke_level_open_text(registry, "floor", map, sizeof map - 1,
                                             &(ke_level_def){.threads = 1});
        for (int k = 0; file && level && k < file->assets.count; k++) {
            measure(level, file->assets.items[k].id);
        }
        ke_level_close(level);
        ke_ka_free(file);
        ke_registry_free(registry);
    }
    return log.errors > 0;
}
