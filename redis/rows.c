#include "redis/rows.h"

#include "common/base/numbers.h"
#include "common/text/csv.h"

#define MOST_DIGITS 15 /* that a double holds exactly */

void rows_write_record(struct write write, const char *packed, size_t size, struct buffer *scratch)
{
    scratch->size = 0;
    csv_append_packed_row(scratch, packed, size);
    write_add(write, scratch->bytes, scratch->size);
}

void rows_write_deletion(struct buffer *writes, uint32_t record)
{
    struct write write = write_begin(writes, WRITE_LSET, KEY_RECORDS);
    write_add_number(write, record);
    write_add_text(write, "");
}

/* The basis of a row that names none. Formats 1 and 2 never did, since they kept these two scores for it. */
static enum match_basis default_basis(uint32_t millionths)
{
    return millionths == 1000000 ? BASIS_FORCED : millionths == 999900 ? BASIS_COPIES : BASIS_WEIGHED;
}

void rows_write_matches(struct buffer *writes, enum key key, const struct match *matches, size_t count)
{
    enum {
        PER_COMMAND = 4096
    };
    struct buffer row = {0};
    struct write write = {0};
    for (size_t i = 0; i < count; i++) {
        if (i % PER_COMMAND == 0)
            write = write_begin(writes, WRITE_RPUSH, key);
        row.size = 0;
        buffer_append_number(&row, matches[i].earlier);
        buffer_append_byte(&row, ',');
        buffer_append_number(&row, matches[i].later);
        buffer_append_byte(&row, ',');
        csv_append_score(&row, matches[i].score);
        bool names_basis = matches[i].basis != default_basis(csv_millionths(matches[i].score));
        bool names_kind = !match_is_link(&matches[i]) || matches[i].similarity;
        const uint32_t cells[] = {match_is_link(&matches[i]) ? MATCH_LINK : matches[i].kind,
                                  matches[i].similarity, matches[i].basis};
        for (size_t cell = 0; cell < (names_basis ? 3 : names_kind ? 2 : 0); cell++) {
            buffer_append_byte(&row, ',');
            buffer_append_number(&row, cells[cell]);
        }
        write_add(write, row.bytes, row.size);
    }
    buffer_free(&row);
}

static void add_reject(struct write write, const struct reject *reject)
{
    struct buffer row = {0};
    buffer_append_number(&row, reject->line);
    const char *cells[] = {reject->reason, reject->row, reject->file, reject->id};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        buffer_append_byte(&row, ',');
        csv_append_cell(&row, cells[i], strlen(cells[i]));
    }
    write_add(write, row.bytes, row.size);
    buffer_free(&row);
}

void rows_write_reject(struct buffer *writes, const struct reject *reject)
{
    add_reject(write_begin(writes, WRITE_RPUSH, KEY_REJECTS), reject);
}

void rows_replace_reject(struct buffer *writes, size_t index, const struct reject *reject)
{
    struct write write = write_begin(writes, WRITE_LSET, KEY_REJECTS);
    write_add_number(write, index);
    add_reject(write, reject);
}

static int refuse_row(enum key key, size_t index, struct error *error)
{
    return error_set(
        error, STATUS_FAILED,
        "the state is damaged: item %zu of its %s is missing or cannot be read; restore it from a backup",
        index, key_name(key));
}

struct walk {
    union {
        record_visitor *record;
        match_visitor *match;
        reject_visitor *reject;
    } visit;
    void *context;
    enum key key;           /* of a list of pairs */
    uint64_t limit;         /* fields of a record, or records that a pair may name */
    const uint32_t *picked; /* the numbers of the records that were asked for */
    struct buffer cells;
    struct record record;
};

int rows_unpack(const struct stored_row *row, size_t field_count, struct buffer *cells, struct error *error)
{
    size_t count = row->length ? csv_unpack_row(cells, row->text, row->length) : 0;
    if (count > field_count + 1 || (row->length && count < 2 && field_count))
        return refuse_row(KEY_RECORDS, row->number, error);
    /* A row lacks the columns that the state has gained since it was stored. */
    memset(buffer_extend(cells, field_count + 1 - count), 0, field_count + 1 - count);
    return 0;
}

static int visit_record(void *context, const struct stored_row *row, struct error *error)
{
    struct walk *walk = context;
    walk->cells.size = 0;
    if (rows_unpack(row, walk->limit, &walk->cells, error))
        return -1;
    walk->record.number = row->number;
    record_unpack(&walk->record, walk->cells.bytes, walk->limit);
    return walk->visit.record(walk->context, &walk->record, error);
}

struct row_walk {
    stored_row_visitor *visit;
    void *context;
    size_t visited;
};

static int visit_row(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    struct row_walk *walk = context;
    walk->visited++;
    return walk->visit(walk->context, &(struct stored_row){(uint32_t)index, value, length}, error);
}

int rows_each_stored(struct store *store, size_t first, size_t count, stored_row_visitor *visit,
                     void *context, struct error *error)
{
    struct row_walk walk = {visit, context, 0};
    if (store_list_each(store, KEY_RECORDS, first, count, visit_row, &walk, error))
        return -1;
    return walk.visited == count ? 0 : refuse_row(KEY_RECORDS, first + walk.visited, error);
}

int rows_each_record(struct store *store, const struct schema *schema, size_t first, size_t count,
                     record_visitor *visit, void *context, struct error *error)
{
    struct walk walk = {.visit.record = visit, .context = context, .limit = schema->names.count};
    int result = rows_each_stored(store, first, count, visit_record, &walk, error);
    buffer_free(&walk.cells);
    return result;
}

static int visit_picked(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    uint32_t number = ((const struct walk *)context)->picked[index];
    return value ? visit_record(context, &(struct stored_row){number, value, length}, error)
                 : refuse_row(KEY_RECORDS, number, error);
}

int rows_pick_records(struct store *store, const struct schema *schema, const u32_array *numbers,
                      record_visitor *visit, void *context, struct error *error)
{
    struct walk walk = {
        .visit.record = visit, .context = context, .limit = schema->names.count, .picked = numbers->items};
    int result =
        store_list_pick(store, KEY_RECORDS, numbers->items, numbers->count, visit_picked, &walk, error);
    buffer_free(&walk.cells);
    return result;
}

/* Reads digits, and moves past them. Too many, or none, give more than any cell may hold. */
static uint64_t read_number(const char **at)
{
    const char *start = *at;
    uint64_t number = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        number = 10 * number + (uint64_t)(**at - '0');
    return *at == start || *at - start > MOST_DIGITS ? UINT64_MAX : number;
}

static uint64_t read_next_cell(const char **at, uint64_t if_absent)
{
    return **at == ',' ? (++*at, read_number(at)) : if_absent;
}

/* Both sides of the division are exact, so it gives what strtod would, in a fraction of the time. */
static double read_score(const char **at)
{
    double whole = (double)read_next_cell(at, UINT64_MAX), scale = 1;
    if (**at != '.')
        return whole;
    const char *decimals = ++*at;
    uint64_t fraction = read_number(at);
    for (; decimals < *at && fraction != UINT64_MAX; decimals++)
        scale *= 10;
    return whole + (double)fraction / scale;
}

static int visit_match(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    const struct walk *walk = context;
    const char *end = value;
    uint64_t earlier = read_number(&end), later = read_next_cell(&end, 0);
    double score = read_score(&end);
    if (later > RECORD_MOST_NUMBER || earlier >= later || score > 1)
        return refuse_row(walk->key, index, error);
    uint64_t kind = read_next_cell(&end, MATCH_LINK), similarity = read_next_cell(&end, 0),
             basis = read_next_cell(&end, default_basis(csv_millionths(score)));
    if (end != value + length || kind > MATCH_CANNOT_LINK || similarity > UINT16_MAX || basis > BASIS_FORCED)
        return refuse_row(walk->key, index, error);
    if (later >= walk->limit)
        return 0; /* committed since the caller looked at the state */
    return walk->visit.match(walk->context,
                             &(struct match){(uint32_t)earlier, (uint32_t)later, score, (uint32_t)kind,
                                             (uint16_t)similarity, (uint16_t)basis},
                             error);
}

int rows_each_match(struct store *store, enum key key, uint64_t records, match_visitor *visit, void *context,
                    struct error *error)
{
    struct walk walk = {.visit.match = visit, .context = context, .key = key, .limit = records};
    return store_list_each(store, key, 0, SIZE_MAX, visit_match, &walk, error);
}

static int visit_reject(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    struct walk *walk = context;
    struct reject reject;
    walk->cells.size = 0;
    if (csv_unpack_row(&walk->cells, value, length) != 5 || !text_to_u64(walk->cells.bytes, &reject.line))
        return refuse_row(KEY_REJECTS, index, error);
    reject.reason = strchr(walk->cells.bytes, '\0') + 1;
    reject.row = strchr(reject.reason, '\0') + 1;
    reject.file = strchr(reject.row, '\0') + 1;
    reject.id = strchr(reject.file, '\0') + 1;
    return walk->visit.reject(walk->context, &reject, error);
}

int rows_each_reject(struct store *store, reject_visitor *visit, void *context, struct error *error)
{
    struct walk walk = {.visit.reject = visit, .context = context};
    int result = store_list_each(store, KEY_REJECTS, 0, SIZE_MAX, visit_reject, &walk, error);
    buffer_free(&walk.cells);
    return result;
}
