// The pages of settings, keys and overlays.
#pragma once

typedef struct kg_game kg_game;

void kg_fill_settings_page(kg_game *game);
void kg_fill_keys_page(kg_game *game);
void kg_fill_overlays_page(kg_game *game);
