#include "cpf/set.h"

#include <math.h>
#include <stdio.h>

#include "common/base/numbers.h"
#include "cpf/bits.h"
#include "cpf/block.h"

#define RUN 1024 /* CPFs hashed before their bits are touched */

void cpf_set_free(struct cpf_set *set)
{
    for (uint32_t i = 0; i < set->layer_count; i++)
        if (set->layers[i].bits)
            region_free(set->layers[i].bits, cpf_set_layer_bytes(set));
    array_free(&set->editions);
    set->layer_count = 0;
}

size_t cpf_set_layer_bytes(const struct cpf_set *set)
{
    return (set->shape.bits + BLOCK_BITS - 1) / BLOCK_BITS * BLOCK_BYTES;
}

const struct cpf_layer *cpf_set_find_layer(const struct cpf_set *set, const char *dose)
{
    for (uint32_t i = 0; i < set->layer_count; i++)
        if (!strcmp(set->layers[i].dose, dose))
            return &set->layers[i];
    return NULL;
}

struct cpf_layer *cpf_set_layer(struct cpf_set *set, const char *dose, struct error *error)
{
    const struct cpf_layer *known = cpf_set_find_layer(set, dose);
    if (known)
        return &set->layers[known - set->layers];
    if (set->layer_count == CPF_SET_MOST_DOSES) {
        error_format(error, STATUS_USAGE,
                     "there are more than %d different doses, such as \"%s\"; is that the column of doses?",
                     CPF_SET_MOST_DOSES, dose);
        return NULL;
    }
    struct cpf_layer *layer = &set->layers[set->layer_count++];
    *layer = (struct cpf_layer){.bits = region_zeroed(cpf_set_layer_bytes(set))};
    snprintf(layer->dose, sizeof layer->dose, "%s", dose);
    return layer;
}

static size_t hash_run(const uint32_t *bases, size_t count, struct bloom_hash *hashes)
{
    count = min_size(count, RUN);
    for (size_t i = 0; i < count; i++)
        hashes[i] = bloom_hash_number(bases[i]);
    return count;
}

void cpf_set_add(const struct cpf_set *set, struct cpf_layer *layer, const uint32_t *bases, size_t count)
{
    if (cpf_set_is_exact(set)) {
        for (size_t i = 0; i < count; i++)
            bits_set(layer->bits, bases[i]);
        return;
    }
    struct bloom_hash hashes[RUN];
    for (size_t first = 0; first < count; first += RUN)
        bloom_insert_many(layer->bits, set->shape, hashes, hash_run(bases + first, count - first, hashes));
}

void cpf_set_has(const struct cpf_set *set, const struct cpf_layer *layer, const uint32_t *bases,
                 size_t count, bool *found)
{
    if (cpf_set_is_exact(set)) {
        for (size_t i = 0; i < count; i++)
            found[i] = bits_get(layer->bits, bases[i]);
        return;
    }
    struct bloom_hash hashes[RUN];
    for (size_t first = 0; first < count; first += RUN)
        bloom_has_many(layer->bits, set->shape, hashes, hash_run(bases + first, count - first, hashes),
                       found + first);
}

static void add_bitmap(const struct cpf_set *set, struct cpf_layer *layer, const uint8_t *bitmap)
{
    uint32_t bases[RUN];
    size_t count = 0;
    for (uint32_t first = 0; first < CPF_BASES; first += 64) {
        for (uint64_t word = bits_word(bitmap + first / 8); word; word &= word - 1)
            bases[count++] = first + (uint32_t)__builtin_ctzll(word);
        if (count > RUN - 64) {
            cpf_set_add(set, layer, bases, count);
            count = 0;
        }
    }
    cpf_set_add(set, layer, bases, count);
}

int cpf_set_add_exact(struct cpf_set *set, const struct cpf_set *exact, struct error *error)
{
    for (uint32_t i = 0; i < exact->layer_count; i++) {
        struct cpf_layer *layer = cpf_set_layer(set, exact->layers[i].dose, error);
        if (!layer)
            return -1;
        add_bitmap(set, layer, exact->layers[i].bits);
    }
    return 0;
}

uint64_t cpf_set_subtract(struct cpf_set *set, const struct cpf_set *other)
{
    uint64_t lacking = 0;
    size_t size = cpf_set_layer_bytes(set);
    for (const struct cpf_layer *theirs = other->layers; theirs < other->layers + other->layer_count;
         theirs++) {
        const struct cpf_layer *ours = cpf_set_find_layer(set, theirs->dose);
        for (size_t at = 0; at < size; at += 8) {
            uint64_t taken = bits_word(theirs->bits + at), had = ours ? bits_word(ours->bits + at) : 0;
            if (taken & ~had)
                lacking += (uint64_t)__builtin_popcountll(taken & ~had);
            if (taken & had)
                bits_put_word(ours->bits + at, had & ~taken);
        }
    }
    return lacking;
}

uint64_t cpf_set_layer_size(const struct cpf_set *set, const struct cpf_layer *layer)
{
    return cpf_set_is_exact(set) ? layer->ones
                                 : (uint64_t)round(bloom_keys_for_ones(set->shape, layer->ones));
}

bool cpf_set_holds_edition(const struct cpf_set *set, uint64_t edition)
{
    for (size_t i = 0; i < set->editions.count; i++)
        if (set->editions.items[i] == edition)
            return true;
    return false;
}

void cpf_set_note_edition(struct cpf_set *set, uint64_t edition)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->editions.count; i++)
        if (set->editions.items[i] != edition)
            set->editions.items[kept++] = set->editions.items[i];
    set->editions.count = kept;
    array_push(&set->editions, edition);
}

uint64_t cpf_set_edition(const struct cpf_set *set)
{
    return set->editions.items[set->editions.count - 1];
}
