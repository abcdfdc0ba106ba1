// The Open Dynamics Engine's QuickStep solver at its default settings.
#include "engine.h"

#include <ode/ode.h>

#include <stdlib.h>

enum {
    CORNERS = 12,
    FACES = 20,
    CONTACTS_A_PAIR = 4
};

// ODE keeps pointers to these.
typedef struct convex_data {
    dReal planes[FACES][4], points[CORNERS][3];
    unsigned polygons[FACES][4];
} convex_data;

struct engine_world {
    const scene *scene;
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    dTriMeshDataID mesh;
    convex_data icosahedron;
    dBodyID *bodies; // null where static
    dJointID *joints;
};

const bool engine_capsules_lie_along_z = true;
const engine_extra_calls engine_extras = {0};

// The faces are the triples of corners whose plane lies furthest from the centre.
static void describe_icosahedron(convex_data *data, float radius) {
    kp_vec3 p[CORNERS];
    icosahedron_points(radius, p);
    for (int i = 0; i < CORNERS; i++) {
        dAssignVector3(data->points[i], p[i].x, p[i].y, p[i].z);
    }
    int faces = 0;
    for (int triple = 0; triple < CORNERS * CORNERS * CORNERS; triple++) {
        int a = triple % CORNERS, b = triple / CORNERS % CORNERS, c = triple / CORNERS / CORNERS;
        kp_vec3 n = kp_normalize(kp_cross(kp_sub(p[b], p[a]), kp_sub(p[c], p[a])));
        float offset = kp_dot(n, p[a]);
        if (a < b && a < c && offset > 0.75f * radius) {
            dAssignVector3(data->planes[faces], n.x, n.y, n.z);
            data->planes[faces][3] = offset;
            unsigned *polygon = data->polygons[faces++];
            polygon[0] = 3, polygon[1] = a, polygon[2] = b, polygon[3] = c;
        }
    }
}

static dGeomID create_geom(engine_world *w, const scene_shape *shape) {
    const scene *s = w->scene;
    kp_vec3 size = kp_scale(shape->half_extents, 2);
    convex_data *convex = &w->icosahedron;
    switch (shape->kind) {
    case SHAPE_SPHERE:
        return dCreateSphere(w->space, shape->radius);
    case SHAPE_CAPSULE:
        return dCreateCapsule(w->space, shape->radius, 2 * shape->half_length);
    case SHAPE_BOX:
        return dCreateBox(w->space, size.x, size.y, size.z);
    case SHAPE_ICOSAHEDRON:
        describe_icosahedron(convex, shape->radius);
        return dCreateConvex(w->space, convex->planes[0], FACES, convex->points[0], CORNERS,
                             convex->polygons[0]);
    default:
        dGeomTriMeshDataBuildSingle(w->mesh, s->vertices, sizeof(kp_vec3), s->vertex_count,
                                    s->triangles, 3 * s->triangle_count, 3 * sizeof(uint32_t));
        return dCreateTriMesh(w->space, w->mesh, NULL, NULL, NULL);
    }
}

static dBodyID create_body(engine_world *w, const scene_body *body) {
    dGeomID geom = create_geom(w, &w->scene->shapes[body->shape]);
    dBodyID id = NULL;
    if (body->mass > 0) {
        id = dBodyCreate(w->world);
        dMass mass;
        dMassSetParameters(&mass, body->mass, 0, 0, 0, body->inertia.x, body->inertia.y,
                           body->inertia.z, 0, 0, 0);
        dBodySetMass(id, &mass);
        dBodySetLinearVel(id, body->velocity.x, body->velocity.y, body->velocity.z);
        dGeomSetBody(geom, id);
    }
    kp_vec3 at = body->pose.position;
    kp_quat q = body->pose.rotation;
    dGeomSetPosition(geom, at.x, at.y, at.z);
    dGeomSetQuaternion(geom, (dQuaternion){q.w, q.x, q.y, q.z});
    return id;
}

// ODE has no cone, so stops on three Euler angles stand in for one.
static void add_cone_stops(engine_world *w, const scene_joint *joint, dBodyID child,
                           dBodyID parent) {
    kp_mat3 axes = kp_mat3_from_quat(joint->frame.rotation);
    dJointID stops = dJointCreateAMotor(w->world, NULL);
    dJointAttach(stops, child, parent);
    dJointSetAMotorMode(stops, dAMotorEuler);
    dJointSetAMotorAxis(stops, 0, 1, axes.x.x, axes.x.y, axes.x.z);
    dJointSetAMotorAxis(stops, 2, 2, axes.z.x, axes.z.y, axes.z.z);
    // The middle angle must keep well clear of a right angle.
    const float limits[3] = {joint->high, kp_min(joint->cone, KP_PI / 3), joint->cone};
    for (int i = 0; i < 3; i++) {
        dJointSetAMotorParam(stops, dParamLoStop + i * dParamGroup, -limits[i]);
        dJointSetAMotorParam(stops, dParamHiStop + i * dParamGroup, limits[i]);
    }
}

// ODE measures a joint's first body against its second.
static dJointID create_joint(engine_world *w, const scene_joint *joint) {
    dBodyID child = w->bodies[joint->child];
    dBodyID parent = joint->parent == WORLD ? NULL : w->bodies[joint->parent];
    kp_vec3 at = joint->frame.position, axis = kp_mat3_from_quat(joint->frame.rotation).x;
    bool ball = joint->kind == JOINT_BALL || joint->kind == JOINT_CONE;
    dJointID id = ball                        ? dJointCreateBall(w->world, NULL)
                  : joint->kind == JOINT_WELD ? dJointCreateFixed(w->world, NULL)
                                              : dJointCreateHinge(w->world, NULL);
    dJointAttach(id, child, parent);
    if (ball) {
        dJointSetBallAnchor(id, at.x, at.y, at.z);
    } else if (joint->kind == JOINT_WELD) {
        dJointSetFixed(id);
    } else {
        dJointSetHingeAnchor(id, at.x, at.y, at.z);
        dJointSetHingeAxis(id, axis.x, axis.y, axis.z);
    }
    if (joint->kind == JOINT_CONE) {
        add_cone_stops(w, joint, child, parent);
    } else if (joint->kind == JOINT_HINGE && joint->low < joint->high) {
        dJointSetHingeParam(id, dParamLoStop, joint->low);
        dJointSetHingeParam(id, dParamHiStop, joint->high);
    } else if (joint->kind == JOINT_SERVO) {
        dJointSetHingeParam(id, dParamFMax, SERVO_MAX_TORQUE);
    }
    return id;
}

engine_world *engine_create(const scene *s, int threads) {
    (void)threads;
    dInitODE();
    engine_world *w = allocate_zeroed(1, sizeof *w);
    w->scene = s;
    w->world = dWorldCreate();
    w->space = dSweepAndPruneSpaceCreate(NULL, dSAP_AXES_XZY);
    w->contacts = dJointGroupCreate(0);
    w->mesh = dGeomTriMeshDataCreate();
    w->bodies = allocate_zeroed(s->body_count, sizeof(dBodyID));
    w->joints = allocate_zeroed(s->joint_count, sizeof(dJointID));
    dWorldSetGravity(w->world, 0, -s->gravity, 0);
    dWorldSetContactSurfaceLayer(w->world, 0.001);
    for (int i = 0; i < s->body_count; i++) {
        w->bodies[i] = create_body(w, &s->bodies[i]);
    }
    for (int i = 0; i < s->joint_count; i++) {
        w->joints[i] = create_joint(w, &s->joints[i]);
    }
    return w;
}

void engine_destroy(engine_world *world) {
    dJointGroupDestroy(world->contacts);
    dSpaceDestroy(world->space);
    dGeomTriMeshDataDestroy(world->mesh);
    dWorldDestroy(world->world);
    dCloseODE();
    free(world->bodies);
    free(world->joints);
    free(world);
}

static void add_contacts(void *user, dGeomID first, dGeomID second) {
    engine_world *w = user;
    dBodyID a = dGeomGetBody(first), b = dGeomGetBody(second);
    if (a == b || (a && b && dAreConnectedExcluding(a, b, dJointTypeContact))) {
        return;
    }
    dContactGeom points[CONTACTS_A_PAIR];
    int count = dCollide(first, second, CONTACTS_A_PAIR, points, sizeof points[0]);
    for (int i = 0; i < count; i++) {
        dContact contact = {.surface = {.mode = dContactApprox1, .mu = FRICTION},
                            .geom = points[i]};
        dJointAttach(dJointCreateContact(w->world, w->contacts, &contact), a, b);
    }
}

void engine_step(engine_world *world) {
    if (world->scene->collisions) {
        dSpaceCollide(world->space, world, add_contacts);
    }
    dWorldQuickStep(world->world, STEP_SECONDS);
    dJointGroupEmpty(world->contacts);
}

void engine_set_servo_speed(engine_world *world, int joint, float speed) {
    dJointSetHingeParam(world->joints[joint], dParamVel, speed);
}

static kp_vec3 from_ode(const dReal *v) {
    return kp_v3((float)v[0], (float)v[1], (float)v[2]);
}

body_motion engine_read_body(engine_world *world, int body) {
    dBodyID id = world->bodies[body];
    if (!id) {
        return (body_motion){.pose = world->scene->bodies[body].pose};
    }
    const dReal *q = dBodyGetQuaternion(id);
    kp_vec3 axis = from_ode(q + 1);
    return (body_motion){{from_ode(dBodyGetPosition(id)), {axis.x, axis.y, axis.z, (float)q[0]}},
                         from_ode(dBodyGetLinearVel(id)),
                         from_ode(dBodyGetAngularVel(id))};
}

void engine_report(engine_world *world, figures *list) {
    (void)world;
    (void)list;
}
