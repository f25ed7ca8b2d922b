#include "bolts/score/waiting.h"

#include "bolts/score/new_model.h"
#include "bolts/score/output.h"
#include "common/tuples/candidate.h"
#include "matching/matcher/look_up.h"
#include "matching/matcher/schedule.h"
#include "matching/matcher/training.h"

void score_receive_records(struct bolt *bolt, const struct batch *input)
{
    struct score *score = bolt->state;
    struct record record;
    for (struct record_cursor at = batch_records(input, bolt->context->schema->names.count);
         record_next(&at, &record);)
        if (batch_has(input, BATCH_QUERY))
            raw_values_add(&score->looked_up, bolt->context->schema, &record);
        else
            matcher_receive(&score->matcher, &record);
}

static int judge_before(struct bolt *bolt, uint32_t end, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    struct matcher *matcher = &score->matcher;
    struct announcements *said = &score->said;
    for (end = min_u32(end, row_source_count(&matcher->rows)); record_store_count(&matcher->store) < end;) {
        score->has_added = true;
        said->matches.count = said->causes.count = 0;
        matcher_add(matcher, end, output->header.input, &score->candidates, said);
        for (size_t i = 0; i < said->matches.count; i++)
            if (score_pass_notes(bolt, said->causes.items[i], output, error) ||
                score_announce(bolt, &said->matches.items[i], output, error))
                return -1;
        if (score_pass_notes(bolt, record_store_count(&matcher->store) - 1, output, error) ||
            (score_learns(bolt) && training_is_due(matcher) && score_train(bolt, output, error)))
            return -1;
    }
    return 0;
}

/* During the warm-up the first shard owns every record, and answers from a matcher that it sets aside. */
static int answer(struct bolt *bolt, uint32_t row, uint32_t wanted, u32_array *candidates,
                  struct ranked *ranked, struct error *error)
{
    struct score *score = bolt->state;
    const struct matcher *matcher = score->matcher.has_model ? &score->matcher : &score->aside;
    if (!raw_values_is_live(&score->looked_up, row) || (matcher == &score->aside && !score_learns(bolt)))
        return 0;
    if (!matcher->pool && training_run_aside(&score->matcher, &score->aside, error))
        return -1;
    look_up(matcher, matcher->workspaces[0], &score->looked_up, row, wanted, candidates, ranked);
    return 0;
}

static int look_up_before(struct bolt *bolt, uint32_t end, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    const u64_array *given = &score->candidates;
    struct ranked ranked = {0};
    u32_array candidates = {0};
    int result = 0;
    for (size_t next = 0; !result && score->next_looked_up < raw_values_count(&score->looked_up) &&
                          output->header.first_record + score->next_looked_up < end;) {
        uint32_t row = score->next_looked_up++, number = output->header.first_record + row;
        candidates.count = ranked.pairs.count = 0;
        for (; next < given->count && given->items[next] >> 32 <= number; next++)
            array_push(&candidates, (uint32_t)given->items[next]);
        if (score_pass_notes(bolt, number, output, error) ||
            answer(bolt, row, (uint32_t)output->header.candidates_wanted, &candidates, &ranked, error))
            result = -1;
        for (uint32_t i = 0; !result && i < ranked.pairs.count; i++) {
            struct match *pair = &ranked.pairs.items[i];
            pair->later = number;
            candidate_append_reason(&output->parts[PART_EVENTS], pair, text_pool_get(&ranked.reasons, i));
            result = score_announce(bolt, pair, output, error);
        }
    }
    array_free(&candidates);
    ranked_free(&ranked);
    return result;
}

static void drop_candidates_before(u64_array *candidates, uint32_t end)
{
    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->items[i] >> 32 >= end)
            candidates->items[kept++] = candidates->items[i];
    candidates->count = kept;
}

int score_take_records_before(struct bolt *bolt, uint32_t end, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    if (batch_has(output, BATCH_REPLAY) && !batch_has(output, BATCH_QUERY))
        matcher_remember(&score->matcher, output->header.input);
    else if ((batch_has(output, BATCH_QUERY) ? look_up_before : judge_before)(bolt, end, output, error))
        return -1;
    drop_candidates_before(&score->candidates, end);
    bolt->counters[SCORE_COMPARED] += matcher_take_comparisons(&score->matcher);
    return score_pass_notes(bolt, UINT32_MAX, output, error);
}
