#include "cli/cpf/histogram.h"

#include <math.h>

#include "report/plot.h"

#define BINS 10

void histogram_draw(FILE *out, const char *title, const double *rates, size_t count, struct gamma fitted)
{
    char fit[80];
    snprintf(fit, sizeof fit, "gamma, shape %.4f and scale %.4f", fitted.shape, fitted.scale);
    struct plot plot = {title,
                        "false-positive rate",
                        "filters",
                        PLOT_HISTOGRAM,
                        .slots = BINS,
                        .series = {{.name = "measured"}, {.name = fit}},
                        .shows_values = true};
    for (size_t i = 0; i < count; i++)
        plot.series[0].values[(int)fmin(rates[i] * BINS, BINS - 1)]++;
    for (int bin = 0; bin < BINS; bin++)
        plot.series[1].values[bin] = (double)count * (gamma_below(fitted, (bin + 1.0) / BINS) -
                                                      gamma_below(fitted, (double)bin / BINS));
    for (int edge = 0; edge <= BINS; edge++)
        plot_label(&plot, edge, "%.1f", (double)edge / BINS);
    plot_draw(out, &plot);
}
