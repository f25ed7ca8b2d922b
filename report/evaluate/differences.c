#include "report/evaluate/differences.h"

#include "common/text/csv.h"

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

struct side {
    struct dictionary ids;
    struct verdicts verdicts;
    /* At each cluster's first record. Only the records that both files have count. */
    uint32_t *counterpart; /* one of the other file's clusters that has some of its records, plus one */
    bool *is_scattered;    /* its records are in several of the other file's clusters */
};

static int read_side(struct side *side, const char *path, const struct verdict_form *form,
                     struct error *error)
{
    if (verdicts_read(&side->verdicts, path, form, &side->ids, true, error))
        return -1;
    if (!side->verdicts.has_clusters)
        return error_set(error, STATUS_USAGE,
                         "%s holds pairs, and --since compares clusters; give a run's clusters.csv, or name "
                         "the columns with --clusters",
                         path);
    side->counterpart = memory_zeroed(dictionary_count(&side->ids) + 1, sizeof *side->counterpart);
    side->is_scattered = memory_zeroed(dictionary_count(&side->ids) + 1, sizeof *side->is_scattered);
    return 0;
}

static void free_side(struct side *side)
{
    dictionary_free(&side->ids);
    verdicts_free(&side->verdicts);
    free(side->counterpart);
    free(side->is_scattered);
}

static const char *id_of(const struct side *side, uint32_t record)
{
    return record == DICTIONARY_ABSENT ? "" : text_pool_get(&side->ids.entries, record);
}

/* The first record of the id's cluster, or DICTIONARY_ABSENT if the file lacks the id. */
static uint32_t cluster_of(const struct side *side, const char *id)
{
    uint32_t record = dictionary_find(&side->ids, id, strlen(id));
    return record == DICTIONARY_ABSENT ? record : side->verdicts.clusters.items[record];
}

static void find_scattered(struct side *side, const struct side *other)
{
    for (uint32_t record = 0; record < dictionary_count(&side->ids); record++) {
        uint32_t own = side->verdicts.clusters.items[record], theirs = cluster_of(other, id_of(side, record));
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
    for (uint32_t record = 0; record < dictionary_count(&new->ids); record++)
        counts[list_record(old, new, id_of(new, record), out)]++;
    for (uint32_t record = 0; record < dictionary_count(&old->ids); record++)
        if (cluster_of(new, id_of(old, record)) == DICTIONARY_ABSENT)
            counts[list_record(old, new, id_of(old, record), out)]++;
    json_t *figures = json_object();
    for (size_t change = 0; change < CHANGE_COUNT; change++)
        json_object_set_new(figures, change_names[change], json_integer(counts[change]));
    return figures;
}

json_t *differences_list(const char *old_path, const char *new_path, const struct verdict_form *form,
                         FILE *out, struct error *error)
{
    struct side old = {0}, new = {0};
    json_t *figures = NULL;
    if (!read_side(&old, old_path, form, error) && !read_side(&new, new_path, form, error)) {
        find_scattered(&old, &new);
        find_scattered(&new, &old);
        figures = list_records(&old, &new, out);
    }
    free_side(&old);
    free_side(&new);
    return figures;
}
