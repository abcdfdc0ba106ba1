// Keeps the level in step with the text. A changed actor is read again in its place; anything that
// could change what a name means reads the whole map again.
#include "document/block.h"
#include <karmic/engine/brush.h>
#include <karmic/engine/draft.h>

static void pass_on(void *context, const ke_message *message) {
    const ed_document *document = context;
    if (!document->is_reading) {
        ke_report(document->log, message->severity, message->place, "%s", message->cause);
    }
}

static void read_all(ed_document *document) {
    char *text = ed_document_text(document);
    ke_t3d *file = ke_t3d_parse(ed_document_name(document), text, strlen(text), NULL);
    free(text);
    int count = file ? file->actor_count : 0, next = 0;
    ke_actor **actors = ke_alloc((size_t)count + 1, sizeof(ke_actor *));
    ke_level_close(document->level);
    document->level_log = (ke_log){.receive = pass_on, .context = document};
    document->level = ke_level_load_draft(
        document->registry, file ? file : &(ke_t3d){.path = ed_document_name(document)}, actors,
        &document->level_log);
    document->level_count++;
    ke_map_free(&document->slots_by_serial);
    for (int i = 0; i < document->slots.count; i++) {
        ed_slot *slot = &document->slots.items[i];
        slot->stale = false;
        slot->actor = slot->passage.text[0] && next < count ? actors[next++] : NULL;
        if (slot->actor) {
            void *number = (void *)(intptr_t)(i + 1); // NOLINT(performance-no-int-to-ptr)
            ke_map_put(&document->slots_by_serial, ke_actor_serial(slot->actor), number);
        }
    }
    document->stale.count = 0;
    document->level_is_stale = false;
    document->walls_are_stale = true;
    free(actors);
    ke_t3d_free(file);
}

// Whether a line refers to an inline object, though the actor's block has none.
static bool borrows_object(const ed_block *block, const ke_actor *actor) {
    ke_span value;
    return ke_block_get(block->actor, "KParams", &value) && !block->file->object_count &&
           !ke_span_is(value, "None") &&
           (!actor->k_params || ke_object_is_external(actor->k_params));
}

// False if it takes the whole map to read this actor.
static bool read_one(ed_document *document, int index) {
    ed_slot *slot = &document->slots.items[index];
    ed_block block;
    slot->stale = false;
    if (!slot->actor || slot->actor == ke_first_actor(document->level) ||
        !ed_read_block(&block, document, index)) {
        return false;
    }
    ke_redraft_actor(slot->actor, block.file);
    document->walls_are_stale |= ke_is_level_brush(slot->actor);
    bool whole = !borrows_object(&block, slot->actor);
    ed_drop_block(&block);
    return whole;
}

ke_level *ed_level(ed_document *document) {
    if (document->level_is_stale || document->stale.count) {
        document->is_reading = true;
        while (document->stale.count && !document->level_is_stale) {
            document->level_is_stale =
                !read_one(document, document->stale.items[--document->stale.count]);
        }
        if (document->level_is_stale) {
            read_all(document);
        }
        document->is_reading = false;
    }
    return document->level;
}

ke_level *ed_built_level(ed_document *document) {
    ke_level *level = ed_level(document);
    if (document->walls_are_stale) {
        document->is_reading = true;
        ke_build_draft(level);
        document->walls_are_stale = false;
        document->is_reading = false;
    }
    return level;
}

ke_actor *ed_actor(ed_document *document, int slot) {
    ed_level(document);
    return slot == ED_NO_SLOT ? NULL : document->slots.items[slot].actor;
}

int ed_slot_of(const ed_document *document, const ke_actor *actor) {
    return actor ? (int)(intptr_t)ke_map_get(&document->slots_by_serial, ke_actor_serial(actor)) - 1
                 : ED_NO_SLOT;
}

int ed_find(ed_document *document, const char *name) {
    return ed_slot_of(document, ke_find_actor(ed_level(document), name));
}

void ed_refresh(ed_document *document, int slot) {
    if (!document->slots.items[slot].stale) {
        document->slots.items[slot].stale = true;
        ke_array_push(&document->stale, slot);
    }
}

void ed_refresh_all(ed_document *document) {
    document->level_is_stale = true;
    document->revision++;
}
