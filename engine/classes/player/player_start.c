#include <karmic/engine/player.h>

typedef struct player_start {
    ke_actor actor;
    uint8_t team_number;
    bool enabled, primary, single_player, coop;
} player_start;

extern const ke_class_def ke_player_start_class;

ke_actor *ke_find_player_start(const ke_level *level) {
    ke_actor *best = NULL;
    int best_rank = -1;
    for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        if (ke_object_is(&actor->object, &ke_player_start_class)) {
            const player_start *start = (const player_start *)actor;
            int rank = 4 * start->enabled + 2 * start->primary + start->single_player;
            if (rank > best_rank) {
                best = actor;
                best_rank = rank;
            }
        }
    }
    return best;
}

static const ke_property properties[] = {
    {KE_PROPERTY("bEnabled", KE_BOOL, player_start, enabled), .category = "PlayerStart",
     .help = "A start that is not enabled is used only if no other is."},
    {KE_PROPERTY("bPrimaryStart", KE_BOOL, player_start, primary), .category = "PlayerStart",
     .help = "Among the enabled starts, the primary ones come first."},
    {KE_PROPERTY("bSinglePlayerStart", KE_BOOL, player_start, single_player),
     .category = "PlayerStart", .help = "Decides between starts that are otherwise equal."},
    {KE_PROPERTY("bCoopStart", KE_BOOL, player_start, coop), .flags = KE_NO_EFFECT,
     .category = "PlayerStart", .help = "For games of several players."},
    {KE_PROPERTY("TeamNumber", KE_BYTE, player_start, team_number), .flags = KE_NO_EFFECT,
     .category = "PlayerStart", .help = "For games of several players."},
    {0}};

const ke_class_def ke_navigation_point_class = {
    .name = "NavigationPoint",
    .parent = "Actor",
    .help = "A marked place.",
    .defaults = "bHidden=True\nCollisionRadius=40\nCollisionHeight=43\n",
};

const ke_class_def ke_small_navigation_point_class = {
    .name = "SmallNavigationPoint",
    .parent = "NavigationPoint",
    .help = "A marked place with room for a player.",
};

const ke_class_def ke_player_start_class = {
    .name = "PlayerStart",
    .parent = "SmallNavigationPoint",
    .help = "Where the player appears, facing the way that it faces.",
    .size = sizeof(player_start),
    .properties = properties,
    .defaults = "bEnabled=True\nbPrimaryStart=True\nbSinglePlayerStart=True\nbCoopStart=True\n",
};
