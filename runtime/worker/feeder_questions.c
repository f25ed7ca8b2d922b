/* Turns a question to the running topology, such as a look-up or a decision, into a batch. */
#include <sys/mman.h>

#include "common/base/clock.h"
#include "redis/decisions.h"
#include "runtime/worker/feeder.h"

/* A question waits for every batch ahead of it. So for this long after one, the input goes in small batches,
 * one at a time. */
#define ATTENTIVE_SECONDS 5.0

/* An audit names records by their numbers, which a compaction changes. */
static void store_audit(struct feeder *feeder, struct question_slot *slot)
{
    if (slot->dropped == spout_state(feeder->spout)->dropped)
        decisions_write_audit(&feeder->batch.parts[PART_WRITES], slot->text);
    else
        slot->decided.refusal =
            (struct refusal){0, "the state was compacted while the audit was drawn; ask again"};
}

static enum spout_result take_decisions(struct feeder *feeder, struct question_slot *slot,
                                        struct error *error)
{
    /* One byte more, since an empty mapping is refused. */
    char *packed = mmap(NULL, slot->size + 1, PROT_READ, MAP_SHARED, slot->file, 0);
    if (packed == MAP_FAILED) {
        (void)error_system(error, STATUS_FAILED, "cannot read the decisions");
        return SPOUT_FAILED;
    }
    enum spout_result result =
        spout_decide(feeder->spout, packed, slot->size, &slot->decided, &feeder->batch, error);
    munmap(packed, slot->size + 1);
    return result;
}

bool feeder_has_question(const struct feeder *feeder)
{
    return feeder->questions_sent != feeder->child->run->shared->slot.asked &&
           spout_is_restored(feeder->spout);
}

enum spout_result feeder_take_question(struct feeder *feeder, struct error *error)
{
    struct question_slot *slot = &feeder->child->run->shared->slot;
    struct batch *batch = &feeder->batch;
    if (feeder->child->run->sidecar)
        feeder->attentive_until = clock_seconds() + ATTENTIVE_SECONDS;
    if (slot->question == QUESTION_FORGET) /* the spout reads from Redis what it is to keep out */
        feeder_await_commits(feeder);
    feeder->questions_sent = slot->asked;
    batch->header.flags = BATCH_ASKED;
    if (slot->question == QUESTION_FORGET)
        return spout_forget(feeder->spout, slot->text, slot->size, slot->found, batch, error);
    if (slot->question == QUESTION_PUT)
        return spout_put(feeder->spout, slot->text, slot->size, slot->puts, batch, error);
    if (slot->question == QUESTION_DECIDE)
        return take_decisions(feeder, slot, error);
    if (slot->question == QUESTION_MATCH) {
        spout_look_up(feeder->spout, slot->text, slot->size, batch);
        batch->header.candidates_wanted = slot->terms.has_threshold ? slot->terms.limit : 0;
        return SPOUT_BATCH;
    }
    if (slot->question == QUESTION_LEARN)
        spout_learn(feeder->spout, slot->learning, batch);
    else
        spout_begin_empty(feeder->spout, batch);
    if (slot->question == QUESTION_AUDIT)
        store_audit(feeder, slot);
    return SPOUT_BATCH;
}
