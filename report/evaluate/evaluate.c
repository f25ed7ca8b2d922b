#include "report/evaluate/evaluate.h"

#include "common/base/log.h"

static int require_truth(const struct truth *truth, const char *path, struct error *error)
{
    if (truth_stray_id(truth))
        return error_set(error, STATUS_USAGE,
                         "the records have no truth, as the id \"%s\" is not Febrl's like the others; remove "
                         "that row, or name a column with --truth",
                         truth_stray_id(truth));
    if (!truth->source)
        return error_set(
            error, STATUS_USAGE,
            "%s has no truth, as its ids are not Febrl's; name the column with --truth, or give --true-pairs",
            path);
    return 0;
}

json_t *evaluate_by_records(const char *path, const struct verdict_form *form, const char *records_path,
                            const struct text_pool *ids, const struct truth *truth, struct error *error)
{
    struct dictionary numbers = {0};
    struct verdicts claimed = {0};
    json_t *quality = NULL;
    for (uint32_t record = 0; record < text_pool_count(ids); record++)
        dictionary_add(&numbers, text_pool_get(ids, record), text_pool_length(ids, record));
    if (!require_truth(truth, records_path, error) &&
        !verdicts_read(&claimed, path, form, &numbers, false, error)) {
        struct tally tally =
            claimed.has_clusters ? truth_tally_clusters(truth, claimed.clusters.items) : (struct tally){0};
        for (size_t i = 0; i < claimed.pairs.count; i++)
            truth_tally_pair(truth, (uint32_t)claimed.pairs.items[i],
                             (uint32_t)(claimed.pairs.items[i] >> 32), &tally);
        quality = truth_quality(truth, tally);
    }
    dictionary_free(&numbers);
    verdicts_free(&claimed);
    return quality;
}

static struct tally tally_pairs(const u64_array *claimed, const u64_array *true_pairs)
{
    struct tally tally = {claimed->count, 0};
    for (size_t i = 0, j = 0; i < claimed->count && j < true_pairs->count;) {
        uint64_t a = claimed->items[i], b = true_pairs->items[j];
        tally.correct += a == b;
        i += a <= b;
        j += b <= a;
    }
    return tally;
}

static struct tally tally_clusters(const u32_array *clusters, const u64_array *true_pairs)
{
    struct tally tally = {0};
    uint32_t *sizes = memory_zeroed(clusters->count, sizeof *sizes);
    for (size_t record = 0; record < clusters->count; record++)
        tally.claimed += sizes[clusters->items[record]]++;
    free(sizes);
    for (size_t i = 0; i < true_pairs->count; i++)
        tally.correct +=
            clusters->items[(uint32_t)true_pairs->items[i]] == clusters->items[true_pairs->items[i] >> 32];
    return tally;
}

static struct tally tally_claims(const struct verdicts *claimed, const u64_array *pairs)
{
    return claimed->has_clusters ? tally_clusters(&claimed->clusters, pairs)
                                 : tally_pairs(&claimed->pairs, pairs);
}

/* Against partial labels, a claim counts only if it has one. */
static json_t *measure_by_pairs(const struct verdicts *claimed, const struct verdicts *truth)
{
    struct tally tally = tally_claims(claimed, &truth->pairs);
    if (truth->is_partial)
        tally.claimed = tally.correct + tally_claims(claimed, &truth->strangers).correct;
    json_t *quality =
        truth_quality(&(struct truth){.source = "true_pairs", .true_pairs = truth->pairs.count}, tally);
    if (truth->is_partial)
        json_object_set_new(quality, "false_pairs", json_integer((json_int_t)truth->strangers.count));
    if (truth->is_partial && !truth->strangers.count) { /* no claim could have been found wrong */
        json_object_set_new(quality, "precision", json_null());
        json_object_set_new(quality, "f1", json_null());
    }
    return quality;
}

json_t *evaluate_by_pairs(const char *path, const struct verdict_form *form, const char *true_path,
                          const struct reading *reading, struct error *error)
{
    struct dictionary ids = {0};
    struct verdicts claimed = {0}, truth = {0};
    json_t *quality = NULL;
    int result =
        verdicts_read(&truth, true_path, &(struct verdict_form){.true_pairs = reading}, &ids, true, error);
    if (!result && truth.has_clusters)
        result =
            error_set(error, STATUS_USAGE,
                      "%s holds clusters, not pairs; give it as the records, with --truth COLUMN", true_path);
    struct verdict_form claimed_form = *form;
    claimed_form.true_sources = &truth.sources;
    if (!result && !verdicts_read(&claimed, path, &claimed_form, &ids, true, error)) {
        /* Ids that the two files spell differently, such as 1.0 and 1, would otherwise just score 0. */
        if (claimed.unknown_id != DICTIONARY_ABSENT && truth.pairs.count)
            log_warning(
                "%s has a column with no id that is in %s; check that both spell ids alike, as one has "
                "\"%s\" and the other \"%s\"",
                path, true_path, text_pool_get(&ids.entries, claimed.unknown_id),
                text_pool_get(&ids.entries, 0));
        quality = measure_by_pairs(&claimed, &truth);
    }
    dictionary_free(&ids);
    verdicts_free(&claimed);
    verdicts_free(&truth);
    return quality;
}
