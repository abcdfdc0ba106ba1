#include "play/sounds.h"

#include "core/array.h"
#include "core/file.h"

#include <karmic/engine/mesh.h>
#include <karmic/engine/registry.h>

static kv_sound_id load(kv_mixer *mixer, ke_level *level, const char *name) {
    ke_log *log = ke_registry_log(ke_level_registry(level));
    const char *path = ke_find_asset_file(level, "Sounds", name);
    kv_sound_id id = {0};
    if (!path) {
        id = kv_add_built_in_sound(mixer, name);
        if (!id.value) {
            ke_warning(log, ke_at(NULL, 0),
                       "the sound %.120s is missing; Pkg.Name is the file Pkg/Sounds/Name.wav or "
                       ".ogg in a mod",
                       name);
        }
        return id;
    }
    ke_text bytes = {0};
    kv_error error;
    if (ke_read_file(path, &bytes, log)) {
        id = kv_add_sound(mixer, ke_text_string(&bytes), bytes.length, &error);
        if (!id.value) {
            ke_warning(log, ke_at(path, 0), "%s", error.text);
        }
    }
    ke_text_free(&bytes);
    return id;
}

void kg_play_sound(kg_sounds *sounds, ke_level *level, const char *name, kp_vec3 location,
                   float volume) {
    int i = 0;
    while (i < sounds->loaded.count && !ke_same_text(sounds->loaded.items[i].name, name)) {
        i++;
    }
    if (i == sounds->loaded.count) {
        kg_sound sound = {ke_copy_string(name), load(sounds->mixer, level, name)};
        ke_array_push(&sounds->loaded, sound);
    }
    kv_play_sound(sounds->mixer, sounds->loaded.items[i].id, location, volume);
}

void kg_close_sounds(kg_sounds *sounds) {
    kv_close_mixer(sounds->mixer);
    for (int i = 0; i < sounds->loaded.count; i++) {
        free(sounds->loaded.items[i].name);
    }
    ke_array_free(&sounds->loaded);
}
