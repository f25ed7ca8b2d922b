#include "query/marks.h"

#include "common/base/json_members.h"
#include "matching/compare/compare.h"
#include "matching/records/normalizer.h"
#include "matching/records/raw_values.h"

struct marker {
    const struct model *model;
    struct normalizer normalizer;
    struct counts counts; /* of no records, since rarity changes no level */
    struct comparer comparer;
    struct buffer packed[2];
    const char *alone[RECORD_MOST_FIELDS]; /* a row of empty values */
};

static packed_record pack_alone(struct marker *marker, uint32_t column, const char *value, struct buffer *out)
{
    marker->alone[column] = value;
    out->size = 0;
    packed_append(out, &marker->model->facts, normalizer_read(&marker->normalizer, marker->alone));
    marker->alone[column] = "";
    return (packed_record)out->bytes;
}

/* Whether the two values tell the same facts, and each of those counts as equal. */
static bool are_same(struct marker *marker, uint32_t column, const char *a, const char *b)
{
    const struct facts *facts = &marker->model->facts;
    struct comparer *comparer = &marker->comparer;
    struct agreement agreements[MOST_FACTS];
    comparer_set_later(comparer, pack_alone(marker, column, b, &marker->packed[1]), false);
    comparer_set_earlier(comparer, pack_alone(marker, column, a, &marker->packed[0]));
    comparer_compare(comparer, agreements);
    bool tells_any = false;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        if (fact_has(facts, fact, FACT_OF_ROW) || (!comparer->a[fact].length && !comparer->b[fact].length))
            continue;
        if (!cells_identical(comparer->a[fact], comparer->b[fact]) && agreements[fact].level != LEVEL_EQUAL)
            return false;
        tells_any = true;
    }
    return tells_any;
}

/* `value` is empty for one of the schema's placeholders. */
static const char *mark_value(struct marker *marker, uint32_t column, const char *value, const char *base)
{
    const struct column *described = &marker->model->profile.columns[column];
    if (!column_reading(described)->read && !described->decisive)
        return "no_evidence";
    if (!*value || normalizer_is_filler(&marker->normalizer, column, value))
        return "filler";
    return *base && strcmp(value, base) && are_same(marker, column, base, value) ? "same" : NULL;
}

static json_t *mark_row(struct marker *marker, const json_t *row, const json_t *base)
{
    const struct profile *profile = &marker->model->profile;
    const struct schema *schema = profile->schema;
    struct record record = {.id = "?"};
    json_t *marks = json_object();
    for (size_t field = 0; field < schema->names.count; field++)
        if (*(record.fields[field] = text_in(row, schema->names.items[field])))
            json_object_set_new(marks, schema->names.items[field], json_string("no_evidence"));
    struct raw_values raw = {0};
    const char *values[RECORD_MOST_FIELDS];
    raw_values_add(&raw, schema, &record);
    raw_values_get(&raw, 0, values, profile->column_count);
    for (uint32_t column = 0; column < profile->column_count; column++) {
        const char *name = profile_column_name(profile, column),
                   *mark = *text_in(row, name)
                               ? mark_value(marker, column, values[column], text_in(base, name))
                               : NULL;
        if (mark)
            json_object_set_new(marks, name, json_string(mark));
        else
            json_object_del(marks, name);
    }
    raw_values_free(&raw);
    return marks;
}

json_t *marks_find(const struct model *model, const json_t *base, const json_t *rows)
{
    struct marker *marker = memory_zeroed(1, sizeof *marker);
    marker->model = model;
    for (uint32_t column = 0; column < model->profile.column_count; column++)
        marker->alone[column] = "";
    normalizer_open(&marker->normalizer, &model->profile, &model->facts, &model->words);
    counts_open(&marker->counts, &model->facts, &model->large_entities);
    comparer_open(&marker->comparer, &model->facts, &model->words, &marker->counts);
    json_t *marks = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append_new(marks, mark_row(marker, json_array_get(rows, i), base));
    json_t *reply = json_pack("{so so}", "base", mark_row(marker, base, NULL), "rows", marks);
    comparer_close(&marker->comparer);
    counts_close(&marker->counts);
    normalizer_close(&marker->normalizer);
    buffer_free(&marker->packed[0]);
    buffer_free(&marker->packed[1]);
    free(marker);
    return reply;
}
