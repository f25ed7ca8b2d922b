#include "matching/model/model.h"

#include "common/containers/hash.h"
#include "matching/facts/layout.h"
#include "matching/facts/rivals.h"

void model_open(struct model *model, const struct schema *schema)
{
    *model = (struct model){0};
    words_open(&model->words);
    profile_open(&model->profile, schema);
    model_reset(model);
}

static void drop_weights(struct model *model)
{
    facts_close(&model->facts);
    free(model->of_fact);
    array_free(&model->dependences);
    free(model->correction.weights);
    model->correction = (struct correction){0};
}

void model_close(struct model *model)
{
    drop_weights(model);
    large_entities_free(&model->large_entities);
    profile_close(&model->profile);
    words_close(&model->words);
    *model = (struct model){0};
}

void model_reset(struct model *model)
{
    drop_weights(model);
    facts_open(&model->facts, &model->profile);
    model->of_fact = memory_zeroed(facts_count(&model->facts) + 1, sizeof *model->of_fact);
    for (uint32_t fact = 0; fact < facts_count(&model->facts); fact++)
        for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
            if (rival_types[rival].needs == facts_type(&model->facts, fact))
                model->of_fact[fact].enables |= 1u << rival;
    model->rivals = 1u << RIVAL_STRANGER;
    memset(model->priors, 0, sizeof model->priors);
    memset(model->moved, 0, sizeof model->moved);
    model->moved[RIVAL_STRANGER] = MODEL_NEVER_MOVES;
}

uint64_t model_digest(const struct model *model)
{
    const u32_array *tags = &model->large_entities.tags;
    return profile_digest(&model->profile) +
           (tags->count ? hash_bytes(tags->items, tags->count * sizeof *tags->items) : 0);
}
