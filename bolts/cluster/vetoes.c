#include "bolts/cluster/vetoes.h"

#include "cpf/number.h"
#include "matching/cell.h"

#define VALUES_TO_TELL 256

int vetoes_open(struct vetoes *vetoes, const struct schema *schema, const struct text_list *named,
                bool find_cpfs, struct error *error)
{
    *vetoes = (struct vetoes){.schema = schema};
    for (size_t i = 0; i < named->count; i++) {
        struct veto_column column = {.named = true};
        if (schema_require(schema, named->items[i], &column.field, error))
            return -1;
        array_push(&vetoes->columns, column);
    }
    for (size_t i = 0; i < schema->evidence.count && find_cpfs; i++)
        array_push(&vetoes->columns, (struct veto_column){.field = schema->evidence.items[i]});
    return 0;
}

void vetoes_close(struct vetoes *vetoes)
{
    for (size_t i = 0; i < vetoes->columns.count; i++)
        array_free(&vetoes->columns.items[i].values);
    array_free(&vetoes->columns);
    buffer_free(&vetoes->terms);
}

static struct veto_values values_of(const struct veto_column *column, uint32_t record)
{
    return record < column->values.count ? column->values.items[record] : (struct veto_values){0};
}

static void set_cluster_value(struct veto_column *column, uint32_t root, uint64_t value)
{
    if (!value)
        return;
    while (column->values.count <= root)
        array_push(&column->values, (struct veto_values){0});
    column->values.items[root].cluster = value;
}

/* Equal for the values that the score bolt finds equal, such as two spellings of a date. */
static uint64_t hash_text(struct buffer *terms, const char *text)
{
    terms->size = 0;
    uint32_t length = cell_append(terms, text);
    return length ? cell_hash((struct cell){terms->bytes, length}) | 1 : 0;
}

/* One phone number in a hundred passes for a CPF, so a column holds CPFs only if most of its numbers do. */
static bool can_forbid(const struct veto_column *column)
{
    return column->named || column->valid * 2 > column->filled;
}

/* A valid CPF is kept even while its column is in doubt. Fillers, such as "unknown" or 000.000.000-00, tell
 * nothing about the column. */
static uint64_t read_value(struct vetoes *vetoes, struct veto_column *column, const struct record *record)
{
    const char *text = record->fields[column->field];
    bool has_told = column->filled == VALUES_TO_TELL;
    if ((has_told && !can_forbid(column)) || schema_is_missing(vetoes->schema, text))
        return 0;
    if (column->named)
        return hash_text(&vetoes->terms, text);
    uint32_t base;
    enum cpf_reading reading =
        strpbrk(text, "123456789") ? cpf_parse(text, strlen(text), &base) : CPF_MISSING;
    if (!has_told && reading != CPF_MISSING && reading != CPF_EQUAL_DIGITS) {
        column->filled++;
        column->valid += reading == CPF_VALID;
    }
    return reading == CPF_VALID ? (uint64_t)base + 1 : 0;
}

void vetoes_add(struct vetoes *vetoes, const struct record *record, uint32_t root)
{
    for (size_t i = 0; i < vetoes->columns.count; i++) {
        struct veto_column *column = &vetoes->columns.items[i];
        uint64_t value = read_value(vetoes, column, record);
        if (!value)
            continue;
        set_cluster_value(column, record->number, value);
        set_cluster_value(column, root, value);
        column->values.items[record->number].own = value;
    }
}

static bool differ(uint64_t a, uint64_t b)
{
    return a && b && a != b;
}

bool vetoes_admit(struct vetoes *vetoes, const struct record *record, uint32_t root)
{
    for (size_t i = 0; i < vetoes->columns.count; i++) {
        struct veto_column copy = vetoes->columns.items[i]; /* so that its counts stay as they are */
        if (differ(read_value(vetoes, &copy, record), values_of(&copy, root).cluster) && can_forbid(&copy))
            return false;
    }
    return true;
}

bool vetoes_forbid(const struct vetoes *vetoes, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < vetoes->columns.count; i++)
        if (differ(values_of(&vetoes->columns.items[i], a).cluster,
                   values_of(&vetoes->columns.items[i], b).cluster) &&
            can_forbid(&vetoes->columns.items[i]))
            return true;
    return false;
}

void vetoes_join(struct vetoes *vetoes, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < vetoes->columns.count; i++) {
        struct veto_column *column = &vetoes->columns.items[i];
        set_cluster_value(column, a, values_of(column, b).cluster);
        set_cluster_value(column, b, values_of(column, a).cluster);
    }
}

void vetoes_clear(struct vetoes *vetoes, uint32_t record, bool wipe)
{
    for (size_t i = 0; i < vetoes->columns.count; i++) {
        struct veto_column *column = &vetoes->columns.items[i];
        if (record < column->values.count)
            column->values.items[record] =
                (struct veto_values){.own = wipe ? 0 : values_of(column, record).own};
    }
}

void vetoes_regroup(struct vetoes *vetoes, uint32_t record, uint32_t root)
{
    for (size_t i = 0; i < vetoes->columns.count; i++)
        set_cluster_value(&vetoes->columns.items[i], root, values_of(&vetoes->columns.items[i], record).own);
}
