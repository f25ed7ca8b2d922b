#include "bolts/score/output.h"

void score_say(const struct bolt *bolt, const struct match *match, struct batch *output)
{
    if (shard_is_last(bolt->context->shard))
        buffer_append(&output->parts[PART_MATCHES], match, sizeof *match);
    else
        note_append(&output->parts[PART_RELAY], NOTE_VERDICT, *match, NULL, 0);
}

int score_announce(const struct bolt *bolt, const struct match *match, struct batch *output,
                   struct error *error)
{
    bolt->counters[SCORE_MATCHED] += match->kind == MATCH_LINK;
    score_say(bolt, match, output);
    return batch_ship_if_full(output, error);
}

int score_pass_notes(const struct bolt *bolt, uint32_t position, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    while (score->next_note < score->notes.count &&
           score->notes.items[score->next_note].position <= position) {
        const struct waiting_note *note = &score->notes.items[score->next_note++];
        if (note->kind == NOTE_VERDICT) {
            score_say(bolt, &note->match, output);
            continue;
        }
        note_append(&output->parts[PART_RELAY], note->kind, note->match, NULL, 0);
        if (batch_ship_if_full(output, error))
            return -1;
    }
    if (score->next_note == score->notes.count)
        score->next_note = score->notes.count = 0;
    return 0;
}
