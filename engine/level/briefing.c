#include "level/binary_map.h"
#include "level/internal.h"

#include "syntax/t3d.h"

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static ke_briefing briefing_of(const ke_level_info *info) {
    return (ke_briefing){.title = or_empty(info->title),
                         .description = or_empty(info->description),
                         .goal = or_empty(info->goal),
                         .next_map = or_empty(info->next_map),
                         .kind = info->kind,
                         .order = info->list_order};
}

ke_briefing ke_level_briefing(const ke_level *level) {
    return briefing_of(level->info);
}

// A copy in one block with its texts.
static ke_briefing *pack(ke_briefing briefing) {
    const char **texts[] = {&briefing.title, &briefing.description, &briefing.goal,
                            &briefing.next_map};
    size_t size = sizeof briefing;
    for (int i = 0; i < KE_COUNT(texts); i++) {
        size += strlen(*texts[i]) + 1;
    }
    ke_briefing *packed = ke_alloc(1, size);
    char *room = (char *)(packed + 1);
    for (int i = 0; i < KE_COUNT(texts); i++) {
        size_t length = strlen(*texts[i]) + 1;
        *texts[i] = memcpy(room, *texts[i], length);
        room += length;
    }
    *packed = briefing;
    return packed;
}

static void fill(ke_object *info, const ke_block *block) {
    static const char *const wanted[] = {"Title",   "Description", "Goal",
                                         "NextMap", "LevelKind",   "ListOrder"};
    for (int i = 0; i < KE_COUNT(wanted); i++) {
        ke_span value;
        if (ke_block_get(block, wanted[i], &value)) {
            char *text = ke_copy_chars(value.chars, value.length);
            ke_object_set(info, wanted[i], text, NULL);
            free(text);
        }
    }
}

ke_briefing *ke_read_briefing(ke_registry *registry, const char *path) {
    ke_t3d *document = ke_read_map(registry, path, NULL);
    if (!document) {
        return NULL;
    }
    const ke_class *cls = ke_registry_find_class(registry, ke_level_info_class.name);
    const ke_block *block = NULL;
    for (int i = 0; i < document->actor_count && !block; i++) {
        const ke_class *found = ke_registry_find_class(registry, document->actors[i]->class_name);
        if (ke_class_extends(found, &ke_level_info_class) && ke_class_defaults(found)) {
            block = document->actors[i];
            cls = found;
        }
    }
    ke_object *info = ke_object_new(cls, (ke_name){0});
    if (block) {
        fill(info, block);
    }
    ke_briefing *briefing = pack(briefing_of((const ke_level_info *)info));
    ke_object_free(info);
    ke_t3d_free(document);
    return briefing;
}
