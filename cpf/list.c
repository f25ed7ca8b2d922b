#include "cpf/list.h"

#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

#include "common/tuples/schema.h"
#include "formats/reader.h"

struct list {
    struct table table;
    const struct list_visitor *visitor;
    uint32_t cpf_column, dose_column;
    struct buffer dose_as_typed; /* the cell that `dose` was read from; most rows repeat it */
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

static int pause_list(void *context, struct error *error)
{
    const struct list_visitor *visitor = ((struct list *)context)->visitor;
    return visitor->pause ? visitor->pause(visitor->context, error) : 0;
}

static int choose_columns(struct list *list, const struct list_settings *settings, struct error *error)
{
    const struct schema header = {.names = list->table.columns};
    if (schema_require(&header, settings->cpf ? settings->cpf : "cpf", &list->cpf_column, error))
        return error_wrap(error, "%s", list->table.name);
    list->dose_column = settings->dose || list->visitor->by_dose
                            ? schema_find(&header, settings->dose ? settings->dose : "dose")
                            : SCHEMA_NONE;
    return list->dose_column == SCHEMA_NONE ? list_fixed_dose(settings->dose, &list->dose, error) : 0;
}

static int refuse_row(const struct list *list, const struct row *row, const char *problem,
                      struct error *error)
{
    return error_set(error, STATUS_USAGE,
                     "%s:%" PRIu64 ": %s; a list is text with a CPF on each line, or a table",
                     list->table.name, row->line, problem);
}

static int read_row(void *context, const struct row *row, struct error *error)
{
    struct list *list = context;
    if (row->problem)
        return refuse_row(list, row, row->problem, error);
    const char *dose = list->dose_column == SCHEMA_NONE ? "" : row_cell(row, list->dose_column);
    if (strcmp(dose, buffer_text(&list->dose_as_typed))) {
        if (!text_is_utf8(dose, strlen(dose)))
            return refuse_row(list, row, "the dose is not UTF-8", error);
        list->dose = dose_read(dose);
        list->dose_as_typed.size = 0;
        buffer_append_text(&list->dose_as_typed, dose);
    }
    return visit(list->visitor, row_cell(row, list->cpf_column), list->dose.name, error);
}

int list_walk_file(const char *path, const struct list_settings *settings, const struct list_visitor *visitor,
                   struct error *error)
{
    /* If the user names a column, the file must have a header with it. Only otherwise may it be a bare
     * list. */
    struct reading reading = {.is_lenient = true,
                              .header_line = settings->cpf ? 1 : 0,
                              .list_column = settings->cpf ? NULL : "cpf"};
    struct list list = {.visitor = visitor};
    bool failed = table_open(&list.table, path, &reading, error) ||
                  (list.table.columns.count && choose_columns(&list, settings, error)) ||
                  reader_each_row(&list.table, read_row, pause_list, &list, error) ||
                  pause_list(&list, error);
    table_close(&list.table);
    buffer_free(&list.dose_as_typed);
    return failed ? -1 : 0;
}

/* An operand with such an extension is always taken for a path. A mistyped "list.csv" is then reported as a
 * missing file, and not as an invalid CPF. */
static bool has_list_extension(const char *operand)
{
    const char *dot = strrchr(operand, '.');
    return dot && (!strcasecmp(dot, ".csv") || !strcasecmp(dot, ".tsv") || !strcasecmp(dot, ".txt") ||
                   !strcasecmp(dot, ".gz"));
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
    return pause_list(&(struct list){.visitor = visitor}, error);
}

int list_print_answers(struct buffer *answers, FILE *out, struct error *error)
{
    if (fputs(buffer_text(answers), out) < 0 || fflush(out))
        return error_system(error, STATUS_FAILED, "cannot write the answers");
    answers->size = 0;
    return 0;
}
