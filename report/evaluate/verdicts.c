#include "report/evaluate/verdicts.h"

#include <strings.h>

#include "common/base/log.h"
#include "common/tuples/decision.h"
#include "formats/reader.h"

#define UNPLACED UINT32_MAX
#define DIGITS "0123456789"

struct parse {
    struct verdicts *verdicts;
    const struct verdict_form *form;
    const struct table *input;
    struct dictionary *ids;
    bool adds_ids;
    uint32_t known_before; /* how many ids there were */

    /* The first row of a CSV file may be a header or data. It is kept here until the other rows have been
     * read, since they show what an id looks like. */
    struct text_list names;
    uint64_t first_line; /* of that row; 0 if the names are from no row */
    struct verdict_columns columns;

    struct ledger labelled; /* the pairs, if the file has a column of labels */

    struct dictionary labels;
    u32_array first_records; /* by label: the first record that had it */
    u32_array source_of;     /* by record that was found by its bare id: its source plus one */
    /* Each column's first id. It is cleared once that column shows an id that was known before this file. */
    uint32_t unknown_ids[2];
    uint64_t rows, self_pairs, unlabelled;
};

/* doppel's own files have an apostrophe before an id that a spreadsheet would run as a formula. */
static uint32_t find_id(const struct parse *parse, const char *id)
{
    uint32_t record = dictionary_find(parse->ids, id, strlen(id));
    return record == DICTIONARY_ABSENT && *id == '\'' ? dictionary_find(parse->ids, id + 1, strlen(id + 1))
                                                      : record;
}

/* Splink's labels give each id a source dataset, even where there is only one. Their `a:7` is a result's
 * `a.csv:7`, or its `7` if no other source has that id. */
static int find_in_true_sources(const struct parse *parse, const char *id, uint32_t *record,
                                struct error *error)
{
    const struct dictionary *sources = parse->form->true_sources;
    for (uint32_t i = 0; sources && i < dictionary_count(sources); i++) {
        const char *source = text_pool_get(&sources->entries, i);
        char *prefix = memory_format("%s.csv:", source);
        char *by_source =
            memory_format("%s:%s", source, strncmp(id, prefix, strlen(prefix)) ? id : id + strlen(prefix));
        uint32_t found = find_id(parse, by_source);
        free(prefix);
        free(by_source);
        if (found != DICTIONARY_ABSENT && *record != DICTIONARY_ABSENT)
            return error_set(
                error, STATUS_USAGE,
                "two source datasets of the true pairs have the id \"%s\"; write the result's ids as "
                "SOURCE:id, or make it with --prefix-ids",
                id);
        if (found != DICTIONARY_ABSENT)
            *record = found;
    }
    return 0;
}

static int find_record(struct parse *parse, const char *id, uint32_t *record, struct error *error)
{
    *record = find_id(parse, id);
    if (*record == DICTIONARY_ABSENT && find_in_true_sources(parse, id, record, error))
        return -1;
    if (*record == DICTIONARY_ABSENT && parse->adds_ids && *id)
        *record = dictionary_add(parse->ids, id, strlen(id));
    if (*record != DICTIONARY_ABSENT)
        return 0;
    return error_set(error, STATUS_USAGE,
                     "no record has the id \"%s\"; check --id and --prefix-ids, and the columns that --pairs "
                     "or --clusters would name",
                     id);
}

static int claim_bare_id(struct parse *parse, uint32_t record, uint32_t source, struct error *error)
{
    while (parse->source_of.count <= record)
        array_push(&parse->source_of, 0);
    uint32_t number = 1 + source;
    if (!parse->source_of.items[record])
        parse->source_of.items[record] = number;
    if (parse->source_of.items[record] == number)
        return 0;
    return error_set(
        error, STATUS_USAGE,
        "two source datasets have the id \"%s\", and the truth does not tell them apart; write its "
        "ids as SOURCE:id, or give the records as SOURCE.csv with --prefix-ids",
        text_pool_get(&parse->ids->entries, record));
}

/* Splink's ids are unique only within a source dataset. A bare id will do while only one source has it. */
static int find_in_source(struct parse *parse, const char *source, const char *id, uint32_t *record,
                          struct error *error)
{
    char *by_source = memory_format("%s:%s", source, id), *by_file = memory_format("%s.csv:%s", source, id);
    uint32_t source_number = dictionary_add(&parse->verdicts->sources, source, strlen(source));
    int result = 0;
    if ((*record = find_id(parse, by_source)) == DICTIONARY_ABSENT &&
        (*record = find_id(parse, by_file)) == DICTIONARY_ABSENT)
        result = (*record = find_id(parse, id)) == DICTIONARY_ABSENT
                     ? find_record(parse, by_source, record, error)
                     : claim_bare_id(parse, *record, source_number, error);
    free(by_source);
    free(by_file);
    return result;
}

static void make_room(struct parse *parse)
{
    while (parse->verdicts->clusters.count < dictionary_count(parse->ids))
        array_push(&parse->verdicts->clusters, UNPLACED);
}

/* Whether the label is what R, pandas, SQL or scikit-learn write for a record in no cluster. A label that is
 * also a record's id is a real one, since doppel names each cluster after one of its records. */
static bool means_no_cluster(const struct parse *parse, const char *label)
{
    static const char *const labels[] = {"NA", "N/A", "<NA>", "NULL", "NaN", "None", "\\N", "-1", "-1.0"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (!strcasecmp(label, labels[i]))
            return find_id(parse, label) == DICTIONARY_ABSENT;
    return !*label;
}

static int place_record(struct parse *parse, uint32_t record, const char *label, struct error *error)
{
    if (means_no_cluster(parse, label)) {
        parse->unlabelled++;
        return 0;
    }
    uint32_t number = dictionary_add(&parse->labels, label, strlen(label));
    if (number == parse->first_records.count)
        array_push(&parse->first_records, record);
    make_room(parse);
    uint32_t *cluster = &parse->verdicts->clusters.items[record];
    if (*cluster != UNPLACED && *cluster != number)
        return error_set(error, STATUS_USAGE,
                         "an earlier row puts this record in another cluster; if the file holds pairs, say "
                         "so with --pairs");
    *cluster = number; /* settle() turns it into a record */
    return 0;
}

/* A number is the chance of a match. As in Splink, it is one from a half. */
static bool parse_label(const char *label, enum answer *answer)
{
    char *end;
    double chance = strtod(label, &end);
    if (end != label && !*end && chance >= 0 && chance <= 1)
        *answer = chance >= 0.5 ? ANSWER_SAME : ANSWER_DIFFERENT;
    else if (!strcasecmp(label, "true") || !strcasecmp(label, "yes"))
        *answer = ANSWER_SAME;
    else if (!strcasecmp(label, "false") || !strcasecmp(label, "no"))
        *answer = ANSWER_DIFFERENT;
    else
        return answer_parse(label, answer);
    return true;
}

/* As in doppel decide, `none` and `unsure` withdraw what an earlier row has said. */
static int label_pair(struct parse *parse, uint32_t a, uint32_t b, const char *label, struct error *error)
{
    enum answer answer;
    if (!*label)
        return 0;
    if (!parse_label(label, &answer))
        return error_set(error, STATUS_USAGE,
                         "\"%.40s\" is no label; write same or different, or 1 or 0; or rename the column %s "
                         "if it holds something else",
                         label, parse->names.items[parse->columns.label]);
    struct decision decision = {min_u32(a, b), max_u32(a, b), .answer = answer},
                    former = ledger_set(&parse->labelled, &decision);
    if (decision_binds(&former) && decision_binds(&decision) && former.answer != answer)
        return error_set(error, STATUS_USAGE,
                         "an earlier row gives this pair the opposite label; remove one of the two");
    return 0;
}

/* `sources` has NULL for an id without one. `label` is NULL if the file has no such column. */
static int take_cells(struct parse *parse, const char *const cells[2], const char *const sources[2],
                      const char *label, struct error *error)
{
    uint32_t records[2] = {0};
    for (size_t i = 0; i < (parse->columns.has_clusters ? 1 : 2); i++) {
        if (sources[i] && *cells[i] ? find_in_source(parse, sources[i], cells[i], &records[i], error)
                                    : find_record(parse, cells[i], &records[i], error))
            return -1;
        if (records[i] < parse->known_before)
            parse->unknown_ids[i] = DICTIONARY_ABSENT;
        else if (!parse->rows)
            parse->unknown_ids[i] = records[i];
    }
    parse->rows++;
    if (parse->columns.has_clusters)
        return place_record(parse, records[0], cells[1], error);
    if (records[0] == records[1])
        parse->self_pairs++;
    else if (label)
        return label_pair(parse, records[0], records[1], label, error);
    else
        array_push(&parse->verdicts->pairs,
                   pair_key(min_u32(records[0], records[1]), max_u32(records[0], records[1])));
    return 0;
}

static int choose_columns(struct parse *parse, struct error *error)
{
    return verdict_columns_choose(&parse->columns, &parse->names, &parse->input->columns, parse->form, error);
}

static int take_names_or_cells(struct parse *parse, const struct row *row, struct error *error)
{
    if (row->problem)
        return error_set(error, STATUS_USAGE, "%s; mend the row", row->problem);
    if (!parse->names.count) {
        for (size_t column = 0; column < parse->input->columns.count; column++)
            text_list_add(&parse->names, row_cell(row, column));
        parse->first_line = row->line;
        return choose_columns(parse, error);
    }
    const char *cells[2], *sources[2];
    bool repeats_first_row = parse->first_line; /* as a header does in files that were joined */
    for (size_t i = 0; i < 2; i++) {
        cells[i] = row_cell(row, parse->columns.cells[i]);
        sources[i] =
            parse->columns.sources[i] == SCHEMA_NONE ? NULL : row_cell(row, parse->columns.sources[i]);
        repeats_first_row &= !strcmp(cells[i], parse->names.items[parse->columns.cells[i]]);
    }
    const char *label = parse->columns.label == SCHEMA_NONE ? NULL : row_cell(row, parse->columns.label);
    return repeats_first_row ? 0 : take_cells(parse, cells, sources, label, error);
}

static int take_row(void *parse, const struct row *row, struct error *error)
{
    return take_names_or_cells(parse, row, error)
               ? error_wrap(error, "%s:%llu", ((struct parse *)parse)->input->name,
                            (unsigned long long)row->line)
               : 0;
}

/* A column's name has no digit, or only a final 0, 1 or 2 that numbers it, as in key1. */
static bool reads_like_a_name(const char *cell)
{
    size_t stem = strcspn(cell, DIGITS);
    return !cell[stem] ||
           (stem >= 2 && !strchr(":-", cell[stem - 1]) && cell[stem] <= '2' && !cell[stem + 1]);
}

static bool is_number(const char *cell)
{
    return !cell[strspn(cell, DIGITS ".-")];
}

static bool all_are_numbers(const struct dictionary *ids)
{
    for (uint32_t record = 0; record < dictionary_count(ids); record++)
        if (!is_number(text_pool_get(&ids->entries, record)))
            return false;
    return dictionary_count(ids);
}

/* The table reader cannot tell: by its looks, "rec-1-org,rec-1-dup-0" is a row of names. What settles it is
 * whether the cells are ids that the rest of this file, or the truth, has too. */
static bool first_row_is_header(const struct parse *parse, const char *const cells[2])
{
    const struct verdict_form *form = parse->form;
    const struct text_list *named =
        form->cluster_columns.count ? &form->cluster_columns : &form->pair_columns;
    if (!*parse->names.items[0]) /* above a row index */
        return true;
    if (named->count)
        return !text_list_has(&parse->input->columns, named->items[0]) ||
               !text_list_has(&parse->input->columns, named->items[1]);
    if (!parse->columns.are_guessed || parse->columns.cells[0] || parse->columns.label != SCHEMA_NONE)
        return true;
    if (form->true_pairs && (form->true_pairs->no_header || form->true_pairs->header_line))
        return !form->true_pairs->no_header;
    if (!is_number(cells[0]) && !is_number(cells[1]) && all_are_numbers(parse->ids))
        return true;
    for (size_t i = 0; i < 2; i++)
        if (!reads_like_a_name(cells[i]) || find_id(parse, cells[i]) != DICTIONARY_ABSENT)
            return false;
    bool ids_read_alike = strpbrk(cells[0], DIGITS) || !dictionary_count(parse->ids) ||
                          reads_like_a_name(text_pool_get(&parse->ids->entries, 0));
    if (parse->adds_ids && ids_read_alike)
        log_warning("%s: line %llu is taken for the header; if it is a pair, add %s", parse->input->name,
                    (unsigned long long)parse->first_line,
                    form->true_pairs ? "--no-header" : "--pairs column_1,column_2");
    return true;
}

static void announce(const struct parse *parse, bool has_header)
{
    const char *file = parse->input->name, *names[2];
    for (size_t i = 0; i < 2; i++) {
        uint32_t column = parse->columns.cells[i];
        names[i] = has_header && *parse->names.items[column] ? parse->names.items[column]
                                                             : parse->input->columns.items[column];
    }
    dialect_announce(&parse->input->dialect, file);
    log_info("%s: %s, from the columns %s and %s%s", file, parse->columns.has_clusters ? "clusters" : "pairs",
             names[0], names[1], has_header ? "" : ", with no header");
    if (parse->columns.label != SCHEMA_NONE)
        log_info("%s: the column %s says which pairs are true", file,
                 parse->names.items[parse->columns.label]);
    if (parse->columns.are_guessed && !parse->form->true_pairs)
        log_warning("%s: the columns are a guess; confirm it with --pairs %s,%s, or give --clusters %s,%s if "
                    "the second names clusters",
                    file, names[0], names[1], names[0], names[1]);
    else if (parse->columns.are_guessed && verdict_columns_is_id(names[0]))
        log_warning("%s: if %s names entities, give this file as the records, with --truth %s", file,
                    names[1], names[1]);
    if (parse->self_pairs)
        log_warning(
            "%s: rows that pair an id with itself are left out (%s); if the ids are of two tables, write "
            "them as TABLE:id",
            file, text_grouped(parse->self_pairs).text);
    if (parse->unlabelled)
        log_info("%s: rows with no cluster, or one such as NA or -1, count as alone (%s)", file,
                 text_grouped(parse->unlabelled).text);
}

static int take_rows(struct parse *parse, struct table *input, const struct reading *reading,
                     struct error *error)
{
    for (size_t i = 0; (input->dialect.is_json || reading->columns.count) && i < input->columns.count; i++)
        text_list_add(&parse->names, input->columns.items[i]);
    if (parse->names.count && choose_columns(parse, error))
        return error_wrap(error, "%s", input->name);
    if (reader_each_row(input, take_row, NULL, parse, error))
        return -1;
    if (!parse->names.count)
        return 0;
    const char *cells[] = {parse->names.items[parse->columns.cells[0]],
                           parse->names.items[parse->columns.cells[1]]};
    bool has_header = !parse->first_line || first_row_is_header(parse, cells);
    if (!has_header && take_cells(parse, cells, (const char *[2]){0}, NULL, error))
        return error_wrap(error, "%s:%llu", input->name, (unsigned long long)parse->first_line);
    announce(parse, has_header);
    return 0;
}

static void settle(struct parse *parse)
{
    parse->verdicts->has_clusters = parse->columns.has_clusters;
    parse->verdicts->unknown_id = min_u32(parse->unknown_ids[0], parse->unknown_ids[1]);
    u64_array *pairs = &parse->verdicts->pairs;
    u64_array *strangers = &parse->verdicts->strangers;
    for (size_t i = 0; i < parse->labelled.decisions.count; i++) {
        const struct decision *decision = &parse->labelled.decisions.items[i];
        u64_array *list = decision->answer == ANSWER_SAME ? pairs : strangers;
        if (decision_binds(decision))
            array_push(list, pair_key(decision->earlier, decision->later));
    }
    parse->verdicts->is_partial = parse->columns.is_partial || strangers->count;
    sort_u64(strangers->items, strangers->count);
    sort_u64(pairs->items, pairs->count);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (!kept || pairs->items[i] != pairs->items[kept - 1])
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
    make_room(parse);
    uint32_t *clusters = parse->verdicts->clusters.items;
    for (uint32_t record = 0; record < parse->verdicts->clusters.count; record++)
        clusters[record] = clusters[record] < parse->first_records.count
                               ? parse->first_records.items[clusters[record]]
                               : record;
}

int verdicts_read(struct verdicts *verdicts, const char *path, const struct verdict_form *form,
                  struct dictionary *ids, bool adds_ids, struct error *error)
{
    struct table input;
    struct parse parse = {verdicts,
                          form,
                          &input,
                          ids,
                          adds_ids,
                          dictionary_count(ids),
                          .unknown_ids = {DICTIONARY_ABSENT, DICTIONARY_ABSENT}};
    struct reading reading = form->true_pairs ? *form->true_pairs : (struct reading){0};
    reading.no_header = true;
    bool failed = table_open(&input, path, &reading, error);
    if (failed && !form->true_pairs && strstr(error->message, " --"))
        error_prepend(error,
                      "convert the result to CSV in UTF-8, as the reading flags are for the truth alone");
    failed = failed || take_rows(&parse, &input, &reading, error);
    table_close(&input);
    settle(&parse);
    ledger_free(&parse.labelled);
    dictionary_free(&parse.labels);
    array_free(&parse.first_records);
    text_list_free(&parse.names);
    array_free(&parse.source_of);
    return failed ? -1 : 0;
}

void verdicts_free(struct verdicts *verdicts)
{
    array_free(&verdicts->pairs);
    array_free(&verdicts->strangers);
    array_free(&verdicts->clusters);
    dictionary_free(&verdicts->sources);
}
