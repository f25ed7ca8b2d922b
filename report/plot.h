/* Plots as SVG, to stand in a page or in a file of their own. The x axis is a row of even slots. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define PLOT_MOST_SLOTS 101
#define PLOT_MOST_SERIES 6

enum plot_kind {
    PLOT_LINES,
    PLOT_BARS,      /* side by side in each slot */
    PLOT_HISTOGRAM, /* bars too, but the labels stand at the slots' edges, so there is one more */
};

enum plot_scale {
    SCALE_LINEAR,
    SCALE_PERCENT, /* for values from 0 to 1 */
    SCALE_LOG,     /* shows positive values only */
};

struct series {
    const char *name;               /* NULL ends the list */
    double values[PLOT_MOST_SLOTS]; /* not negative; NAN leaves a gap */
};

struct plot {
    const char *title, *x_name, *y_name;
    enum plot_kind kind;
    enum plot_scale scale;
    size_t slots;
    char labels[PLOT_MOST_SLOTS + 1][16]; /* empty for none */
    struct series series[PLOT_MOST_SERIES];
    bool shows_values; /* above the bars */
    const char *mark;  /* if not NULL, the caption of a line through `marked_slot` */
    size_t marked_slot;
};

/* Sets a slot's label, as printf would. */
#define plot_label(plot, slot, ...) snprintf((plot)->labels[slot], sizeof(plot)->labels[0], __VA_ARGS__)

void plot_draw(FILE *out, const struct plot *plot);
