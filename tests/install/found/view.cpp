// Calls each of the three libraries from C++.
#include <karmic/engine/registry.h>
#include <karmic/physics.h>
#include <karmic/view/window.h>

int main() {
    ke_registry *registry = ke_registry_new(nullptr);
    bool works = ke_registry_find_class(registry, "KHinge") && kv_key_from_name("Space") &&
                 kp_default_joint_def(KP_JOINT_HINGE).enabled;
    ke_registry_free(registry);
    return works ? 0 : 1;
}
