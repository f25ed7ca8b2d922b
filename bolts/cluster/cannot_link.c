#include "bolts/cluster/cannot_link.h"

#include "cpf/number.h"
#include "matching/profile/rule.h"

int cannot_link_open(struct cannot_link *rules, const struct bolt_context *context,
                     const struct text_list *named, bool find_cpfs, struct error *error)
{
    const struct schema *schema = context->schema;
    *rules = (struct cannot_link){.schema = schema};
    if (find_cpfs)
        cpf_finder_open(&rules->finder, schema, context->subjects);
    for (size_t i = 0; i < rules->finder.candidates.count; i++)
        array_push(&rules->columns,
                   {.field = rules->finder.candidates.items[i].field, .kind = APART_CANDIDATE});
    for (size_t i = 0; i < rules->finder.by_header.count; i++)
        array_push(&rules->columns, {.field = rules->finder.by_header.items[i], .kind = APART_CPFS});
    for (size_t i = 0; i < named->count; i++) {
        array_push(&rules->columns, {.kind = APART_NAMED});
        struct apart_column *column = &rules->columns.items[rules->columns.count - 1];
        if (rule_find_fields(schema, named->items[i], &column->parts, error))
            return -1;
        column->field = *column->parts.items;
    }
    return 0;
}

void cannot_link_close(struct cannot_link *rules)
{
    for (size_t i = 0; i < rules->columns.count; i++) {
        array_free(&rules->columns.items[i].values);
        array_free(&rules->columns.items[i].parts);
    }
    array_free(&rules->columns);
    cpf_finder_close(&rules->finder);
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

static bool can_forbid(const struct cannot_link *rules, const struct apart_column *column, uint32_t arrived)
{
    return column->kind != APART_CANDIDATE || column->field == cpf_finder_choice(&rules->finder, arrived);
}

static uint64_t read_value(struct cannot_link *rules, const struct apart_column *column,
                           const struct record *record)
{
    if (column->field == SCHEMA_NONE)
        return 0;
    if (column->kind == APART_NAMED)
        return rule_hash_value(rules->schema, &column->parts, record, &rules->terms);
    const char *text = record->fields[column->field];
    uint32_t base;
    bool is_valid = cpf_parse(text, strlen(text), &base) == CPF_VALID;
    return is_valid && !schema_is_missing(rules->schema, text) ? (uint64_t)base + 1 : 0;
}

static void set_own_value(struct apart_column *column, uint32_t record, uint32_t root, uint64_t value)
{
    set_cluster_value(column, record, value);
    set_cluster_value(column, root, value);
    column->values.items[record].own = value;
}

void cannot_link_add(struct cannot_link *rules, const struct record *record, uint32_t root, uint32_t arrived)
{
    for (size_t i = 0; i < rules->columns.count; i++) {
        struct apart_column *column = &rules->columns.items[i];
        if (column->kind == APART_CANDIDATE && cpf_finder_rules_out(&rules->finder, i)) {
            /* Until then, it may still be the choice for links that have not been tried. */
            if (column->values.count && cpf_finder_chose_before(&rules->finder, arrived))
                array_free(&column->values);
            continue;
        }
        uint64_t value = read_value(rules, column, record);
        if (value)
            set_own_value(column, record->number, root, value);
    }
    cpf_finder_read(&rules->finder, record);
}

void cannot_link_add_reference(struct cannot_link *rules, uint32_t record, uint32_t root)
{
    if (!rules->columns.count || rules->columns.items[rules->columns.count - 1].field != SCHEMA_NONE)
        array_push(&rules->columns, {.field = SCHEMA_NONE, .kind = APART_NAMED});
    set_own_value(&rules->columns.items[rules->columns.count - 1], record, root, (uint64_t)record + 1);
}

void cannot_link_snapshot(struct cannot_link *rules, struct forest *forest, struct snapshot *snapshot)
{
    cpf_finder_snapshot(&rules->finder, snapshot);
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
        const struct apart_column *column = &rules->columns.items[i];
        if (can_forbid(rules, column, NO_RECORD) &&
            differ(read_value(rules, column, record), values_of(column, root).cluster))
            return false;
    }
    return true;
}

bool cannot_link_forbids(const struct cannot_link *rules, uint32_t a, uint32_t b, uint32_t arrived)
{
    for (size_t i = 0; i < rules->columns.count; i++)
        if (differ(values_of(&rules->columns.items[i], a).cluster,
                   values_of(&rules->columns.items[i], b).cluster) &&
            can_forbid(rules, &rules->columns.items[i], arrived))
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
