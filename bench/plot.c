/* One panel of the scaling plot, drawn by the writer that draws every other plot:
 * bench-plot 'Exact join' 100k,1M doppel,0.4,4.1 peer,0.6,nan */
#include "report/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/error.h"

#define FIRST_SERIES 3

static void read_series(struct series *series, char *list, size_t slots)
{
    series->name = strsep(&list, ",");
    for (size_t slot = 0; slot < slots; slot++) {
        const char *value = strsep(&list, ",");
        series->values[slot] = value ? strtod(value, NULL) : NAN;
    }
}

int main(int count, char **words)
{
    if (count <= FIRST_SERIES || count > FIRST_SERIES + PLOT_MOST_SERIES) {
        fputs("usage: bench-plot TITLE SIZE,... NAME,SECONDS,...\n", stderr);
        return STATUS_USAGE;
    }
    struct plot plot = {
        .title = words[1], .x_name = "records", .y_name = "seconds", .kind = PLOT_LINES, .scale = SCALE_LOG};
    for (char *labels = words[2]; labels && plot.slots < PLOT_MOST_SLOTS; plot.slots++)
        plot_label(&plot, plot.slots, "%s", strsep(&labels, ","));
    for (int i = FIRST_SERIES; i < count; i++)
        read_series(&plot.series[i - FIRST_SERIES], words[i], plot.slots);
    plot_draw(stdout, &plot);
    return 0;
}
