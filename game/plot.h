// An SVG chart of watched values against time, with one panel for each value. Memory does not grow
// with the length of the run: each column of the picture keeps the extremes that fall in it.
#pragma once

#include <karmic/engine/text.h>

typedef struct kg_plot kg_plot;

// The titles must outlive the plot.
kg_plot *kg_plot_create(const char *const *titles, size_t count, double start, double end);
void kg_plot_destroy(kg_plot *plot);
// `value` is a number, a struct of a few numbers, a word such as an enum's, or NULL for a gap.
// Times must not decrease.
void kg_plot_add(kg_plot *plot, size_t panel, double time, const char *value);
// False if the panel met more different words, or a larger struct, than it can show.
bool kg_plot_is_complete(const kg_plot *plot, size_t panel);
void kg_plot_write(const kg_plot *plot, ke_text *svg);
