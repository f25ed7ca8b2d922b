/* Every pair of sets over a small alphabet, through each filter bolt on its own. */
#include "bolts/bolts.h"
#include "common/tuples/filters.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

#define ALPHABET 9

static const struct ratio thresholds[] = {{1, 10}, {1, 4}, {1, 3}, {2, 5}, {1, 2},
                                          {3, 5},  {2, 3}, {3, 4}, {8, 9}, {1, 1}};

/* Each record's number is its set of terms, as bits. */
static void add_pair(struct batch *batch, uint32_t earlier, uint32_t later)
{
    struct pair *pair = pair_append(&batch->parts[PART_PAIRS],
                                    (struct pair_side){earlier, (uint32_t)__builtin_popcount(earlier)},
                                    (struct pair_side){later, (uint32_t)__builtin_popcount(later)});
    term_key *key = pair->keys;
    for (uint64_t bits = (uint64_t)later << 32 | earlier; bits; bits &= bits - 1)
        *key++ = (term_key)__builtin_ctzll(bits) % 32;
}

static bool truly_match(uint32_t a, uint32_t b, struct ratio threshold)
{
    return (uint64_t)__builtin_popcount(a & b) * threshold.denominator >=
           (uint64_t)__builtin_popcount(a | b) * threshold.numerator;
}

static struct batch all_pairs(struct ratio threshold, size_t *matches)
{
    struct batch batch = {0};
    *matches = 0;
    for (uint32_t later = 1; later < 1 << ALPHABET; later++) {
        for (uint32_t earlier = 1; earlier < 1 << ALPHABET; earlier++) {
            add_pair(&batch, earlier, later);
            *matches += truly_match(earlier, later, threshold);
        }
    }
    return batch;
}

TEST_EACH(length_and_prefix_keep_every_true_pair, 2 * COUNT_OF(thresholds))
{
    struct ratio threshold = thresholds[_i / 2];
    size_t matches, kept = 0;
    struct batch input = all_pairs(threshold, &matches);
    struct rig rig;
    rig_open(&rig, _i % 2 ? &length_bolt : &prefix_bolt, threshold, NULL, NULL);
    const struct batch *output = rig_execute(&rig, &input);
    for (const struct pair *pair = NULL; (pair = pair_next(&output->parts[PART_PAIRS], pair));)
        kept += truly_match(pair->earlier.record, pair->later.record, threshold);
    ck_assert_uint_eq(kept, matches);
    rig_close(&rig);
    batch_free(&input);
}

TEST_EACH(suffix_emits_exactly_the_true_pairs_with_their_similarity, COUNT_OF(thresholds))
{
    size_t matches, right = 0;
    struct batch input = all_pairs(thresholds[_i], &matches);
    struct rig rig;
    rig_open(&rig, &suffix_bolt, thresholds[_i], NULL, NULL);
    const struct batch *output = rig_execute(&rig, &input);
    ck_assert_uint_eq(BATCH_COUNT(output, PART_MATCHES, struct match), matches);
    for (size_t i = 0; i < matches; i++) {
        struct match match = BATCH_ITEMS(output, PART_MATCHES, struct match)[i];
        right += truly_match(match.earlier, match.later, thresholds[_i]) &&
                 match.score == (double)__builtin_popcount(match.earlier & match.later) /
                                    __builtin_popcount(match.earlier | match.later);
    }
    ck_assert_uint_eq(right, matches);
    rig_close(&rig);
    batch_free(&input);
}

/* The lowest bit is the rarest term. */
static const struct {
    uint32_t earlier, later;
    bool length, prefix, suffix;
} verdicts[] = {
    {0x01f, 0x01f, true, true, true},   {0x003, 0x01f, false, false, false}, /* 2 terms against 5 */
    {0x1c3, 0x1cc, true, false, false}, /* the two rarest terms of each differ */
    {0x1f3, 0x3f4, true, false, false}, /* the same, with the first shared term just past a prefix */
    {0x01f, 0x03e, true, false, false}, /* the prefixes meet, but too late: the position filter */
    {0x01f, 0x1c3, true, true, false},  /* equal prefixes, and suffixes far apart */
};

TEST_EACH(each_filter_drops_what_it_is_for, COUNT_OF(verdicts))
{
    const struct ratio threshold = {4, 5};
    struct batch batch = {0};
    add_pair(&batch, verdicts[_i].earlier, verdicts[_i].later);
    const struct pair *pair = pair_next(&batch.parts[PART_PAIRS], NULL);
    ck_assert_int_eq(filter_length(pair, threshold), verdicts[_i].length);
    ck_assert_int_eq(filter_prefix(pair, threshold), verdicts[_i].prefix);
    ck_assert_int_eq(filter_suffix(pair, threshold), verdicts[_i].suffix);
    batch_free(&batch);
}
