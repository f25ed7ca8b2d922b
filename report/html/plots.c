#include <math.h>

#include "common/base/numbers.h"
#include "report/html/parts.h"
#include "report/plot.h"

#define LARGEST_SIZE_SHOWN 10

static void write_figure(FILE *out, const struct plot *plot, const char *caption)
{
    fputs("<figure>", out);
    plot_draw(out, plot);
    fprintf(out, "<figcaption>%s</figcaption></figure>\n", caption);
}

/* False for the published algorithms, whose --threshold is the thesis's G and not a least score. */
static bool is_cut_by_score(const json_t *pairs)
{
    return real_in(pairs, "threshold") > 0;
}

static void label_thresholds(struct plot *plot, const json_t *points)
{
    plot->slots = json_array_size(points);
    long label_every = plot->slots > 30 ? 10 : plot->slots > 10 ? 5 : 1;
    for (size_t slot = 0; slot < plot->slots; slot++) {
        double threshold = real_in(json_array_get(points, slot), "threshold");
        if (lround(100 * threshold) % label_every == 0)
            plot_label(plot, slot, "%g", threshold);
    }
}

/* The first `below` points are for thresholds under the run's own. The report's best point leaves those out,
 * so one of them is marked instead if its F1 is higher still. */
static void write_quality_curve(FILE *out, const json_t *pairs, const json_t *points, size_t below,
                                bool has_clusters)
{
    static const char *const keys[] = {"precision", "recall", "f1"};
    const json_t *best = json_object_get(pairs, "best");
    for (size_t slot = below; slot--;)
        if (real_in(json_array_get(points, slot), "f1") > real_in(best, "f1"))
            best = json_array_get(points, slot);
    char mark[80];
    snprintf(mark, sizeof mark, "best: F1 %s at %g", summary_percent(json_object_get(best, "f1")).text,
             real_in(best, "threshold"));
    struct plot plot = {is_cut_by_score(pairs) ? "Precision and recall by threshold"
                                               : "Precision and recall by score",
                        "least score of a pair", .scale = SCALE_PERCENT,
                        .series = {{.name = "precision"}, {.name = "recall"}, {.name = "F1"}},
                        .mark = is_cut_by_score(pairs) ? mark : NULL};
    label_thresholds(&plot, points);
    for (size_t slot = 0; slot < plot.slots; slot++) {
        const json_t *point = json_array_get(points, slot);
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            plot.series[i].values[slot] = count_in(point, "pairs") ? figure_in(point, keys[i]) : NAN;
        if (json_equal(point, best))
            plot.marked_slot = slot;
    }
    char caption[240];
    snprintf(caption, sizeof caption, "Of the rows of pairs.csv%s. %s",
             has_clusters ? ", without the pairs that clusters add" : "",
             below ? "Under this run's threshold, the near misses count too."
             : is_cut_by_score(pairs)
                 ? "A run with a lower <code>--threshold</code> shows more to the left."
                 : "This topology does not decide by score: the axis is not its <code>--threshold</code>.");
    write_figure(out, &plot, caption);
}

static void write_count_curve(FILE *out, const json_t *points, size_t below)
{
    struct plot plot = {"Pairs by threshold",          "least score of a pair", "pairs",
                        .series = {{.name = "pairs"}}, .mark = "this run",      .marked_slot = below};
    label_thresholds(&plot, points);
    for (size_t slot = 0; slot < plot.slots; slot++)
        plot.series[0].values[slot] = real_in(json_array_get(points, slot), "pairs");
    write_figure(
        out, &plot,
        "To the left, the near misses count too. Where the line is flat, the threshold hardly matters.");
}

static void write_curve(FILE *out, const json_t *pairs, bool has_clusters)
{
    json_t *points = json_array();
    json_array_extend(points, json_object_get(pairs, "curve_below"));
    size_t below = json_array_size(points);
    json_array_extend(points, json_object_get(pairs, "curve"));
    if (json_is_object(json_object_get(pairs, "best")))
        write_quality_curve(out, pairs, points, below, has_clusters);
    else if (below && count_in(json_array_get(points, 0), "pairs"))
        write_count_curve(out, points, below);
    json_decref(points);
}

static void take_counts(struct plot *plot, const json_t *counts)
{
    plot->series[0].name = plot->y_name;
    plot->slots = min_size(json_array_size(counts), PLOT_MOST_SLOTS);
    for (size_t slot = 0; slot < plot->slots; slot++)
        plot->series[0].values[slot] = json_number_value(json_array_get(counts, slot));
}

static void write_scores(FILE *out, const json_t *pairs, bool has_model)
{
    if (!count_in(pairs, "count"))
        return;
    struct plot plot = {"Scores of the pairs", has_model ? "match probability" : "Jaccard similarity",
                        "pairs", PLOT_HISTOGRAM, .scale = SCALE_LOG};
    take_counts(&plot, json_object_get(pairs, "histogram"));
    for (size_t edge = 0; edge <= plot.slots; edge += 2)
        plot_label(&plot, edge, "%g", (double)edge / (double)plot.slots);
    write_figure(out, &plot,
                 is_cut_by_score(pairs) ? "Many pairs just above the threshold suggest more just under it."
                                        : "Of the rows of pairs.csv.");
}

static void write_match_weights(FILE *out, const json_t *histogram)
{
    if (!histogram)
        return;
    struct plot plot = {"Match weights of the candidates", "weight in bits; 0 is even odds", "candidates",
                        PLOT_HISTOGRAM, .scale = SCALE_LOG};
    take_counts(&plot, json_object_get(histogram, "counts"));
    for (size_t edge = 0; edge <= plot.slots; edge += 5)
        plot_label(&plot, edge, "%g", real_in(histogram, "from") + (double)edge * real_in(histogram, "step"));
    write_figure(out, &plot,
                 "Those that the model learnt from. The fewer near 0, the clearer the verdicts. The end bars "
                 "take all beyond them.");
}

static void write_sizes(FILE *out, const json_t *clusters)
{
    if (!count_in(clusters, "count"))
        return;
    const json_t *sizes = json_object_get(clusters, "sizes");
    struct plot plot = {"Cluster sizes",
                        "records in the cluster",
                        "clusters",
                        PLOT_BARS,
                        SCALE_LOG,
                        min_size(count_in(clusters, "largest"), LARGEST_SIZE_SHOWN),
                        .series = {{.name = "clusters"}},
                        .shows_values = true};
    for (size_t i = 0; i < json_array_size(sizes); i++)
        plot.series[0].values[min_size(count_in(json_array_get(sizes, i), "size"), plot.slots) - 1] +=
            real_in(json_array_get(sizes, i), "count");
    for (size_t size = 1; size <= plot.slots; size++)
        plot_label(&plot, size - 1, "%u%s", (unsigned)size,
                   size == plot.slots && count_in(clusters, "largest") > size ? "+" : "");
    char caption[80];
    snprintf(caption, sizeof caption, "The largest has %s.", GROUPED_IN(clusters, "largest"));
    write_figure(out, &plot, caption);
}

void page_write_plots(FILE *out, const json_t *report)
{
    const json_t *pairs = json_object_get(report, "pairs"), *model = json_object_get(report, "model");
    fputs("<section id='plots'>\n", out);
    write_curve(out, pairs, json_object_get(report, "clusters"));
    write_sizes(out, json_object_get(report, "clusters"));
    write_scores(out, pairs, model);
    write_match_weights(out, json_object_get(model, "histogram"));
    fputs("</section>\n", out);
}
