#include "cpf/list.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/tuples/schema.h"
#include "formats/header.h"

#define READ_BYTES ((size_t)1 << 16)

struct list {
    const char *name;
    const struct list_settings *settings;
    const struct list_visitor *visitor;
    size_t line;
    struct csv_dialect dialect;
    struct row row;
    uint32_t cpf_column, dose_column;
    struct buffer dose_as_typed; /* that `dose` was read from */
    struct dose dose;
};

int list_fixed_dose(const char *text, struct dose *dose, struct error *error)
{
    *dose = dose_read(text ? text : "");
    if (text && !dose->familiar)
        return error_set(error, STATUS_USAGE,
                         "--dose \"%s\" is neither a column nor a dose such as 1, 2, booster or single",
                         text);
    return 0;
}

static int visit(const struct list_visitor *visitor, const char *text, const char *dose, struct error *error)
{
    struct list_entry entry = {.text = text, .dose = dose};
    entry.reading = cpf_parse(text, strlen(text), &entry.base);
    return visitor->entry(visitor->context, &entry, error);
}

static int pause_visitor(const struct list_visitor *visitor, struct error *error)
{
    return visitor->pause ? visitor->pause(visitor->context, error) : 0;
}

static int choose_columns(struct list *list, const struct schema *header, struct error *error)
{
    const struct list_settings *settings = list->settings;
    if (settings->cpf && schema_require(header, settings->cpf, &list->cpf_column, error))
        return error_wrap(error, "%s", list->name);
    list->cpf_column = schema_find(header, settings->cpf ? settings->cpf : "cpf");
    list->dose_column = SCHEMA_NONE;
    if (list->cpf_column != SCHEMA_NONE && (settings->dose || list->visitor->by_dose))
        list->dose_column = schema_find(header, settings->dose ? settings->dose : "dose");
    return list->dose_column == SCHEMA_NONE ? list_fixed_dose(settings->dose, &list->dose, error) : 0;
}

/* A header is passed over. Any other first row is left to be read again, as one cell like the rest. */
static int read_first_row(struct list *list, struct error *error)
{
    struct schema header = {0};
    for (size_t i = 0; i < list->row.starts.count; i++)
        text_list_add(&header.names, row_cell(&list->row, i));
    list->dialect.least_cells = list->dialect.most_cells = header.names.count;
    int result = choose_columns(list, &header, error);
    schema_free(&header);
    if (list->cpf_column == SCHEMA_NONE) {
        list->cpf_column = 0;
        list->dialect = (struct csv_dialect){CSV_NO_SEPARATOR, QUOTING_DOUBLE, 1, 1};
        list->row.size = list->row.line_count = 0;
    }
    return result;
}

static const char *cell_at(const struct list *list, uint32_t column)
{
    return column < list->row.starts.count ? row_cell(&list->row, column) : "";
}

static int refuse_row(const struct list *list, struct error *error)
{
    return error_set(error, STATUS_USAGE,
                     "%s:%zu: %s; a list is UTF-8 text, with a CPF on each line or as CSV", list->name,
                     list->line, list->row.problem);
}

static int read_row(struct list *list, struct error *error)
{
    /* Names in another encoding do no harm, since they are not read. */
    const struct row *row = &list->row;
    if (row->problem && (text_is_utf8(row->text, row->length) || memchr(row->text, '\0', row->length)))
        return refuse_row(list, error);
    if (!row_filled_width(row))
        return 0;
    if (!list->dialect.most_cells)
        return read_first_row(list, error);
    const char *dose = cell_at(list, list->dose_column);
    if (list->dose_column != SCHEMA_NONE && strcmp(dose, buffer_text(&list->dose_as_typed))) {
        if (!text_is_utf8(dose, strlen(dose)))
            return refuse_row(list, error);
        list->dose = dose_read(dose);
        list->dose_as_typed.size = 0;
        buffer_append_text(&list->dose_as_typed, dose);
    }
    return visit(list->visitor, cell_at(list, list->cpf_column), list->dose.name, error);
}

/* Reads the whole rows in `text`, and leaves the rest there. */
static int read_rows(struct list *list, struct buffer *text, bool is_all, struct error *error)
{
    bool has_mark = list->line == 1 && !strncmp(buffer_text(text), "\ufeff", 3);
    size_t at = has_mark ? 3 : 0;
    if (!list->dialect.most_cells)
        list->dialect.separator = header_guess_separator(text->bytes + at, text->size - at, is_all);
    for (; at < text->size; at += list->row.size, list->line += list->row.line_count) {
        if (!csv_parse_row(text->bytes + at, text->size - at, is_all, list->dialect, &list->row))
            break;
        row_check_text(&list->row);
        if (read_row(list, error))
            return -1;
    }
    text->size -= at;
    memmove(text->bytes, text->bytes + at, text->size);
    if (text->size > 2 * ROW_MOST_BYTES)
        return error_set(error, STATUS_USAGE, "%s:%zu: the line is far too long; is this a list of CPFs?",
                         list->name, list->line);
    return pause_visitor(list->visitor, error);
}

static int read_all(struct list *list, int descriptor, struct buffer *text, struct error *error)
{
    for (ssize_t got = 1; got;) {
        got = read(descriptor, buffer_reserve(text, READ_BYTES), READ_BYTES);
        if (got < 0 && errno != EINTR)
            return error_system(error, STATUS_USAGE, "cannot read %s", list->name);
        text->size += got > 0 ? (size_t)got : 0;
        if (read_rows(list, text, !got, error))
            return -1;
    }
    return 0;
}

int list_walk_file(const char *path, const struct list_settings *settings, const struct list_visitor *visitor,
                   struct error *error)
{
    bool is_standard_input = !strcmp(path, "-");
    int descriptor = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_system(error, STATUS_USAGE, "cannot read %s", path);
    struct list list = {.name = is_standard_input ? "standard input" : path,
                        .settings = settings,
                        .visitor = visitor,
                        .line = 1};
    struct buffer text = {0};
    int result = read_all(&list, descriptor, &text, error);
    buffer_free(&text);
    buffer_free(&list.dose_as_typed);
    row_free(&list.row);
    if (!is_standard_input)
        close(descriptor);
    return result;
}

/* Such an operand is always a path, so that a mistyped "list.csv" is reported as a missing file, not as an
 * invalid CPF. */
static bool has_list_extension(const char *operand)
{
    const char *dot = strrchr(operand, '.');
    return dot && (!strcasecmp(dot, ".csv") || !strcasecmp(dot, ".tsv") || !strcasecmp(dot, ".txt"));
}

static int walk_operand(const char *operand, const struct list_settings *settings,
                        const struct list_visitor *visitor, struct error *error)
{
    uint32_t base;
    bool is_cpf = cpf_parse(operand, strlen(operand), &base) == CPF_VALID;
    if (!strcmp(operand, "-") || has_list_extension(operand) || (!is_cpf && !access(operand, F_OK)))
        return list_walk_file(operand, settings, visitor, error);
    struct dose dose;
    return list_fixed_dose(settings->dose, &dose, error) ? -1 : visit(visitor, operand, dose.name, error);
}

int list_walk_operands(const struct text_list *operands, const struct list_settings *settings,
                       const struct list_visitor *visitor, struct error *error)
{
    for (size_t i = 0; i < operands->count; i++)
        if (walk_operand(operands->items[i], settings, visitor, error))
            return -1;
    return pause_visitor(visitor, error);
}

int list_print_answers(struct buffer *answers, FILE *out, struct error *error)
{
    if (fputs(buffer_text(answers), out) < 0 || fflush(out))
        return error_system(error, STATUS_FAILED, "cannot write the answers");
    answers->size = 0;
    return 0;
}
