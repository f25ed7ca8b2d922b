#include "bolts/score/waiting.h"

#include "bolts/score/look_ups.h"
#include "bolts/score/new_model.h"
#include "bolts/score/output.h"
#include "matching/matcher/schedule.h"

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
    else if ((batch_has(output, BATCH_QUERY) ? score_look_up_before : judge_before)(bolt, end, output, error))
        return -1;
    drop_candidates_before(&score->candidates, end);
    bolt->counters[SCORE_COMPARED] += matcher_take_comparisons(&score->matcher);
    return score_pass_notes(bolt, UINT32_MAX, output, error);
}
