// Assets from a provider that holds them in memory.
#include "../object/fixture.h"

#include "asset/skeletal/anatomy.h"
#include "level/ka_library.h"

#include <karmic/engine/mesh.h>

#define TRIANGLE(size)                                                                             \
    "Begin StaticMesh\nBegin Triangle\nTexture Pak.Skin\nVertex 0 0 0 0 0 0\n"                     \
    "Vertex 1 " #size " 0 0 1 0\nVertex 2 0 10 0 0 1\nEnd Triangle\nEnd StaticMesh\n"

typedef struct entry {
    ke_resource resource;
    const char *bytes; // NULL for one that is damaged
} entry;

typedef struct store {
    entry entries[4];
    int count;
    bool released;
} store;

static bool read_entry(const ke_resource *resource, ke_text *bytes, ke_log *log) {
    const char *held = ((const entry *)resource)->bytes;
    if (held) {
        ke_text_add(bytes, held);
    } else {
        ke_error(log, ke_at(resource->path, 0), "the entry is damaged");
    }
    return held != NULL;
}

static const ke_resource *list(void *context, int index) {
    store *self = context;
    return index < self->count ? &self->entries[index].resource : NULL;
}

static const ke_resource *find(void *context, const ke_resource_id *id, const char *ending) {
    const ke_resource *own;
    for (int i = 0; (own = list(context, i)) != NULL; i++) {
        if (own->id.cls == id->cls && ke_same_text(own->id.package, id->package) &&
            ke_same_text(own->id.group, id->group) && ke_same_text(own->id.name, id->name) &&
            (!ending || ke_ends_with(own->path, ending))) {
            break;
        }
    }
    return own;
}

static void release(void *context) {
    ((store *)context)->released = true;
}

static entry *put(store *self, ke_resource_class cls, const char *group, const char *name,
                  const char *path, const char *bytes) {
    self->entries[self->count] =
        (entry){{{cls, "Pak", group, name}, path, .read = read_entry}, bytes};
    return &self->entries[self->count++];
}

static void provide(fixture *f, store *self) {
    assert_true(ke_registry_add_provider(f->registry, &(ke_provider){self, find, list, release}));
}

// The stores are on the stack, so the registry has to go first.
static void finish(fixture *f) {
    ke_level_close(f->level);
    ke_registry_free(f->registry);
    f->level = NULL;
    f->registry = NULL;
}

static float width_of(fixture *f, const char *name) {
    const ke_mesh *mesh = ke_find_mesh(f->level, name);
    require(mesh);
    return mesh->bounds.max.x - mesh->bounds.min.x;
}

static const char map[] =
    "Begin Actor Class=StaticMeshActor Name=Wall\nStaticMesh=Pak.Parts.Wall\nEnd Actor\n";

FIXTURE_TEST(a_mesh_and_its_texture_come_from_memory_and_reload) {
    store pak = {0};
    entry *wall = put(&pak, KE_MESH_RESOURCE, "Parts", "Wall", "pak:Wall.t3d", TRIANGLE(20));
    put(&pak, KE_TEXTURE_RESOURCE, "", "Skin", "pak:Skin.png", "pixels");
    provide(f, &pak);
    assert_true(open_map(f, map));
    assert_true(width_of(f, "Pak.Parts.Wall") == 20);
    assert_memory_equal(ke_find_mesh(f->level, "pak.parts.wall")->sections[0].texture.bytes,
                        "pixels", 6);
    assert_int_equal(ke_level_reload_meshes(f->level), 0);
    wall->bytes = TRIANGLE(30);
    wall->resource.revision++;
    assert_int_equal(ke_level_reload_meshes(f->level), 1);
    assert_true(width_of(f, "Pak.Parts.Wall") == 30);
    assert_silent(f);

    wall->bytes = NULL;
    wall->resource.revision++;
    assert_int_equal(ke_level_reload_meshes(f->level), 0);
    assert_said(f, "pak:Wall.t3d: error: the entry is damaged");
    assert_true(width_of(f, "Pak.Parts.Wall") == 30);
    finish(f);
    assert_true(pak.released);
}

FIXTURE_TEST(a_loose_file_wins_and_then_the_latest_provider) {
    store first = {0}, second = {0};
    put(&first, KE_MESH_RESOURCE, "Parts", "Wall", "first:Wall.t3d", TRIANGLE(1));
    put(&second, KE_MESH_RESOURCE, "Parts", "Wall", "second:Wall.t3d", TRIANGLE(2));
    provide(f, &first);
    provide(f, &second);
    assert_true(open_map(f, map));
    assert_true(width_of(f, "Pak.Parts.Wall") == 2);
    write_file(f, "Deep/Pak/Meshes/Wall.t3d", TRIANGLE(3));
    assert_true(ke_registry_add_folder(f->registry, f->folder));
    assert_true(open_map(f, map));
    assert_true(width_of(f, "Pak.Parts.Wall") == 3);
    ke_resource_id id = ke_find_asset(f->level, KE_MESH_RESOURCE, "Pak.Parts.Wall")->id;
    assert_int_equal(id.cls, KE_MESH_RESOURCE);
    assert_string_equal(id.package, "Pak");
    assert_string_equal(id.group, "");
    assert_string_equal(id.name, "Wall");
    finish(f);
}

FIXTURE_TEST(sounds_and_ragdolls_come_from_memory) {
    ke_ka_file *mannequin = ke_make_mannequin();
    mannequin->assets.items[0].id = "Packed";
    ke_text ka = {0}, bytes = {0};
    ke_ka_write(mannequin, &ka);
    store pak = {0};
    put(&pak, KE_SOUND_RESOURCE, "", "Thud", "pak:Thud.wav", "RIFF");
    put(&pak, KE_RAGDOLL_RESOURCE, "", "People", "pak:People.ka", ka.chars);
    provide(f, &pak);
    assert_true(open_map(f, "Begin Actor Class=Trigger\nEnd Actor\n"));
    assert_true(ke_read_resource(ke_find_asset(f->level, KE_SOUND_RESOURCE, "Pak.Any.Thud"), &bytes,
                                 &f->log));
    assert_string_equal(bytes.chars, "RIFF");
    assert_null(ke_find_asset(f->level, KE_TEXTURE_RESOURCE, "Pak.Thud"));
    ke_nearest nearest = ke_nearest_to(ke_span_of("Packed"));
    assert_non_null(ke_find_ragdoll_asset(f->level, "Packed", &nearest));
    assert_silent(f);
    assert_false(ke_registry_add_provider(f->registry, &(ke_provider){0}));
    finish(f);
    ke_text_free(&ka);
    ke_text_free(&bytes);
    ke_ka_free(mannequin);
}

#ifdef KARMIC_HAS_IMPORTER
FIXTURE_TEST(a_mesh_finds_its_companions_in_its_provider) {
    store pak = {0};
    put(&pak, KE_MESH_RESOURCE, "Parts", "Wall", "pak/Wall.obj",
        "mtllib Wall.mtl\nusemtl Paint\nv 0 0 0\nv 8 0 0\nv 0 8 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    put(&pak, KE_MESH_RESOURCE, "Parts", "Wall", "pak/Wall.mtl",
        "newmtl Paint\nmap_Kd ../../Textures/Skin.png\n");
    put(&pak, KE_TEXTURE_RESOURCE, "", "Skin", "pak/Skin.png", "pixels");
    provide(f, &pak);
    assert_true(open_map(f, map));
    assert_int_equal(ke_find_mesh(f->level, "Pak.Parts.Wall")->sections[0].texture.size, 6);
    assert_silent(f);
    finish(f);
}
#endif

FIXTURE_TEST(a_level_reports_to_its_own_log) {
    ke_log own = ke_quiet_log();
    f->level =
        ke_level_open_text(f->registry, "map", map, sizeof map - 1, &(ke_level_def){.log = &own});
    require(f->level);
    assert_in_range(own.warnings, 1, 2); // of the missing mesh
    f->level = ke_level_restart(f->level);
    assert_false(ke_level_command(f->level, "destroy Nobody", KE_FROM_USER));
    assert_null(ke_level_open(f->registry, path_to(f, "none.t3d"), &(ke_level_def){.log = &own}));
    assert_int_equal(own.errors, 2);
    assert_silent(f);
    ke_level_set_log(f->level, NULL);
    assert_false(ke_level_command(f->level, "destroy Nobody", KE_FROM_USER));
    assert_said(f, "no actor is called Nobody");
}

FIXTURE_TEST(a_loose_sound_may_be_ogg) {
    write_file(f, "Pak/Sounds/Thud.ogg", "OggS");
    assert_true(ke_registry_add_folder(f->registry, f->folder));
    assert_true(open_map(f, "Begin Actor Class=Trigger\nEnd Actor\n"));
    assert_non_null(ke_find_asset(f->level, KE_SOUND_RESOURCE, "Pak.Thud"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_mesh_and_its_texture_come_from_memory_and_reload),
        WITH_FIXTURE(a_loose_file_wins_and_then_the_latest_provider),
        WITH_FIXTURE(sounds_and_ragdolls_come_from_memory),
#ifdef KARMIC_HAS_IMPORTER
        WITH_FIXTURE(a_mesh_finds_its_companions_in_its_provider),
#endif
        WITH_FIXTURE(a_level_reports_to_its_own_log),
        WITH_FIXTURE(a_loose_sound_may_be_ogg),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
