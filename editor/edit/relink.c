// Finds the names of actors and events in a block's text, in classes that are unknown too.
#include "edit/names.h"

#include "classes/classes.h"
#include <karmic/engine/reflect.h>

typedef struct relinker {
    ke_registry *registry;
    const ed_renaming *renaming;
    const ke_class *cls; // of the block; NULL if it is unknown
    ed_splices *splices;
} relinker;

// NULL if the key leads nowhere.
static const ke_property *property_of(const relinker *self, ke_span key) {
    const ke_class *cls = self->cls;
    const ke_property *property = NULL;
    do {
        ke_span word = ke_take_word(&key);
        const ke_struct *structure = property ? ke_struct_of(property) : NULL;
        const ke_object *usual = cls ? ke_class_defaults(cls) : NULL;
        property = structure ? ke_find_member(structure, word)
                   : usual   ? ke_object_property(usual, word)
                             : NULL;
        const char *inner = !property             ? NULL
                            : property->new_class ? property->new_class
                                                  : property->class_name;
        cls = inner ? ke_registry_find_class(self->registry, inner) : NULL;
        ke_take_index(&key);
    } while (property && ke_take_char(&key, '.'));
    return property;
}

static bool swap(const relinker *self, const ke_dictionary *names, ke_span token) {
    token = ke_span_trim(token);
    const char *name = token.length ? ke_dictionary_get(names, token) : NULL;
    if (name && (strlen(name) != token.length || memcmp(name, token.chars, token.length) != 0)) {
        ke_array_push(self->splices, (ed_splice){token, ke_copy_string(name)});
    }
    return name != NULL;
}

// Takes up to the next of the delimiters, and that too.
static ke_span take_token(ke_span *rest, const char *delimiters, char *ended_by) {
    size_t length = 0;
    while (length < rest->length && !strchr(delimiters, rest->chars[length])) {
        length++;
    }
    ke_span token = {rest->chars, length};
    *ended_by = (char)(length < rest->length ? rest->chars[length++] : 0);
    *rest = (ke_span){rest->chars + length, rest->length - length};
    return token;
}

// `otherwise` may be NULL.
static void swap_bare(const relinker *self, ke_span value, const ke_dictionary *names,
                      const ke_dictionary *otherwise) {
    bool in_reference = false;
    for (char end; value.length;) {
        ke_span token = take_token(&value, "'\"(),.=", &end);
        bool is_prefix = end == '.' || end == '=' || (end == '\'' && !in_reference);
        in_reference ^= end == '\'';
        if (!is_prefix && !swap(self, names, token) && otherwise) {
            swap(self, otherwise, token);
        }
    }
}

static bool may_be_actor_class(const relinker *self, ke_span type) {
    static const char *const assets[] = {"StaticMesh", "SkeletalMesh", "Mesh",   "Texture",
                                         "Sound",      "Class",        "Shader", "Material"};
    for (int i = 0; i < KE_COUNT(assets); i++) {
        if (ke_span_is(type, assets[i])) {
            return false;
        }
    }
    char *name = ke_copy_chars(type.chars, type.length);
    const ke_class *cls = ke_registry_find_class(self->registry, name);
    free(name);
    return !cls || ed_is_actor_class(cls);
}

// Those that are spelt Class'Map.Name'.
static void swap_references(const relinker *self, ke_span value) {
    for (char end; value.length;) {
        ke_span type = ke_span_trim(take_token(&value, "'\"(),=", &end));
        if (end == '"') {
            take_token(&value, "\"", &end);
        } else if (end == '\'') {
            ke_span path = take_token(&value, "'", &end);
            if (may_be_actor_class(self, type)) {
                swap_bare(self, path, &self->renaming->actors, NULL);
            }
        }
    }
}

// A command, or the path that a script waits on.
static void swap_in_script(const relinker *self, ke_span value, bool is_command) {
    ke_take_char(&value, '"');
    ke_span verb = is_command ? ke_take_word(&value) : ke_span_of("");
    bool sends = ke_span_is(verb, "trigger") || ke_span_is(verb, "untrigger");
    if (ke_span_is(verb, "spawn")) {
        ke_take_word(&value);
    }
    for (char end, before = 0; value.length && !ke_span_is(verb, "say"); before = end) {
        ke_span token = take_token(&value, " \"\\(),.=", &end);
        if (before != '.' && end != '=') {
            swap(self, sends ? &self->renaming->tags : &self->renaming->actors, token);
        }
    }
}

static void relink_line(void *context, ke_span key, ke_span value) {
    const relinker *self = context;
    const ed_renaming *renaming = self->renaming;
    const ke_property *property = property_of(self, key);
    // A class that is not known is taken to have what every actor has.
    relinker as_actor = {.registry = self->registry,
                         .cls = ke_registry_find_class(self->registry, "Actor")};
    const ke_property *known = property ? property : property_of(&as_actor, key);
    ke_property_role role = known ? known->role : KE_PLAIN_VALUE;
    bool is_own_name = ke_span_is(key, "Name") && (!self->cls || ed_is_actor_class(self->cls));
    if (is_own_name || (property && property->type == KE_ACTOR)) {
        swap_bare(self, value, &renaming->actors, NULL);
    } else if (role == KE_TAG_OR_NAME) {
        swap_bare(self, value, &renaming->tags, &renaming->actors);
    } else if (role == KE_HEARD_EVENT || role == KE_SENT_EVENT || role == KE_ANY_NAME) {
        swap_bare(self, value, &renaming->tags, NULL);
    } else if (!property || property->type == KE_STRUCT) {
        swap_references(self, value);
    } else if (role == KE_COMMAND_LINE || role == KE_PROPERTY_PATH) {
        swap_in_script(self, value, role == KE_COMMAND_LINE);
    }
}

void ed_relink(ke_registry *registry, const ke_block *actor, const ed_renaming *renaming,
               ed_splices *splices) {
    for (const ke_block *block = actor; block; block = ke_next_block(block, actor)) {
        if (block == actor || ke_block_is(block, "Object")) {
            relinker self = {registry, renaming,
                             ke_registry_find_class(registry, block->class_name), splices};
            ed_visit_lines(block, relink_line, &self);
        }
    }
}
