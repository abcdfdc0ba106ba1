// Bullet's sequential impulse solver at its default settings, without sleep.
#include "engine.h"

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

struct engine_world {
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::vector<std::unique_ptr<btTypedConstraint>> joints;
    btTriangleMesh mesh;
    btRigidBody fixed{0, nullptr, nullptr};
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broad_phase, &solver, &configuration};
};

const bool engine_capsules_lie_along_z = false;
const engine_extra_calls engine_extras = {};

static btVector3 to_bullet(kp_vec3 v) {
    return {v.x, v.y, v.z};
}

static btTransform to_bullet(kp_pose pose) {
    kp_quat q = pose.rotation;
    return btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_bullet(pose.position));
}

static kp_vec3 from_bullet(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}

// Bullet pads a hull by its margin, so the points are drawn in to keep the faces in place.
static btCollisionShape *create_icosahedron(float radius) {
    const float inradius_per_radius = 0.794654f;
    auto *hull = new btConvexHullShape;
    kp_vec3 points[12];
    icosahedron_points(radius - hull->getMargin() / inradius_per_radius, points);
    for (kp_vec3 point : points) {
        hull->addPoint(to_bullet(point));
    }
    return hull;
}

static btCollisionShape *create_mesh(btTriangleMesh *mesh, const scene *s) {
    for (int i = 0; i < 3 * s->triangle_count; i += 3) {
        const uint32_t *corners = &s->triangles[i];
        mesh->addTriangle(to_bullet(s->vertices[corners[0]]), to_bullet(s->vertices[corners[1]]),
                          to_bullet(s->vertices[corners[2]]));
    }
    return new btBvhTriangleMeshShape(mesh, true);
}

static btCollisionShape *create_shape(engine_world *w, const scene *s, const scene_shape &shape) {
    switch (shape.kind) {
    case SHAPE_SPHERE:
        return new btSphereShape(shape.radius);
    case SHAPE_CAPSULE:
        return new btCapsuleShape(shape.radius, 2 * shape.half_length);
    case SHAPE_BOX:
        return new btBoxShape(to_bullet(shape.half_extents));
    case SHAPE_ICOSAHEDRON:
        return create_icosahedron(shape.radius);
    default:
        return create_mesh(&w->mesh, s);
    }
}

static void create_body(engine_world *w, const scene *s, const scene_body &body) {
    btRigidBody::btRigidBodyConstructionInfo info(body.mass, nullptr, w->shapes[body.shape].get(),
                                                  to_bullet(body.inertia));
    info.m_startWorldTransform = to_bullet(body.pose);
    info.m_friction = sqrtf(FRICTION); // a pair multiplies them
    btRigidBody *made = w->bodies.emplace_back(new btRigidBody(info)).get();
    if (body.mass > 0) {
        made->setLinearVelocity(to_bullet(body.velocity));
        made->setActivationState(DISABLE_DEACTIVATION);
    }
    if (s->continuous) {
        made->setCcdMotionThreshold(0.05f);
        made->setCcdSweptSphereRadius(0.04f);
    }
    if (s->collisions) {
        w->dynamics.addRigidBody(made);
    } else {
        w->dynamics.addRigidBody(made, btBroadphaseProxy::DefaultFilter, 0);
    }
}

static btTypedConstraint *create_joint(engine_world *w, const scene *s, const scene_joint &joint) {
    btRigidBody &a = joint.parent == WORLD ? w->fixed : *w->bodies[joint.parent];
    btRigidBody &b = *w->bodies[joint.child];
    btTransform in_a = to_bullet(joint_frame_in(s, &joint, joint.parent));
    btTransform in_b = to_bullet(joint_frame_in(s, &joint, joint.child));
    if (joint.kind == JOINT_BALL) {
        return new btPoint2PointConstraint(a, b, in_a.getOrigin(), in_b.getOrigin());
    }
    if (joint.kind == JOINT_WELD) {
        return new btFixedConstraint(a, b, in_a, in_b);
    }
    if (joint.kind == JOINT_CONE) {
        auto *cone = new btConeTwistConstraint(a, b, in_a, in_b);
        cone->setLimit(joint.cone, joint.cone, joint.high);
        return cone;
    }
    // A hinge turns about its frames' Z.
    btTransform z_to_x(btQuaternion(btVector3(0, 1, 0), SIMD_HALF_PI));
    auto *hinge = new btHingeConstraint(a, b, in_a * z_to_x, in_b * z_to_x, true);
    if (joint.low < joint.high) {
        hinge->setLimit(joint.low, joint.high);
    }
    return hinge;
}

engine_world *engine_create(const scene *s, int /*threads*/) {
    auto *w = new engine_world;
    w->dynamics.setGravity(btVector3(0, -s->gravity, 0));
    for (int i = 0; i < s->shape_count; i++) {
        w->shapes.emplace_back(create_shape(w, s, s->shapes[i]));
    }
    for (int i = 0; i < s->body_count; i++) {
        create_body(w, s, s->bodies[i]);
    }
    for (int i = 0; i < s->joint_count; i++) {
        w->joints.emplace_back(create_joint(w, s, s->joints[i]));
        w->dynamics.addConstraint(w->joints[i].get(), true);
    }
    return w;
}

void engine_destroy(engine_world *world) {
    delete world;
}

void engine_step(engine_world *world) {
    world->dynamics.stepSimulation(STEP_SECONDS, 0);
}

void engine_set_servo_speed(engine_world *world, int joint, float speed) {
    auto *hinge = static_cast<btHingeConstraint *>(world->joints[joint].get());
    hinge->enableAngularMotor(true, speed, SERVO_MAX_TORQUE * STEP_SECONDS);
}

body_motion engine_read_body(engine_world *world, int body) {
    const btRigidBody &b = *world->bodies[body];
    btQuaternion q = b.getOrientation();
    return {{from_bullet(b.getCenterOfMassPosition()), {q.x(), q.y(), q.z(), q.w()}},
            from_bullet(b.getLinearVelocity()),
            from_bullet(b.getAngularVelocity())};
}

void engine_report(engine_world * /*world*/, figures * /*list*/) {
}
