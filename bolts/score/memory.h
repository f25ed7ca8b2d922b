/* What the score bolt stores, and what it loads before the first record: the model and the kept pairs. */
#pragma once

#include "bolts/score/settings.h"
#include "common/bolt.h"
#include "matching/matcher/lesson.h"

struct score_memory {
    struct matcher matcher;
    size_t stored_pairs; /* how many of the kept pairs are in Redis */
    bool model_is_new;   /* and with it all the kept pairs */
};

/* Loads the given model or the stored one, the user's word lists, and the kept pairs. */
int score_restore(struct score_memory *memory, const struct score_settings *settings,
                  const struct bolt_context *context, struct error *error);
/* For a shard after the first: begins a lesson with the model that the first has learnt. */
int score_adopt_model(struct score_memory *memory, const struct score_settings *settings, const char *json,
                      struct error *error);
/* For the first: reads from Redis the other shards' records that people have answered about. */
int score_fetch_guests(const struct score_memory *memory, const struct bolt_context *context,
                       struct guests *guests, struct error *error);
/* Adds the writes that are due. */
int score_store(struct score_memory *memory, struct batch *output, struct error *error);
