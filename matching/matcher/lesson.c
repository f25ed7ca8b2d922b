#include "matching/matcher/lesson.h"

#include "common/tuples/revision.h"
#include "matching/matcher/judge.h"
#include "matching/model/learn.h"
#include "matching/profile/study.h"
#include "matching/review/teach.h"

#define MOST_SAMPLED 40000
#define MOST_SAMPLED_CELLS 1500000
#define LINK_GROWTH 8
#define FEWEST_LINKS 64
#define FEWEST_NOVEL 1024 /* records to learn a new column from */
#define LEAD ((size_t)4)  /* pairs by which fetching runs ahead of judging */
#define LITTLE 16         /* one part in this many */

bool lesson_is_due(const struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    uint64_t records = matcher_arrivals(matcher);
    if (!matcher->has_model)
        return records >= matcher->settings.warm_up;
    if (rows_count(&matcher->rows) >=
        (uint64_t)matcher->novel_from + max_u32(FEWEST_NOVEL, matcher->rows.live_count / LITTLE))
        return true;
    return !model->fixed &&
           (records >= (uint64_t)2 << floor_log2(model->records | 1) ||
            matcher->link_count >= (uint64_t)LINK_GROWTH * max_u32(model->links, FEWEST_LINKS));
}

bool lesson_is_awaited(const struct matcher *matcher)
{
    return !matcher->has_model || matcher->novel_from != NO_RECORD;
}

bool lesson_is_due_at_end(const struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    uint64_t records = matcher_arrivals(matcher);
    if (lesson_is_awaited(matcher))
        return records;
    return !model->fixed && records > model->records &&
           (records - model->records >= matcher->rows.live_count / LITTLE ||
            matcher->link_count > model->links + model->links / LITTLE);
}

bool lesson_has_new_answers(const struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    decision_array answers = {0};
    teach_find_answers(matcher, &answers);
    bool are_new = answers.count != model->correction.answers;
    array_free(&answers);
    return are_new && !model->fixed && matcher_arrivals(matcher) > model->records;
}

/* While the state is small, each record searches all the others again, the later ones too. After that,
 * only those do that came with columns which the model did not know. */
static void search_again(struct matcher *matcher, uint32_t first, u64_array *keys)
{
    for (uint32_t record = first; record < rows_count(&matcher->rows); record++) {
        matcher->others.count = 0;
        if (rows_have(&matcher->rows, record))
            index_search(&matcher->index, record, matcher->settings.across_inputs, &matcher->others);
        for (size_t i = 0; i < matcher->others.count; i++)
            array_push(keys, pair_key(min_u32(record, matcher->others.items[i]),
                                      max_u32(record, matcher->others.items[i])));
    }
}

/* Leaves each pair of live records once, in order and not yet judged. `announced` gets those that were links.
 */
static void gather_pairs(struct matcher *matcher, u64_array *announced)
{
    bool searches = matcher_arrivals(matcher) <= matcher->settings.warm_up;
    u64_array keys = {0};
    const uint32_t *inputs = matcher->rows.inputs.items;
    for (size_t i = 0; i < matcher->kept.edges.count; i++) {
        struct match pair = matcher->kept.edges.items[i].match;
        if (!rows_have(&matcher->rows, pair.earlier) || !rows_have(&matcher->rows, pair.later) ||
            (matcher->settings.across_inputs && inputs[pair.earlier] == inputs[pair.later] &&
             pair.basis != BASIS_FORCED))
            continue;
        array_push(&keys, pair_key(pair.earlier, pair.later));
        if (pair.kind == MATCH_LINK)
            array_push(announced, pair_key(pair.earlier, pair.later));
    }
    graph_free(&matcher->kept);
    search_again(matcher, searches ? 0 : matcher->novel_from, &keys);
    matcher->novel_from = NO_RECORD;
    sort_u64(keys.items, keys.count);
    for (size_t i = 0; i < keys.count; i++)
        if (!i || keys.items[i] != keys.items[i - 1])
            judge_consider(matcher, (uint32_t)keys.items[i], (uint32_t)(keys.items[i] >> 32));
    array_free(&keys);
}

/* Counts each input's records. Returns the share of all pairs of records that are of different inputs. */
static double count_inputs(const struct rows *rows, u32_array *counts)
{
    for (uint32_t record = 0; record < rows_count(rows); record++) {
        while (rows_is_live(rows, record) && counts->count <= rows_input(rows, record))
            array_push(counts, 0);
        if (rows_is_live(rows, record))
            counts->items[rows_input(rows, record)]++;
    }
    double within = 0, all = (double)rows->live_count * rows->live_count + 1;
    for (size_t i = 0; i < counts->count; i++)
        within += (double)counts->items[i] * counts->items[i];
    return 1 - within / all;
}

/* For how many of all the shards' kept pairs each one of the first shard's stands. */
static double pairs_per_kept(const struct matcher *matcher)
{
    size_t count = matcher->kept.edges.count, all = 0;
    for (size_t i = 0; i < count; i++)
        all += matcher_odds_of_first(matcher, matcher->kept.edges.items[i].match.earlier);
    return count ? (double)all / (double)count : 1;
}

/* The sample takes all the pairs of some records of the smaller input, so that it has all that compete for
 * them. */
static void learn(struct matcher *matcher)
{
    const struct records *records = &matcher->records;
    const uint32_t *inputs = matcher->rows.inputs.items;
    size_t count = matcher->kept.edges.count;
    size_t step = count / min_size(MOST_SAMPLED, MOST_SAMPLED_CELLS / max_u32(records->fact_count, 1)) + 1;
    u32_array sizes = {0};
    double share_across = count_inputs(&matcher->rows, &sizes);
    struct lesson lesson = {.records = records,
                            .candidates_per_sampled = (double)step * pairs_per_kept(matcher),
                            .pair_share = matcher->settings.across_inputs ? share_across : 1,
                            .one_to_one = matcher->settings.one_to_one};
    for (size_t i = 0; i < sizes.count; i++) {
        lesson.two_inputs[1] = fmax(lesson.two_inputs[1], fmin(lesson.two_inputs[0], sizes.items[i]));
        lesson.two_inputs[0] = fmax(lesson.two_inputs[0], sizes.items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        struct match pair = matcher->kept.edges.items[i].match;
        uint32_t owner =
            sizes.items[inputs[pair.earlier]] < sizes.items[inputs[pair.later]] ? pair.earlier : pair.later;
        if (mix_u64(owner) % step || !records_is_distinct(records, pair.earlier) ||
            !records_is_distinct(records, pair.later))
            continue;
        judge_compare(matcher, pair, array_extend(&lesson.candidates.agreements, records->fact_count));
        array_push(&lesson.candidates.pairs, {pair.earlier, pair.later});
    }
    model_learn(&matcher->model, &lesson);
    sample_free(&lesson.candidates);
    array_free(&sizes);
}

static void judge_again(struct matcher *matcher, bool keeps_all)
{
    struct edge *edges = matcher->kept.edges.items;
    size_t count = matcher->kept.edges.count;
    bool *stays = memory_zeroed(count, sizeof *stays);
    matcher->glance.record = matcher->link_count = 0;
    for (size_t i = 0; i < count; i++) {
        records_prefetch_place(&matcher->records, edges[min_size(i + 2 * LEAD, count - 1)].match.earlier);
        records_prefetch(&matcher->records, edges[min_size(i + LEAD, count - 1)].match.earlier);
        stays[i] = judge_pair(matcher, &matcher->model, &edges[i].match) || keeps_all;
        matcher->link_count += edges[i].match.kind == MATCH_LINK;
    }
    graph_sift(&matcher->kept, stays);
    free(stays);
    for (uint32_t record = 0; record < rows_count(&matcher->rows); record++)
        judge_partners(matcher, record);
}

void lesson_prepare(struct matcher *matcher, uint64_t former_digest)
{
    if (!matcher->has_model || former_digest != profile_digest(&matcher->model.profile))
        matcher_read_rows(matcher);
    gather_pairs(matcher, &matcher->announced);
}

void lesson_learn(struct matcher *matcher, const struct guests *guests)
{
    struct model *model = &matcher->model;
    uint64_t digest = profile_digest(&model->profile);
    study_rows(&model->profile, &matcher->rows, &model->words);
    model_reset(model);
    lesson_prepare(matcher, digest);
    learn(matcher);
    guests_admit(guests, matcher);
    teach_model(matcher);
    guests_dismiss(guests, matcher);
    model->format = MODEL_FORMAT;
    model->records = matcher_arrivals(matcher);
}

void lesson_revise(struct matcher *matcher, struct buffer *said)
{
    judge_again(matcher, matcher_arrivals(matcher) < matcher->settings.warm_up);
    matcher->model.links = matcher->link_count;
    matcher_release_all(matcher);

    struct revision revision = {matcher->announced, .records = rows_count(&matcher->rows)};
    matcher->announced = (u64_array){0};
    revision_begin(&revision, said);
    for (size_t i = 0; i < matcher->kept.edges.count; i++)
        if (matcher->kept.edges.items[i].match.kind != MATCH_NONE)
            revision_add(&revision, matcher->kept.edges.items[i].match);
    revision_end(&revision);
}

void lesson_take(struct matcher *matcher)
{
    struct buffer unheard = {0};
    lesson_learn(matcher, &(struct guests){0});
    lesson_revise(matcher, &unheard);
    buffer_free(&unheard);
}

void lesson_take_aside(const struct matcher *matcher, struct matcher *aside)
{
    const struct profile *profile = &matcher->model.profile;
    matcher_open(aside, profile->schema, matcher->settings);
    aside->model.profile.entity = profile->entity;
    aside->model.profile.entity_settled = profile->entity_settled;
    /* During the warm-up the columns have no fillers, so a plain copy shares no memory. */
    memcpy(aside->model.profile.columns, profile->columns, profile->column_count * sizeof *profile->columns);
    for (enum word_list list = 0; list < WORD_LIST_COUNT; list++)
        if (matcher->model.words.added[list].size)
            words_add(&aside->model.words, list, matcher->model.words.added[list].bytes);
    rows_copy(&aside->rows, &matcher->rows);
    for (size_t i = 0; i < matcher->kept.edges.count; i++)
        matcher_keep(aside, matcher->kept.edges.items[i].match);
    lesson_take(aside);
}
