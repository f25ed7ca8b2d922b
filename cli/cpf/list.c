#include "cli/cpf/list.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/schema.h"

#define READ_BYTES ((size_t)1 << 16)
#define MOST_ROW_BYTES ((size_t)1 << 20)

struct list {
    const char *name;
    const struct list_settings *settings;
    const struct list_visitor *visitor;
    size_t line;
    bool started;
    char separator; /* 0 without a header */
    uint32_t cpf_column, dose_column;
    ARRAY(char *) cells;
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

/* Cuts the row into cells where it lies. */
static void split_row(struct list *list, char *row)
{
    list->cells.count = 0;
    for (bool more = true; more; row++) {
        char *out = row;
        array_push(&list->cells, row);
        for (bool may_quote = *row == '"', quoted = false; *row && (quoted || *row != list->separator);
             row++) {
            if (!may_quote || *row != '"')
                *out++ = *row;
            else if (quoted && row[1] == '"')
                *out++ = *row++;
            else
                quoted = !quoted;
        }
        more = *row;
        *out = '\0';
    }
}

static int choose_columns(struct list *list, const struct schema *header, struct error *error)
{
    const struct list_settings *settings = list->settings;
    if (settings->cpf && schema_require(header, settings->cpf, &list->cpf_column, error))
        return error_wrap(error, "%s", list->name);
    list->cpf_column = schema_find(header, settings->cpf ? settings->cpf : "cpf");
    list->dose_column = SCHEMA_NONE;
    if (list->cpf_column == SCHEMA_NONE)
        list->separator = 0;
    else if (settings->dose || list->visitor->by_dose)
        list->dose_column = schema_find(header, settings->dose ? settings->dose : "dose");
    return list->dose_column == SCHEMA_NONE ? list_fixed_dose(settings->dose, &list->dose, error) : 0;
}

/* Leaves the separator set if `row` is a header. */
static int read_first_row(struct list *list, const char *row, struct error *error)
{
    const char *separator = strpbrk(row, ",;\t|");
    list->separator = *(separator ? separator : ",");
    char *copy = memory_format("%s", strncmp(row, "\ufeff", 3) ? row : row + 3);
    split_row(list, copy);
    struct schema header = {0};
    for (size_t i = 0; i < list->cells.count; i++)
        text_list_add(&header.names, list->cells.items[i] + strspn(list->cells.items[i], " "));
    int result = choose_columns(list, &header, error);
    schema_free(&header);
    free(copy);
    return result;
}

static const char *cell_at(const struct list *list, uint32_t column)
{
    return column < list->cells.count ? list->cells.items[column] : "";
}

static int read_row(struct list *list, char *row, size_t length, struct error *error)
{
    if (memchr(row, '\0', length))
        return error_set(error, STATUS_USAGE, "%s:%zu: this is not UTF-8 text; save the list as UTF-8",
                         list->name, list->line);
    row[length - (length && row[length - 1] == '\r')] = '\0';
    if (!row[strspn(row, " \t")])
        return 0;
    if (!list->started) {
        list->started = true;
        if (read_first_row(list, row, error))
            return -1;
        if (list->separator)
            return 0;
    }
    if (!list->separator)
        return visit(list->visitor, row, list->dose.name, error);
    split_row(list, row);
    const char *dose = cell_at(list, list->dose_column);
    if (list->dose_column != SCHEMA_NONE && strcmp(dose, buffer_text(&list->dose_as_typed))) {
        list->dose = dose_read(dose);
        list->dose_as_typed.size = 0;
        buffer_append_text(&list->dose_as_typed, dose);
    }
    return visit(list->visitor, cell_at(list, list->cpf_column), list->dose.name, error);
}

/* Reads the whole rows in `text`, and leaves the rest there. */
static int read_rows(struct list *list, struct buffer *text, struct error *error)
{
    char *row = text->bytes, *end = row + text->size;
    for (char *newline; (newline = memchr(row, '\n', (size_t)(end - row))); row = newline + 1) {
        list->line++;
        if (read_row(list, row, (size_t)(newline - row), error))
            return -1;
    }
    text->size = (size_t)(end - row);
    memmove(text->bytes, row, text->size);
    if (text->size > MOST_ROW_BYTES)
        return error_set(error, STATUS_USAGE, "%s:%zu: the line is longer than 1 MB; is this a list of CPFs?",
                         list->name, list->line + 1);
    return pause_visitor(list->visitor, error);
}

static int read_all(struct list *list, int descriptor, struct buffer *text, struct error *error)
{
    for (ssize_t got; (got = read(descriptor, buffer_reserve(text, READ_BYTES), READ_BYTES));) {
        if (got < 0 && errno != EINTR)
            return error_system(error, STATUS_USAGE, "cannot read %s", list->name);
        text->size += got > 0 ? (size_t)got : 0;
        if (read_rows(list, text, error))
            return -1;
    }
    buffer_append_byte(text, '\n');
    return read_rows(list, text, error);
}

int list_walk_file(const char *path, const struct list_settings *settings, const struct list_visitor *visitor,
                   struct error *error)
{
    bool is_standard_input = !strcmp(path, "-");
    int descriptor = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_system(error, STATUS_USAGE, "cannot read %s", path);
    struct list list = {
        .name = is_standard_input ? "standard input" : path, .settings = settings, .visitor = visitor};
    struct buffer text = {0};
    int result = read_all(&list, descriptor, &text, error);
    buffer_free(&text);
    buffer_free(&list.dose_as_typed);
    array_free(&list.cells);
    if (!is_standard_input)
        close(descriptor);
    return result;
}

static int walk_operand(const char *operand, const struct list_settings *settings,
                        const struct list_visitor *visitor, struct error *error)
{
    uint32_t base;
    bool is_cpf = cpf_parse(operand, strlen(operand), &base) == CPF_VALID;
    if (!strcmp(operand, "-") || (!is_cpf && !access(operand, F_OK)))
        return list_walk_file(operand, settings, visitor, error);
    struct dose dose;
    return list_fixed_dose(settings->dose, &dose, error) ? -1 : visit(visitor, operand, dose.name, error);
}

int list_walk_operands(char *const *operands, size_t count, const struct list_settings *settings,
                       const struct list_visitor *visitor, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (walk_operand(operands[i], settings, visitor, error))
            return -1;
    return pause_visitor(visitor, error);
}
