// A .psk that reads must take a ragdoll, and a .psa that reads must play.
#include "fuzz.h"

#include "asset/mesh_builder.h"
#include "asset/skeletal/actorx.h"
#include "asset/skeletal/anatomy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ke_log log = quiet_log();
    ke_span bytes = {(const char *)data, size};
    ke_mesh *mesh = ke_parse_psk("fuzz.psk", bytes, NULL, NULL, &log);
    expect(!mesh == (log.errors > 0));
    if (mesh) {
        ke_ka_file *file = ke_fit_ragdoll("Fuzz", mesh);
        expect(ke_ka_vet(file->assets.items, "fuzz.ka", &log));
        ke_ka_free(file);
    }
    ke_mesh_free(mesh);

    ke_skeleton *skeleton = ke_alloc(1, sizeof *skeleton);
    ke_add_bone(skeleton, "Lower", -1, kp_pose_identity());
    ke_parse_psa("fuzz.psa", bytes, skeleton, &log);
    for (int i = 0; i < skeleton->animations.count; i++) {
        kp_pose pose;
        ke_sample_animation(skeleton, &skeleton->animations.items[i], 1.7, i % 2 == 0, &pose);
        expect(kp_is_finite(pose.position));
    }
    ke_skeleton_free(skeleton);
    return 0;
}
