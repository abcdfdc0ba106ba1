// Jolt Physics at its default settings, without its own damping and sleep.
#include "jolt_joints.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <memory>
#include <vector>

using namespace JPH;

namespace {

constexpr ObjectLayer fixed_layer = 0, moving_layer = 1, aloof_layer = 2, layer_count = 3;
constexpr uint broad_layer_count = 2;
constexpr uint max_pairs = 65536, max_contacts = 32768, scratch_bytes = 64 << 20;

// A body's subgroup is its index in the scene.
class jointed_pair_filter final : public GroupFilter {
  public:
    explicit jointed_pair_filter(const scene *s) : source(s) {
    }

    bool CanCollide(const CollisionGroup &first, const CollisionGroup &second) const override {
        int a = static_cast<int>(first.GetSubGroupID());
        int b = static_cast<int>(second.GetSubGroupID());
        return joint_between(source, a, b) == NO_JOINT;
    }

  private:
    const scene *source;
};

kp_vec3 from_jolt(Vec3 v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

ShapeRefC create_mesh(const scene *s) {
    VertexList vertices;
    IndexedTriangleList triangles;
    for (int i = 0; i < s->vertex_count; i++) {
        vertices.emplace_back(s->vertices[i].x, s->vertices[i].y, s->vertices[i].z);
    }
    for (int i = 0; i < 3 * s->triangle_count; i += 3) {
        triangles.emplace_back(s->triangles[i], s->triangles[i + 1], s->triangles[i + 2], 0);
    }
    return MeshShapeSettings(vertices, triangles).Create().Get();
}

ShapeRefC create_icosahedron(float radius) {
    kp_vec3 corners[12];
    icosahedron_points(radius, corners);
    Array<Vec3> points;
    for (kp_vec3 corner : corners) {
        points.push_back(to_jolt(corner));
    }
    return ConvexHullShapeSettings(points, cDefaultConvexRadius).Create().Get();
}

ShapeRefC create_shape(const scene *s, const scene_shape &shape) {
    switch (shape.kind) {
    case SHAPE_SPHERE:
        return new SphereShape(shape.radius);
    case SHAPE_CAPSULE:
        return new CapsuleShape(shape.half_length, shape.radius);
    case SHAPE_BOX:
        return new BoxShape(to_jolt(shape.half_extents));
    case SHAPE_ICOSAHEDRON:
        return create_icosahedron(shape.radius);
    default:
        return create_mesh(s);
    }
}

BodyCreationSettings body_settings(const scene *s, const scene_body &body, const Shape *shape) {
    bool moves = body.mass > 0;
    ObjectLayer layer = body.hits_only_static ? aloof_layer : moving_layer;
    BodyCreationSettings settings(shape, to_jolt(body.pose.position), to_jolt(body.pose.rotation),
                                  moves ? EMotionType::Dynamic : EMotionType::Static,
                                  moves ? layer : fixed_layer);
    settings.mFriction = FRICTION;
    settings.mLinearDamping = body.drag;
    settings.mAngularDamping = 0;
    settings.mAllowSleeping = false;
    settings.mLinearVelocity = to_jolt(body.velocity);
    settings.mMotionQuality = s->continuous ? EMotionQuality::LinearCast : EMotionQuality::Discrete;
    settings.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride.mMass = body.mass;
    settings.mMassPropertiesOverride.mInertia = Mat44::sScale(to_jolt(body.inertia));
    return settings;
}

} // namespace

struct engine_world {
    const scene *source;
    Factory factory;
    BroadPhaseLayerInterfaceTable broad_layers{layer_count, broad_layer_count};
    ObjectLayerPairFilterTable layer_pairs{layer_count};
    std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> broad_filter;
    TempAllocatorImpl scratch{scratch_bytes};
    JobSystemThreadPool jobs;
    PhysicsSystem system;
    std::vector<Body *> bodies;
    std::vector<Constraint *> joints;
    std::vector<int> breakable;
};

const bool engine_capsules_lie_along_z = false;

static void start_system(engine_world *w, const scene *s, int threads) {
    Factory::sInstance = &w->factory;
    RegisterTypes();
    w->jobs.Init(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1);
    w->broad_layers.MapObjectToBroadPhaseLayer(fixed_layer, BroadPhaseLayer(0));
    w->broad_layers.MapObjectToBroadPhaseLayer(moving_layer, BroadPhaseLayer(1));
    w->broad_layers.MapObjectToBroadPhaseLayer(aloof_layer, BroadPhaseLayer(1));
    if (s->collisions) {
        w->layer_pairs.EnableCollision(aloof_layer, fixed_layer);
        w->layer_pairs.EnableCollision(moving_layer, fixed_layer);
        w->layer_pairs.EnableCollision(moving_layer, moving_layer);
    }
    w->broad_filter = std::make_unique<ObjectVsBroadPhaseLayerFilterTable>(
        w->broad_layers, broad_layer_count, w->layer_pairs, layer_count);
    w->system.Init(s->body_count, 0, max_pairs, max_contacts, w->broad_layers, *w->broad_filter,
                   w->layer_pairs);
    w->system.SetGravity(Vec3(0, -s->gravity, 0));
}

engine_world *engine_create(const scene *s, int threads) {
    RegisterDefaultAllocator();
    auto *w = new engine_world;
    w->source = s;
    start_system(w, s, threads);

    std::vector<ShapeRefC> shapes(s->shape_count);
    for (int i = 0; i < s->shape_count; i++) {
        shapes[i] = create_shape(s, s->shapes[i]);
    }
    Ref<GroupFilter> filter = s->joint_count > 0 ? new jointed_pair_filter(s) : nullptr;
    BodyInterface &bodies = w->system.GetBodyInterfaceNoLock();
    for (int i = 0; i < s->body_count; i++) {
        BodyCreationSettings settings = body_settings(s, s->bodies[i], shapes[s->bodies[i].shape]);
        settings.mCollisionGroup = CollisionGroup(filter, 0, i);
        w->bodies.push_back(bodies.CreateBody(settings));
        bodies.AddBody(w->bodies[i]->GetID(), EActivation::Activate);
    }
    for (int i = 0; i < s->joint_count; i++) {
        const scene_joint &joint = s->joints[i];
        Body &parent = joint.parent == WORLD ? Body::sFixedToWorld : *w->bodies[joint.parent];
        w->joints.push_back(create_joint(joint, parent, *w->bodies[joint.child]));
        w->system.AddConstraint(w->joints[i]);
        if (joint.break_force > 0) {
            w->breakable.push_back(i);
        }
    }
    w->system.OptimizeBroadPhase();
    return w;
}

void engine_destroy(engine_world *world) {
    UnregisterTypes();
    delete world;
}

// Jolt leaves this to its user, so it is timed as part of the step. Only welds break.
static void break_welds(engine_world *world) {
    for (int joint : world->breakable) {
        auto *weld = static_cast<FixedConstraint *>(world->joints[joint]);
        float force = weld->GetTotalLambdaPosition().Length() / STEP_SECONDS;
        if (force > world->source->joints[joint].break_force) {
            weld->SetEnabled(false);
        }
    }
}

void engine_step(engine_world *world) {
    if (world->system.Update(STEP_SECONDS, 1, &world->scratch, &world->jobs) !=
        EPhysicsUpdateError::None) {
        std::fputs("bench: jolt: a buffer filled up, so contacts were dropped\n", stderr);
        std::exit(1);
    }
    break_welds(world);
}

void engine_set_servo_speed(engine_world *world, int joint, float speed) {
    static_cast<HingeConstraint *>(world->joints[joint])->SetTargetAngularVelocity(speed);
}

static void aim_joint(engine_world *world, int joint, kp_vec3 turn) {
    aim_constraint(world->source->joints[joint], *world->joints[joint], turn);
}

static bool is_broken(engine_world *world, int joint) {
    return !world->joints[joint]->GetEnabled();
}

const engine_extra_calls engine_extras = {aim_joint, is_broken};

body_motion engine_read_body(engine_world *world, int body) {
    const Body &b = *world->bodies[body];
    Quat q = b.GetRotation();
    return {{from_jolt(b.GetPosition()), {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}},
            from_jolt(b.GetLinearVelocity()),
            from_jolt(b.GetAngularVelocity())};
}

void engine_report(engine_world * /*world*/, figures * /*list*/) {
}
