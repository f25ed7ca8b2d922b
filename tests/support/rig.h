/* Runs one bolt inside the test's process. */
#pragma once

#include "common/bolt.h"

struct rig {
    const struct bolt_type *type;
    struct bolt_context context;
    void *settings;
    uint64_t counters[BOLT_MOST_COUNTERS];
    struct bolt bolt;
    struct batch output;
};

/* With the bolt's defaults, but for `option`, unless that is NULL. */
void rig_open(struct rig *rig, const struct bolt_type *type, struct ratio threshold, const char *option,
              const char *value);
/* The same, for a bolt that needs more of a context than the threshold. */
void rig_open_with(struct rig *rig, const struct bolt_type *type, struct bolt_context context,
                   const char *option, const char *value);
void rig_close(struct rig *rig);

/* The output lives until the next call. */
const struct batch *rig_execute(struct rig *rig, const struct batch *input);
const struct batch *rig_flush(struct rig *rig);

uint64_t rig_counter(const struct rig *rig, const char *name);

/* A batch of the spout's terms, from lines such as "ana paz \nrui \n". The caller frees it. */
struct batch terms_batch(uint32_t first_record, const char *lines);
