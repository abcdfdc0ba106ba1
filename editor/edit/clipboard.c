#include "edit/clipboard.h"

#include "edit/brushes.h"
#include "edit/joints.h"
#include "edit/links.h"
#include "edit/move.h"
#include "edit/names.h"
#include <karmic/engine/draft.h>

char *ed_copy(ed_document *document) {
    ke_text text = {0};
    ke_text_printf(&text, "Begin Map%s", document->newline);
    for (int i = 0; i < document->slots.count; i++) {
        ed_block block;
        if (document->slots.items[i].selected && ed_read_block(&block, document, i)) {
            ed_rename_block(block.file, block.actor, ke_actor_name(ed_actor(document, i)));
            ke_block_write(block.actor, &text);
            ke_text_add(&text,
                        strchr("\r\n", text.chars[text.length - 1]) ? "" : document->newline);
            ed_drop_block(&block);
        }
    }
    ke_text_printf(&text, "End Map%s", document->newline);
    return ke_text_take(&text);
}

typedef struct pasting {
    ed_namer namer;
    ed_renaming renaming;
    ke_map heard;
    KE_ARRAY(ke_name) sent;
} pasting;

static void note_event(void *context, ke_name event, ke_property_role role) {
    pasting *self = context;
    if (role == KE_HEARD_EVENT) {
        ke_map_put(&self->heard, event.id, self);
    } else {
        ke_array_push(&self->sent, event);
    }
}

// An event that the group both sends and hears is its own affair, and the copy gets another.
static void choose_tags(pasting *self, ke_registry *registry, const ke_t3d *file) {
    ke_log quiet = ke_quiet_log();
    ke_level *level = ke_level_load_draft(registry, file, NULL, &quiet);
    for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        ed_visit_events(&actor->object, note_event, self);
        if (actor->attach_tag.text) {
            ke_array_push(&self->sent, actor->attach_tag);
        }
    }
    for (int i = 0; i < self->sent.count; i++) {
        ke_span event = ke_span_of(self->sent.items[i].text);
        if (ke_map_get(&self->heard, self->sent.items[i].id) &&
            !ke_dictionary_get(&self->renaming.tags, event)) {
            // A Tag that is also its actor's name stays so.
            const char *same = ke_dictionary_get(&self->renaming.actors, event);
            ke_dictionary_put(&self->renaming.tags, event,
                              (void *)(same ? same : ed_fresh_name(&self->namer, event.chars)));
        }
    }
    ke_level_close(level);
}

static void add_relinked(ed_document *document, const ke_block *actor, const char *name,
                         const ed_renaming *renaming) {
    ed_splices splices = {0};
    ed_relink(document->registry, actor, renaming, &splices);
    char *text =
        ed_apply_splices(ke_span_between(actor->head.chars, ke_span_end(actor->tail)), &splices);
    int slot = ed_add(document, text);
    ed_block block;
    if (ed_read_block(&block, document, slot)) {
        ed_rename_block(block.file, block.actor, name);
        if (!strchr("\r\n", ke_span_end(block.actor->tail)[-1])) {
            block.actor->tail = ke_span_of("End Actor\n");
        }
        ed_store_block(&block, document, slot);
    } else {
        ed_put(document, slot, "");
    }
    ed_select(document, slot, true);
    free(text);
}

bool ed_paste(ed_document *document, const char *text) {
    ke_t3d *file = ke_t3d_parse("the clipboard", text, strlen(text), document->log);
    if (!file) {
        return false;
    }
    pasting self = {.namer = ed_namer_for(document)};
    const char **names = ke_alloc((size_t)file->actor_count + 1, sizeof(char *));
    for (int i = 0; i < file->actor_count; i++) {
        const ke_block *actor = file->actors[i];
        ke_span old = ke_span_of(actor->name);
        if (!ke_same_text(actor->class_name, "LevelInfo")) {
            names[i] = ed_fresh_name(&self.namer, old.length ? old.chars : actor->class_name);
        }
        if (names[i] && old.length && !ke_dictionary_get(&self.renaming.actors, old)) {
            ke_dictionary_put(&self.renaming.actors, old, (void *)names[i]);
        }
    }
    choose_tags(&self, document->registry, file);
    ed_begin(document, "Paste");
    if (file->brush_count) {
        ed_settle_solidity(document);
    }
    ed_select_only(document, ED_NO_SLOT);
    for (int i = 0; i < file->actor_count; i++) {
        if (names[i]) {
            add_relinked(document, file->actors[i], names[i], &self.renaming);
        }
    }
    ed_commit(document);
    free(names);
    ke_array_free(&self.sent);
    ke_map_free(&self.heard);
    ke_dictionary_free(&self.renaming.actors);
    ke_dictionary_free(&self.renaming.tags);
    ed_namer_free(&self.namer);
    ke_t3d_free(file);
    return true;
}

void ed_duplicate(ed_document *document, kp_vec3 offset) {
    if (!document->selection.count) {
        return;
    }
    char *text = ed_copy(document);
    ed_begin(document, "Duplicate");
    if (ed_paste(document, text)) {
        ed_move_selection(document, (ed_motion){.shift = offset, .turn = kp_quat_identity()});
    }
    ed_commit(document);
    free(text);
}

static bool holds_selected(const ed_document *document, const ke_constraint *constraint) {
    for (int end = 0; constraint && end < 2; end++) {
        int slot = ed_slot_of(document, constraint->actors[end]);
        if (slot != ED_NO_SLOT && document->slots.items[slot].selected) {
            return true;
        }
    }
    return false;
}

int ed_delete(ed_document *document) {
    ed_slots doomed = {0};
    bool has_brush = false;
    for (int i = 0; i < document->slots.count; i++) {
        const ke_actor *actor = ed_actor(document, i);
        ed_block block;
        if (actor && actor != ke_first_actor(actor->level) &&
            (document->slots.items[i].selected ||
             holds_selected(document, ke_constraint_of(actor))) &&
            ed_open_block(&block, document, i)) {
            ed_drop_block(&block);
            ke_array_push(&doomed, i);
            has_brush |= ke_is_level_brush(actor);
        }
    }
    ed_begin(document, "Delete");
    if (has_brush) {
        ed_settle_solidity(document);
    }
    ed_select_only(document, ED_NO_SLOT);
    for (int i = 0; i < doomed.count; i++) {
        ed_put(document, doomed.items[i], "");
    }
    ed_commit(document);
    int count = doomed.count;
    ke_array_free(&doomed);
    return count;
}
