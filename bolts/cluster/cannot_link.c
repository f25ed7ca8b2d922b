#include "bolts/cluster/cannot_link.h"

#include "cpf/number.h"
#include "matching/values/date.h"

#define VALUES_TO_TELL 256 /* a column's first so many numbers decide whether it holds CPFs */

int cannot_link_open(struct cannot_link *rules, const struct schema *schema, const struct text_list *named,
                     bool find_cpfs, struct error *error)
{
    *rules = (struct cannot_link){.schema = schema};
    for (size_t i = 0; i < named->count; i++) {
        struct apart_column column = {.named = true};
        if (schema_require(schema, named->items[i], &column.field, error))
            return -1;
        array_push(&rules->columns, column);
    }
    for (size_t i = 0; i < schema->evidence.count && find_cpfs; i++)
        array_push(&rules->columns, (struct apart_column){.field = schema->evidence.items[i]});
    return 0;
}

void cannot_link_close(struct cannot_link *rules)
{
    for (size_t i = 0; i < rules->columns.count; i++)
        array_free(&rules->columns.items[i].values);
    array_free(&rules->columns);
    buffer_free(&rules->terms);
}

static struct apart_values values_of(const struct apart_column *column, uint32_t record)
{
    return record < column->values.count ? column->values.items[record] : (struct apart_values){0};
}

static void set_cluster_value(struct apart_column *column, uint32_t root, uint64_t value)
{
    if (!value)
        return;
    while (column->values.count <= root)
        array_push(&column->values, (struct apart_values){0});
    column->values.items[root].cluster = value;
}

/* Equal for the values that the score bolt finds equal, such as two spellings of a date. */
static uint64_t hash_text(struct buffer *terms, const char *text)
{
    struct cell cell = date_or_words_fold(terms, text);
    return cell.length ? cell_hash(cell) | 1 : 0;
}

/* One phone number in a hundred passes for a CPF, so a column holds CPFs only if most of its numbers do. */
static bool can_forbid(const struct apart_column *column)
{
    return column->named || column->valid * 2 > column->filled;
}

static bool is_ruled_out(const struct apart_column *column)
{
    return column->filled == VALUES_TO_TELL && !can_forbid(column);
}

static bool has_nonzero_digit(const char *text)
{
    while (*text && (*text < '1' || *text > '9'))
        text++;
    return *text;
}

/* A valid CPF is kept even before it is known whether its column holds CPFs. Fillers, such as "unknown" or
 * 000.000.000-00, do not count towards that. */
static uint64_t read_value(struct cannot_link *rules, struct apart_column *column,
                           const struct record *record)
{
    if (column->field == SCHEMA_NONE || is_ruled_out(column))
        return 0;
    const char *text = record->fields[column->field];
    if ((!column->named && !has_nonzero_digit(text)) || schema_is_missing(rules->schema, text))
        return 0;
    if (column->named)
        return hash_text(&rules->terms, text);
    uint32_t base;
    enum cpf_reading reading = cpf_parse(text, strlen(text), &base);
    if (column->filled < VALUES_TO_TELL && reading != CPF_MISSING && reading != CPF_EQUAL_DIGITS) {
        column->filled++;
        column->valid += reading == CPF_VALID;
    }
    return reading == CPF_VALID ? (uint64_t)base + 1 : 0;
}

static void set_own_value(struct apart_column *column, uint32_t record, uint32_t root, uint64_t value)
{
    set_cluster_value(column, record, value);
    set_cluster_value(column, root, value);
    column->values.items[record].own = value;
}

void cannot_link_add(struct cannot_link *rules, const struct record *record, uint32_t root)
{
    for (size_t i = 0; i < rules->columns.count; i++) {
        struct apart_column *column = &rules->columns.items[i];
        if (is_ruled_out(column))
            continue;
        uint64_t value = read_value(rules, column, record);
        if (is_ruled_out(column))
            array_free(&column->values);
        else if (value)
            set_own_value(column, record->number, root, value);
    }
}

void cannot_link_add_reference(struct cannot_link *rules, uint32_t record, uint32_t root)
{
    if (!rules->columns.count || rules->columns.items[rules->columns.count - 1].field != SCHEMA_NONE)
        array_push(&rules->columns, {.field = SCHEMA_NONE, .named = true});
    set_own_value(&rules->columns.items[rules->columns.count - 1], record, root, (uint64_t)record + 1);
}

void cannot_link_snapshot(struct cannot_link *rules, struct forest *forest, struct snapshot *snapshot)
{
    size_t count = snapshot_count(snapshot, rules->columns.count, offsetof(struct apart_column, values));
    while (rules->columns.count < count)
        array_push(&rules->columns, {0});
    for (size_t i = 0; i < count; i++) {
        snapshot_bytes(snapshot, &rules->columns.items[i], offsetof(struct apart_column, values));
        snapshot_array(snapshot, &rules->columns.items[i].values);
    }
    if (!snapshot_end(snapshot) || !snapshot->is_loading)
        return;
    /* The clusters may have changed since it was saved. */
    for (size_t i = 0; i < count; i++) {
        struct apart_column *column = &rules->columns.items[i];
        uint32_t records = (uint32_t)column->values.count;
        for (uint32_t record = 0; record < records; record++)
            column->values.items[record].cluster = 0;
        for (uint32_t record = 0; record < records; record++)
            if (column->values.items[record].own)
                set_own_value(column, record, forest_root(forest, record), column->values.items[record].own);
    }
}

static bool differ(uint64_t a, uint64_t b)
{
    return a && b && a != b;
}

bool cannot_link_admits(struct cannot_link *rules, const struct record *record, uint32_t root)
{
    for (size_t i = 0; i < rules->columns.count; i++) {
        struct apart_column copy = rules->columns.items[i]; /* so that its counts stay as they are */
        if (differ(read_value(rules, &copy, record), values_of(&copy, root).cluster) && can_forbid(&copy))
            return false;
    }
    return true;
}

bool cannot_link_forbids(const struct cannot_link *rules, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < rules->columns.count; i++)
        if (differ(values_of(&rules->columns.items[i], a).cluster,
                   values_of(&rules->columns.items[i], b).cluster) &&
            can_forbid(&rules->columns.items[i]))
            return true;
    return false;
}

void cannot_link_join(struct cannot_link *rules, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < rules->columns.count; i++) {
        struct apart_column *column = &rules->columns.items[i];
        set_cluster_value(column, a, values_of(column, b).cluster);
        set_cluster_value(column, b, values_of(column, a).cluster);
    }
}

void cannot_link_isolate(struct cannot_link *rules, uint32_t record, bool wipe)
{
    for (size_t i = 0; i < rules->columns.count; i++) {
        struct apart_column *column = &rules->columns.items[i];
        uint64_t own = wipe ? 0 : values_of(column, record).own;
        if (record < column->values.count)
            column->values.items[record] = (struct apart_values){own, own};
    }
}
