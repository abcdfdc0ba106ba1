#include "edit/names.h"

#include "edit/links.h"

static void take(ed_namer *namer, const char *name) {
    if (name) {
        ke_dictionary_put(&namer->taken, ke_span_of(name), (void *)name);
    }
}

static void take_event(void *namer, ke_name event, ke_property_role role) {
    (void)role;
    take(namer, event.text);
}

ed_namer ed_namer_for(ed_document *document) {
    ed_namer namer = {0};
    take(&namer, "None");
    take(&namer, "Level");
    for (ke_actor *actor = ke_first_actor(ed_level(document)); actor;
         actor = ke_next_actor(actor)) {
        take(&namer, actor->object.name.text);
        ed_visit_events(&actor->object, take_event, &namer);
    }
    return namer;
}

const char *ed_fresh_name(ed_namer *namer, const char *wanted) {
    const char *name = ke_arena_string(&namer->arena, wanted);
    ke_span stem = ke_span_of(name);
    while (stem.length > 1 && ke_is_digit(stem.chars[stem.length - 1])) {
        stem.length--;
    }
    int *number = ke_dictionary_get(&namer->next_numbers, stem);
    if (!number) {
        number = ke_arena_alloc(&namer->arena, sizeof *number);
        *number = 2;
        ke_dictionary_put(&namer->next_numbers, stem, number);
    }
    ke_text tried = {0};
    ke_text_add(&tried, name);
    while (ke_dictionary_get(&namer->taken, ke_span_of(tried.chars))) {
        ke_text_truncate(&tried, stem.length);
        ke_text_printf(&tried, "%d", (*number)++);
    }
    name = ke_arena_string(&namer->arena, tried.chars);
    ke_text_free(&tried);
    take(namer, name);
    return name;
}

void ed_namer_free(ed_namer *namer) {
    ke_dictionary_free(&namer->taken);
    ke_dictionary_free(&namer->next_numbers);
    ke_arena_free(&namer->arena);
}

static bool is_good_name(ed_document *document, int slot, const char *name) {
    ke_span rest = ke_span_of(name);
    const ke_actor *namesake = ke_find_actor(ed_level(document), name);
    if (!*name || ke_take_word(&rest).length != strlen(name) || ke_is_digit(name[0]) ||
        ke_same_text(name, "None")) {
        ke_error(document->log, ke_at(NULL, 0),
                 "\"%s\" cannot be a name; use letters, digits and _, and start with a letter",
                 name);
        return false;
    }
    if (namesake && namesake != ed_actor(document, slot)) {
        ke_error(document->log, ke_at(NULL, 0), "there is already an actor called %s", name);
        return false;
    }
    return true;
}

static void relink_slot(ed_document *document, int slot, const ed_renaming *renaming) {
    ed_block block;
    if (!ed_read_block(&block, document, slot)) {
        return;
    }
    ed_splices splices = {0};
    ed_relink(document->registry, block.actor, renaming, &splices);
    if (splices.count) {
        char *text = ed_apply_splices(ke_span_of(block.file->source.chars), &splices);
        ed_put(document, slot, text);
        free(text);
    }
    ed_drop_block(&block);
}

bool ed_rename(ed_document *document, int slot, const char *name) {
    ed_block block;
    if (!ed_actor(document, slot) || !is_good_name(document, slot, name) ||
        !ed_open_block(&block, document, slot)) {
        return false;
    }
    const char *old = ke_actor_name(ed_actor(document, slot));
    ed_renaming renaming = {0};
    ke_dictionary_put(&renaming.actors, ke_span_of(old), (void *)name);
    // AttachTag means a Tag before it means a name.
    for (ke_actor *actor = ke_first_actor(ed_level(document)); actor;
         actor = ke_next_actor(actor)) {
        if (actor->tag.text && ke_same_text(actor->tag.text, old)) {
            ke_dictionary_put(&renaming.tags, ke_span_of(old), (void *)actor->tag.text);
        }
    }
    ed_begin(document, "Rename");
    ed_rename_block(block.file, block.actor, name);
    ed_store_block(&block, document, slot);
    for (int i = 0; i < document->slots.count; i++) {
        if (ke_contains_text(document->slots.items[i].passage.text, old)) {
            relink_slot(document, i, &renaming);
        }
    }
    ed_commit(document);
    ke_dictionary_free(&renaming.actors);
    ke_dictionary_free(&renaming.tags);
    return true;
}
