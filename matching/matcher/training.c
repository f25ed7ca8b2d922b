#include "matching/matcher/training.h"

#include "common/tuples/revision.h"
#include "matching/matcher/amendment.h"
#include "matching/matcher/many_pairs.h"
#include "matching/matcher/matcher.h"
#include "matching/matcher/partners.h"
#include "matching/matcher/periods.h"
#include "matching/matcher/sampling.h"
#include "matching/matcher/schedule.h"
#include "matching/profile/infer_profile.h"
#include "matching/records/find_large_entities.h"
#include "matching/review/fit_correction.h"

#define RECORDS_AT_A_TIME 64

/* Each thread's findings, as pair_keys. */
struct search_again {
    const struct matcher *matcher;
    uint32_t first;
    u64_array found[MOST_THREADS];
};

static void search_some(void *context, uint32_t thread, size_t first, size_t end)
{
    struct search_again *again = context;
    const struct matcher *matcher = again->matcher;
    struct workspace *workspace = matcher->workspaces[thread];
    u64_array found = again->found[thread];
    for (uint32_t record = again->first + (uint32_t)first; record < again->first + end; record++) {
        if (!matcher_holds(matcher, record))
            continue;
        struct search search = {record, record_store_get(&matcher->store, record),
                                judge_keys(matcher, workspace, record), NO_RECORD,
                                matcher->settings.across_inputs};
        u32_array *others = &workspace->others;
        others->count = 0;
        index_prefetch(&matcher->index, search.keys);
        index_search(&matcher->index, &matcher->store, &matcher->counts, &search, &workspace->searcher,
                     others);
        for (size_t i = 0; i < others->count; i++)
            if (matcher_owns(matcher, min_u32(record, others->items[i])))
                array_push(&found,
                           pair_key(min_u32(record, others->items[i]), max_u32(record, others->items[i])));
    }
    again->found[thread] = found;
}

/* While the state is small, each record searches all the others again, the later ones too. After that,
 * only those do that came with columns which the model did not know. */
static void search_again(const struct matcher *matcher, u64_array *keys)
{
    uint32_t count = record_store_count(&matcher->store);
    bool is_small = matcher_arrivals(matcher) <= matcher->settings.warm_up;
    struct search_again again = {.matcher = matcher,
                                 .first = is_small ? 0 : min_u32(matcher->novel_from, count)};
    thread_pool_run(matcher->pool, count - again.first, RECORDS_AT_A_TIME, search_some, &again);
    for (u64_array *found = again.found; found < again.found + MOST_THREADS; found++) {
        if (found->count)
            memcpy(array_extend(keys, found->count), found->items, found->count * sizeof *found->items);
        array_free(found);
    }
}

static void measure(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                    size_t place, void *context)
{
    (void)place, (void)context;
    *pair = judge_measure(matcher, workspace, pair->earlier, pair->later);
}

/* Leaves each pair of live records once and in order, with no verdict. */
static void gather_pairs(struct matcher *matcher)
{
    u64_array keys = {0};
    for (size_t i = 0; i < matcher->kept.edges.count; i++) {
        const struct match *pair = &matcher->kept.edges.items[i].match;
        if (!matcher_holds(matcher, pair->earlier) || !matcher_holds(matcher, pair->later) ||
            !matcher_may_link(matcher, pair))
            continue;
        array_push(&keys, pair_key(pair->earlier, pair->later));
        if (pair->kind == MATCH_LINK)
            array_push(&matcher->announced, pair_key(pair->earlier, pair->later));
    }
    search_again(matcher, &keys);
    matcher->novel_from = NO_RECORD;

    match_array pairs = {0};
    many_pairs_of_keys(&keys, &pairs);
    graph_free(&matcher->kept);
    array_free(&keys);
    if (matcher->model.facts.lead != NO_FACT)
        many_pairs_run(matcher, pairs.items, pairs.count, measure, NULL);
    for (size_t i = 0; i < pairs.count; i++)
        if (!judge_is_hopeless(matcher, &pairs.items[i]))
            graph_add(&matcher->kept, pairs.items[i]);
    array_free(&pairs);
}

static int take_up_model(struct matcher *matcher, uint64_t former_digest, struct error *error)
{
    if (matcher->has_model && former_digest == model_digest(&matcher->model))
        matcher_adopt_model(matcher);
    else if (matcher_read_rows(matcher, error))
        return -1;
    periods_count_all(matcher);
    return 0;
}

int training_prepare(struct matcher *matcher, uint64_t former_digest, bool amends, struct error *error)
{
    if (take_up_model(matcher, former_digest, error))
        return -1;
    if (!amends)
        gather_pairs(matcher);
    return 0;
}

/* Whether the state is large, and each of its verdicts rests on the pair's own weights alone. */
static bool is_steady(const struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    return matcher->has_model && matcher->store.live_count > STEADY_FROM &&
           matcher->novel_from == NO_RECORD && !model->former_format && !model->correction.weights &&
           model->facts.lead == NO_FACT && !matcher->settings.one_to_one;
}

/* Leaves the model with its columns read anew, and no weights. */
static int learn_profile(struct matcher *matcher, struct error *error)
{
    struct model *model = &matcher->model;
    uint64_t digest = profile_digest(&model->profile);
    struct raw_values rows = {0};
    int result = sampling_pick_rows(matcher, &rows, error);
    if (!result)
        infer_profile(&model->profile, &rows, matcher->store.live_count, &model->words);
    raw_values_free(&rows);
    if (digest != profile_digest(&model->profile))
        large_entities_free(&model->large_entities);
    model_reset(model);
    model->records = matcher_arrivals(matcher);
    model->former_format = 0;
    return result;
}

int training_learn(struct matcher *matcher, bool *amends, struct error *error)
{
    struct model *model = &matcher->model;
    uint64_t former_digest = model_digest(model);
    *amends = *amends && is_steady(matcher);
    if (learn_profile(matcher, error) || take_up_model(matcher, former_digest, error))
        return -1;
    uint64_t digest = model_digest(model);
    if (find_large_entities(&model->large_entities, &model->facts, &matcher->store) &&
        take_up_model(matcher, digest, error))
        return -1;
    *amends = *amends && former_digest == model_digest(model);
    if (!*amends)
        gather_pairs(matcher);
    sampling_learn(matcher);
    periods_set_standard(matcher);
    struct correction correction = {0};
    int result = correction_fit_to_answers(&correction, matcher, &matcher->decisions, error);
    model->correction = correction;
    if (*amends && (correction.weights || !amendment_will_do(matcher))) {
        *amends = false;
        gather_pairs(matcher);
    }
    return result;
}

static void judge_one(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                      size_t place, void *stays)
{
    ((bool *)stays)[place] = judge_candidate(matcher, workspace, pair);
}

/* The kept pairs stay as they are until all are judged, since each one's lead depends on the others. */
static void judge_again(struct matcher *matcher)
{
    enum {
        PAIRS_AT_A_TIME = 1 << 15
    };
    bool keeps_all = matcher_arrivals(matcher) < matcher->settings.warm_up;
    struct edge *edges = matcher->kept.edges.items;
    size_t count = matcher->kept.edges.count;
    bool *stays = memory_zeroed(count, sizeof *stays);
    struct match *pairs = memory_zeroed(min_size(count, PAIRS_AT_A_TIME), sizeof *pairs);
    matcher->link_count = 0;
    for (size_t first = 0, some; first < count; first += some) {
        some = min_size(count - first, PAIRS_AT_A_TIME);
        for (size_t i = 0; i < some; i++)
            pairs[i] = edges[first + i].match;
        many_pairs_run(matcher, pairs, some, judge_one, stays + first);
        for (size_t i = 0; i < some; i++) {
            edges[first + i].match = pairs[i];
            stays[first + i] |= keeps_all;
            matcher->link_count += pairs[i].kind == MATCH_LINK;
        }
    }
    graph_sift(&matcher->kept, stays);
    free(pairs);
    free(stays);
    partners_judge(matcher, 0, record_store_count(&matcher->store));
}

void training_revise(struct matcher *matcher, struct buffer *said)
{
    judge_again(matcher);
    matcher->model.links = matcher->link_count;
    matcher_release_all(matcher);

    struct revision revision = {matcher->announced, .records = record_store_count(&matcher->store)};
    matcher->announced = (u64_array){0};
    revision_begin(&revision, said);
    for (size_t i = 0; i < matcher->kept.edges.count; i++)
        if (matcher->kept.edges.items[i].match.kind != MATCH_NONE)
            revision_add(&revision, matcher->kept.edges.items[i].match);
    revision_end(&revision);
}

int training_run(struct matcher *matcher, struct error *error)
{
    if (training_learn(matcher, &(bool){false}, error))
        return -1;
    struct buffer unheard = {0};
    training_revise(matcher, &unheard);
    buffer_free(&unheard);
    return 0;
}
