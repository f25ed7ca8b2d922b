#include "matching/profile/profile_report.h"

#include "matching/facts/layout.h"
#include "matching/profile/column_stats.h"
#include "matching/records/normalizer.h"

#define COMMONEST 3
#define MOST_FILLERS 8

static json_t *share_of(uint32_t part, uint32_t all)
{
    return json_real(all ? (double)part / all : 0);
}

/* NULL for an ordinary column of the entity. */
static const char *why_subject(const struct column *column)
{
    static const char *const reasons[GROUNDS_COUNT] = {
        [GROUNDS_HEADER] = "its header says so",
        [GROUNDS_FEW_VALUES] = "it has far fewer values than there are names",
        [GROUNDS_AGREEMENT] = "duplicates agree in it no more than strangers do",
        [GROUNDS_OTHER_NAME] = "it is, or goes with, another name than the entity's",
        [GROUNDS_USER] = "it was given so"};
    if (column->subject == SUBJECT_COMPANION && column->grounds == GROUNDS_AGREEMENT)
        return "duplicates mostly agree in it";
    return column->subject == SUBJECT_ENTITY ? NULL : reasons[column->grounds];
}

static json_t *describe_column(struct normalizer *normalizer, const struct table_stats *stats,
                               uint32_t number)
{
    const struct profile *profile = normalizer->profile;
    const struct column *column = &profile->columns[number];
    json_t *commonest = json_array(), *fillers = json_array();
    uint32_t filled = 0, with_fillers = 0, distinct = 0;
    u32_array ranked = column_rank_values(&stats->columns[number]);
    for (size_t i = 0; i < ranked.count; i++) {
        struct column_value value = stats->columns[number].values.items[ranked.items[i]];
        bool is_filler = normalizer_is_filler(normalizer, number, value.written);
        *(is_filler ? &with_fillers : &filled) += value.count;
        distinct += !is_filler;
        json_t *list = is_filler ? fillers : commonest;
        if (json_array_size(list) < (is_filler ? MOST_FILLERS : COMMONEST))
            json_array_append_new(
                list, json_pack("{ss sI}", "value", value.written, "count", (json_int_t)value.count));
    }
    array_free(&ranked);
    bool has_dates = column->role->traits & ROLE_HAS_DATES;
    return json_pack("{ss ss ss ss* so so sI so* ss* so so}", "name", profile_column_name(profile, number),
                     "role", column->role->name, "subject", subject_names[column->subject], "why",
                     why_subject(column), "filled", share_of(filled, stats->row_count), "filler_share",
                     share_of(with_fillers, stats->row_count), "distinct", (json_int_t)distinct,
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

json_t *profile_report_make(const struct profile *profile, const struct raw_values *rows,
                            const struct words *words)
{
    const struct schema *schema = profile->schema;
    struct table_stats stats;
    struct facts facts;
    struct normalizer normalizer;
    table_stats_open(&stats, rows, rows->live_count, profile->column_count, words);
    facts_open(&facts, profile);
    normalizer_open(&normalizer, profile, &facts, words);
    json_t *columns = json_array();
    for (uint32_t column = 0; column < profile->column_count; column++)
        json_array_append_new(columns, describe_column(&normalizer, &stats, column));
    json_t *profile_report =
        json_pack("{ss? sI ss? ss? so so}", "entity",
                  profile->entity == ENTITY_UNKNOWN ? NULL : entity_names[profile->entity], "sampled",
                  (json_int_t)stats.row_count, "id_column", schema->id_name, "truth_column",
                  schema->truth == SCHEMA_NONE ? NULL : schema->names.items[schema->truth], "ignored",
                  list_ignored(schema), "columns", columns);
    normalizer_close(&normalizer);
    facts_close(&facts);
    table_stats_close(&stats);
    return profile_report;
}

json_t *profile_report_without_values(const json_t *profile_report)
{
    json_t *copy = json_deep_copy(profile_report), *columns = json_object_get(copy, "columns");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        json_object_del(json_array_get(columns, i), "commonest");
        json_object_del(json_array_get(columns, i), "fillers");
    }
    return copy;
}
