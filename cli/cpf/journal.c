#include "cli/cpf/journal.h"

#include "cli/cpf/commands.h"
#include "cli/cpf/list.h"
#include "cli/stored.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/text/csv.h"
#include "formats/csv_parser.h"
#include "redis/cpf_state.h"

#define MOST_JOURNAL_BYTES ((size_t)1 << 30)

struct settings {
    struct stored_flags stored;
    char *date_column;
};

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    {"date_column", OPTION_TEXT, offsetof(struct settings, date_column), .value_name = "COL",
     .help = "the state's column for the day of the addition (default: the one named date, if any)"},
    {0},
};

struct recasting {
    const struct schema *schema;
    uint32_t fields[JOURNAL_COLUMN_COUNT]; /* where each column goes, or SCHEMA_NONE */
    struct buffer out;
};

/* The header, if `row` is NULL. */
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

static int append_journal(struct recasting *recasting, const char *path, struct error *error)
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

static int recast(struct stored *stored, const char *date_column, const struct text_list *journals,
                  struct error *error)
{
    const struct schema *schema = &stored->state.schema;
    struct cpf_figures figures;
    uint32_t date = schema_find(schema, "date");
    if (cpf_figures_require(stored->store, schema, &figures, error) ||
        (date_column && schema_require(schema, date_column, &date, error)))
        return -1;
    if (figures.columns.opaque)
        return error_set(error, STATUS_USAGE, "that state knows people by \"%s\", and a journal has CPFs",
                         schema->names.items[figures.columns.person]);
    if (!schema->id_name)
        log_warning("that state has no id column, so it cannot tell a row that it has been fed before");
    struct recasting recasting = {
        .schema = schema, .fields = {SCHEMA_NONE, figures.columns.person, figures.columns.dose, date}};
    append_row(&recasting, NULL);
    bool failed = false;
    for (size_t i = 0; !failed && i < journals->count; i++)
        failed = append_journal(&recasting, journals->items[i], error);
    failed = failed || list_print_answers(&recasting.out, error);
    buffer_free(&recasting.out);
    return failed ? -1 : 0;
}

static int run(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    struct stored stored;
    int result = stored_open(&stored, &settings->stored, error)
                     ? -1
                     : recast(&stored, settings->date_column, operands, error);
    stored_close(&stored);
    return result;
}

const struct command cpf_journal_command = {
    .name = "journal",
    .summary = "print posts' journals in the columns of a state, ready for doppel run",
    .operands = "JOURNAL...",
    .description =
        "Columns that a journal lacks are left empty. Its ids are unique, so feeding it twice does no harm.",
    .examples = "doppel cpf journal posts/*.journal.csv --state registry > posts.csv\n"
                "doppel run posts.csv --topology vaccination --state registry",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
