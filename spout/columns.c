#include "spout/columns.h"

#include "common/numbers.h"

/* Lets schema_find and schema_require search an input's header. */
static struct schema header_of(const struct input *input)
{
    return (struct schema){.names = input->columns};
}

static int find_id_column(const struct input *input, const char *chosen, uint32_t *column,
                          struct error *error)
{
    static const char *const usual_names[] = {"id", "rec_id", "record_id", "unique_id"};
    struct schema header = header_of(input);
    if (chosen)
        return schema_require(&header, chosen, column, error) ? error_wrap(error, "%s: --id", input->name)
                                                              : 0;
    *column = SCHEMA_NONE;
    for (size_t i = 0; i < COUNT_OF(usual_names) && *column == SCHEMA_NONE; i++)
        *column = schema_find(&header, usual_names[i]);
    return 0;
}

static int choose_evidence(const struct input *input, const struct text_list *ignore, struct schema *schema,
                           struct error *error)
{
    struct schema header = header_of(input);
    struct text_list ignored = {0};
    for (size_t i = 0; i < ignore->count; i++) {
        uint32_t column;
        if (schema_require(&header, ignore->items[i], &column, error)) {
            text_list_free(&ignored);
            return error_wrap(error, "%s: --ignore", input->name);
        }
        text_list_add(&ignored, input->columns.items[column]);
    }
    for (uint32_t field = 0; field < schema->names.count; field++)
        if (field != schema->truth && !text_list_has(&ignored, schema->names.items[field]))
            array_push(&schema->evidence, field);
    text_list_free(&ignored);
    if (!schema->evidence.count)
        return error_set(error, STATUS_USAGE,
                         "%s has no column to compare once the id, the truth and --ignore are set aside",
                         input->name);
    return 0;
}

int columns_make_schema(const struct input *input, const struct spout_settings *settings,
                        struct schema *schema, struct error *error)
{
    if (find_id_column(input, settings->id, &schema->id_position, error))
        return -1;
    for (uint32_t column = 0; column < input->columns.count; column++) {
        if (column == schema->id_position)
            schema->id_name = memory_format("%s", input->columns.items[column]);
        else
            text_list_add(&schema->names, input->columns.items[column]);
    }
    for (size_t i = 0; i < settings->missing.count; i++)
        text_list_add(&schema->missing, settings->missing.items[i]);
    schema->truth = SCHEMA_NONE;
    if (settings->truth && schema_require(schema, settings->truth, &schema->truth, error))
        return error_wrap(error, "%s: --truth", input->name);
    return choose_evidence(input, &settings->ignore, schema, error);
}

static int bind_column(const struct input *input, const char *name, bool *bound, const char *owner,
                       uint32_t *column, struct error *error)
{
    struct schema header = header_of(input);
    *column = schema_find(&header, name);
    if (*column == SCHEMA_NONE || bound[*column])
        return error_set(
            error, STATUS_USAGE,
            "%s lacks the column \"%s\" that %s has; all inputs need the same columns, in any order",
            input->name, name, owner);
    bound[*column] = true;
    return 0;
}

int columns_bind(struct input *input, const struct schema *schema, const char *owner, struct error *error)
{
    bool *bound = memory_zeroed(input->columns.count, sizeof *bound);
    input->id_column = SCHEMA_NONE;
    input->field_columns.count = 0;
    int result =
        schema->id_name ? bind_column(input, schema->id_name, bound, owner, &input->id_column, error) : 0;
    for (size_t field = 0; !result && field < schema->names.count; field++)
        result = bind_column(input, schema->names.items[field], bound, owner,
                             array_extend(&input->field_columns, 1), error);
    for (size_t column = 0; !result && column < input->columns.count; column++)
        if (!bound[column])
            result = error_set(
                error, STATUS_USAGE,
                "%s has a column \"%s\" that %s lacks; all inputs need the same columns, in any order",
                input->name, input->columns.items[column], owner);
    free(bound);
    return result;
}

static const char *role_of(const struct schema *schema, const char *name)
{
    uint32_t field = schema_find(schema, name);
    if (field == SCHEMA_NONE)
        return "the id";
    for (size_t i = 0; i < schema->evidence.count; i++)
        if (schema->evidence.items[i] == field)
            return "evidence";
    return field == schema->truth ? "the truth" : "ignored";
}

static bool has_all(const struct text_list *list, const struct text_list *wanted)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (!text_list_has(list, wanted->items[i]))
            return false;
    return true;
}

int columns_check_roles(const struct schema *wanted, const struct schema *stored, struct error *error)
{
    for (size_t field = 0; field < stored->names.count + (stored->id_name != NULL); field++) {
        const char *name = field < stored->names.count ? stored->names.items[field] : stored->id_name;
        if (strcmp(role_of(wanted, name), role_of(stored, name)))
            return error_set(error, STATUS_USAGE, "column \"%s\" is %s in the stored state, but %s here",
                             name, role_of(stored, name), role_of(wanted, name));
    }
    if (!has_all(&wanted->missing, &stored->missing) || !has_all(&stored->missing, &wanted->missing))
        return error_set(error, STATUS_USAGE, "the spout's \"missing\" differs from the stored state's");
    return 0;
}
