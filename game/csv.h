// CSV cells that a spreadsheet reads back as they were meant.
#pragma once

#include <karmic/engine/text.h>

#include <stdint.h>

// Starts a row with the time in seconds after so many ticks.
void kg_csv_start_row(ke_text *table, uint64_t ticks);
// Adds a comma and a cell. Text that a spreadsheet would run as a formula gets a leading
// apostrophe.
void kg_csv_add(ke_text *table, const char *cell);
