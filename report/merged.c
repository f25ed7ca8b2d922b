#include "report/merged.h"

#include "redis/rows.h"
#include "report/csv_file.h"

struct vote {
    const char *value;
    uint32_t place; /* of its record in the cluster */
};

/* A record that is kept until the last record of its cluster has been read. */
struct waiting {
    size_t start;      /* of its packed fields */
    uint32_t previous; /* the cluster's record before it: its place in `waiting` plus one, or 0 */
    uint32_t place;
};

struct merging {
    const struct results *results;
    const uint32_t *oldest, *sizes;
    struct csv_file table;
    struct buffer fields;
    ARRAY(struct waiting) waiting;
    uint32_t *newest; /* each cluster's last waiting record, numbered as `previous` is */
    ARRAY(const char *) cursors;
    ARRAY(struct vote) votes;
};

static void write_row(struct merging *merging, const char *id, const char *const *fields)
{
    const struct schema *schema = &merging->results->state->schema;
    size_t id_position = schema->id_position == SCHEMA_NONE ? 0 : schema->id_position;
    for (size_t field = 0; field <= schema->names.count; field++) {
        if (field == id_position && schema->id_name)
            csv_file_text(&merging->table, id);
        if (field < schema->names.count)
            csv_file_text(&merging->table, fields[field]);
    }
    csv_file_end_row(&merging->table);
}

static int compare_votes(const void *a, const void *b)
{
    const struct vote *x = a, *y = b;
    int order = strcmp(x->value, y->value);
    return order ? order : (x->place > y->place) - (x->place < y->place);
}

static const char *elect(struct vote *votes, size_t count)
{
    qsort(votes, count, sizeof *votes, compare_votes);
    struct vote best = votes[0];
    size_t best_count = 0, best_length = 0;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && !strcmp(votes[end].value, votes[first].value);)
            end++;
        size_t length = strlen(votes[first].value);
        if (end - first != best_count ? end - first > best_count
            : length != best_length   ? length > best_length
                                      : votes[first].place < best.place) {
            best = votes[first];
            best_count = end - first;
            best_length = length;
        }
    }
    return best.value;
}

static void write_cluster(struct merging *merging, uint32_t cluster)
{
    const struct schema *schema = &merging->results->state->schema;
    uint32_t size = merging->sizes[cluster];
    const char *chosen[RECORD_MOST_FIELDS], **cursors = array_reserve(&merging->cursors, size);
    for (uint32_t at = merging->newest[cluster]; at; at = merging->waiting.items[at - 1].previous)
        cursors[merging->waiting.items[at - 1].place] =
            merging->fields.bytes + merging->waiting.items[at - 1].start;
    struct vote *votes = array_reserve(&merging->votes, size);
    for (size_t field = 0; field < schema->names.count; field++) {
        size_t count = 0;
        chosen[field] = cursors[0];
        for (uint32_t place = 0; place < size; place++) {
            if (!schema_is_missing(schema, cursors[place]))
                votes[count++] = (struct vote){cursors[place], place};
            cursors[place] += strlen(cursors[place]) + 1;
        }
        chosen[field] = count ? elect(votes, count) : chosen[field];
    }
    write_row(merging, results_id(merging->results, cluster), chosen);
}

static int take_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct merging *merging = context;
    uint32_t cluster = merging->oldest[record->number], previous = merging->newest[cluster];
    if (!*record->id)
        return 0;
    if (merging->sizes[cluster] == 1) {
        write_row(merging, record->id, record->fields);
        return 0;
    }
    uint32_t place = previous ? merging->waiting.items[previous - 1].place + 1 : 0;
    array_push(&merging->waiting, (struct waiting){merging->fields.size, previous, place});
    merging->newest[cluster] = (uint32_t)merging->waiting.count;
    for (size_t field = 0; field < merging->results->state->schema.names.count; field++)
        buffer_append(&merging->fields, record->fields[field], strlen(record->fields[field]) + 1);
    if (place + 1 == merging->sizes[cluster])
        write_cluster(merging, cluster);
    return 0;
}

int merged_write(const struct results *results, const uint32_t *oldest, const uint32_t *sizes,
                 struct error *error)
{
    const struct state *state = results->state;
    struct merging merging = {.results = results, .oldest = oldest, .sizes = sizes};
    if (csv_file_open(&merging.table, results, "deduplicated.csv", NULL, error))
        return -1;
    write_row(&merging, state->schema.id_name, (const char *const *)state->schema.names.items);
    merging.newest = memory_zeroed(state->records + 1, sizeof *merging.newest);
    int result =
        rows_each_record(results->store, &state->schema, 0, state->records, take_record, &merging, error);
    free(merging.newest);
    buffer_free(&merging.fields);
    array_free(&merging.waiting);
    array_free(&merging.cursors);
    array_free(&merging.votes);
    return csv_file_close(&merging.table, result, error);
}
