#include "formats/reader.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/numbers.h"
#include "formats/decoder.h"
#include "formats/json_parser.h"
#include "formats/sample.h"

#define READ_BYTES ((size_t)256 << 10)
/* After passing over this much text without finding a row, the reader returns READ_BUSY, so that its caller
 * can notice a request to stop. */
#define MOST_BYTES_PASSED ((size_t)1 << 20)
/* On a live input, a quote that stays open this long past its line is taken for a stray one. */
#define OPEN_QUOTE_SECONDS 3
/* How often a silent pipe is looked at, since the reader gives up on an open quote after a while. */
#define RECHECK_MILLISECONDS 1000

void reader_open(struct reader *reader, const struct table *table, text_supplier *supply, void *context)
{
    reader_close(reader);
    const struct dialect *dialect = &table->dialect;
    *reader = (struct reader){table, supply, context, .position.line = 1, .digest = running_hash_new()};
    if (!table->pipe && dialect_needs_decoding(dialect))
        reader->decoder = decoder_new(table->descriptor, true, table->name, dialect->encoding);
    for (size_t column = 0; dialect->is_json && column < table->columns.count; column++)
        dictionary_add(&reader->keys, table->columns.items[column], strlen(table->columns.items[column]));
}

void reader_close(struct reader *reader)
{
    row_free(&reader->row);
    buffer_free(&reader->window);
    running_hash_free(reader->digest);
    decoder_free(reader->decoder);
    dictionary_free(&reader->keys);
    buffer_free(&reader->converted);
    *reader = (struct reader){0};
}

static size_t unread(const struct reader *reader)
{
    return reader->window.size - reader->at;
}

static void pass_bytes(struct reader *reader, size_t size)
{
    reader->at += size;
    reader->position.offset += size;
}

struct position reader_position(struct reader *reader)
{
    if (reader->at > reader->digested)
        running_hash_add(reader->digest, reader->window.bytes + reader->digested,
                         reader->at - reader->digested);
    reader->digested = reader->at;
    reader->position.digest = reader->table->pipe ? 0 : running_hash_value(reader->digest);
    return reader->position;
}

static ssize_t fetch(struct reader *reader, uint64_t offset, char *room, struct error *error)
{
    const struct table *table = reader->table;
    if (reader->supply)
        return reader->supply(reader->supply_context, offset, room, READ_BYTES, &reader->end, error);
    struct decoder *decoder = table->pipe ? table->pipe : reader->decoder;
    ssize_t got = decoder ? decoder_read(decoder, room, READ_BYTES, error)
                          : pread(table->descriptor, room, READ_BYTES, (off_t)offset);
    reader->end = !decoder || decoder_has_ended(decoder) ? TEXT_ENDED : TEXT_OPEN;
    return got < 0 && !decoder ? error_system(error, STATUS_FAILED, "cannot read %s", table->name) : got;
}

/* Returns how many bytes came, or -1. With none, `reader->end` says whether more ever will. */
static ssize_t refill(struct reader *reader, struct error *error)
{
    size_t kept = unread(reader);
    uint64_t offset = reader_position(reader).offset + kept;
    if (reader->at)
        memmove(reader->window.bytes, reader->window.bytes + reader->at, kept);
    reader->window.size = kept;
    reader->at = reader->digested = 0;

    ssize_t got = fetch(reader, offset, buffer_reserve(&reader->window, READ_BYTES), error);
    if (got < 0)
        return -1;
    reader->window.size += (size_t)got;
    if (got)
        reader->end = TEXT_OPEN;
    return got;
}

static int pass_to(struct reader *reader, uint64_t offset, struct error *error)
{
    /* The supplier may have dropped a pipe's earlier text, so jump to the offset without reading. */
    if (reader->table->pipe && reader->supply)
        reader->position.offset = offset;
    while (reader->position.offset < offset) {
        ssize_t got = refill(reader, error);
        if (got <= 0)
            return (int)got;
        pass_bytes(reader, min_size(unread(reader), offset - reader->position.offset));
    }
    return 0;
}

int reader_skip_header(struct reader *reader, struct error *error)
{
    reader->position.line += reader->table->dialect.header_lines;
    return pass_to(reader, reader->table->dialect.header_bytes, error);
}

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

int reader_resume(struct reader *reader, struct position position, bool *same, struct error *error)
{
    if (pass_to(reader, position.offset, error))
        return -1;
    *same = reader->position.offset == position.offset && reader_position(reader).digest == position.digest;
    reader->position = position;
    if (!*same || reader->is_within_line || !reader->at || is_line_end(reader->window.bytes[reader->at - 1]))
        return 0;
    /* The last row had no line end. If it has grown since, it was read half written. */
    if (!unread(reader) && refill(reader, error) < 0)
        return -1;
    *same = !unread(reader) || is_line_end(reader->window.bytes[reader->at]);
    return 0;
}

static void pass_row(struct reader *reader)
{
    reader->stalled_at = 0;
    pass_bytes(reader, reader->row.size);
    reader->is_within_line = reader->is_overlong;
    if (!reader->is_within_line)
        reader->position.line += reader->row.line_count;
}

void reader_advance(struct reader *reader)
{
    pass_row(reader);
    reader->position.rows++;
}

static bool parse(struct reader *reader, const char *text, size_t size, bool is_all)
{
    const struct dialect *dialect = &reader->table->dialect;
    if (!dialect->is_json)
        return csv_parse_row(text, size, is_all, dialect->csv, &reader->row);
    return json_parse_row(text, size, is_all, &reader->keys,
                          dialect->has_chosen_keys ? UNKNOWN_KEYS_SKIP : UNKNOWN_KEYS_REJECT, &reader->row);
}

static void parse_again_as_western(struct reader *reader)
{
    struct row *row = &reader->row;
    const struct table *table = reader->table;
    if (!table->dialect.is_western && !*table->turned_western)
        log_info("%s:%" PRIu64 ": this row is not UTF-8; it and any like it are read as Windows-1252",
                 table->name, reader->position.line);
    *table->turned_western = true;
    size_t size = row->size;
    parse(reader, reader->converted.bytes, reader->converted.size, true);
    row->size = size;
}

static void check_text(struct reader *reader)
{
    struct row *row = &reader->row;
    const struct dialect *dialect = &reader->table->dialect;
    if (row_check_text(row))
        return;
    row->problem = NULL;
    if (dialect->takes_western && decoder_try_western(&reader->converted, row->text, row->length))
        parse_again_as_western(reader);
    else if (!dialect->is_lenient)
        row_set_problem(row, "it is not %s text (name the file's encoding with --encoding)",
                        dialect->encoding ? dialect->encoding : "UTF-8");
}

static void leave_out_blank_columns(struct row *row, const u32_array *blanks)
{
    size_t kept = 0, blank = 0;
    for (size_t column = 0; column < row->starts.count; column++) {
        if (blank == blanks->count || blanks->items[blank] != column) {
            row->starts.items[kept++] = row->starts.items[column];
            continue;
        }
        blank++;
        if (*row_cell(row, column))
            row_set_problem(
                row, "it has text in column %zu, which the first rows leave blank (name it in the header)",
                column + 1);
    }
    row->starts.count = kept;
}

static void reject_repeated_header(struct reader *reader)
{
    enum names_match match = names_match(&reader->table->dialect.names, &reader->row);
    if (match == NAMES_DIFFER)
        return;
    row_set_problem(&reader->row, "it repeats the header%s",
                    match == NAMES_REORDERED ? " in another order" : "");
    if (match == NAMES_REORDERED && !reader->warned_of_order) {
        log_warning("%s:%" PRIu64 ": the header comes again in another order, so the rows below may be read "
                    "into the wrong columns; give each part as an input of its own",
                    reader->table->name, reader->position.line);
        reader->warned_of_order = true;
    }
}

static bool has_width(const struct row *line, struct csv_dialect dialect, struct row *scratch)
{
    csv_parse_row(line->text, line->size, true, dialect, scratch);
    return !scratch->problem && (row_is_blank(scratch) || csv_row_fits(scratch, dialect));
}

/* For a row that spans several lines: whether each line by itself would be a row of the right width, either
 * with the usual quoting or with quotes taken as text. */
static bool is_made_of_rows(const struct row *row, struct csv_dialect dialect)
{
    /* With one column every line would make a row, so only a quote that is alone on its line is suspect. */
    if (dialect.most_cells == 1 && !is_line_end(row->text[1]))
        return false;
    if (!dialect.least_cells)
        dialect.least_cells = dialect.most_cells;
    struct csv_dialect plain = dialect;
    plain.quoting = QUOTING_NONE;
    struct sample lines = {.text = row->text, .size = row->length, .is_all = true};
    struct row line = {0}, scratch = {0};
    bool all_fit = true;
    while (all_fit && sample_next_line(&lines, &line))
        all_fit = has_width(&line, plain, &scratch) || has_width(&line, dialect, &scratch);
    row_free(&scratch);
    return all_fit;
}

/* Two unrelated quotes on different lines, such as ditto marks, are legal CSV for one cell that holds all the
 * rows between them. That is probably not what was meant. */
static void warn_of_swallowed_rows(struct reader *reader)
{
    const struct dialect *dialect = &reader->table->dialect;
    if (reader->warned_of_quotes || dialect->quoting_is_given || !is_made_of_rows(&reader->row, dialect->csv))
        return;
    log_warning("%s:%" PRIu64 ": quotes make one row of %" PRIu32 " lines that each look like a row; if they "
                "are rows, add --quoting none, and if not, --quoting %s",
                reader->table->name, reader->position.line, reader->row.line_count,
                quoting_choices[1 + dialect->csv.quoting]);
    reader->warned_of_quotes = true;
}

static void fit_to_header(struct reader *reader)
{
    struct row *row = &reader->row;
    const struct dialect *dialect = &reader->table->dialect;
    size_t count = row->starts.count, width = dialect->csv.most_cells;
    if (!csv_row_fits(row, dialect->csv) && !dialect->is_lenient) {
        row_set_problem(row, "it has %zu cell%s, and the header has %zu%s", count, count == 1 ? "" : "s",
                        width,
                        count < width ? " (--pad-rows takes the last ones as empty)"
                        : width == 1  ? " (--separator none reads each line as one cell)"
                                      : "");
        return;
    }
    while (row->starts.count < width) {
        array_push(&row->starts, (uint32_t)row->cells.size);
        buffer_append_byte(&row->cells, '\0');
    }
    if (row->line_count > 1)
        warn_of_swallowed_rows(reader);
    if (!dialect->is_lenient)
        reject_repeated_header(reader);
    if (dialect->blank_columns.count)
        leave_out_blank_columns(row, &dialect->blank_columns);
}

/* Makes a parsed row what reader_peek promises. False if it is blank. */
static bool finish_row(struct reader *reader)
{
    check_text(reader);
    if (row_is_blank(&reader->row))
        return false;
    if (!reader->row.problem && !reader->table->dialect.is_json)
        fit_to_header(reader);
    return true;
}

/* False if the row needs text that has not come. */
static bool parse_next(struct reader *reader)
{
    const char *text = reader->window.bytes + reader->at;
    if (parse(reader, text, unread(reader), reader->end == TEXT_ENDED))
        return true;
    /* If whole lines have come and still make no row, a quote is open. It must not hold back those lines for
     * ever. */
    const char *last_line_end = memrchr(text, '\n', unread(reader));
    bool is_overdue = reader->stalled_at > 0 && clock_seconds() - reader->stalled_at > OPEN_QUOTE_SECONDS;
    return last_line_end && (reader->end == TEXT_CUT || is_overdue) &&
           parse(reader, text, (size_t)(last_line_end - text) + 1, true);
}

static void note_waiting(struct reader *reader)
{
    if (reader->stalled_at == 0 && unread(reader) &&
        memchr(reader->window.bytes + reader->at, '\n', unread(reader)))
        reader->stalled_at = clock_seconds();
}

/* Makes a row, with a problem, from the start of a line that is longer than the limit. The rest of the line
 * is skipped later, as it comes, so it never has to fit in memory. */
static enum read_result take_overlong(struct reader *reader, struct error *error)
{
    if (!reader->rejects_overlong)
        return error_set(error, STATUS_USAGE,
                         "%s:%" PRIu64 ": the line is longer than the limit of %zu MB; shorten or remove it",
                         reader->table->name, reader->position.line, ROW_MOST_BYTES >> 20);
    parse(reader, reader->window.bytes + reader->at, ROW_EXCERPT_BYTES, true); /* for the sake of its id */
    if (reader->table->dialect.blank_columns.count)
        leave_out_blank_columns(&reader->row, &reader->table->dialect.blank_columns);
    row_set_overlong(&reader->row);
    return READ_ROW;
}

/* False if the end of the line has not come yet. */
static bool pass_rest_of_line(struct reader *reader)
{
    const char *text = reader->window.bytes + reader->at, *end = text + unread(reader);
    const char *line_end = find_line_end(text, end);
    row_begin(&reader->row, text);
    reader->is_within_line = !row_end(&reader->row, line_end, end, reader->end != TEXT_OPEN);
    pass_bytes(reader, reader->is_within_line ? (size_t)(line_end - text) : reader->row.size);
    reader->position.line += !reader->is_within_line;
    return !reader->is_within_line;
}

enum read_result reader_peek(struct reader *reader, struct error *error)
{
    for (uint64_t start = reader->position.offset; reader->position.offset - start < MOST_BYTES_PASSED;) {
        bool is_at_row = unread(reader) && (!reader->is_within_line || pass_rest_of_line(reader));
        bool parsed = is_at_row && unread(reader) && parse_next(reader);
        reader->row.line = reader->position.line;
        reader->row.number = reader->position.rows + 1;
        reader->is_overlong = (parsed ? reader->row.length : unread(reader)) > ROW_MOST_BYTES + 1;
        if (reader->is_overlong)
            return take_overlong(reader, error);
        if (parsed && finish_row(reader))
            return READ_ROW;
        if (parsed) {
            pass_row(reader);
            continue;
        }
        if (reader->end != TEXT_OPEN)
            return READ_END;
        ssize_t got = refill(reader, error);
        if (got < 0)
            return READ_FAILED;
        if (!got && reader->end == TEXT_OPEN) {
            note_waiting(reader);
            return READ_WAIT;
        }
    }
    return READ_BUSY;
}

int reader_each_row(const struct table *table, row_visitor *visit, pause_visitor *pause, void *context,
                    struct error *error)
{
    struct reader reader = {0};
    reader_open(&reader, table, NULL, NULL);
    int result = reader_skip_header(&reader, error);
    for (enum read_result read; !result && (read = reader_peek(&reader, error)) != READ_END;) {
        if (read == READ_FAILED) {
            result = -1;
        } else if (read == READ_ROW) {
            result = visit(context, &reader.row, error);
            reader_advance(&reader);
        } else if (read == READ_WAIT && !(result = pause ? pause(context, error) : 0)) {
            poll(&(struct pollfd){.fd = table->descriptor, .events = POLLIN}, 1, RECHECK_MILLISECONDS);
        }
    }
    reader_close(&reader);
    return result;
}
