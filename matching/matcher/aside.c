#include "matching/matcher/aside.h"

#include "matching/matcher/many_pairs.h"
#include "matching/matcher/matcher.h"
#include "matching/matcher/training.h"

#define MOST_TRIED 65536 /* records */

/* It takes over what the user has said, and infers the rest anew. */
static void copy_overrides(struct model *aside, const struct model *model)
{
    const struct profile *profile = &model->profile;
    aside->profile.entity_settled = aside->profile.entity_is_given = profile->entity_is_given;
    if (profile->entity_is_given)
        aside->profile.entity = profile->entity;
    for (uint32_t number = 0; number < profile->column_count; number++) {
        struct column column = profile->columns[number];
        column.fillers = (u32_array){0};
        column.settled &= column.grounds == GROUNDS_USER;
        aside->profile.columns[number] = column;
    }
    for (enum word_list list = 0; list < WORD_LIST_COUNT; list++)
        if (model->words.added[list].size)
            words_add(&aside->words, list, model->words.added[list].bytes);
}

/* Gives it the records from `first` on, and the pairs that are kept among them. */
static int copy_records(struct matcher *aside, const struct matcher *matcher, uint32_t first,
                        struct error *error)
{
    const struct record_store *store = &matcher->store;
    if (row_source_get(&matcher->rows, first, record_store_count(store) - first, &aside->rows.recent, error))
        return -1;
    for (uint32_t record = first; record < record_store_count(store); record++) {
        bool is_live =
            record_is(store, record, RECORD_LIVE) && raw_values_is_live(&aside->rows.recent, record - first);
        if (!is_live)
            raw_values_delete(&aside->rows.recent, record - first);
        record_store_add(&aside->store, is_live, record_store_input(store, record));
    }
    for (size_t i = 0; i < matcher->kept.edges.count; i++) {
        struct match pair = matcher->kept.edges.items[i].match;
        if (pair.earlier >= first)
            matcher_keep(aside, (struct match){pair.earlier - first, pair.later - first, .kind = MATCH_NONE});
    }
    return 0;
}

int aside_open(struct matcher *aside, const struct matcher *matcher, struct error *error)
{
    matcher_open(aside, matcher->rows.schema, matcher->settings);
    copy_overrides(&aside->model, &matcher->model);
    return copy_records(aside, matcher, 0, error) ? -1 : training_run(aside, error);
}

static uint32_t count_linked(const match_array *pairs)
{
    u32_array ends = {0};
    for (size_t i = 0; i < pairs->count; i++)
        if (pairs->items[i].kind == MATCH_LINK) {
            array_push(&ends, pairs->items[i].earlier);
            array_push(&ends, pairs->items[i].later);
        }
    sort_u32(ends.items, ends.count);
    uint32_t count = (uint32_t)unique_u32(ends.items, ends.count);
    array_free(&ends);
    return count;
}

static void judge_anew(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                       size_t place, void *context)
{
    (void)place, (void)context;
    *pair = judge_measure(matcher, workspace, pair->earlier, pair->later);
    judge_pair(matcher, workspace, pair, &(struct verdict){0});
}

/* Two readings may match as many records, but each with others. So the matcher judges the trial's links too.
 * The trial's records are the matcher's from `first` on. A link whose records another shard holds stands. */
static struct doubt_trial sum_up(const struct matcher *aside, const struct matcher *matcher, uint32_t first)
{
    match_array links = {0}, held = {0}, standing = {0};
    for (size_t i = 0; i < aside->kept.edges.count; i++) {
        struct match pair = aside->kept.edges.items[i].match;
        if (pair.kind != MATCH_LINK)
            continue;
        pair.earlier += first;
        pair.later += first;
        array_push(&links, pair);
        bool is_held = matcher_holds(matcher, pair.earlier) && matcher_holds(matcher, pair.later);
        match_array *sort = is_held ? &held : &standing;
        array_push(sort, pair);
    }
    many_pairs_run(matcher, held.items, held.count, judge_anew, NULL);
    for (size_t i = 0; i < held.count; i++)
        array_push(&standing, held.items[i]);
    struct doubt_trial trial = {aside->store.live_count, count_linked(&links), count_linked(&standing)};
    array_free(&links);
    array_free(&held);
    array_free(&standing);
    return trial;
}

static int try_otherwise(struct matcher *matcher, struct error *error)
{
    struct matcher aside;
    struct matcher_settings settings = matcher->settings;
    settings.shard = (struct shard){0};
    settings.dropped_records = 0;
    settings.warm_up = MOST_TRIED;
    matcher_open(&aside, matcher->rows.schema, settings);
    copy_overrides(&aside.model, &matcher->model);
    for (uint32_t number = 0; number < aside.model.profile.column_count; number++) {
        struct column *column = &aside.model.profile.columns[number];
        if (column->is_doubted) {
            column->subject = column->subject == SUBJECT_ENTITY ? SUBJECT_OCCASION : SUBJECT_ENTITY;
            column->grounds = GROUNDS_USER;
        }
    }
    uint32_t count = record_store_count(&matcher->store), first = count - min_u32(count, MOST_TRIED);
    bool failed = copy_records(&aside, matcher, first, error) || training_run(&aside, error);
    if (!failed)
        matcher->model.trial = sum_up(&aside, matcher, first);
    matcher_close(&aside);
    return failed ? -1 : 0;
}

int aside_try_doubts(struct matcher *matcher, struct error *error)
{
    const struct profile *profile = &matcher->model.profile;
    matcher->model.trial = (struct doubt_trial){0};
    for (uint32_t column = 0; column < profile->column_count; column++)
        if (profile->columns[column].is_doubted)
            return try_otherwise(matcher, error);
    return 0;
}
