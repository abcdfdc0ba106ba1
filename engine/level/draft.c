#include "level/internal.h"

#include <karmic/engine/draft.h>

bool ke_build_draft(ke_level *level) {
    return ke_assets_build(level->assets);
}

const char *ke_missing_class(const ke_actor *actor) {
    return ke_object_is(&actor->object, &ke_unknown_actor_class)
               ? ke_name_text(((const ke_unknown_actor *)actor)->original_class)
               : NULL;
}
