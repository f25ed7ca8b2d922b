#include "bolts/score/look_ups.h"

#include "bolts/score/output.h"
#include "common/tuples/candidate.h"
#include "matching/matcher/aside.h"
#include "matching/matcher/look_up.h"

#define RECORDS_FOR_A_THREAD 8

/* Some of the batch's records, which the matcher's threads share. */
struct job {
    const struct score *score;
    const struct matcher *matcher;
    const struct batch_header *header;
    uint32_t first_row;
    struct ranked *answers; /* for each */
};

static void look_up_some(void *context, uint32_t thread, size_t first, size_t end)
{
    const struct job *job = context;
    const u64_array *given = &job->score->candidates;
    u32_array candidates = {0};
    for (size_t i = first; i < end; i++) {
        uint32_t row = job->first_row + (uint32_t)i, number = job->header->first_record + row;
        candidates.count = 0;
        for (size_t at = count_below_u64(given->items, given->count, pair_key(0, number));
             at < given->count && given->items[at] >> 32 == number; at++)
            array_push(&candidates, (uint32_t)given->items[at]);
        if (raw_values_is_live(&job->score->looked_up, row))
            look_up(job->matcher, job->matcher->workspaces[thread], &job->score->looked_up, row,
                    (uint32_t)job->header->candidates_wanted, &candidates, &job->answers[i]);
    }
    array_free(&candidates);
}

static int announce(struct bolt *bolt, uint32_t number, const struct ranked *answer, struct batch *output,
                    struct error *error)
{
    int result = score_pass_notes(bolt, number, output, error);
    for (uint32_t i = 0; !result && i < answer->pairs.count; i++) {
        struct match pair = answer->pairs.items[i];
        pair.later = number;
        candidate_append_reason(&output->parts[PART_EVENTS], &pair, text_pool_get(&answer->reasons, i));
        result = score_announce(bolt, &pair, output, error);
    }
    return result;
}

/* During the warm-up the first shard owns every record, and answers from a matcher that it sets aside. */
int score_look_up_before(struct bolt *bolt, uint32_t end, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    const struct matcher *matcher = score->matcher.has_model ? &score->matcher : &score->aside;
    uint32_t first_row = score->next_looked_up, first = output->header.first_record + first_row;
    uint32_t count = end > first ? min_u32(end - first, raw_values_count(&score->looked_up) - first_row) : 0;
    score->next_looked_up += count;
    if (!count || (matcher == &score->aside && !score_learns(bolt)))
        return 0;
    if (!matcher->pool && aside_open(&score->aside, &score->matcher, error))
        return -1;
    struct job job = {score, matcher, &output->header, first_row, memory_zeroed(count, sizeof *job.answers)};
    thread_pool_run(matcher->pool, count, RECORDS_FOR_A_THREAD, look_up_some, &job);
    int result = 0;
    for (uint32_t i = 0; i < count; i++) {
        result = result ? result : announce(bolt, first + i, &job.answers[i], output, error);
        ranked_free(&job.answers[i]);
    }
    free(job.answers);
    return result;
}
