#include "report/explanation.h"

#include "matching/matcher/judge.h"
#include "matching/matcher/matcher.h"
#include "redis/clusters.h"
#include "redis/decisions.h"
#include "redis/rows.h"
#include "report/stored_model.h"

struct explainer {
    struct matcher matcher;
    struct text_pool ids; /* by record */
    uint64_t dead;        /* the state's count, when the records were last read */
    match_array candidates, pairs, doubts;
    u32_array oldest;
};

static json_t *bits(int against_stranger, int against_rival)
{
    return json_pack("{sf sf}", "stranger", (double)against_stranger / BIT, "rival",
                     (double)against_rival / BIT);
}

/* A pair that has been weighed. */
struct weighed {
    const struct matcher *matcher;
    const uint32_t *records;
    struct agreement agreements[MOST_FACTS];
    struct verdict verdict;
};

static int bits_against_rival(const struct weighed *pair, uint32_t fact)
{
    const struct weighing *weighing = &pair->verdict.weighing;
    return model_weight_against(&pair->matcher->model, weighing->closest, fact, pair->agreements, weighing);
}

static json_t *values_as_written(const struct weighed *pair, const u32_array *columns)
{
    json_t *both = json_array();
    for (size_t side = 0; side < 2; side++) {
        const char *values[RECORD_MOST_FIELDS];
        struct buffer text = {0};
        rows_get(&pair->matcher->rows, pair->records[side], values,
                 pair->matcher->model.profile.column_count);
        for (size_t i = 0; i < columns->count; i++)
            if (*values[columns->items[i]])
                buffer_format(&text, "%s%s", text.size ? " " : "", values[columns->items[i]]);
        json_array_append_new(both, json_string(buffer_text(&text)));
        buffer_free(&text);
    }
    return both;
}

/* One fact with its values as they are compared, or NULL if neither record has it. */
static json_t *part_line(const struct weighed *pair, uint32_t fact, const char *name)
{
    const struct records *records = &pair->matcher->records;
    struct cell a = records_cell(records, pair->records[0], fact),
                b = records_cell(records, pair->records[1], fact);
    if (!a.length && !b.length && pair->agreements[fact].level == LEVEL_MISSING)
        return NULL;
    if (facts_kind(records->facts, fact) == FACT_WHOLE) /* the other lines have shown its words */
        a = b = NO_CELL;
    return json_pack("{ss s[s%s%] ss so}", "name", name, "values", a.text, (size_t)a.length, b.text,
                     (size_t)b.length, "agreement", level_names[pair->agreements[fact].level], "bits",
                     bits(pair->verdict.weighing.facts[fact], bits_against_rival(pair, fact)));
}

static bool is_of_all_columns(const struct fact *fact)
{
    return fact->kind == FACT_WHOLE || fact->kind == FACT_LEAD;
}

static bool is_told_by(const struct fact *fact, const u32_array *columns)
{
    return !is_of_all_columns(fact) && fact->kind != FACT_DECISIVE && fact->columns.count == columns->count &&
           !memcmp(fact->columns.items, columns->items, columns->count * sizeof *columns->items);
}

/* The line for all the facts that exactly these columns tell. */
static json_t *columns_line(const struct weighed *pair, const u32_array *columns)
{
    const struct model *model = &pair->matcher->model;
    json_t *parts = json_array(), *values = values_as_written(pair, columns);
    int against_stranger = 0, against_rival = 0;
    enum level farthest = LEVEL_MISSING;
    bool is_evidence = false, is_taken_apart = false;
    for (uint32_t number = 0; number < facts_count(&model->facts); number++) {
        const struct fact *fact = &model->facts.list.items[number];
        is_evidence |= is_told_by(fact, columns);
        json_t *part =
            is_told_by(fact, columns) ? part_line(pair, number, fact_kind_names[fact->kind]) : NULL;
        if (!part)
            continue;
        enum level level = pair->agreements[number].level;
        json_array_append_new(parts, part);
        is_taken_apart |= fact->is_part;
        against_stranger += pair->verdict.weighing.facts[number];
        against_rival += bits_against_rival(pair, number);
        if (level != LEVEL_MISSING && (farthest == LEVEL_MISSING || level > farthest))
            farthest = level;
    }
    const char *agreement = is_evidence ? level_names[farthest] : "no_evidence";
    if (is_evidence && farthest == LEVEL_MISSING && json_string_length(json_array_get(values, 0)) &&
        json_string_length(json_array_get(values, 1)))
        agreement = "no_evidence"; /* a filler, or parts that only one of the two has */
    struct buffer name = {0};
    for (size_t i = 0; i < columns->count; i++)
        buffer_format(&name, "%s%s", i ? "+" : "", profile_column_name(&model->profile, columns->items[i]));
    json_t *line =
        json_pack("{ss so ss so sO*}", "name", buffer_text(&name), "values", values, "agreement", agreement,
                  "bits", bits(against_stranger, against_rival), "parts", is_taken_apart ? parts : NULL);
    buffer_free(&name);
    json_decref(parts);
    return line;
}

/* Whether no earlier fact has the same columns. */
static bool is_first_of_its_columns(const struct facts *facts, uint32_t fact)
{
    const u32_array *columns = &facts->list.items[fact].columns;
    uint32_t first = 0;
    while (first <= fact && !is_told_by(&facts->list.items[first], columns))
        first++;
    return first == fact;
}

/* A column has a line of its own, unless it shares one with others. */
static void add_lines_from(json_t *lines, const struct weighed *pair, uint32_t column)
{
    const struct facts *facts = &pair->matcher->model.facts;
    bool is_shared = false, has_own = false;
    for (const struct fact *fact = facts->list.items; fact < facts->list.items + facts_count(facts); fact++)
        for (size_t i = 0; i < fact->columns.count; i++)
            if (fact->columns.items[i] == column && is_told_by(fact, &fact->columns)) {
                has_own |= fact->columns.count == 1;
                is_shared |= fact->columns.count > 1 && !fact->is_part;
            }
    if (has_own || !is_shared)
        json_array_append_new(lines, columns_line(pair, &(u32_array){.items = &column, .count = 1}));
    for (uint32_t number = 0; number < facts_count(facts); number++) {
        const struct fact *fact = &facts->list.items[number];
        if (fact->columns.count == 1 || *fact->columns.items != column ||
            !is_first_of_its_columns(facts, number))
            continue;
        json_t *line = columns_line(pair, &fact->columns);
        if (!fact->is_part || json_object_get(line, "parts"))
            json_array_append(lines, line);
        json_decref(line);
    }
}

static json_t *weigh(const struct matcher *matcher, struct match judged, const uint32_t *records)
{
    const struct model *model = &matcher->model;
    struct weighed pair = {.matcher = matcher, .records = records};
    judge_compare(matcher, judged, pair.agreements);
    verdict_reach(model, &matcher->records, pair.agreements, 1, &pair.verdict);
    const struct weighing *weighing = &pair.verdict.weighing;
    enum rival_kind closest = weighing->closest;
    json_t *facts = json_array();
    for (uint32_t column = 0; column < model->profile.column_count; column++)
        add_lines_from(facts, &pair, column);
    for (uint32_t number = 0; number < facts_count(&model->facts); number++) {
        const struct fact *fact = &model->facts.list.items[number];
        bool has_a_line = !is_of_all_columns(fact) && fact->kind != FACT_DECISIVE;
        bool weighs = weighing->facts[number] || bits_against_rival(&pair, number);
        if (!has_a_line && weighs)
            json_array_append_new(facts, part_line(&pair, number, fact->name));
    }
    static const char *const grounds[] = {
        [GROUND_WEIGHTS] = "weights", [GROUND_DECISIVE] = "same_if_equal", [GROUND_IDENTICAL] = "identical"};
    struct rival rival = closest == RIVAL_COUNT
                             ? (struct rival){NULL, model_prior(model, &matcher->records), model->moved}
                             : model->rivals[closest];
    int correction = pair.verdict.correction;
    return json_pack("{so ss so so* so* so sf ss}", "facts", facts, "rival", rival_names[closest], "prior",
                     bits(model_prior(model, &matcher->records), rival.prior), "moved",
                     weighing->has_moved ? bits(model->moved, rival.moved) : NULL, "correction",
                     correction ? bits(correction, correction) : NULL, "total",
                     bits(weighing->sums[RIVAL_COUNT] + correction, weighing->total + correction),
                     "probability", pair.verdict.probability, "ground", grounds[pair.verdict.ground]);
}

static int take_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct explainer *explainer = context;
    matcher_remember(&explainer->matcher, record, 0);
    text_pool_add(&explainer->ids, record->id, strlen(record->id));
    return 0;
}

static int read_new_records(struct explainer *explainer, struct store *store, const struct state *state,
                            struct error *error)
{
    uint32_t known = text_pool_count(&explainer->ids);
    return rows_each_record(store, &state->schema, known, state->records - known, take_record, explainer,
                            error);
}

struct explainer *explainer_open(struct store *store, const struct state *state, struct error *error)
{
    struct explainer *explainer = memory_zeroed(1, sizeof *explainer);
    explainer->dead = state->dead;
    matcher_open(&explainer->matcher, &state->schema, (struct matcher_settings){0});
    if (!stored_model_read(store, state, &explainer->matcher.model, error)) {
        matcher_read_rows(&explainer->matcher);
        if (!read_new_records(explainer, store, state, error))
            return explainer;
    }
    explainer_close(explainer);
    return NULL;
}

static void drop_pairs(struct explainer *explainer)
{
    array_free(&explainer->candidates);
    array_free(&explainer->pairs);
    array_free(&explainer->doubts);
    array_free(&explainer->oldest);
    ledger_free(&explainer->matcher.decisions);
}

void explainer_close(struct explainer *explainer)
{
    if (!explainer)
        return;
    drop_pairs(explainer);
    matcher_close(&explainer->matcher);
    text_pool_free(&explainer->ids);
    free(explainer);
}

static int note_deletion(void *matcher, size_t index, const char *value, size_t length, struct error *error)
{
    (void)value, (void)error;
    if (!length)
        matcher_delete(matcher, (uint32_t)index,
                       &(struct buffer){0}); /* with no kept pair, it says nothing */
    return 0;
}

static int take_pair(void *context, const struct match *pair, struct error *error)
{
    (void)error;
    match_array *pairs = context;
    array_push(pairs, *pair);
    return 0;
}

int explainer_refresh(struct explainer *explainer, struct store *store, const struct state *state,
                      struct error *error)
{
    struct matcher *matcher = &explainer->matcher;
    if (state->dead != explainer->dead &&
        store_list_each(store, KEY_RECORDS, 0, text_pool_count(&explainer->ids), note_deletion, matcher,
                        error))
        return -1;
    explainer->dead = state->dead;
    drop_pairs(explainer);
    return read_new_records(explainer, store, state, error) ||
                   rows_each_match(store, KEY_CANDIDATES, state->records, take_pair, &explainer->candidates,
                                   error) ||
                   rows_each_match(store, KEY_PAIRS, state->records, take_pair, &explainer->pairs, error) ||
                   rows_each_match(store, KEY_REJECTED_LINKS, state->records, take_pair, &explainer->doubts,
                                   error) ||
                   decisions_load(store, state->records, &matcher->decisions, error) ||
                   clusters_load(store, state->records, &explainer->oldest, error)
               ? -1
               : 0;
}

static int find_record(const struct explainer *explainer, const char *id, uint32_t *record,
                       struct error *error)
{
    for (*record = text_pool_count(&explainer->ids); (*record)--;)
        if (!strcmp(text_pool_get(&explainer->ids, *record), id) &&
            rows_have(&explainer->matcher.rows, *record))
            return 0;
    return error_set(error, STATUS_USAGE, "no record has the id \"%s\"; write it as clusters.csv does", id);
}

/* -1 if the pair is no link in that list. */
static double score_in(const match_array *pairs, struct match wanted)
{
    double score = -1;
    for (size_t i = 0; i < pairs->count; i++) {
        const struct match *pair = &pairs->items[i];
        if (pair->earlier == wanted.earlier && pair->later == wanted.later && match_is_link(pair))
            score = pair->score;
    }
    return score;
}

/* A pair's lead depends on the other candidates of its two records. */
static void keep_rivals(struct explainer *explainer, const uint32_t *records)
{
    for (size_t i = 0; i < explainer->candidates.count; i++) {
        const struct match *pair = &explainer->candidates.items[i];
        for (size_t side = 0; side < 2; side++)
            if (pair->earlier == records[side] || pair->later == records[side])
                matcher_keep(&explainer->matcher, *pair);
    }
}

json_t *explainer_explain(struct explainer *explainer, const char *id_a, const char *id_b,
                          struct error *error)
{
    struct matcher *matcher = &explainer->matcher;
    uint32_t records[2];
    if (find_record(explainer, id_a, &records[0], error) || find_record(explainer, id_b, &records[1], error))
        return NULL;
    struct match pair = judge_prepare(matcher, records[0], records[1]);
    keep_rivals(explainer, records);
    json_t *explanation = weigh(matcher, pair, records);
    graph_truncate(&matcher->kept, 0);
    matcher->link_count = 0;

    double link = score_in(&explainer->pairs, pair), score = fmax(link, score_in(&explainer->doubts, pair));
    bool are_together = explainer->oldest.items[pair.earlier] == explainer->oldest.items[pair.later];
    json_object_update_new(explanation, json_pack("{s[ss] ss so* sb}", "ids", id_a, id_b, "link",
                                                  link >= 0    ? "holds"
                                                  : score >= 0 ? "refused"
                                                               : "none",
                                                  "link_score", score >= 0 ? json_real(score) : NULL,
                                                  "same_cluster", are_together));
    enum answer decided = ledger_implies(&matcher->decisions, pair.earlier, pair.later, NULL);
    if (decided != ANSWER_NONE)
        json_object_set_new(explanation, "decision", json_string(answer_names[decided]));
    return explanation;
}

json_t *explanation_make(struct store *store, const struct state *state, const char *id_a, const char *id_b,
                         struct error *error)
{
    struct explainer *explainer = explainer_open(store, state, error);
    json_t *explanation = !explainer || explainer_refresh(explainer, store, state, error)
                              ? NULL
                              : explainer_explain(explainer, id_a, id_b, error);
    explainer_close(explainer);
    return explanation;
}
