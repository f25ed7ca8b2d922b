#include "report/evaluate/differences.h"

#include "common/text/csv.h"
#include "redis/clusters.h"
#include "redis/rows.h"

enum change {
    UNCHANGED,
    MERGED,
    SPLIT,
    REGROUPED = MERGED | SPLIT,
    ADDED,
    REMOVED,
    CHANGE_COUNT
};

static const char *const change_names[] = {"unchanged", "merged", "split", "regrouped", "added", "removed"};

struct loading {
    struct clustering *clustering;
    u32_array numbers; /* by record: its id's number, or DICTIONARY_ABSENT */
};

static int add_id(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct loading *loading = context;
    array_push(&loading->numbers,
               *record->id ? dictionary_add(&loading->clustering->ids, record->id, strlen(record->id))
                           : DICTIONARY_ABSENT);
    return 0;
}

int clustering_load(struct clustering *clustering, struct store *store, const struct state *state,
                    struct error *error)
{
    clustering_free(clustering);
    struct loading loading = {.clustering = clustering};
    u32_array oldest = {0};
    bool failed = clusters_load(store, state->records, &oldest, error) ||
                  rows_each_record(store, &state->schema, 0, state->records, add_id, &loading, error);
    for (size_t record = 0; !failed && record < loading.numbers.count; record++) {
        uint32_t own = loading.numbers.items[record], named = loading.numbers.items[oldest.items[record]];
        /* Beside a running topology, the oldest may have been deleted since the clusters were read. */
        if (own == clustering->clusters.count)
            array_push(&clustering->clusters, named == DICTIONARY_ABSENT ? own : named);
    }
    array_free(&loading.numbers);
    array_free(&oldest);
    return failed ? -1 : 0;
}

void clustering_free(struct clustering *clustering)
{
    dictionary_free(&clustering->ids);
    array_free(&clustering->clusters);
    *clustering = (struct clustering){0};
}

static int read_clustering(struct clustering *clustering, const char *path, const struct verdict_form *form,
                           struct error *error)
{
    struct verdicts verdicts = {0};
    int result = verdicts_read(&verdicts, path, form, &clustering->ids, true, error);
    if (!result && !verdicts.has_clusters)
        result =
            error_set(error, STATUS_USAGE,
                      "%s holds pairs, and --since compares clusters; give a run's clusters.csv, or name "
                      "the columns with --clusters",
                      path);
    clustering->clusters = verdicts.clusters;
    verdicts.clusters = (u32_array){0};
    verdicts_free(&verdicts);
    return result;
}

struct side {
    const struct dictionary *ids;
    const uint32_t *clusters;
    /* At the record that names each cluster. Only the records that both sides have count. */
    uint32_t *counterpart; /* one of the other side's clusters that has some of its records, plus one */
    bool *is_scattered;    /* its records are in several of the other side's clusters */
};

static struct side open_side(const struct clustering *clustering)
{
    size_t count = dictionary_count(&clustering->ids) + 1;
    return (struct side){&clustering->ids, clustering->clusters.items, memory_zeroed(count, sizeof(uint32_t)),
                         memory_zeroed(count, sizeof(bool))};
}

static void close_side(struct side *side)
{
    free(side->counterpart);
    free(side->is_scattered);
}

static const char *id_of(const struct side *side, uint32_t record)
{
    return record == DICTIONARY_ABSENT ? "" : text_pool_get(&side->ids->entries, record);
}

/* The record that names the id's cluster, or DICTIONARY_ABSENT if the side lacks the id. */
static uint32_t cluster_of(const struct side *side, const char *id)
{
    uint32_t record = dictionary_find(side->ids, id, strlen(id));
    return record == DICTIONARY_ABSENT ? record : side->clusters[record];
}

static void find_scattered(struct side *side, const struct side *other)
{
    for (uint32_t record = 0; record < dictionary_count(side->ids); record++) {
        uint32_t own = side->clusters[record], theirs = cluster_of(other, id_of(side, record));
        if (theirs == DICTIONARY_ABSENT)
            continue;
        side->is_scattered[own] |= side->counterpart[own] && side->counterpart[own] != theirs + 1;
        side->counterpart[own] = theirs + 1;
    }
}

static enum change list_record(const struct side *old, const struct side *new, const char *id, FILE *out)
{
    uint32_t was = cluster_of(old, id), is = cluster_of(new, id);
    enum change change = was == DICTIONARY_ABSENT ? ADDED : REMOVED;
    if (was != DICTIONARY_ABSENT && is != DICTIONARY_ABSENT)
        change = (new->is_scattered[is] ? MERGED : UNCHANGED) | (old->is_scattered[was] ? SPLIT : UNCHANGED);
    if (change == UNCHANGED || !out)
        return change;
    const char *cells[] = {id, change_names[change], id_of(old, was), id_of(new, is)};
    struct buffer row = {0};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        csv_append_inert_cell(&row, cells[i]);
        buffer_append_byte(&row, i + 1 < COUNT_OF(cells) ? ',' : '\n');
    }
    fputs(buffer_text(&row), out);
    buffer_free(&row);
    return change;
}

static json_t *list_records(const struct side *old, const struct side *new, FILE *out)
{
    json_int_t counts[CHANGE_COUNT] = {0};
    if (out)
        fputs("id,change,old_cluster,new_cluster\n", out);
    for (uint32_t record = 0; record < dictionary_count(new->ids); record++)
        counts[list_record(old, new, id_of(new, record), out)]++;
    for (uint32_t record = 0; record < dictionary_count(old->ids); record++)
        if (cluster_of(new, id_of(old, record)) == DICTIONARY_ABSENT)
            counts[list_record(old, new, id_of(old, record), out)]++;
    json_t *figures = json_object();
    for (size_t change = 0; change < CHANGE_COUNT; change++)
        json_object_set_new(figures, change_names[change], json_integer(counts[change]));
    return figures;
}

static void count_clusters(const struct side *old, const struct side *new, struct differences *differences)
{
    bool *has_merged = memory_zeroed(dictionary_count(old->ids) + 1, sizeof *has_merged);
    for (uint32_t record = 0; record < dictionary_count(old->ids); record++) {
        uint32_t is = cluster_of(new, id_of(old, record));
        has_merged[old->clusters[record]] |= is != DICTIONARY_ABSENT && new->is_scattered[is];
    }
    for (uint32_t record = 0; record < dictionary_count(old->ids); record++) {
        differences->clusters += old->clusters[record] == record;
        differences->merged += has_merged[record];
        differences->split += old->is_scattered[record];
    }
    free(has_merged);
}

struct differences differences_find(const struct clustering *old, const struct clustering *new, FILE *out)
{
    struct side before = open_side(old), after = open_side(new);
    find_scattered(&before, &after);
    find_scattered(&after, &before);
    struct differences differences = {.records = list_records(&before, &after, out)};
    count_clusters(&before, &after, &differences);
    close_side(&before);
    close_side(&after);
    return differences;
}

json_t *differences_list(const char *old_path, const char *new_path, const struct verdict_form *form,
                         FILE *out, struct error *error)
{
    struct clustering old = {0}, new = {0};
    json_t *figures =
        read_clustering(&old, old_path, form, error) || read_clustering(&new, new_path, form, error)
            ? NULL
            : differences_find(&old, &new, out).records;
    clustering_free(&old);
    clustering_free(&new);
    return figures;
}
