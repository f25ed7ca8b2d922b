/* Signs that the clusters should not be trusted. They need no truth, and name no value. */
#include <math.h>

#include "matching/facts/catalogue.h"
#include "matching/profile/profile.h"
#include "report/sections.h"
#include "report/summary.h"

#define DOUBTFUL_BITS 2 /* from the threshold, either way: at 0.5, the scores from 0.2 to 0.8 */
#define MOST_DOUBTFUL_SHARE 0.2
#define FEWEST_DOUBTFUL 20
#define LEAST_CHANGE 0.05 /* in the number of records that have a match */
#define NEARLY_ALL 0.9
#define SMALLEST_GIANT 50
#define MOST_ROWS_FOR_VARIETY 1000
#define ROWS_FOR_EACH_VALUE 20

/* Takes over `cause`. */
static void warn(json_t *warnings, const char *kind, char *cause, const char *way_out)
{
    json_array_append_new(warnings,
                          json_pack("{ss ss ss}", "kind", kind, "cause", cause, "way_out", way_out));
    free(cause);
}

static bool can_tell_apart(const json_t *column, uint64_t sampled)
{
    if (role_has(role_named(cell_of_text(text_in(column, "role"))), ROLE_SHARED_BY_MANY) ||
        strcmp(text_in(column, "subject"), subject_names[SUBJECT_ENTITY]))
        return false;
    return count_in(column, "distinct") * ROWS_FOR_EACH_VALUE >= min_size(sampled, MOST_ROWS_FOR_VARIETY);
}

static void check_columns(const json_t *profile_report, json_t *warnings)
{
    const json_t *columns = json_object_get(profile_report, "columns");
    for (size_t i = 0; i < json_array_size(columns); i++)
        if (can_tell_apart(json_array_get(columns, i), count_in(profile_report, "sampled")))
            return;
    warn(warnings, "no_telling_column",
         memory_format("No column tells one entity from another: each is empty, is no evidence, or has "
                       "values that many share."),
         "Add a column such as a name, an e-mail or an id number. If there is one, see doppel profile, and "
         "give its role with --role.");
}

/* The records that share their cluster with another. */
static uint64_t count_matched(const json_t *clusters)
{
    const json_t *sizes = json_object_get(clusters, "sizes");
    uint64_t matched = 0;
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        uint64_t size = count_in(json_array_get(sizes, i), "size");
        matched += size > 1 ? size * count_in(json_array_get(sizes, i), "count") : 0;
    }
    return matched;
}

static bool are_near(double count, double other)
{
    return fabs(count - other) < fmax(FEWEST_DOUBTFUL, LEAST_CHANGE * fmax(count, other));
}

/* A part of a state has fewer duplicates for each record than the whole, so its trial can dispel no doubt. */
static bool changes_little(const json_t *trial, double records, double matched)
{
    double tried = real_in(trial, "records"), otherwise = real_in(trial, "matched") * records / tried;
    return tried >= NEARLY_ALL * records && are_near(matched, otherwise) &&
           are_near(real_in(trial, "matched"), real_in(trial, "confirmed"));
}

/* Lists the doubted columns, each with its reading. Returns what it means to read them all the other way. */
static const char *list_doubted(const json_t *roles, struct buffer *list)
{
    size_t count = 0, own = 0;
    for (size_t i = 0; i < json_array_size(roles); i++) {
        const json_t *column = json_array_get(roles, i);
        if (!json_is_true(json_object_get(column, "doubted")))
            continue;
        bool is_own = !strcmp(text_in(column, "subject"), subject_names[SUBJECT_ENTITY]);
        buffer_format(list, "%s\"%s\" as %s %s", count++ ? ", " : "", text_in(column, "name"),
                      is_own ? "the entity's" : "somebody else's", text_in(column, "role"));
        own += is_own;
    }
    if (own == count)
        return count > 1 ? "Without those columns" : "Without that column";
    return own ? "The other way round" : "As the entity's";
}

/* The doubted columns are tried together, since a street and its postcode would each stand in for the other.
 * A given model's trial was of other records. */
static void check_doubts(const json_t *report, const json_t *model, json_t *warnings)
{
    const json_t *trial = json_object_get(model, "trial");
    uint64_t matched = count_matched(json_object_get(report, "clusters"));
    if (!count_in(trial, "records") || json_is_true(json_object_get(model, "fixed")) ||
        changes_little(trial, real_in(report, "records"), (double)matched))
        return;
    struct buffer columns = {0};
    const char *otherwise = list_doubted(json_object_get(model, "roles"), &columns);
    warn(warnings, "doubtful_column",
         memory_format(
             "The result rests on a doubtful reading: %s. Now %s of %s records have a duplicate. %s, "
             "a trial found a match for %s of %s. Of these, %s have that match now too.",
             buffer_text(&columns), text_grouped(matched).text, GROUPED_IN(report, "records"), otherwise,
             GROUPED_IN(trial, "matched"), GROUPED_IN(trial, "records"), GROUPED_IN(trial, "confirmed")),
         "Records that are alike in the rest agree there no more than strangers do. If they are duplicates, "
         "give "
         "each such column --subject COL=occasion. If they are relatives, colleagues or branches, give it "
         "--subject COL=entity.");
    buffer_free(&columns);
}

static void check_matches(const json_t *report, json_t *warnings)
{
    if (!count_in(json_object_get(report, "pairs"), "count"))
        warn(warnings, "nothing_matched",
             memory_format("Nothing matched among %s records.", GROUPED_IN(report, "records")),
             "If you know of two that should, doppel explain shows what counts against them. Then correct a "
             "role with "
             "--role, --ignore a column that changes from row to row, or lower --threshold.");
}

static void check_sizes(const json_t *clusters, json_t *warnings)
{
    const json_t *sizes = json_object_get(clusters, "sizes");
    double largest = real_in(clusters, "largest"), all = 0;
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        double size = real_in(json_array_get(sizes, i), "size");
        all += size * (size - 1) * real_in(json_array_get(sizes, i), "count");
    }
    if (largest >= SMALLEST_GIANT && 2 * largest * (largest - 1) >= all)
        warn(warnings, "giant_cluster",
             memory_format("One cluster has %s records, and most of all the matching pairs.",
                           GROUPED_IN(clusters, "largest")),
             "If it is not one entity, run doppel explain on two of its records. Name a filler that they "
             "share with "
             "--also-missing, correct a role with --role, or raise --threshold.");
}

/* How many of a histogram's counts lie between two points, taking each bin's as spread evenly. */
static double count_between(const json_t *counts, double from, double step, double least, double most)
{
    double sum = 0;
    for (size_t bin = 0; bin < json_array_size(counts); bin++) {
        double begin = from + (double)bin * step, overlap = fmin(begin + step, most) - fmax(begin, least);
        sum += json_number_value(json_array_get(counts, bin)) * fmax(overlap, 0) / step;
    }
    return sum;
}

/* The model's histogram has the candidates on both sides of the threshold. That of a given model is of other
 * records, so there the links' own scores must do. */
static void check_gap(const json_t *model, const json_t *pairs, json_t *warnings)
{
    const json_t *histogram = json_object_get(model, "histogram"),
                 *counts = json_object_get(histogram, "counts");
    double threshold = fmax(0.001, fmin(real_in(pairs, "threshold"), 0.999)),
           odds = threshold / (1 - threshold);
    double doubtful, matches;
    if (json_is_true(json_object_get(model, "fixed"))) {
        counts = json_object_get(pairs, "histogram");
        odds *= exp2(DOUBTFUL_BITS);
        double step = 1 / (double)json_array_size(counts);
        /* The last bin holds the sure links too. */
        doubtful = count_between(counts, 0, step, 0, fmin(odds / (1 + odds), 1 - step));
        matches = real_in(pairs, "count");
    } else {
        double from = real_in(histogram, "from"), step = real_in(histogram, "step"), bits = log2(odds);
        doubtful = count_between(counts, from, step, bits - DOUBTFUL_BITS, bits + DOUBTFUL_BITS);
        matches = count_between(counts, from, step, bits, INFINITY);
    }
    if (doubtful >= FEWEST_DOUBTFUL && count_in(pairs, "count") && doubtful > MOST_DOUBTFUL_SHARE * matches)
        warn(warnings, "no_clear_gap",
             memory_format("There is no clear gap between the matches and the rest: for every 100 matches, "
                           "%.0f pairs lie near the threshold.",
                           100 * doubtful / fmax(matches, 1)),
             "Expect false matches and misses. Check the roles with doppel profile, add a telling column, or "
             "look at the "
             "lowest scores in pairs.csv and move --threshold.");
}

static int find_warnings(struct results *results, struct error *error)
{
    (void)error;
    const json_t *report = results->report, *model = json_object_get(report, "model");
    json_t *warnings = json_array();
    if (json_is_object(model) && count_in(report, "records") > 1) {
        check_columns(json_object_get(report, "profile"), warnings);
        check_doubts(report, model, warnings);
        check_matches(report, warnings);
        check_sizes(json_object_get(report, "clusters"), warnings);
        check_gap(model, json_object_get(report, "pairs"), warnings);
    }
    json_object_set_new(results->report, "warnings", warnings);
    return 0;
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *warnings = json_object_get(report, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        summary_paragraph(out, "warning", text_in(json_array_get(warnings, i), "cause"));
        summary_paragraph(out, "", text_in(json_array_get(warnings, i), "way_out"));
    }
}

const struct section warnings_section = {
    .trait = BOLT_SCORES, .write = find_warnings, .summarise = summarise};
