/* What an audit says of the clusters. */
#include "query/auditor.h"
#include "report/sections.h"
#include "report/summary.h"

static int add_estimate(struct results *results, struct error *error)
{
    json_t *estimate = auditor_estimate(results->store, results->state, error);
    return estimate ? json_object_set_new(results->report, "estimate", estimate) : -1;
}

static void print_interval(FILE *out, const json_t *estimate, const char *name, const char *note)
{
    const json_t *interval = json_object_get(estimate, name);
    if (json_is_object(interval))
        summary_line(out, "audit", "%s %.1f%% (%.1f%% to %.1f%%, from %s answers%s)", name,
                     100 * real_in(interval, "value"), 100 * real_in(interval, "low"),
                     100 * real_in(interval, "high"), GROUPED_IN(interval, "answers"), note);
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *estimate = json_object_get(report, "estimate"),
                 *threshold = json_object_get(estimate, "threshold");
    print_interval(out, estimate, "precision", "");
    print_interval(out, estimate, "recall", "; blind to far misses");
    if (count_in(estimate, "unanswered"))
        summary_line(out, "audit", "questions skipped or answered unsure, and so left out: %s",
                     GROUPED_IN(estimate, "unanswered"));
    if (real_in(threshold, "suggested") != real_in(threshold, "present"))
        summary_line(out, "audit", "the answers favour another threshold: doppel rebuild --threshold %g",
                     real_in(threshold, "suggested"));
}

const struct section estimate_section = {
    .trait = BOLT_CLUSTERS, .write = add_estimate, .summarise = summarise};
