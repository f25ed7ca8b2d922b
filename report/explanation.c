#include "report/explanation.h"

#include "matching/matcher/judge.h"
#include "matching/matcher/matcher.h"
#include "redis/clusters.h"
#include "redis/rows.h"
#include "report/stored_model.h"

struct inquiry {
    const struct state *state;
    const char *ids[2];
    uint32_t records[2];
    struct matcher matcher;
    u32_array oldest;
};

static int take_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct inquiry *inquiry = context;
    matcher_remember(&inquiry->matcher, record, 0);
    for (size_t side = 0; side < 2; side++)
        if (*record->id && !strcmp(record->id, inquiry->ids[side]))
            inquiry->records[side] = record->number;
    return 0;
}

/* A pair's lead depends on the other candidates of its two records. */
static int take_candidate(void *context, const struct match *pair, struct error *error)
{
    (void)error;
    struct inquiry *inquiry = context;
    for (size_t side = 0; side < 2; side++)
        if (pair->earlier == inquiry->records[side] || pair->later == inquiry->records[side])
            matcher_keep(&inquiry->matcher, *pair);
    return 0;
}

static int find_score(void *context, const struct match *match, struct error *error)
{
    (void)error;
    struct match *wanted = context;
    if (match->earlier == wanted->earlier && match->later == wanted->later && match_is_link(match))
        wanted->score = match->score;
    return 0;
}

static json_t *bits(int against_stranger, int against_rival)
{
    return json_pack("{sf sf}", "stranger", (double)against_stranger / BIT, "rival",
                     (double)against_rival / BIT);
}

static json_t *cell_json(struct cell cell)
{
    return json_stringn(cell.text, cell.length);
}

static json_t *weigh(const struct matcher *matcher, struct match pair)
{
    const struct model *model = &matcher->model;
    struct agreement agreements[MOST_FACTS];
    struct verdict verdict;
    judge_compare(matcher, pair, agreements);
    verdict_reach(model, &matcher->records, agreements, 1, &verdict);
    const struct weighing *weighing = &verdict.weighing;
    enum rival_kind closest = weighing->closest;
    json_t *facts = json_array();
    for (uint32_t fact = 0; fact < facts_count(&model->facts); fact++) {
        struct cell a = records_cell(&matcher->records, pair.earlier, fact),
                    b = records_cell(&matcher->records, pair.later, fact);
        if (a.length || b.length || agreements[fact].level != LEVEL_MISSING)
            json_array_append_new(
                facts, json_pack("{ss s[oo] ss so}", "name", model->facts.list.items[fact].name, "values",
                                 cell_json(a), cell_json(b), "agreement", level_names[agreements[fact].level],
                                 "bits",
                                 bits(weighing->facts[fact],
                                      model_weight_against(model, closest, fact, agreements, weighing))));
    }
    static const char *const grounds[] = {
        [GROUND_WEIGHTS] = "weights", [GROUND_DECISIVE] = "same_if_equal", [GROUND_IDENTICAL] = "identical"};
    struct rival rival = closest == RIVAL_COUNT
                             ? (struct rival){NULL, model_prior(model, &matcher->records), model->moved}
                             : model->rivals[closest];
    return json_pack("{so ss so so* so sf ss}", "facts", facts, "rival", rival_names[closest], "prior",
                     bits(model_prior(model, &matcher->records), rival.prior), "moved",
                     weighing->has_moved ? bits(model->moved, rival.moved) : NULL, "total",
                     bits(weighing->sums[RIVAL_COUNT], weighing->total), "probability", verdict.probability,
                     "ground", grounds[verdict.ground]);
}

static json_t *inquire(struct inquiry *inquiry, struct store *store, struct error *error)
{
    const struct state *state = inquiry->state;
    struct matcher *matcher = &inquiry->matcher;
    const uint32_t *records = inquiry->records;
    if (stored_model_read(store, state, &matcher->model, error))
        return NULL;
    matcher_read_rows(matcher);
    if (rows_each_record(store, &state->schema, 0, state->records, take_record, inquiry, error))
        return NULL;
    if (records[0] == NO_RECORD || records[1] == NO_RECORD) {
        (void)error_set(error, STATUS_USAGE, "no record has the id \"%s\"; write it as clusters.csv does",
                        inquiry->ids[records[0] != NO_RECORD]);
        return NULL;
    }
    struct match pair = judge_prepare(matcher, records[0], records[1]), link = pair, doubt = pair;
    link.score = doubt.score = -1;
    if (rows_each_match(store, KEY_CANDIDATES, state->records, take_candidate, inquiry, error) ||
        rows_each_match(store, KEY_PAIRS, state->records, find_score, &link, error) ||
        rows_each_match(store, KEY_DOUBTS, state->records, find_score, &doubt, error) ||
        clusters_load(store, state->records, &inquiry->oldest, error))
        return NULL;
    bool are_together = inquiry->oldest.items[pair.earlier] == inquiry->oldest.items[pair.later],
         is_reversed = records[0] > records[1];
    double score = fmax(link.score, doubt.score);
    json_t *explanation = weigh(matcher, pair);
    json_object_update_new(explanation, json_pack("{s[ss] ss so* sb}", "ids", inquiry->ids[is_reversed],
                                                  inquiry->ids[!is_reversed], "link",
                                                  link.score >= 0 ? "holds"
                                                  : score >= 0    ? "refused"
                                                                  : "none",
                                                  "link_score", score >= 0 ? json_real(score) : NULL,
                                                  "same_cluster", are_together));
    return explanation;
}

json_t *explanation_make(struct store *store, const struct state *state, const char *id_a, const char *id_b,
                         struct error *error)
{
    struct inquiry inquiry = {state, {id_a, id_b}, .records = {NO_RECORD, NO_RECORD}};
    matcher_open(&inquiry.matcher, &state->schema, (struct matcher_settings){0});
    json_t *explanation = inquire(&inquiry, store, error);
    matcher_close(&inquiry.matcher);
    array_free(&inquiry.oldest);
    return explanation;
}
