// A point is matter or not as the last solid around it says. So a piece of a face is part of the
// boundary when no later solid is on either side of it, and what lies in front of it, by the
// earlier ones, is the opposite of what its own solid makes. That also gives each place where faces
// coincide exactly one owner. Each face is therefore cut on its own, by its neighbours alone.
#include "asset/csg/csg.h"

#include "asset/csg/box_tree.h"
#include "asset/csg/slice.h"

// A cut that would take off less than this is not made.
#define THINNEST_CUT 0.005
enum {
    CUT_CANDIDATES = 5,
    // A concave solid's faces are checked against the solid itself, at a cost of faces squared.
    // Larger ones, such as terrain, are trusted not to pass through themselves.
    MAX_SELF_CHECK_FACES = 1024,
};

typedef struct cutter {
    const ke_csg_step *steps;
    bool starts_solid;
    ke_box_tree tree;
    ke_index_array neighbours;
    ke_slicer slicer;
    // The face in hand.
    int step;
    const ke_face *face;
    ke_patches *kept;
    int surface;
} cutter;

// A convex part of the face in hand, with the segments that cross it and the slices near it.
typedef struct piece {
    dvec_array corners;
    ke_segments segments;
    ke_index_array slices; // latest solid first
} piece;

static bool is_loose(ke_csg_step step) {
    return step.role == KE_CSG_LOOSE || step.solid->sheet;
}

static bool carves(ke_csg_step step) {
    return step.role == KE_CSG_CARVE && !step.solid->sheet;
}

static void free_piece(piece *p) {
    ke_array_free(&p->corners);
    ke_array_free(&p->segments);
    ke_array_free(&p->slices);
}

static int side_of(double height) {
    return (height > THINNEST_CUT) - (height < -THINNEST_CUT);
}

// Upright on the face, with the face's inside behind it if a to b is one of its edges.
static dplane wall_along(const cutter *c, dvec a, dvec b) {
    return dplane_through(a, dnormalize(dcross(dsub(b, a), c->face->plane.normal)));
}

// Keeps what is on one side (1 or -1) of the wall, and returns whether anything is.
static bool trim_segment(ke_segment *segment, dplane wall, int side) {
    double a = dplane_height(wall, segment->a) * side, b = dplane_height(wall, segment->b) * side;
    if (a <= THINNEST_CUT && b <= THINNEST_CUT) {
        return false;
    }
    if (a < -THINNEST_CUT) {
        segment->a = dlerp(segment->a, segment->b, a / (a - b));
    } else if (b < -THINNEST_CUT) {
        segment->b = dlerp(segment->a, segment->b, a / (a - b));
    }
    return true;
}

static piece part_beside(const cutter *c, const piece *whole, dplane wall, int side, int skipped) {
    piece part = {0};
    for (int i = 0; i < whole->corners.count; i++) {
        dvec a = whole->corners.items[i], b = whole->corners.items[(i + 1) % whole->corners.count];
        double from = dplane_height(wall, a), to = dplane_height(wall, b);
        if (side_of(from) != -side) {
            ke_array_push(&part.corners, a);
        }
        if (side_of(from) * side_of(to) < 0) {
            ke_array_push(&part.corners, dlerp(a, b, from / (from - to)));
        }
    }
    for (int i = 0; i < whole->segments.count; i++) {
        ke_segment segment = whole->segments.items[i];
        if (i != skipped && trim_segment(&segment, wall, side)) {
            ke_array_push(&part.segments, segment);
        }
    }
    dbox bounds = dbox_around(part.corners.items, part.corners.count);
    for (int i = 0; i < whole->slices.count; i++) {
        if (dbox_overlap(bounds, c->slicer.slices.items[whole->slices.items[i]].bounds)) {
            ke_array_push(&part.slices, whole->slices.items[i]);
        }
    }
    return part;
}

// Prefers a segment whose line halves the others and crosses few of them.
static int choose_cut(const cutter *c, const piece *p) {
    int count = p->segments.count, tries = count < CUT_CANDIDATES ? count : CUT_CANDIDATES;
    int best = 0, least = INT32_MAX;
    for (int t = 0; t < tries; t++) {
        int candidate = (int)((int64_t)count * (2 * t + 1) / (2 * tries));
        dplane wall = wall_along(c, p->segments.items[candidate].a, p->segments.items[candidate].b);
        int balance = 0, crossed = 0;
        for (int i = 0; i < count; i++) {
            int a = side_of(dplane_height(wall, p->segments.items[i].a));
            int b = side_of(dplane_height(wall, p->segments.items[i].b));
            balance += a + b;
            crossed += a * b < 0;
        }
        int cost = abs(balance) + 4 * crossed;
        if (cost < least) {
            least = cost;
            best = candidate;
        }
    }
    return best;
}

static bool divides(const piece *p, dplane wall) {
    bool seen[3] = {false, false, false};
    for (int i = 0; i < p->corners.count; i++) {
        seen[side_of(dplane_height(wall, p->corners.items[i])) + 1] = true;
    }
    return seen[0] && seen[2];
}

static dvec centre_of(const piece *p) {
    const dvec *corners = p->corners.items;
    dvec sum = {0, 0, 0};
    double total = 0;
    for (int i = 2; i < p->corners.count; i++) {
        double weight = dlength(dtriangle_normal(corners[0], corners[i - 1], corners[i]));
        dvec across = dadd(dsub(corners[i - 1], corners[0]), dsub(corners[i], corners[0]));
        sum = dadd(sum, dscale(across, weight));
        total += weight;
    }
    return total > 0 ? dadd(corners[0], dscale(sum, 1 / (3 * total))) : corners[0];
}

static bool is_on_boundary(const cutter *c, const piece *p) {
    ke_csg_step own = c->steps[c->step];
    bool fills = !carves(own);
    dvec centre = centre_of(p);
    int axis = dvec_longest_axis(c->face->plane.normal);
    for (int i = 0; i < p->slices.count; i++) {
        const ke_slice *slice = &c->slicer.slices.items[p->slices.items[i]];
        if (ke_slice_contains(&c->slicer, slice, centre, axis)) {
            return (is_loose(own) || slice->solid < c->step) &&
                   (c->steps[slice->solid].role == KE_CSG_FILL) != fills;
        }
    }
    return c->starts_solid != fills;
}

// Takes the piece over. Only the side with fewer segments recurses, which bounds the depth.
static void cut_up(cutter *c, piece p) {
    while (p.segments.count > 0) {
        int chosen = choose_cut(c, &p);
        dplane wall = wall_along(c, p.segments.items[chosen].a, p.segments.items[chosen].b);
        if (!divides(&p, wall)) {
            p.segments.items[chosen] = p.segments.items[--p.segments.count];
            continue;
        }
        piece front = part_beside(c, &p, wall, 1, chosen);
        piece back = part_beside(c, &p, wall, -1, chosen);
        free_piece(&p);
        bool front_is_less = front.segments.count < back.segments.count;
        cut_up(c, front_is_less ? front : back);
        p = front_is_less ? back : front;
    }
    if (p.corners.count >= 3 && is_on_boundary(c, &p)) {
        ke_patches_add(c->kept, p.corners.items, p.corners.count, c->surface,
                       carves(c->steps[c->step]));
    }
    free_piece(&p);
}

static void slice_neighbours(cutter *c) {
    ke_csg_step own = c->steps[c->step];
    c->slicer.segments.count = c->slicer.slices.count = 0;
    ke_box_tree_find(&c->tree, dbox_grow(c->face->bounds, KE_COPLANAR), &c->neighbours);
    for (int i = 0; i < c->neighbours.count; i++) {
        int other = c->neighbours.items[i];
        const ke_solid *solid = c->steps[other].solid;
        bool needless =
            other == c->step && (solid->convex || solid->faces.count > MAX_SELF_CHECK_FACES);
        if (!needless && !is_loose(c->steps[other])) {
            bool later = other > c->step && !is_loose(own);
            ke_slice_solid(&c->slicer, solid, other, own.solid, c->face, later);
        }
    }
}

static piece whole_face(cutter *c) {
    piece p = {0};
    for (int i = 0; i < c->face->count; i++) {
        ke_array_push(&p.corners, ke_face_corner(c->steps[c->step].solid, c->face, i));
    }
    for (int i = 0; i < c->slicer.slices.count; i++) {
        ke_array_push(&p.slices, i);
    }
    for (int i = 0; i < c->slicer.segments.count; i++) {
        ke_segment segment = c->slicer.segments.items[i];
        if (ddistance(segment.a, segment.b) > THINNEST_CUT) {
            ke_array_push(&p.segments, segment);
        }
    }
    for (int e = 0; e < p.corners.count; e++) {
        dplane wall = wall_along(c, p.corners.items[e], p.corners.items[(e + 1) % p.corners.count]);
        int kept = 0;
        for (int i = 0; i < p.segments.count; i++) {
            p.segments.items[kept] = p.segments.items[i];
            kept += trim_segment(&p.segments.items[kept], wall, -1);
        }
        p.segments.count = kept;
    }
    return p;
}

// The faces that one flat polygon was cut into share a surface, so that their seams can go.
static int add_surface(ke_surfaces *surfaces, ke_surface surface) {
    const ke_surface *last = surfaces->count > 0 ? &surfaces->items[surfaces->count - 1] : NULL;
    if (!last || last->look != surface.look ||
        ddistance(last->plane.normal, surface.plane.normal) > 1e-6 ||
        fabs(last->plane.offset - surface.plane.offset) > THINNEST_CUT) {
        ke_array_push(surfaces, surface);
    }
    return surfaces->count - 1;
}

static void cut_face(cutter *c, const ke_face *face, ke_patches *kept) {
    double way = carves(c->steps[c->step]) ? -1 : 1;
    dplane plane = {dscale(face->plane.normal, way), face->plane.offset * way};
    c->face = face;
    c->kept = kept;
    c->surface = add_surface(&kept->surfaces, (ke_surface){plane, face->look});
    slice_neighbours(c);
    cut_up(c, whole_face(c));
}

static bool undoes_step(const void *context, int index) {
    const cutter *c = context;
    const ke_solid *outer = c->steps[index].solid, *inner = c->steps[c->step].solid;
    if (index <= c->step || is_loose(c->steps[index]) || !outer->convex) {
        return false;
    }
    for (int f = 0; f < outer->faces.count; f++) {
        for (int p = 0; p < inner->points.count; p++) {
            if (dplane_height(outer->faces.items[f].plane, inner->points.items[p]) > THINNEST_CUT) {
                return false;
            }
        }
    }
    return true;
}

static ke_box_tree tree_of(const ke_csg_step *steps, int count) {
    dbox *boxes = ke_alloc(count, sizeof(dbox));
    for (int i = 0; i < count; i++) {
        boxes[i] = steps[i].solid->faces.count > 0 ? steps[i].solid->bounds : (dbox){0};
    }
    ke_box_tree tree = ke_box_tree_build(boxes, count);
    free(boxes);
    return tree;
}

// A solid that lies within a later one changes nothing. Left in, a pile of copies would take time
// in the square of their number.
static ke_csg_step *steps_that_matter(const ke_csg_step *steps, int *count) {
    cutter c = {.steps = steps, .tree = tree_of(steps, *count)};
    ke_csg_step *kept = ke_alloc(*count, sizeof *kept);
    int kept_count = 0;
    for (c.step = 0; c.step < *count; c.step++) {
        if (is_loose(steps[c.step]) ||
            !ke_box_tree_any_around(&c.tree, steps[c.step].solid->bounds, undoes_step, &c)) {
            kept[kept_count++] = steps[c.step];
        }
    }
    ke_box_tree_free(&c.tree);
    *count = kept_count;
    return kept;
}

ke_csg_result ke_csg(const ke_csg_step *steps, int count, bool starts_solid) {
    ke_csg_step *kept = steps_that_matter(steps, &count);
    cutter c = {.steps = kept, .starts_solid = starts_solid, .tree = tree_of(kept, count)};
    ke_patches boundary = {0}, loose = {0};
    for (c.step = 0; c.step < count; c.step++) {
        const ke_solid *solid = kept[c.step].solid;
        for (int f = 0; f < solid->faces.count; f++) {
            cut_face(&c, &solid->faces.items[f], is_loose(kept[c.step]) ? &loose : &boundary);
        }
    }
    ke_box_tree_free(&c.tree);
    ke_array_free(&c.neighbours);
    free(kept);
    ke_slicer_free(&c.slicer);
    return (ke_csg_result){ke_skin_stitch(&boundary, true), ke_skin_stitch(&loose, false)};
}

void ke_csg_result_free(ke_csg_result *result) {
    ke_skin_free(&result->boundary);
    ke_skin_free(&result->loose);
}
