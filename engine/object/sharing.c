// The life of objects that several references hold. Each reference counts, and the last to go frees
// the object. Circles are found by trial deletion: what is held only from within a group is dead.
#include "core/assert.h"
#include "object/value.h"

enum {
    DEEPEST_FREE = 64, // beyond it objects queue, so that a long list cannot overflow the stack
    LEAST_COLLECTED = 64
};

ke_object *ke_object_retain(ke_object *object) {
    if (!object) {
        return NULL;
    }
    struct ke_object_private *hidden = object->hidden;
    ke_registry *registry = object->cls->registry;
    hidden->references++;
    if (!hidden->shared_number && !hidden->layout->is_actor) {
        ke_array_push(&registry->shared, object);
        hidden->shared_number = registry->shared.count;
    }
    return object;
}

static void destroy(ke_object *object) {
    ke_registry *registry = object->cls->registry;
    int number = object->hidden->shared_number;
    if (number) {
        KE_ASSERT(registry->shared.items[number - 1] == object);
        ke_object *last = registry->shared.items[--registry->shared.count];
        registry->shared.items[number - 1] = last;
        last->hidden->shared_number = number;
    }
    ke_object_empty(object);
    free(object->hidden->origins);
    ke_count_object(object, -1);
    free(object);
}

void ke_object_free(ke_object *object) {
    KE_ASSERT(!object || object->hidden->references > 0);
    if (!object || --object->hidden->references > 0) {
        return;
    }
    ke_registry *registry = object->cls->registry;
    if (registry->free_depth == DEEPEST_FREE) {
        ke_array_push(&registry->unfreed, object);
        return;
    }
    registry->free_depth++;
    destroy(object);
    while (registry->free_depth == 1 && registry->unfreed.count) {
        destroy(registry->unfreed.items[--registry->unfreed.count]);
    }
    registry->free_depth--;
}

void ke_release_reference(const ke_property *property, ke_object *object) {
    if (object && !(property->flags & KE_SHARED)) {
        object->owner = NULL;
        object->hidden->holder = NULL;
    }
    ke_object_free(object);
}

static void orphan(void *owner, void *element) {
    ke_object *inner = *(ke_object **)element;
    if (inner && inner->owner == owner && inner->hidden->references > 1) {
        inner->owner = NULL;
        inner->hidden->holder = NULL;
    }
}

void ke_object_disown(ke_object *object) {
    if (object->cls->registry->shared.count) {
        ke_object_visit(object, KE_OBJECT, orphan, object);
    }
}

// It may have another owner by now, whose hold must stay.
static void drop_disowned(void *owner, void *element) {
    ke_object *inner = *(ke_object **)element;
    if (inner && inner->owner != owner) {
        *(ke_object **)element = NULL;
        ke_object_free(inner);
    }
}

void ke_object_discard(ke_object *object) {
    if (object->cls->registry->shared.count) {
        ke_object_visit(object, KE_OBJECT, drop_disowned, object);
    }
    ke_object_empty(object);
    object->destroyed = true;
    ke_object_free(object);
}

static void enqueue(void *context, void *element) {
    ke_walk *walk = context;
    ke_object *object = *(ke_object **)element;
    if (!object || object->hidden->layout->is_actor) {
        return;
    }
    if (object->hidden->shared_number) {
        if (ke_map_get(&walk->seen, (uintptr_t)object)) {
            return;
        }
        ke_map_put(&walk->seen, (uintptr_t)object, object);
    }
    ke_array_push(&walk->queue, object);
}

void ke_walk_from(ke_walk *walk, const ke_object *root, ke_object_visitor *visit, void *context) {
    ke_object *start = (ke_object *)root;
    walk->queue.count = 0;
    if (root->hidden->layout->is_actor) {
        ke_array_push(&walk->queue, start);
    } else {
        enqueue(walk, &start);
    }
    for (int i = 0; i < walk->queue.count; i++) {
        ke_object *object = walk->queue.items[i];
        visit(context, object);
        ke_object_visit(object, KE_OBJECT, enqueue, walk);
    }
}

void ke_walk_free(ke_walk *walk) {
    ke_map_free(&walk->seen);
    ke_array_free(&walk->queue);
}

static void clear_if_destroyed(void *context, void *element) {
    (void)context;
    if (!ke_live_object(element)) {
        *(ke_object **)element = NULL;
    }
}

void ke_forget_destroyed(void *context, ke_object *object) {
    ke_object_visit(object, KE_ACTOR, clear_if_destroyed, context);
}

void ke_walk_shared(ke_walk *walk, ke_registry *registry, ke_object_visitor *visit, void *context) {
    for (int i = 0; i < registry->shared.count; i++) {
        ke_walk_from(walk, registry->shared.items[i], visit, context);
    }
}

typedef KE_ARRAY(ke_object *) object_list;

static void join_group(void *group, ke_object *object) {
    object->hidden->outside_references = object->hidden->references;
    ke_array_push((object_list *)group, object);
}

static void discount(void *context, void *element) {
    (void)context;
    ke_object *object = *(ke_object **)element;
    if (object && !object->hidden->layout->is_actor) {
        object->hidden->outside_references--;
        KE_ASSERT(object->hidden->outside_references >= 0);
    }
}

static void reach(void *reached, void *element) {
    ke_object *object = *(ke_object **)element;
    if (object && !object->hidden->layout->is_actor && !object->hidden->outside_references) {
        object->hidden->outside_references = 1;
        ke_array_push((object_list *)reached, object);
    }
}

// Leaves in the group only what nothing outside it leads to.
static void keep_the_dead(object_list *group) {
    object_list reached = {0};
    for (int i = 0; i < group->count; i++) {
        ke_object_visit(group->items[i], KE_OBJECT, discount, NULL);
    }
    for (int i = 0; i < group->count; i++) {
        if (group->items[i]->hidden->outside_references) {
            ke_array_push(&reached, group->items[i]);
        }
    }
    for (int i = 0; i < reached.count; i++) {
        ke_object_visit(reached.items[i], KE_OBJECT, reach, &reached);
    }
    ke_array_free(&reached);
    int dead = 0;
    for (int i = 0; i < group->count; i++) {
        if (!group->items[i]->hidden->outside_references) {
            group->items[dead++] = group->items[i];
        }
    }
    group->count = dead;
}

void ke_collect_circles(ke_registry *registry, bool now) {
    bool is_due = now || registry->shared.count >= LEAST_COLLECTED + 2 * registry->shared_survivors;
    if (!is_due || registry->free_depth > 0) {
        return;
    }
    object_list group = {0};
    ke_walk walk = {0};
    ke_walk_shared(&walk, registry, join_group, &group);
    ke_walk_free(&walk);
    keep_the_dead(&group);
    for (int i = 0; i < group.count; i++) {
        group.items[i]->hidden->references++;
    }
    for (int i = 0; i < group.count; i++) {
        ke_object_empty(group.items[i]);
    }
    for (int i = 0; i < group.count; i++) {
        KE_ASSERT(group.items[i]->hidden->references == 1);
        ke_object_free(group.items[i]);
    }
    ke_array_free(&group);
    registry->shared_survivors = registry->shared.count;
}
