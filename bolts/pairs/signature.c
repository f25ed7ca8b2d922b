#include "bolts/pairs/signature.h"

#include "bolts/pairs/member_queue.h"
#include "common/base/numbers.h"
#include "common/base/prefetch.h"

#define TERM_BITS 240

/* The loader picks the version with the popcnt instruction where the processor has it. It does so before
 * ThreadSanitizer has started, and would crash it. */
#if defined(__x86_64__) && !defined(__POPCNT__) && !defined(__SANITIZE_THREAD__)
#define WITH_POPCOUNT __attribute__((target_clones("popcnt", "default")))
#else
#define WITH_POPCOUNT
#endif

struct signature signature_of(const uint32_t *term_ids, uint32_t count)
{
    struct signature signature = {{0, 0, 0, (uint64_t)count << 48}};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bit = scale_u32(term_ids[i] * 0x9e3779b1U, TERM_BITS);
        signature.words[bit / 64] ^= (uint64_t)1 << bit % 64;
    }
    return signature;
}

/* Jaccard >= t exactly when the differing terms are at most (|x| + |y|) (1 - t) / (1 + t). */
WITH_POPCOUNT static size_t sift(const struct signature *signatures, uint32_t own, struct ratio threshold,
                                 uint32_t *members, size_t count)
{
    const struct signature x = signatures[own];
    const uint64_t one_plus_t = threshold.denominator + threshold.numerator;
    const uint64_t one_minus_t = threshold.denominator - threshold.numerator;
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        prefetch(&signatures[min_u32(members[i + MEMBERS_AHEAD], own)]);
        const struct signature *y = &signatures[members[i]];
        int differing = __builtin_popcountll(x.words[0] ^ y->words[0]) +
                        __builtin_popcountll(x.words[1] ^ y->words[1]) +
                        __builtin_popcountll(x.words[2] ^ y->words[2]) +
                        __builtin_popcountll((x.words[3] ^ y->words[3]) << 16);
        if ((uint64_t)differing * one_plus_t <= (signature_size(&x) + signature_size(y)) * one_minus_t)
            members[kept_count++] = members[i];
    }
    return kept_count;
}

/* Clang 14 cannot call a function with several versions from another file. */
size_t signatures_sift(const struct signature *signatures, uint32_t own, struct ratio threshold,
                       uint32_t *members, size_t count)
{
    return sift(signatures, own, threshold, members, count);
}

/* Ids are handed out in order, so their low bits are as good as a hash. */
void footprint_mark(struct footprint *footprint, const uint16_t *term_ids, uint32_t count, bool on)
{
    for (uint32_t i = 0; i < count; i++)
        footprint->marks[term_ids[i] % sizeof footprint->marks] = on;
}

uint32_t footprint_overlap(const struct footprint *footprint, const uint16_t *term_ids, uint32_t count)
{
    uint32_t overlap = 0;
    for (uint32_t i = 0; i < count; i++)
        overlap += footprint->marks[term_ids[i] % sizeof footprint->marks];
    return overlap;
}
