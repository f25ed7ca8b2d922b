#include "matching/portrait.h"

#include "matching/profile/survey.h"
#include "matching/reading.h"

#define COMMONEST 3
#define MOST_FILLERS 8

static json_t *share_of(uint32_t part, uint32_t all)
{
    return json_real(all ? (double)part / all : 0);
}

static json_t *describe_column(struct reading *reading, const struct survey *survey, uint32_t number)
{
    const struct profile *profile = reading->profile;
    const struct column *column = &profile->columns[number];
    json_t *commonest = json_array(), *fillers = json_array();
    uint32_t filled = 0, with_fillers = 0, distinct = 0;
    u32_array ranked = survey_rank_values(&survey->columns[number]);
    for (size_t i = 0; i < ranked.count; i++) {
        struct surveyed_value value = survey->columns[number].values.items[ranked.items[i]];
        bool is_filler = reading_is_filler(reading, number, value.written);
        *(is_filler ? &with_fillers : &filled) += value.count;
        distinct += !is_filler;
        json_t *list = is_filler ? fillers : commonest;
        if (json_array_size(list) < (is_filler ? MOST_FILLERS : COMMONEST))
            json_array_append_new(
                list, json_pack("{ss sI}", "value", value.written, "count", (json_int_t)value.count));
    }
    array_free(&ranked);
    bool has_dates = column->role == ROLE_BIRTH_DATE || column->role == ROLE_DATE;
    return json_pack("{ss ss so so sI so* ss* so so}", "name", profile_column_name(profile, number), "role",
                     role_names[column->role], "filled", share_of(filled, survey->row_count), "filler_share",
                     share_of(with_fillers, survey->row_count), "distinct", (json_int_t)distinct,
                     "month_first", has_dates ? json_boolean(column->month_first) : NULL, "joins",
                     column->joins == number ? NULL : profile_column_name(profile, column->joins),
                     "commonest", commonest, "fillers", fillers);
}

static json_t *list_ignored(const struct schema *schema)
{
    json_t *names = json_array();
    for (uint32_t field = 0, next = 0; field < schema->names.count; field++)
        if (next < schema->evidence.count && schema->evidence.items[next] == field)
            next++;
        else if (field != schema->truth)
            json_array_append_new(names, json_string(schema->names.items[field]));
    return names;
}

json_t *portrait_make(const struct profile *profile, const struct rows *rows, const struct words *words)
{
    const struct schema *schema = profile->schema;
    struct survey survey;
    struct facts facts;
    struct reading reading;
    survey_open(&survey, rows, profile->column_count, words);
    facts_open(&facts, profile);
    reading_open(&reading, profile, &facts, words);
    json_t *columns = json_array();
    for (uint32_t column = 0; column < profile->column_count; column++)
        json_array_append_new(columns, describe_column(&reading, &survey, column));
    json_t *portrait =
        json_pack("{ss? sI ss? ss? so so}", "entity",
                  profile->entity == ENTITY_UNKNOWN ? NULL : entity_names[profile->entity], "sampled",
                  (json_int_t)survey.row_count, "id_column", schema->id_name, "truth_column",
                  schema->truth == SCHEMA_NONE ? NULL : schema->names.items[schema->truth], "ignored",
                  list_ignored(schema), "columns", columns);
    reading_close(&reading);
    facts_close(&facts);
    survey_close(&survey);
    return portrait;
}

json_t *portrait_without_values(const json_t *portrait)
{
    json_t *copy = json_deep_copy(portrait), *columns = json_object_get(copy, "columns");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        json_object_del(json_array_get(columns, i), "commonest");
        json_object_del(json_array_get(columns, i), "fillers");
    }
    return copy;
}
