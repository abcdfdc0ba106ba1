// The class reference, from the property tables.
#include "object/value.h"

#include <karmic/engine/inspect.h>

typedef KE_ARRAY(const ke_layout *) layout_list;

static const char introduction[] =
    "# Class reference\n\n"
    "Generated from the property tables: after changing one, run\n"
    "`cmake --build build --target class-reference`. `karmic get CLASS` prints a class's defaults\n"
    "with your mods applied, and [formats.md](formats.md) says how values are written.\n\n"
    "A class has its parent's properties too. A default left blank is zero, False, None or "
    "empty.\n\n";

static int compare_names(const void *a, const void *b) {
    return ke_compare_text((*(const ke_layout *const *)a)->cls->name,
                           (*(const ke_layout *const *)b)->cls->name);
}

static void add_link(ke_text *out, const ke_layout *layout) {
    ke_text_printf(out, "[%s](#", layout->cls->name);
    for (const char *c = layout->cls->name; *c; c++) {
        ke_text_add_char(out, ke_lower(*c));
    }
    ke_text_add_char(out, ')');
}

static void add_type(ke_text *out, const ke_property *property) {
    ke_text_add(out, property->flags & KE_DYNAMIC ? "array of " : "");
    ke_text_add(out, ke_type_name(property));
    if (property->type == KE_CLASS && property->class_name) {
        ke_text_printf(out, " of %s", property->class_name);
    }
    if (property->count) {
        ke_text_printf(out, "[%d]", property->count);
    }
}

static void add_default(ke_text *out, const ke_property *property, const void *value) {
    void *zero = ke_alloc(1, ke_value_size(property));
    bool names_its_zero = property->type == KE_ENUM && !ke_is_array(property);
    if (value && (names_its_zero || !ke_value_equal(property, value, zero))) {
        ke_text_add_char(out, '`');
        ke_value_format((ke_formatter){.out = out}, property, value);
        ke_text_add_char(out, '`');
    }
    free(zero);
}

static void add_meaning(ke_text *out, const ke_property *property) {
    ke_text_add(out, property->compute || property->flags & KE_READ_ONLY ? "Read only. " : "");
    ke_text_add(out, property->flags & KE_NO_EFFECT ? "Does nothing. " : "");
    for (const char *c = property->help ? property->help : ""; *c; c++) {
        ke_text_printf(out, "%s%c", *c == '|' ? "\\" : "", *c);
    }
    for (int i = 0; property->type == KE_ENUM && property->values[i]; i++) {
        ke_text_printf(out, "%s`%s`%s", i ? ", " : " One of ", property->values[i],
                       property->values[i + 1] ? "" : ".");
    }
    if (property->range.given) {
        ke_text_add(out, " Range: ");
        ke_describe_range(out, property->range);
        ke_text_add_char(out, '.');
    }
}

static void add_row(ke_text *out, const char *owner, const ke_property *property,
                    const char *value) {
    bool has_member_rows = property->type == KE_STRUCT && !ke_is_array(property);
    char *name = ke_format("%s%s%s", owner, *owner ? "." : "", property->name);
    ke_text_printf(out, "| %s | ", name);
    add_type(out, property);
    ke_text_printf(out, " | %s | ", ke_unit_text(property->unit));
    add_default(out, property, has_member_rows ? NULL : value);
    ke_text_add(out, " | ");
    add_meaning(out, property);
    ke_text_add(out, " |\n");
    const ke_property *member = property->type == KE_STRUCT ? property->structure->members : NULL;
    for (; member && member->name; member++) {
        add_row(out, name, member, has_member_rows && value ? value + member->offset : NULL);
    }
    free(name);
}

static void add_properties(ke_text *out, const ke_layout *layout) {
    const char *header =
        "| property | type | unit | default | meaning |\n"
        "| --- | --- | --- | --- | --- |\n";
    for (int i = 0; i < layout->slot_count; i++) {
        const ke_slot *slot = &layout->slots[i];
        if (!(slot->property->flags & KE_HIDDEN)) {
            ke_text_add(out, header);
            add_row(out, "", slot->property, ke_slot_value(layout->defaults, slot));
            header = "";
        }
    }
    ke_text_add(out, *header ? "" : "\n");
}

static void add_changed_defaults(ke_text *out, const ke_layout *layout) {
    const ke_layout *parent = layout->parent;
    bool any = false;
    for (int i = 0; parent && i < parent->field_count; i++) {
        const ke_slot *slot = parent->fields[i];
        const void *value = ke_slot_value(layout->defaults, slot);
        if (!(slot->property->flags & KE_HIDDEN) &&
            !ke_value_equal(slot->property, value, ke_slot_value(parent->defaults, slot))) {
            ke_text_printf(out,
                           "%s`%s=", any ? ", " : "Changes these defaults: ", slot->property->name);
            ke_value_format((ke_formatter){.out = out}, slot->property, value);
            ke_text_add_char(out, '`');
            any = true;
        }
    }
    ke_text_add(out, any ? ".\n\n" : "");
}

static void add_states(ke_text *out, const ke_layout *layout) {
    for (int i = 0; i < layout->state_count; i++) {
        const ke_state *state = &layout->states[i];
        ke_text_printf(out, "%s| %s%s | %s |\n", i ? "" : "| state | meaning |\n| --- | --- |\n",
                       state->name, state->is_auto ? " (the first)" : "",
                       state->help ? state->help : "");
    }
    ke_text_add(out, layout->state_count ? "\n" : "");
}

static void add_hook(ke_text *out, const ke_function *hook) {
    const char *separator = "";
    ke_text_printf(out, "- `%s(", hook->name);
    for (const ke_property *row = hook->parameters ? hook->parameters->members : NULL;
         row && row->name; row++) {
        if (!(row->flags & KE_RESULT)) {
            ke_text_printf(out, "%s%s %s", separator, ke_type_name(row), row->name);
            separator = ", ";
        }
    }
    ke_text_printf(out, ")`: %s\n", hook->help);
}

static void add_functions(ke_text *out, const ke_layout *layout) {
    const char *header = "Its functions and events, for [script](scripting.md):\n\n";
    for (int i = 0; i < layout->routines.count; i++) {
        const ke_routine *routine = layout->routines.items[i];
        unsigned modifiers = routine->modifiers;
        ke_span head = routine->declaration->text;
        const char *end = routine->is_face ? memchr(head.chars, ')', head.length) : NULL;
        if (end && !(modifiers & KE_UC_PRIVATE)) {
            bool is_event = !(modifiers & (KE_UC_NATIVE | KE_UC_HAS_BODY | KE_UC_FINAL));
            const char *kind = is_event                     ? "event "
                               : modifiers & KE_UC_STATIC   ? "static "
                               : modifiers & KE_UC_LATENT   ? "latent "
                               : modifiers & KE_UC_ITERATOR ? "iterator "
                                                            : "";
            ke_text_printf(out, "%s- `%s%.*s`\n", header, kind, (int)(end + 1 - head.chars),
                           head.chars);
            header = "";
        }
    }
    for (const ke_function *hook = layout->cls->def->functions; hook && hook->name; hook++) {
        if (hook->help && !hook->event) {
            ke_text_add(out, header);
            add_hook(out, hook);
            header = "";
        }
    }
    ke_text_add(out, *header ? "" : "\n");
}

static void add_class(ke_text *out, const ke_layout *layout) {
    const char *help = layout->cls->def->help;
    ke_text_printf(out, "## %s\n\n%s", layout->cls->name, help ? help : "");
    if (layout->parent) {
        ke_text_add(out, " Extends ");
        add_link(out, layout->parent);
        ke_text_add_char(out, '.');
    }
    ke_text_add(out, layout->is_abstract ? " Abstract.\n\n" : "\n\n");
    add_changed_defaults(out, layout);
    add_properties(out, layout);
    add_states(out, layout);
    add_functions(out, layout);
}

static void add_tree(const layout_list *all, const ke_layout *layout, ke_text *index,
                     ke_text *pages) {
    ke_text_printf(index, "%*s- ", 2 * layout->ancestors, "");
    add_link(index, layout);
    ke_text_add_char(index, '\n');
    add_class(pages, layout);
    for (int i = 0; i < all->count; i++) {
        const ke_layout *parent = all->items[i]->parent;
        while (parent && !parent->cls->def) {
            parent = parent->parent;
        }
        if (parent == layout) {
            add_tree(all, all->items[i], index, pages);
        }
    }
}

void ke_print_class_reference(ke_registry *registry, FILE *out) {
    layout_list all = {0};
    ke_array_reserve(&all, ke_registry_class_count(registry));
    for (int i = 0; i < registry->classes.count; i++) {
        const ke_class *cls = registry->classes.items[i];
        if (cls->def && cls->layout->defaults) {
            ke_array_push(&all, cls->layout);
        }
    }
    qsort(all.items, all.count, sizeof(void *), compare_names);
    ke_text index = {0}, pages = {0};
    add_tree(&all, registry->classes.items[0]->layout, &index, &pages);
    ke_text_truncate(&pages, pages.length - 1);
    fprintf(out, "%s%s\n%s", introduction, index.chars, pages.chars);
    ke_text_free(&index);
    ke_text_free(&pages);
    ke_array_free(&all);
}
