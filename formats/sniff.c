#include "formats/sniff.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/base/numbers.h"
#include "common/tuples/record.h"
#include "formats/decoder.h"
#include "formats/json_parser.h"
#include "formats/misspelling.h"
#include "formats/sniff_csv.h"

#define OPENING_BYTES 4096 /* that show whether an input is text */
#define MOST_JSON_ROWS 20000

static bool starts_with(struct sample sample, const char *start)
{
    return sample.size >= strlen(start) && !memcmp(sample.text, start, strlen(start));
}

static int refuse_other_formats(struct sample sample, struct error *error)
{
    static const char *const formats[][2] = {
        {"PK\3\4", "a spreadsheet or a zip archive; save the sheet as CSV, or unzip it"},
        {"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
        {"\xfd"
         "7zXZ",
         "packed with xz; pipe it in: xzcat FILE | doppel run -"},
        {"BZh91AY", "packed with bzip2; pipe it in: bzcat FILE | doppel run -"},
        {"\x28\xb5\x2f\xfd", "packed with zstd; pipe it in: zstdcat FILE | doppel run -"},
        {"PAR1\x15", "a Parquet file; export it as CSV or JSON Lines"},
        {"SQLite format 3", "a database; export a table as CSV"},
        {"%PDF-", "a PDF document; export the table as CSV"},
        {"<?xml", "XML; export it as CSV or JSON Lines"},
        {"<!DOCTYPE", "a web page; export the table as CSV"},
        {"<!doctype", "a web page; export the table as CSV"},
        {"<html", "a web page; export the table as CSV"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (starts_with(sample, formats[i][0]))
            return error_set(error, STATUS_USAGE, "%s is %s", sample.name, formats[i][1]);
    return 0;
}

/* A stray control character spoils only its row. Many, or a NUL in the first line, mean that this is not
 * text. */
static int refuse_binary(struct sample sample, const struct reading *reading, struct error *error)
{
    size_t size = min_size(sample.size, OPENING_BYTES), controls = 0;
    const char *allowed = reading->separator ? reading->separator : "";
    for (const char *at = sample.text; at < sample.text + size; at++)
        controls += (unsigned char)*at < ' ' && !isspace((unsigned char)*at) && (!*at || *at != *allowed);
    size_t first_line = (size_t)(find_line_end(sample.text, sample.text + sample.size) - sample.text);
    if (controls > 4 + size / 16 || memchr(sample.text, '\0', first_line))
        return error_set(error, STATUS_USAGE,
                         "%s is not text; save it as CSV or JSON Lines, or name its encoding with --encoding",
                         sample.name);
    if (first_line > ROW_MOST_BYTES)
        return error_set(error, STATUS_USAGE,
                         "%s:1: the line is longer than the limit of %zu MB; is this CSV or JSON Lines?",
                         sample.name, ROW_MOST_BYTES >> 20);
    return 0;
}

static bool is_ascii(const char *text, size_t length)
{
    unsigned all_bits = 0;
    for (size_t i = 0; i < length; i++)
        all_bits |= (unsigned char)text[i];
    return all_bits < 0x80;
}

/* Each line with a byte past ASCII votes for UTF-8, Windows-1252 or neither. Where UTF-8 wins, a line that is
 * not UTF-8 counts as damaged. */
static int choose_encoding(struct sample sample, struct dialect *dialect, struct error *error)
{
    size_t utf8 = 0, western = 0, other = 0;
    uint64_t first_other = 0;
    struct buffer converted = {0};
    for (struct row line = {0}; sample_next_line(&sample, &line);) {
        if (is_ascii(line.text, line.length))
            continue;
        if (text_is_utf8(line.text, line.length))
            utf8++;
        else if (decoder_try_western(&converted, line.text, line.length))
            western++;
        else if (!other++)
            first_other = sample.line - 1;
    }
    buffer_free(&converted);
    bool is_another = other > utf8 && (other >= western || other > 1 + western / 8);
    if (is_another && other > 1 + sample.line / 20 && !dialect->is_lenient)
        return error_set(error, STATUS_USAGE,
                         "%s:%" PRIu64 ": the text is not UTF-8, and does not read as Windows-1252; name its "
                         "encoding with --encoding, such as cp850, macintosh or windows-1251, or utf-8 to "
                         "reject such rows",
                         sample.name, first_other);
    dialect->takes_western = !is_another && (!utf8 || western > utf8);
    dialect->is_western = dialect->takes_western && western;
    return 0;
}

/* The first byte that is not blank, and the next such; NUL where the sample has none. */
static void find_openers(struct sample sample, char openers[2])
{
    openers[0] = openers[1] = '\0';
    for (size_t i = 0, count = 0; i < sample.size && count < 2; i++)
        if (!isspace((unsigned char)sample.text[i]))
            openers[count++] = sample.text[i];
}

static void learn_keys(const struct row *line, const struct dialect *dialect, struct dictionary *keys,
                       struct row *row)
{
    struct buffer text = {0};
    if (text_is_utf8(line->text, line->length))
        buffer_append(&text, line->text, line->length);
    else if (dialect->takes_western && !decoder_try_western(&text, line->text, line->length))
        text.size = 0;
    /* A broken line must not leave columns behind. */
    if (text.size && !memchr(text.bytes, '\0', text.size) &&
        json_parse_row(text.bytes, text.size, true, keys, UNKNOWN_KEYS_SKIP, row) && !row->problem)
        json_parse_row(text.bytes, text.size, true, keys, UNKNOWN_KEYS_LEARN, row);
    buffer_free(&text);
}

/* The columns are the keys of the first rows, in order of appearance. */
static enum sniff_result sniff_json(struct sample sample, const struct dialect *dialect,
                                    struct text_list *columns, struct error *error)
{
    struct dictionary keys = {0};
    struct row row = {0};
    struct error first_fault = {0};
    for (struct row line = {0}; sample.line < MOST_JSON_ROWS && sample_next_line(&sample, &line);) {
        learn_keys(&line, dialect, &keys, &row);
        if (row.problem && !first_fault.status)
            error_format(&first_fault, STATUS_USAGE, "%s:%" PRIu64 ": %s", sample.name, sample.line - 1,
                         row.problem);
    }
    for (uint32_t key = 0; key < dictionary_count(&keys); key++)
        text_list_add(columns, text_pool_get(&keys.entries, key));
    dictionary_free(&keys);
    row_free(&row);
    if (columns->count > RECORD_MOST_FIELDS)
        return error_set(error, STATUS_USAGE,
                         "%s has more than the limit of %d keys; choose some with --columns", sample.name,
                         RECORD_MOST_FIELDS);
    if (columns->count || !sample.is_final)
        return columns->count ? SNIFF_FOUND : SNIFF_TOO_EARLY;
    if (!first_fault.status)
        return error_set(error, STATUS_USAGE, "%s has no JSON object with a key", sample.name);
    return error_set(error, STATUS_USAGE, "%s; put each object on a line of its own, as jq -c does",
                     first_fault.message);
}

static int check_chosen_keys(struct sample sample, const struct dialect *dialect,
                             const struct text_list *chosen, struct error *error)
{
    struct dictionary keys = {0};
    struct row row = {0};
    uint64_t row_count = 0;
    for (struct row line = {0}; sample.line < MOST_JSON_ROWS && sample_next_line(&sample, &line); row_count++)
        learn_keys(&line, dialect, &keys, &row);
    struct text_list unread = {0};
    for (uint32_t key = 0; key < dictionary_count(&keys); key++)
        if (!text_list_has(chosen, text_pool_get(&keys.entries, key)))
            text_list_add(&unread, text_pool_get(&keys.entries, key));
    int result = 0;
    for (size_t i = 0; !result && dictionary_count(&keys) && i < chosen->count; i++) {
        const char *name = chosen->items[i];
        if (dictionary_find(&keys, name, strlen(name)) == DICTIONARY_ABSENT &&
            !(result = misspelling_check(name, &unread, error)))
            misspelling_warn(sample.name, name, row_count);
    }
    text_list_free(&unread);
    dictionary_free(&keys);
    row_free(&row);
    return result ? error_wrap(error, "%s", sample.name) : 0;
}

static enum sniff_result take_chosen_keys(struct sample sample, const struct text_list *keys,
                                          struct dialect *dialect, struct text_list *columns,
                                          struct error *error)
{
    dialect->has_chosen_keys = true;
    for (size_t i = 0; i < keys->count; i++)
        if (!text_list_has(columns, keys->items[i]))
            text_list_add(columns, keys->items[i]);
    return check_chosen_keys(sample, dialect, columns, error) ? SNIFF_REFUSED : SNIFF_FOUND;
}

enum sniff_result sniff(struct sample sample, const struct reading *reading, struct dialect *dialect,
                        struct text_list *columns, struct error *error)
{
    size_t mark_size = starts_with(sample, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    sample.text += mark_size;
    sample.size -= mark_size;
    char openers[2];
    find_openers(sample, openers);
    bool may_be_json = !openers[0] || openers[0] == '{' || openers[0] == '[';
    dialect->is_lenient = reading->is_lenient;
    if (may_be_json && !openers[1] && !sample.is_final)
        return SNIFF_TOO_EARLY;
    if (reading->columns.count > RECORD_MOST_FIELDS)
        return error_set(error, STATUS_USAGE, "--columns has more than the limit of %d names",
                         RECORD_MOST_FIELDS);
    if (!reading->format && openers[0] == '[' && (openers[1] == '{' || openers[1] == ']'))
        return error_set(error, STATUS_USAGE,
                         "%s is a JSON array; pipe it in as JSON Lines: jq -c '.[]' FILE | doppel run -",
                         sample.name);
    if (refuse_other_formats(sample, error) || refuse_binary(sample, reading, error) ||
        (!mark_size && !dialect->encoding && choose_encoding(sample, dialect, error)))
        return SNIFF_REFUSED;
    if (!openers[0] && sample.is_all && !reading->is_lenient)
        return error_set(error, STATUS_USAGE, "%s is empty; it needs a header row with the columns' names",
                         sample.name);

    dialect->is_json = reading->format ? reading->format == FORMAT_JSON_LINES
                                       : openers[0] == '{' && strchr("\"}'", openers[1]);
    enum sniff_result result = !dialect->is_json ? sniff_csv(sample, reading, dialect, columns, error)
                               : reading->columns.count
                                   ? take_chosen_keys(sample, &reading->columns, dialect, columns, error)
                                   : sniff_json(sample, dialect, columns, error);
    dialect->header_bytes += mark_size;
    return result;
}
