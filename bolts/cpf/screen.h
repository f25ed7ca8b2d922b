/* The first stage: Bloom filters that tell most new keys from repeats without asking Redis.
 *
 * When a filter reaches its capacity, another joins it with twice the capacity and half the false positives
 * (Almeida et al., "Scalable Bloom Filters"). However long the stream, the false positives thus stay under
 * about twice the first filter's. */
#pragma once

#include "common/containers/array.h"
#include "cpf/bloom.h"

struct screen_filter {
    struct bloom_shape shape;
    uint8_t *bits;
    uint64_t keys, ones;
};

/* Zeroed, it can be freed. */
struct screen {
    ARRAY(struct screen_filter) filters;
};

void screen_open(struct screen *screen, struct bloom_shape first);
void screen_free(struct screen *screen);

/* False if the key is surely new; it is then added. */
bool screen_may_have(struct screen *screen, const char *key, size_t length);

/* The chance that the next new key passes for an old one. */
double screen_false_positive_rate(const struct screen *screen);
