#include "matching/matcher/schedule.h"

#include "matching/matcher/periods.h"
#include "matching/review/fit_examples.h"

#define LINK_GROWTH 8
#define FEWEST_LINKS 64
#define FEWEST_NOVEL 1024 /* records to learn a new column from */
#define LITTLE 16         /* one part in this many */

bool training_is_due(const struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    uint64_t records = matcher_arrivals(matcher);
    uint32_t count = record_store_count(&matcher->store);
    if (!matcher->has_model)
        return records >= matcher->settings.warm_up;
    if (!periods_at_start(matcher))
        return false;
    if (count >= (uint64_t)matcher->novel_from + max_u32(FEWEST_NOVEL, matcher->store.live_count / LITTLE))
        return true;
    uint64_t growth = model->records < STEADY_FROM ? 2 : 4;
    return !model->fixed &&
           (records >= growth << floor_log2(model->records | 1) ||
            matcher->link_count >= (uint64_t)LINK_GROWTH * max_u32(model->links, FEWEST_LINKS));
}

bool training_is_awaited(const struct matcher *matcher)
{
    return !matcher->has_model || matcher->novel_from != NO_RECORD;
}

bool training_is_due_at_end(const struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    uint64_t records = matcher_arrivals(matcher);
    if (training_is_awaited(matcher))
        return records;
    return !model->fixed && records > model->records &&
           (records - model->records >= matcher->store.live_count / LITTLE ||
            matcher->link_count > model->links + model->links / LITTLE);
}

bool training_has_new_answers(const struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    decision_array answers = {0};
    fit_examples_find_answers(matcher, &matcher->decisions, &answers);
    bool are_new = answers.count != model->correction.answers;
    array_free(&answers);
    return are_new && !model->fixed && matcher_arrivals(matcher) > model->records;
}
