/* A set of CPFs in memory: an array of bits for each dose, called a layer. In an exact set a CPF's base is
 * the position of its bit; otherwise each layer is a Bloom filter. */
#pragma once

#include "common/base/error.h"
#include "common/containers/array.h"
#include "cpf/bloom.h"
#include "cpf/dose.h"
#include "cpf/number.h"

#define CPF_SET_MOST_DOSES 64
#define CPF_SET_MOST_CAPACITY 1e10
#define CPF_SET_MOST_BITS ((uint64_t)1 << 37)
#define CPF_SHAPE_EXACT ((struct bloom_shape){.capacity = CPF_BASES, .bits = CPF_BASES})

struct cpf_layer {
    char dose[DOSE_NAME_BYTES]; /* empty in a set that does not go by dose */
    uint64_t ones;              /* the bits that were set when it was last read or saved */
    uint8_t *bits;
};

/* With its shape given and the rest zeroed, it is empty. */
struct cpf_set {
    struct bloom_shape shape; /* of each layer */
    bool by_dose;
    bool is_delta;
    uint32_t day; /* the date of its data, in days from 1970 */
    /* An edition identifies one saved version of a set: it is a hash of the content. A whole set lists every
     * edition whose CPFs it includes, with its own last. A delta lists two: the edition that it applies to,
     * and the one that results. */
    u64_array editions;
    uint32_t layer_count;
    struct cpf_layer layers[CPF_SET_MOST_DOSES];
};

static inline bool cpf_set_is_exact(const struct cpf_set *set)
{
    return !set->shape.hashes;
}

void cpf_set_free(struct cpf_set *set);

/* The size of each layer's `bits`: whole blocks. */
size_t cpf_set_layer_bytes(const struct cpf_set *set);
/* NULL if there is none. */
const struct cpf_layer *cpf_set_find_layer(const struct cpf_set *set, const char *dose);
/* Makes the layer if it is new. NULL if there would be too many. */
struct cpf_layer *cpf_set_layer(struct cpf_set *set, const char *dose, struct error *error);

void cpf_set_add(const struct cpf_set *set, struct cpf_layer *layer, const uint32_t *bases, size_t count);
void cpf_set_has(const struct cpf_set *set, const struct cpf_layer *layer, const uint32_t *bases,
                 size_t count, bool *found);
/* Adds every CPF of an exact set, dose by dose. */
int cpf_set_add_exact(struct cpf_set *set, const struct cpf_set *exact, struct error *error);
/* Clears the bits that are set in `other`, of the same shape. Returns how many of those it did not have. */
uint64_t cpf_set_subtract(struct cpf_set *set, const struct cpf_set *other);

/* How many CPFs a layer held when it was last read or saved; for a Bloom filter, an estimate. */
uint64_t cpf_set_layer_size(const struct cpf_set *set, const struct cpf_layer *layer);

bool cpf_set_holds_edition(const struct cpf_set *set, uint64_t edition);
/* Puts `edition` last in the list. */
void cpf_set_note_edition(struct cpf_set *set, uint64_t edition);
/* The set's own edition; for a delta, the edition that it leads to. Only for a set that has been read or
 * saved. */
uint64_t cpf_set_edition(const struct cpf_set *set);
