#include "asset/brush_mesh.h"

#include "asset/csg/csg.h"
#include "asset/mesh_builder.h"
#include "level/level_info.h"

// How one polygon of a brush is drawn.
typedef struct look {
    ke_name texture;
    int32_t flags;
    ke_color color;
    dplane u, v; // a point's heights over these are its texel; zero if the polygon gave none
} look;

typedef KE_ARRAY(look) looks;

static const ke_color white = {255, 255, 255, 255};

typedef struct drawn_triangle {
    const char *texture;
    uint32_t section_flags;
    int order;
    const ke_skin *skin;
    const ke_skin_triangle *triangle;
} drawn_triangle;

typedef KE_ARRAY(drawn_triangle) drawn_triangles;

// The plane that measures, of a placed point, what `way` measures of the point in its brush.
static dplane place_texture_axis(const ke_placement *placement, kp_vec3 origin, kp_vec3 way,
                                 float pan) {
    const dvec *axes = placement->axes;
    double volume = ddot(dcross(axes[0], axes[1]), axes[2]);
    dvec placed = {0, 0, 0};
    for (int i = 0; i < 3 && fabs(volume) > 1e-12; i++) {
        dvec across = dcross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        placed = dadd(placed, dscale(across, dvec_axis(dvec_from(way), i) / volume));
    }
    return (dplane){placed, ddot(placed, ke_place_point(placement, origin)) - pan};
}

static void add_looks(looks *all, const ke_brush *brush, const ke_placement *placement,
                      ke_color color) {
    const ke_model *model = (const ke_model *)brush->actor.brush;
    for (int i = 0; i < model->polygons.count; i++) {
        const ke_model_polygon *p = &model->polygons.items[i];
        ke_array_push(all,
                      (look){p->texture, p->flags | brush->poly_flags, color,
                             place_texture_axis(placement, p->origin, p->texture_u, p->pan_u),
                             place_texture_axis(placement, p->origin, p->texture_v, p->pan_v)});
    }
}

static uint32_t section_flags(int32_t flags, bool is_loose) {
    return KE_SECTION_TEXEL_UV | (flags & KE_POLY_MASKED ? KE_SECTION_MASKED : 0) |
           (flags & (KE_POLY_TRANSLUCENT | KE_POLY_PORTAL) ? KE_SECTION_TRANSLUCENT : 0) |
           (flags & KE_POLY_UNLIT ? KE_SECTION_UNLIT : 0) |
           (is_loose || (flags & KE_POLY_TWO_SIDED) ? KE_SECTION_TWO_SIDED : 0);
}

// Collides with the skin's solid triangles, and lists the visible ones.
static void add_skin(ke_mesh_builder *builder, drawn_triangles *drawn, const ke_skin *skin,
                     const looks *all, bool is_loose) {
    for (int i = 0; i < skin->triangles.count; i++) {
        const ke_skin_triangle *triangle = &skin->triangles.items[i];
        const look *own = &all->items[skin->surfaces.items[triangle->surface].look];
        kp_vec3 corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = dvec_round(skin->points.items[triangle->corners[k]]);
        }
        if (!is_loose) {
            ke_builder_collide(builder, corners[0], corners[1], corners[2]);
        } else if (!(own->flags & (KE_POLY_NOT_SOLID | KE_POLY_PORTAL))) {
            ke_builder_collide(builder, corners[0], corners[1], corners[2]);
            ke_builder_collide(builder, corners[2], corners[1], corners[0]);
        }
        // A portal with no texture only divides space. With one it is a surface, such as water's.
        bool is_bare_portal = (own->flags & KE_POLY_PORTAL) && !own->texture.text;
        if (!(own->flags & (KE_POLY_INVISIBLE | KE_POLY_BACKDROP)) && !is_bare_portal) {
            drawn_triangle entry = {own->texture.text ? own->texture.text : "",
                                    section_flags(own->flags, is_loose), drawn->count, skin,
                                    triangle};
            ke_array_push(drawn, entry);
        }
    }
}

static int by_section(const drawn_triangle *a, const drawn_triangle *b) {
    if (a->section_flags != b->section_flags) {
        return a->section_flags < b->section_flags ? -1 : 1;
    }
    return a->texture == b->texture ? 0 : ke_compare_text(a->texture, b->texture);
}

static int by_section_and_order(const void *left, const void *right) {
    const drawn_triangle *a = left, *b = right;
    int order = by_section(a, b);
    return order ? order : a->order - b->order;
}

static void draw_triangle(ke_mesh_builder *builder, const drawn_triangle *drawn, const looks *all) {
    const ke_surface *surface = &drawn->skin->surfaces.items[drawn->triangle->surface];
    look own = all->items[surface->look];
    dvec normal = surface->plane.normal;
    if (dlength(dcross(own.u.normal, own.v.normal)) == 0) {
        // A texel to the UU, upright on walls.
        dvec down = dvec_longest_axis(normal) == 2 ? (dvec){-1, 0, 0} : (dvec){0, 0, -1};
        own.u = (dplane){dnormalize(dcross(down, normal)), 0};
        own.v = (dplane){dcross(normal, own.u.normal), 0};
    }
    uint32_t first = builder->vertices.count;
    for (int k = 0; k < 3; k++) {
        dvec point = drawn->skin->points.items[drawn->triangle->corners[k]];
        ke_builder_vertex(builder, dvec_round(point), dvec_round(normal),
                          (float)dplane_height(own.u, point), (float)dplane_height(own.v, point));
        memcpy(builder->vertices.items[first + k].color, &own.color, sizeof own.color);
    }
    ke_builder_draw(builder, first, first + 1, first + 2);
}

// Frees the result.
static void add_result(ke_mesh_builder *builder, ke_csg_result result, const looks *all,
                       ke_sources *sources) {
    drawn_triangles drawn = {0};
    if (all->items) {
        add_skin(builder, &drawn, &result.boundary, all, false);
        add_skin(builder, &drawn, &result.loose, all, true);
    }
    if (drawn.count > 0) {
        qsort(drawn.items, drawn.count, sizeof(drawn_triangle), by_section_and_order);
    }
    for (int i = 0; i < drawn.count; i++) {
        if (i == 0 || by_section(&drawn.items[i - 1], &drawn.items[i]) != 0) {
            ke_mesh_section *section = ke_builder_section(builder, drawn.items[i].texture);
            section->flags = drawn.items[i].section_flags;
            section->texture = ke_read_texture(sources, drawn.items[i].texture);
            section->color[3] = section->flags & KE_SECTION_TRANSLUCENT ? 0.5f : 1;
        }
        draw_triangle(builder, &drawn.items[i], all);
    }
    ke_array_free(&drawn);
    ke_csg_result_free(&result);
}

// The flags that the brush has as a whole: its own, and those that all its polygons share.
static int32_t whole_flags(const ke_brush *brush) {
    const ke_model *model = (const ke_model *)brush->actor.brush;
    int32_t shared = ~0;
    for (int i = 0; i < model->polygons.count; i++) {
        shared &= model->polygons.items[i].flags;
    }
    return shared | brush->poly_flags;
}

static ke_csg_role role_of(const ke_brush *brush) {
    if (brush->csg_oper == KE_CSG_SUBTRACT) {
        return KE_CSG_CARVE;
    }
    return whole_flags(brush) & (KE_POLY_NOT_SOLID | KE_POLY_PORTAL) ? KE_CSG_LOOSE : KE_CSG_FILL;
}

static bool is_semisolid(const ke_brush *brush) {
    return brush->csg_oper == KE_CSG_ADD && (whole_flags(brush) & KE_POLY_SEMISOLID);
}

static const ke_brush *as_csg_brush(const ke_actor *actor) {
    if (!ke_is_level_brush(actor) || !ke_brush_model(actor)) {
        return NULL;
    }
    const ke_brush *brush = (const ke_brush *)actor;
    return brush->csg_oper == KE_CSG_ADD || brush->csg_oper == KE_CSG_SUBTRACT ? brush : NULL;
}

typedef KE_ARRAY(const ke_brush *) brush_list;

// In file order, but with the semi-solid ones last, since nothing carves those.
static brush_list list_brushes(ke_level *level) {
    ke_level_info *info = ke_level_settings(level);
    bool settled = ke_object_is_set(&info->zone.actor.object, "bStartsSolid");
    brush_list list = {0};
    for (int late = 0; late < 2; late++) {
        for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
            const ke_brush *brush = as_csg_brush(actor);
            if (brush && !settled) {
                info->starts_solid = brush->csg_oper == KE_CSG_SUBTRACT;
                settled = true;
            }
            if (brush && is_semisolid(brush) == late) {
                ke_array_push(&list, brush);
            }
        }
    }
    return list;
}

static bool make_solid(const ke_brush *brush, ke_solid *solid, looks *all, ke_log *log) {
    const char *name = ke_actor_name(&brush->actor);
    ke_place place = brush->actor.object.place;
    ke_placement placement = ke_brush_in_world(brush);
    if (!ke_brush_solid(brush, &placement, all->count, solid)) {
        ke_error(log, place, "%s has a corner more than %d UU from the origin", name,
                 KE_WORLD_LIMIT);
        return false;
    }
    ke_color color = brush->actor.color;
    bool is_coloured = color.r || color.g || color.b || color.a;
    add_looks(all, brush, &placement,
              is_coloured ? (ke_color){color.r, color.g, color.b, 255} : white);
    if (brush->main_scale.sheer_rate != 0 || brush->post_scale.sheer_rate != 0) {
        ke_warning(log, place, "%s is built without its SheerRate; move its vertices instead",
                   name);
    }
    return true;
}

ke_mesh *ke_build_level_mesh(ke_level *level, ke_sources *sources, ke_log *log) {
    brush_list brushes = list_brushes(level);
    ke_solid *solids = ke_alloc(brushes.count, sizeof *solids);
    ke_csg_step *steps = ke_alloc(brushes.count, sizeof *steps);
    looks all = {0};
    bool fits = true;
    for (int i = 0; i < brushes.count && fits; i++) {
        fits = make_solid(brushes.items[i], &solids[i], &all, log);
        steps[i] = (ke_csg_step){&solids[i], role_of(brushes.items[i])};
    }
    ke_mesh *mesh = NULL;
    if (fits) {
        ke_mesh_builder builder = {0};
        bool starts_solid = ke_level_settings(level)->starts_solid;
        add_result(&builder, ke_csg(steps, brushes.count, starts_solid), &all, sources);
        mesh = ke_builder_finish(&builder);
    }
    for (int i = 0; i < brushes.count; i++) {
        ke_solid_free(&solids[i]);
    }
    free(solids);
    free(steps);
    ke_array_free(&all);
    ke_array_free(&brushes);
    return mesh;
}

ke_mesh *ke_build_brush_mesh(const ke_brush *brush, const ke_model *model, ke_sources *sources) {
    const ke_solid *solid = &model->solid;
    ke_placement placement = ke_brush_in_actor(brush);
    looks all = {0};
    // Whoever draws the actor applies its Color.
    add_looks(&all, brush, &placement, white);
    ke_mesh_builder builder = {0};
    add_result(&builder, ke_csg(&(ke_csg_step){solid, KE_CSG_FILL}, 1, false), &all, sources);
    if (solid->convex) {
        ke_primitive hull = {.kind = KE_PRIMITIVE_HULL,
                             .pose = kp_pose_identity(),
                             .points = ke_alloc(solid->points.count, sizeof(kp_vec3)),
                             .point_count = solid->points.count};
        for (int i = 0; i < solid->points.count; i++) {
            hull.points[i] = dvec_round(solid->points.items[i]);
        }
        ke_array_push(&builder.primitives, hull);
    }
    ke_array_free(&all);
    return ke_builder_finish(&builder);
}
