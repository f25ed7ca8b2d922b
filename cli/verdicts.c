#include "cli/verdicts.h"

#include "common/log.h"
#include "common/pair.h"
#include "spout/whole.h"

#define UNPLACED UINT32_MAX

struct parse {
    struct verdicts *verdicts;
    struct dictionary *ids;
    bool adds_ids;
    uint32_t columns[2];
    struct dictionary labels;
    u32_array founders; /* by label: the first record that had it */
};

static uint32_t find_any(const struct schema *header, const char *const *names)
{
    uint32_t column = SCHEMA_NONE;
    for (; *names && column == SCHEMA_NONE; names++)
        column = schema_find(header, *names);
    return column;
}

/* Knows the names that doppel, Splink, dedupe and Zingg give. */
static bool guess_columns(struct parse *parse, const struct schema *header)
{
    static const char *const firsts[] = {"id_a", "unique_id_l", "id_l", "rec_id_l", NULL};
    static const char *const seconds[] = {"id_b", "unique_id_r", "id_r", "rec_id_r", NULL};
    static const char *const ids[] = {"id", "rec_id", "record_id", "unique_id", NULL};
    static const char *const clusters[] = {"cluster_id", "cluster id", "z_cluster",
                                           "entity_id",  "cluster",    NULL};
    uint32_t *columns = parse->columns;
    columns[0] = find_any(header, firsts);
    columns[1] = find_any(header, seconds);
    if (columns[0] != SCHEMA_NONE && columns[1] != SCHEMA_NONE)
        return true;
    columns[0] = find_any(header, ids);
    columns[1] = find_any(header, clusters);
    parse->verdicts->has_clusters = columns[1] != SCHEMA_NONE;
    if (parse->verdicts->has_clusters)
        return columns[0] != SCHEMA_NONE;
    columns[0] = 0;
    columns[1] = 1;
    return header->names.count >= 2;
}

static int choose_columns(struct parse *parse, const struct input *input, const struct verdict_form *form,
                          struct error *error)
{
    const struct schema header = {.names = input->columns};
    const struct text_list *named =
        form->cluster_columns.count ? &form->cluster_columns : &form->pair_columns;
    parse->verdicts->has_clusters = form->cluster_columns.count;
    if (named->count ? named->count != 2 : !guess_columns(parse, &header))
        return error_set(error, STATUS_USAGE,
                         "%s: name two of its columns, with --pairs ID,ID or --clusters ID,CLUSTER",
                         input->name);
    for (size_t i = 0; i < named->count; i++)
        if (schema_require(&header, named->items[i], &parse->columns[i], error))
            return error_wrap(error, "%s", input->name);
    form_announce(&input->form, input->name);
    log_info("%s: %s, from the columns %s and %s", input->name,
             parse->verdicts->has_clusters ? "clusters" : "pairs", input->columns.items[parse->columns[0]],
             input->columns.items[parse->columns[1]]);
    return 0;
}

/* doppel's own files have an apostrophe before an id that a spreadsheet would run as a formula. */
static int find_record(struct parse *parse, const char *id, uint32_t *record, struct error *error)
{
    *record = dictionary_find(parse->ids, id, strlen(id));
    if (*record == DICTIONARY_ABSENT && *id == '\'')
        *record = dictionary_find(parse->ids, id + 1, strlen(id + 1));
    if (*record == DICTIONARY_ABSENT && parse->adds_ids && *id)
        *record = dictionary_add(parse->ids, id, strlen(id));
    if (*record != DICTIONARY_ABSENT)
        return 0;
    return error_set(
        error, STATUS_USAGE,
        "no record has the id \"%s\"; check --id, and the columns that --pairs or --clusters would name", id);
}

static void make_room(struct parse *parse)
{
    while (parse->verdicts->clusters.count < dictionary_count(parse->ids))
        array_push(&parse->verdicts->clusters, UNPLACED);
}

static int place_record(struct parse *parse, uint32_t record, const char *label, struct error *error)
{
    if (!*label)
        return 0;
    uint32_t number = dictionary_add(&parse->labels, label, strlen(label));
    if (number == parse->founders.count)
        array_push(&parse->founders, record);
    make_room(parse);
    uint32_t *cluster = &parse->verdicts->clusters.items[record];
    if (*cluster != UNPLACED && *cluster != number)
        return error_set(error, STATUS_USAGE,
                         "an earlier row puts this record in another cluster; if the file holds pairs, say "
                         "so with --pairs");
    *cluster = number; /* settle() turns it into a record */
    return 0;
}

static int take_cells(struct parse *parse, const struct row *row, struct error *error)
{
    uint32_t a, b;
    if (row->problem)
        return error_set(error, STATUS_USAGE, "%s; mend the row", row->problem);
    if (find_record(parse, row_cell(row, parse->columns[0]), &a, error))
        return -1;
    if (parse->verdicts->has_clusters)
        return place_record(parse, a, row_cell(row, parse->columns[1]), error);
    if (find_record(parse, row_cell(row, parse->columns[1]), &b, error))
        return -1;
    if (a != b)
        array_push(&parse->verdicts->pairs, pair_key(min_u32(a, b), max_u32(a, b)));
    return 0;
}

static int take_row(void *parse, const struct reader *reader, struct error *error)
{
    return take_cells(parse, &reader->row, error)
               ? error_wrap(error, "%s:%llu", reader->input->name, (unsigned long long)reader->position.line)
               : 0;
}

static void settle(struct parse *parse)
{
    u64_array *pairs = &parse->verdicts->pairs;
    sort_u64(pairs->items, pairs->count);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (!kept || pairs->items[i] != pairs->items[kept - 1])
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
    make_room(parse);
    uint32_t *clusters = parse->verdicts->clusters.items;
    for (uint32_t record = 0; record < parse->verdicts->clusters.count; record++)
        clusters[record] =
            clusters[record] < parse->founders.count ? parse->founders.items[clusters[record]] : record;
}

int verdicts_read(struct verdicts *verdicts, const char *path, const struct verdict_form *form,
                  struct dictionary *ids, bool adds_ids, struct error *error)
{
    struct parse parse = {.verdicts = verdicts, .ids = ids, .adds_ids = adds_ids};
    struct input input;
    bool failed = input_open(&input, path, &(struct reading){.no_header = form->no_header}, error) ||
                  choose_columns(&parse, &input, form, error) ||
                  whole_each_row(&input, take_row, &parse, error);
    input_close(&input);
    settle(&parse);
    dictionary_free(&parse.labels);
    array_free(&parse.founders);
    return failed ? -1 : 0;
}

void verdicts_free(struct verdicts *verdicts)
{
    array_free(&verdicts->pairs);
    array_free(&verdicts->clusters);
}
