#include "bolts/score/new_model.h"

#include "bolts/score/output.h"
#include "matching/matcher/amendment.h"
#include "matching/matcher/aside.h"
#include "matching/matcher/training.h"
#include "matching/model/json.h"

/* The model leaves at once, so that the shards judge their pairs again at the same time. */
static int relay_model(const struct bolt *bolt, bool amends, struct batch *output, struct error *error)
{
    const struct matcher *matcher = &((const struct score *)bolt->state)->matcher;
    if (shard_is_last(bolt->context->shard))
        return 0;
    struct buffer json = {0};
    model_write_for_state(&matcher->model, &json);
    note_append(&output->parts[PART_RELAY], NOTE_MODEL,
                (struct match){.later = record_store_count(&matcher->store),
                               .kind = amends ? MATCH_AMENDMENT_BEGINS : MATCH_REVISION_BEGINS},
                json.bytes, json.size);
    buffer_free(&json);
    return output->ship(output, error);
}

/* The one revision has the last shard's beginning, everyone's pairs, and the first shard's end. */
static int revise(struct bolt *bolt, bool amends, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    if (relay_model(bolt, amends, output, error))
        return -1;
    struct buffer said = {0};
    (amends ? amendment_make : training_revise)(&score->matcher, &said);
    score->model_is_new = true;
    score->pairs_are_new |= !amends;
    const struct match *matches = (const void *)said.bytes;
    int result = 0;
    for (size_t i = 0; !result && i + !score_learns(bolt) < said.size / sizeof *matches; i++)
        result = score_announce(bolt, &matches[i], output, error);
    buffer_free(&said);
    bolt->counters[SCORE_COMPARED] += matcher_take_comparisons(&score->matcher);
    return result;
}

int score_train(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    bolt->counters[SCORE_MODELS]++;
    bool amends = true;
    if (training_learn(&score->matcher, &amends, error) || aside_try_doubts(&score->matcher, error))
        return -1;
    return revise(bolt, amends, output, error);
}

int score_adopt_model(struct bolt *bolt, const char *json, bool amends, struct batch *output,
                      struct error *error)
{
    struct matcher *matcher = &((struct score *)bolt->state)->matcher;
    const struct score_settings *settings = bolt->settings;
    uint64_t digest = model_digest(&matcher->model);
    model_close(&matcher->model);
    model_open(&matcher->model, bolt->context->schema);
    if (model_read(&matcher->model, json, MODEL_FROM_FILE, &settings->overrides, error))
        return error_wrap(error, "the first shard's model");
    return training_prepare(matcher, digest, amends, error) ? -1 : revise(bolt, amends, output, error);
}
