#include "cpf/journal.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/random.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/log.h"
#include "common/text/csv.h"
#include "formats/csv_parser.h"

#define MOST_JOURNAL_BYTES ((size_t)1 << 30)
#define JOURNAL_HEADER "id,cpf,dose,date\n"

enum {
    JOURNAL_ID,
    JOURNAL_CPF,
    JOURNAL_DOSE,
    JOURNAL_DATE,
    JOURNAL_COLUMN_COUNT
};

int journal_begin(struct journal *journal, struct error *error)
{
    *journal = (struct journal){.today = day_iso(day_today())};
    if (getrandom(&journal->stamp, sizeof journal->stamp, 0) < 0)
        return error_system(error, STATUS_FAILED, "cannot draw ids for the journal");
    return 0;
}

void journal_note(struct journal *journal, const struct list_entry *entry)
{
    buffer_format(&journal->rows, "%016" PRIx64 "-%" PRIu64 ",%s,%s,%s\n", journal->stamp, ++journal->count,
                  cpf_punctuated(entry->base).text, entry->dose, journal->today.text);
}

/* The text to write before the new rows: the header for an empty file, and a line end if the last row lacks
 * one. NULL if the file is not a journal. */
static const char *journal_lead(int descriptor)
{
    static const char header[] = JOURNAL_HEADER;
    char start[sizeof header] = {0}, last = 0;
    off_t size = lseek(descriptor, 0, SEEK_END);
    if (size <= 0)
        return header;
    if (pread(descriptor, start, sizeof header - 1, 0) < 0 || strcmp(start, header))
        return NULL;
    /* A power cut can leave half a row, which must not swallow the next. */
    return pread(descriptor, &last, 1, size - 1) == 1 && last == '\n' ? "" : "\n";
}

int journal_append(const struct journal *journal, const char *path, struct error *error)
{
    if (!journal->count)
        return 0;
    int descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600), result = 0;
    if (descriptor < 0)
        return error_system(error, STATUS_FAILED, "cannot write %s", path);
    const char *lead = journal_lead(descriptor);
    if (!lead)
        result = error_set(error, STATUS_USAGE, "%s exists and is not a journal; name another with --journal",
                           path);
    else if (file_write_all(descriptor, lead, strlen(lead)) ||
             file_write_all(descriptor, journal->rows.bytes, journal->rows.size) || fsync(descriptor))
        result = error_system(error, STATUS_FAILED, "cannot write %s", path);
    close(descriptor);
    return result;
}

struct recasting {
    const struct schema *schema;
    uint32_t fields[JOURNAL_COLUMN_COUNT]; /* where each column goes, or SCHEMA_NONE */
    struct buffer out;
};

/* Appends the row in the state's columns; or, if `row` is NULL, their names. */
static void append_row(struct recasting *recasting, const struct row *row)
{
    const struct schema *schema = recasting->schema;
    if (schema->id_name) {
        const char *id = row ? row_cell(row, JOURNAL_ID) : schema->id_name;
        csv_append_cell(&recasting->out, id, strlen(id));
        buffer_append_byte(&recasting->out, ',');
    }
    for (uint32_t field = 0; field < schema->names.count; field++) {
        const char *cell = row ? "" : schema->names.items[field];
        for (size_t column = 0; row && column < JOURNAL_COLUMN_COUNT; column++)
            cell = recasting->fields[column] == field ? row_cell(row, column) : cell;
        csv_append_cell(&recasting->out, cell, strlen(cell));
        buffer_append_byte(&recasting->out, field + 1 < schema->names.count ? ',' : '\n');
    }
}

static int recast_file(struct recasting *recasting, const char *path, struct error *error)
{
    struct buffer text = {0};
    struct row row = {0};
    int result = file_read(path, MOST_JOURNAL_BYTES, &text, error);
    if (!result && strncmp(buffer_text(&text), JOURNAL_HEADER, strlen(JOURNAL_HEADER)))
        result = error_set(error, STATUS_USAGE, "%s is not a journal as `doppel cpf add` writes it", path);
    for (size_t at = strlen(JOURNAL_HEADER), line = 2; !result && at < text.size; at += row.size, line++) {
        csv_parse_row(text.bytes + at, text.size - at, true,
                      (struct csv_dialect){',', QUOTING_DOUBLE, JOURNAL_COLUMN_COUNT, JOURNAL_COLUMN_COUNT},
                      &row);
        row_check_text(&row);
        if (row.problem || row.starts.count != JOURNAL_COLUMN_COUNT)
            log_warning("%s:%zu: the row is cut short or damaged, and is left out", path, line);
        else
            append_row(recasting, &row);
    }
    buffer_free(&text);
    row_free(&row);
    return result;
}

int journal_recast(const struct text_list *paths, const struct schema *schema, struct cpf_columns columns,
                   const char *date_column, FILE *out, struct error *error)
{
    uint32_t date = schema_find(schema, "date");
    if (date_column && schema_require(schema, date_column, &date, error))
        return -1;
    if (columns.opaque)
        return error_set(error, STATUS_USAGE, "that state knows people by \"%s\", and a journal has CPFs",
                         schema->names.items[columns.person]);
    if (!schema->id_name)
        log_warning("that state has no id column, so it cannot tell a row that it has been fed before");
    struct recasting recasting = {.schema = schema,
                                  .fields = {SCHEMA_NONE, columns.person, columns.dose, date}};
    append_row(&recasting, NULL);
    bool failed = false;
    for (size_t i = 0; !failed && i < paths->count; i++)
        failed = recast_file(&recasting, paths->items[i], error);
    failed = failed || list_print_answers(&recasting.out, out, error);
    buffer_free(&recasting.out);
    return failed ? -1 : 0;
}
