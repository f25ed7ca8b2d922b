#include "formats/sniff_csv.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/base/numbers.h"
#include "common/tuples/record.h"
#include "formats/decoder.h"
#include "formats/header.h"

int sniff_csv_parse_separator(const char *text, char *separator, struct error *error)
{
    static const char *const names[][2] = {{"tab", "\t"},  {"\\t", "\t"},      {"space", " "}, {"none", "\n"},
                                           {"comma", ","}, {"semicolon", ";"}, {"bar", "|"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!strcasecmp(text, names[i][0])) {
            *separator = *names[i][1];
            return 0;
        }
    }
    *separator = *text;
    if (strlen(text) == 1 && isascii(*text) && !strchr("\"\r\n", *text))
        return 0;
    return error_set(
        error, STATUS_USAGE,
        "--separator: \"%s\" cannot separate cells; give one ASCII character, or tab, space or none", text);
}

/* Excel's own hint: a first line such as "sep=;". */
static void take_separator_line(struct sample *sample, char *separator)
{
    struct sample rest = *sample;
    struct row line = {0};
    if (!sample_next_line(&rest, &line) || line.length != strlen("sep=;") ||
        strncasecmp(line.text, "sep=", 4) || !isascii(line.text[4]))
        return;
    if (!*separator)
        *separator = line.text[4];
    *sample = rest;
}

static bool is_padding(const char *at, size_t *size)
{
    static const char *const paddings[] = {" ",        "\t",           "\r",           "\n",
                                           "\xc2\xa0", "\xe2\x80\x8b", BYTE_ORDER_MARK};
    for (size_t i = 0; i < COUNT_OF(paddings); i++)
        if (!strncmp(at, paddings[i], *size = strlen(paddings[i])))
            return true;
    return false;
}

/* Appends a column's name in UTF-8, trimmed, and with one space for each run of blanks, invisible ones too.
 */
static void append_tidy_name(struct buffer *name, const char *cell, bool is_western)
{
    struct buffer converted = {0};
    if (is_western) {
        decoder_try_western(&converted, cell, strlen(cell));
        cell = buffer_text(&converted);
    }
    bool needs_space = false;
    for (size_t size; *cell; cell += size) {
        if (is_padding(cell, &size)) {
            needs_space = name->size > 0;
            continue;
        }
        buffer_append(name, " ", needs_space);
        buffer_append(name, cell, size = 1);
        needs_space = false;
    }
    buffer_free(&converted);
}

/* A column with no name, or with an earlier one's, is called by its place: "column_3", "name_3". */
static void add_column(struct buffer *name, struct dialect *dialect, struct text_list *columns)
{
    bool is_taken = !name->size || text_list_has(columns, buffer_text(name));
    dialect->renamed_columns += is_taken;
    if (!name->size)
        buffer_append_text(name, "column");
    for (; is_taken; is_taken = text_list_has(columns, buffer_text(name)))
        buffer_format(name, "_%zu", columns->count + 1);
    text_list_add(columns, buffer_text(name));
}

/* Which columns have content in any of the rows that fit. The caller frees the result. */
static bool *find_used_columns(struct sample rows, struct csv_dialect csv)
{
    bool *used = memory_zeroed(csv.most_cells, sizeof *used);
    struct row row = {0};
    for (; rows.size && csv_parse_row(rows.text, rows.size, rows.is_all, csv, &row); sample_pass(&rows, &row))
        if (!row.problem && csv_row_fits(&row, csv))
            for (size_t column = 0; column < min_size(row.starts.count, csv.most_cells); column++)
                used[column] |= *row_cell(&row, column) != '\0';
    row_free(&row);
    return used;
}

static void name_columns(const struct row *header, struct sample rows, struct dialect *dialect,
                         struct text_list *columns)
{
    bool is_western = !text_is_utf8(header->text, header->length), *used = NULL;
    struct buffer name = {0};
    for (uint32_t column = 0; column < header->starts.count; column++, name.size = 0) {
        append_tidy_name(&name, row_cell(header, column), is_western);
        names_add(&dialect->names, buffer_text(&name));
        if (!name.size && !used)
            used = find_used_columns(rows, dialect->csv);
        if (name.size || used[column])
            add_column(&name, dialect, columns);
        else
            array_push(&dialect->blank_columns, column);
    }
    buffer_free(&name);
    free(used);
}

static void name_columns_without_header(const struct text_list *names, struct dialect *dialect,
                                        struct text_list *columns)
{
    struct buffer name = {0};
    for (size_t column = 0; column < dialect->csv.most_cells; column++, name.size = 0) {
        append_tidy_name(&name, names->count ? names->items[column] : "", false);
        if (names->count)
            names_add(&dialect->names, buffer_text(&name));
        add_column(&name, dialect, columns);
    }
    buffer_free(&name);
}

static bool has_header(const struct reading *reading)
{
    return !reading->no_header && !reading->columns.count;
}

static int check_header(const struct header *header, const struct reading *reading,
                        const struct dialect *dialect, struct error *error)
{
    const struct row *row = &header->row;
    if (row->length > ROW_MOST_BYTES)
        return error_set(error, STATUS_USAGE, "the line is longer than the limit of %zu MB",
                         ROW_MOST_BYTES >> 20);
    if (row->starts.count > RECORD_MOST_FIELDS)
        return error_set(error, STATUS_USAGE, "there are %zu columns, and the limit is %d", row->starts.count,
                         RECORD_MOST_FIELDS);
    if (!has_header(reading))
        return 0;
    if (row->problem)
        return error_set(error, STATUS_USAGE, "cannot read the header: %s", row->problem);
    struct buffer converted = {0};
    bool is_text = text_is_utf8(row->text, row->length) ||
                   (dialect->takes_western && decoder_try_western(&converted, row->text, row->length));
    buffer_free(&converted);
    if (!is_text && !reading->is_lenient)
        return error_set(error, STATUS_USAGE, "the header is not %s text; name its encoding with --encoding",
                         dialect->encoding ? dialect->encoding : "UTF-8");
    if (reading->header_line)
        return 0;
    if (header->evidence < 0 && header->has_titles)
        return error_set(error, STATUS_USAGE,
                         "the table seems to start here, with a record, and no line above has as many cells; "
                         "name every column in the header, or give --header-line N with --columns NAME,...");
    if (header->evidence < 0)
        return error_set(error, STATUS_USAGE,
                         "this reads like a record, not a header; add --no-header or --columns NAME,..., or "
                         "--header-line %" PRIu64 " if it is the header",
                         header->line);
    if (header->rival_line)
        return error_set(error, STATUS_USAGE,
                         "either this or line %" PRIu64
                         " could be the header; give its line with --header-line",
                         header->rival_line);
    if (!header->evidence && header->titles_are_odd)
        return error_set(error, STATUS_USAGE,
                         "this may be the header, under a title, or a row with too many cells; give the "
                         "header's line with --header-line");
    return 0;
}

/* On a live pipe the header may be all that comes for a long while, so a clear one is enough. */
static bool is_enough(const struct header *header, const struct reading *reading)
{
    const struct row *row = &header->row;
    bool is_clear = reading->header_line || (header->evidence > 0 && row->starts.count > 1);
    for (size_t column = 0; column < row->starts.count; column++)
        is_clear &= *row_cell(row, column) != '\0';
    return is_clear || !has_header(reading) || reading->list_column || header->rows_that_fit ||
           header->rows_below > 2;
}

static void take_header(const struct header *header, struct sample sample, const struct reading *reading,
                        struct dialect *dialect, struct text_list *columns)
{
    const struct row *row = &header->row;
    struct sample rows = sample;
    rows.text = row->text;
    rows.size -= (size_t)(row->text - sample.text);
    rows.line = header->line;
    dialect->csv = header->dialect;
    dialect->quoting_is_given = reading->quoting_choice != 0;
    dialect->csv.least_cells = dialect->csv.most_cells =
        reading->columns.count ? reading->columns.count : row->starts.count;
    if (has_header(reading)) {
        dialect->csv.least_cells = row_filled_width(row);
        dialect->header_line = header->line;
        dialect->has_titles = header->has_titles;
        dialect->header_is_doubtful = header->evidence < HEADER_SIGN && !reading->header_line;
        dialect->header_may_be_title = header->may_be_title && !reading->header_line;
        sample_pass(&rows, row);
        name_columns(row, rows, dialect, columns);
    } else {
        name_columns_without_header(&reading->columns, dialect, columns);
    }
    if (reading->pad_rows || reading->is_lenient)
        dialect->csv.least_cells = 0;
    dialect->header_bytes = (uint64_t)(rows.text - sample.text);
    dialect->header_lines = rows.line - 1;
}

static bool names_column(const struct header *header, const char *name)
{
    for (size_t column = 0; header->row.text && column < header->row.starts.count; column++)
        if (!strcasecmp(row_cell(&header->row, column), name))
            return true;
    return false;
}

/* Reads a bare list of values, or a table that has the list's column. Only the very first row may be its
 * header: a line above a later header could be an entry, and would be lost if it were taken for a title. */
static void sniff_list(const struct header *header, struct sample sample, const struct reading *reading,
                       struct dialect *dialect, struct text_list *columns)
{
    if (names_column(header, reading->list_column)) {
        take_header(header, sample, reading, dialect, columns);
        return;
    }
    dialect->csv = (struct csv_dialect){CSV_NO_SEPARATOR, QUOTING_DOUBLE, 1, 1};
    dialect->quoting_is_given = true;
    text_list_add(columns, reading->list_column);
}

enum sniff_result sniff_csv(struct sample sample, const struct reading *reading, struct dialect *dialect,
                            struct text_list *columns, struct error *error)
{
    char separator = 0;
    if (reading->separator && sniff_csv_parse_separator(reading->separator, &separator, error))
        return SNIFF_REFUSED;
    struct sample table = sample;
    take_separator_line(&table, &separator);
    for (struct row line = {0}; table.line < reading->header_line;)
        if (!sample_next_line(&table, &line))
            return sample.is_final
                       ? error_set(error, STATUS_USAGE, "%s has no line %" PRIu64 " for --header-line",
                                   sample.name, reading->header_line)
                       : SNIFF_TOO_EARLY;

    struct header header;
    header_find(table, separator,
                reading->quoting_choice ? (enum quoting)(reading->quoting_choice - 1) : QUOTING_COUNT,
                reading->header_line || !has_header(reading) || reading->list_column, &header);
    enum sniff_result result = SNIFF_FOUND;
    if (!sample.is_final && (!header.row.text || !is_enough(&header, reading)))
        result = SNIFF_TOO_EARLY;
    else if (reading->list_column)
        sniff_list(&header, sample, reading, dialect, columns);
    else if (!header.row.text && reading->is_lenient)
        dialect->csv = (struct csv_dialect){.separator = CSV_NO_SEPARATOR};
    else if (!header.row.text)
        result = error_set(error, STATUS_USAGE, "%s has no header row with the columns' names%s", sample.name,
                           sample.is_all ? "" : " in its first 4 MB");
    else if (check_header(&header, reading, dialect, error))
        result = error_wrap(error, "%s:%" PRIu64, sample.name, header.line);
    else
        take_header(&header, sample, reading, dialect, columns);
    row_free(&header.row);
    if (result == SNIFF_FOUND && !columns->count && !reading->is_lenient)
        return error_set(error, STATUS_USAGE,
                         "%s:%" PRIu64 ": the header has no names; give its line with --header-line",
                         sample.name, header.line);
    return result;
}
