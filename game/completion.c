#include "completion.h"

#include <karmic/engine/containers.h>

enum {
    MOST_WORDS = 3 // that are looked at, before the last
};

void kg_offer(kg_completions *completions, const char *name, const char *ending) {
    ke_span stem = ke_span_of(completions->stem);
    if (strlen(name) < stem.length || !ke_span_equal((ke_span){name, stem.length}, stem)) {
        return;
    }
    char *choice = ke_format("%s%s", name, ending);
    int low = 0, high = completions->choices.count;
    while (low < high) {
        int middle = (low + high) / 2;
        int order = ke_compare_text(choice, completions->choices.items[middle]);
        if (order == 0) {
            free(choice);
            return;
        }
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
    }
    ke_array_push(&completions->choices, NULL);
    char **at = completions->choices.items + low;
    memmove(at + 1, at, (size_t)(completions->choices.count - 1 - low) * sizeof *at);
    *at = choice;
}

static void offer_name(kg_completions *out, const char *name, const char *ending) {
    if (strpbrk(name, " .()")) {
        char *quoted = ke_format("\"%s\"", name);
        kg_offer(out, quoted, ending);
        free(quoted);
    } else {
        kg_offer(out, name, ending);
    }
}

static void offer_actors(kg_completions *out, const ke_level *level, const char *ending) {
    for (const ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        offer_name(out, ke_actor_name(actor), ending);
    }
}

static void offer_tags(kg_completions *out, const ke_level *level) {
    for (const ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        if (actor->tag.text) {
            offer_name(out, actor->tag.text, " ");
        }
    }
}

static void offer_classes(kg_completions *out, ke_registry *registry, bool abstract_too) {
    const ke_class *actor = ke_registry_find_class(registry, "Actor");
    for (int i = 0; i < ke_registry_class_count(registry); i++) {
        const ke_class *cls = ke_registry_class(registry, i);
        if (ke_class_is(cls, actor) && (abstract_too || !ke_class_is_abstract(cls))) {
            kg_offer(out, ke_class_name(cls), " ");
        }
    }
}

// What a dot leads into: an object, or the members of a struct.
typedef struct holder {
    const ke_class *cls;
    const ke_object *object; // NULL where only the class is known
    const ke_property *members;
} holder;

// NULL past the last.
static const ke_property *member_at(holder in, int index) {
    if (in.cls) {
        return index < ke_class_property_count(in.cls) ? ke_class_property(in.cls, index) : NULL;
    }
    return in.members && in.members[index].name ? &in.members[index] : NULL;
}

static const ke_property *find_member(holder in, ke_span name) {
    const ke_property *member;
    for (int i = 0; (member = member_at(in, i)) && !ke_span_is(name, member->name); i++) {
    }
    return member;
}

static holder inside(holder outer, const ke_property *property, ke_registry *registry) {
    static const ke_property
        vector[] = {{.name = "X"}, {.name = "Y"}, {.name = "Z"}, {0}},
        rotator[] = {{.name = "Pitch"}, {.name = "Yaw"}, {.name = "Roll"}, {0}},
        quat[] = {{.name = "X"}, {.name = "Y"}, {.name = "Z"}, {.name = "W"}, {0}},
        color[] = {{.name = "R"}, {.name = "G"}, {.name = "B"}, {.name = "A"}, {0}};
    switch (property ? property->type : KE_BOOL) {
    case KE_VECTOR:
        return (holder){.members = vector};
    case KE_ROTATOR:
        return (holder){.members = rotator};
    case KE_QUAT:
        return (holder){.members = quat};
    case KE_COLOR:
        return (holder){.members = color};
    case KE_STRUCT:
        return (holder){.members = property->structure->members};
    case KE_OBJECT:
        break;
    default:
        return (holder){0};
    }
    bool is_field = outer.object && !property->compute && !(property->flags & KE_DYNAMIC);
    const ke_object *object =
        is_field ? *(ke_object *const *)((const char *)outer.object + property->offset) : NULL;
    const char *name = property->new_class ? property->new_class : property->class_name;
    return (holder){.cls = object ? object->cls
                           : name ? ke_registry_find_class(registry, name)
                                  : NULL,
                    .object = object};
}

// Follows all but the last part of a path, and leaves `path` at that part.
static holder follow(holder in, const char **path, ke_registry *registry) {
    for (const char *dot; (dot = strchr(*path, '.')); *path = dot + 1) {
        in = inside(in, find_member(in, (ke_span){*path, strcspn(*path, "(.")}), registry);
    }
    return in;
}

static void offer_members(kg_completions *out, holder in, ke_registry *registry, bool to_set,
                          const char *ending) {
    in = follow(in, &out->stem, registry);
    const ke_property *member;
    for (int i = 0; (member = member_at(in, i)); i++) {
        bool read_only = member->flags & KE_READ_ONLY || member->compute;
        // A vector is as often wanted whole as in parts, so nothing is put after it.
        bool has_parts = inside(in, member, registry).members || member->count > 1 ||
                         member->flags & KE_DYNAMIC || member->key_at;
        if (!(member->flags & KE_HIDDEN) && !(to_set && read_only)) {
            kg_offer(out, member->name, has_parts ? "" : member->type == KE_OBJECT ? "." : ending);
        }
    }
}

static holder holder_of(const ke_actor *actor) {
    return actor ? (holder){.cls = actor->object.cls, .object = &actor->object} : (holder){0};
}

static void offer_path(kg_completions *out, const ke_level *level, bool to_set) {
    const char *rest;
    const ke_actor *actor = ke_path_actor(level, out->stem, &rest);
    if (rest == out->stem || rest[-1] != '.') {
        offer_actors(out, level, ".");
        kg_offer(out, "Level", ".");
        return;
    }
    out->stem = rest;
    offer_members(out, holder_of(actor), ke_level_registry(level), to_set, " ");
}

static void offer_values(kg_completions *out, const ke_level *level, const char *path) {
    holder in = holder_of(ke_path_actor(level, path, &path));
    in = follow(in, &path, ke_level_registry(level));
    const ke_property *property = find_member(in, (ke_span){path, strcspn(path, "(")});
    ke_type type = property ? property->type : KE_STRING;
    if (type == KE_BOOL) {
        kg_offer(out, "True", "");
        kg_offer(out, "False", "");
    } else if (type == KE_ACTOR) {
        offer_actors(out, level, "");
    }
    for (int i = 0; type == KE_ENUM && property->values && property->values[i]; i++) {
        kg_offer(out, property->values[i], "");
    }
}

// The word of a command's usage that stands for its argument of that number, without brackets.
static ke_span placeholder(const char *command, int number) {
    const ke_command_info *info;
    for (int i = 0; (info = ke_command_at(i)) && !ke_same_text(info->name, command); i++) {
    }
    const char *at = info ? info->arguments : "";
    for (int i = 1; i < number && *at; i++) {
        at += strcspn(at, " ");
        at += *at == ' ';
    }
    at += *at == '[';
    return (ke_span){at, strcspn(at, "] ")};
}

static void offer_argument(kg_completions *out, const ke_level *level, char *const *words) {
    ke_registry *registry = ke_level_registry(level);
    ke_span wanted = placeholder(words[0], out->word);
    bool spawns = ke_same_text(words[0], "spawn");
    if (spawns && out->word > 1) {
        holder in = {.cls = ke_registry_find_class(registry, words[1])};
        offer_members(out, in, registry, true, "=");
    } else if (ke_span_is(wanted, "ACTOR") || ke_span_is(wanted, "OTHER") ||
               ke_span_is(wanted, "USER")) {
        offer_actors(out, level, " ");
    } else if (ke_span_is(wanted, "TAG")) {
        offer_tags(out, level);
    } else if (ke_span_is(wanted, "CLASS")) {
        offer_classes(out, registry, !spawns);
    } else if (ke_span_is(wanted, "PATH")) {
        offer_path(out, level, ke_same_text(words[0], "set"));
    } else if (ke_span_is(wanted, "VALUE")) {
        offer_values(out, level, words[1]);
    } else if (ke_span_is(wanted, "True|False")) {
        kg_offer(out, "True", "");
        kg_offer(out, "False", "");
    }
}

// Spaces within quotes or brackets do not end a word.
static const char *end_of_word(const char *at) {
    bool quoted = false;
    for (int depth = 0; *at && (quoted || depth > 0 || *at != ' '); at++) {
        quoted ^= *at == '"';
        depth += quoted ? 0 : (*at == '(') - (*at == ')');
    }
    return at;
}

kg_completions kg_complete(const ke_level *level, const char *line) {
    kg_completions out = {.stem = line + strspn(line, " ")};
    char *words[MOST_WORDS] = {0};
    for (const char *end; *(end = end_of_word(out.stem)); out.word++) {
        if (out.word < MOST_WORDS) {
            words[out.word] = ke_copy_chars(out.stem, (size_t)(end - out.stem));
        }
        out.stem = end + strspn(end, " ");
    }
    const ke_command_info *info;
    for (int i = 0; out.word == 0 && (info = ke_command_at(i)); i++) {
        kg_offer(&out, info->name, " ");
    }
    if (out.word > 0) {
        offer_argument(&out, level, words);
    }
    for (int i = 0; i < MOST_WORDS; i++) {
        free(words[i]);
    }
    return out;
}

size_t kg_shared_length(const kg_completions *completions) {
    int count = completions->choices.count;
    if (count == 0) {
        return 0;
    }
    const char *first = completions->choices.items[0],
               *last = completions->choices.items[count - 1];
    size_t length = 0;
    while (first[length] && ke_lower(first[length]) == ke_lower(last[length])) {
        length++;
    }
    return ke_utf8_start(first, length);
}

void kg_free_completions(kg_completions *completions) {
    for (int i = 0; i < completions->choices.count; i++) {
        free(completions->choices.items[i]);
    }
    ke_array_free(&completions->choices);
}
