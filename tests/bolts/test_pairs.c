#include "bolts/bolts.h"
#include "bolts/pairs/member_queue.h"
#include "bolts/pairs/term_sets.h"
#include "bolts/pairs/term_weights.h"
#include "common/tuples/pair.h"
#include "redis/writes.h"
#include "tests/support/corpus.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

static struct rig blocking, pairs;
static uint32_t next_record;

static void open_both(const char *signature)
{
    rig_open(&blocking, &blocking_bolt, (struct ratio){1, 2}, NULL, NULL);
    rig_open(&pairs, &pairs_bolt, (struct ratio){1, 2}, "signature", signature);
}

static const struct batch *feed_deleting(const char *lines, const uint32_t *deleted)
{
    struct batch input = terms_batch(next_record, lines);
    next_record += input.header.record_count;
    rig_execute(&blocking, &input);
    batch_free(&input);
    if (deleted)
        buffer_append(&blocking.output.parts[PART_DELETIONS], deleted, sizeof *deleted);
    return rig_execute(&pairs, &blocking.output);
}

static const struct batch *feed(const char *lines)
{
    return feed_deleting(lines, NULL);
}

/* "0,2 [1 0] [0]": the records, then each one's term ids in the order sent. */
static const char *pairs_in(const struct batch *batch)
{
    struct buffer text = {0};
    for (const struct pair *pair = NULL; (pair = pair_next(&batch->parts[PART_PAIRS], pair));) {
        buffer_format(&text, "%u,%u", pair->earlier.record, pair->later.record);
        for (uint32_t i = 0; i < pair->earlier.term_count + pair->later.term_count; i++)
            buffer_format(&text, "%s%u",
                          !i                              ? " ["
                          : i == pair->earlier.term_count ? "] ["
                                                          : " ",
                          term_key_id(pair->keys[i]));
        buffer_append_text(&text, "]\n");
    }
    return test_keep_text(&text);
}

/* "HSET ana 2 paz 1\n" */
static const char *writes_in(const struct batch *batch)
{
    struct buffer text = {0};
    struct written command;
    for (size_t offset = 0; writes_next(&batch->parts[PART_WRITES], &offset, &command);
         buffer_append_byte(&text, '\n')) {
        buffer_append_text(&text, write_verb_name(command.verb));
        for (char *at = (char *)command.arguments; at < command.arguments + command.size;) {
            int length = (int)strtol(at + 1, &at, 10);
            buffer_format(&text, " %.*s", length, at + 2);
            at += length + 4;
        }
    }
    return test_keep_text(&text);
}

TEST(each_partner_is_sent_once_with_terms_rarest_first)
{
    open_both("true");
    feed("common \ncommon x1 x2 \ncommon y1 y2 \n");
    ck_assert_str_eq(pairs_in(feed("common ana paz \npaz ana common \n")), "3,4 [5 6 0] [5 6 0]\n");
}

TEST(a_record_is_sorted_again_only_after_its_ranks_have_changed_order)
{
    open_both("true");
    feed("ana paz \n");
    ck_assert_str_eq(pairs_in(feed("ana \n")), "0,1 [1 0] [0]\n"); /* ana has become the more frequent */
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings"), 1);
    feed("ana \nana \n"); /* and rises by another rank */
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings"), 1);
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings_avoided"), 1 + 3 + 4);
    for (int i = 0; i < 7; i++)
        feed(test_format("paz a%d b%d c%d d%d \n", i, i, i, i));
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings"), 1); /* never paired, so never sorted */
    assert_contains(pairs_in(feed("ana \n")), "0,11 [0 1] [0]\n");
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings"), 2);
}

/* Ids of every width, with ranks that put them in any order. */
TEST(a_records_terms_come_back_whole_and_in_order_of_rank)
{
    enum {
        KNOWN = 70000,
        MOST = 12
    };
    struct random random = {1};
    struct frequencies frequencies;
    struct term_sets sets = {0};
    const char text[] = "t";
    frequencies_init(&frequencies, (struct shard){0}, 1);
    for (uint32_t id = 0; id < KNOWN; id++)
        for (uint32_t left = 1 + random_below(&random, 5); left; left--)
            frequencies_count(&frequencies, &id, 1, text, text + sizeof text);
    uint32_t wrong = 0;
    for (uint32_t record = 0; record < 3000; record++) {
        static const uint32_t least_ids[] = {0, 0, 65530, 65530, (1U << KEY_ID_BITS) - 6, INT32_MAX - 12};
        uint32_t ids[MOST], keys[MOST], count = random_below(&random, MOST);
        for (uint32_t i = 0; i < count; i++)
            ids[i] = least_ids[random_below(&random, COUNT_OF(least_ids))] + i;
        term_sets_add(&sets, ids, count);
        sort_u32(ids, count);
        for (int pairing = 0; pairing < 2; pairing++) {
            term_sets_keys(&sets, &frequencies, record, keys);
            for (uint32_t i = 0, least = 0; i < count; i++) {
                keys[i] = term_key_id(keys[i]);
                uint32_t rank = floor_log2(frequencies_get(&frequencies, keys[i]) | 1);
                wrong += rank < least;
                least = rank;
            }
            sort_u32(keys, count);
            wrong += memcmp(keys, ids, count * sizeof *ids) != 0;
        }
    }
    ck_assert_uint_eq(wrong, 0);
    term_sets_free(&sets);
    frequencies_free(&frequencies);
}

TEST(vector_and_portable_code_sum_the_weights_of_the_shared_terms)
{
    enum {
        TERMS = 60
    };
    static struct term_weights weights;
    struct random random = {1};
    uint32_t wrong = 0;
    for (int round = 0; round < 5000; round++) {
        uint16_t lows[TERMS];
        uint32_t count = 0, shared = 0, own_share = random_below(&random, TERMS),
                 other_share = random_below(&random, TERMS);
        for (uint32_t term = 0; term < TERMS; term++) {
            uint32_t weight = random_below(&random, TERMS) < own_share ? random_below(&random, 256) : 0;
            term_weights_add(&weights, 1111 * term, (uint8_t)weight);
            term_weights_add(&weights, 1111 * term + 0x10000, weight ? 1 : 0); /* the same low half again */
            if (random_below(&random, TERMS) < other_share) {
                lows[count++] = (uint16_t)(1111 * term);
                shared += weight;
            }
        }
        wrong += term_weights_shared(&weights, lows, count) != shared;
        wrong += term_weights_shared_portably(&weights, lows, count) != shared;
        term_weights_clear(&weights);
    }
    ck_assert_uint_eq(wrong, 0);
    term_weights_free(&weights);
}

TEST_EACH(the_signature_drops_a_hopeless_member_unless_it_is_off, 2)
{
    open_both(_i ? "true" : "false");
    feed("ana a1 a2 a3 \nrui b1 b2 b3 b4 b5 b6 b7 b8 b9 \n");
    ck_assert_uint_eq(count_lines(pairs_in(feed("ana rui \n"))) > 0, !_i);
}

TEST(a_term_is_written_with_its_second_record_and_later_counts_together)
{
    open_both("true");
    ck_assert_str_eq(writes_in(feed("ana \n")), "");
    ck_assert_str_eq(writes_in(feed("ana \n")), "HSET ana 2\n");
    feed("ana \nana \n");
    const char *on_time = writes_in(&pairs.output); /* where a slow machine has made the write fall due */
    ck_assert_str_eq(test_format("%s%s", on_time, writes_in(rig_flush(&pairs))), "HSET ana 4\n");
    ck_assert_str_eq(writes_in(rig_flush(&pairs)), "");
}

TEST(a_deleted_record_pairs_with_nothing_and_its_terms_are_discounted)
{
    open_both("false");
    feed("ana \nana secret \nana other words \nsecret and more words \n");
    rig_flush(&pairs);
    ck_assert_str_eq(writes_in(feed_deleting("", &(uint32_t){1})), "HSET ana 2\nHDEL secret\n");
    const char *later = pairs_in(feed("ana secret \n"));
    assert_contains(later, "0,4 ");
    assert_lacks(later, "1,4 ");
}

TEST_EACH(a_signature_never_drops_a_true_pair, 30)
{
    static struct signature signatures[CORPUS_MOST_RECORDS];
    static uint32_t ids[CORPUS_MOST_WORDS], members[CORPUS_MOST_RECORDS + MEMBERS_AHEAD];
    const struct corpus *corpus = corpus_make(&(struct random){(uint64_t)_i});
    for (uint32_t later = 0; later < corpus->count; later++) {
        uint32_t count = 0, partners = 0, kept_partners = 0;
        for (uint32_t word = 0; word < corpus->words; word++)
            if (corpus_has(corpus, later, word))
                ids[count++] = word;
        signatures[later] = signature_of(ids, count);
        for (uint32_t earlier = 0; earlier < later; earlier++)
            partners += corpus_matches(corpus, members[earlier] = earlier, later);
        for (size_t i = signatures_sift(signatures, later, corpus->threshold, members, later); i--;)
            kept_partners += corpus_matches(corpus, members[i], later);
        ck_assert_uint_eq(kept_partners, partners);
    }
}

static void open_bounded(const char *candidates)
{
    rig_open(&blocking, &blocking_bolt, (struct ratio){1, 10}, "block_cap", "16");
    rig_open(&pairs, &pairs_bolt, (struct ratio){1, 100}, "candidates", candidates);
}

static size_t candidates_of(const char *line)
{
    return count_lines(pairs_in(feed(line)));
}

/* Records 0 to 7 each share one term, of eight, with the records that follow. */
TEST(a_shortlist_has_one_unlikely_candidate_or_four_beside_a_likely_one)
{
    open_bounded("24");
    for (int i = 0; i < 8; i++)
        feed(test_format("s%d a%d b%d c%d d%d e%d f%d g%d \n", i, i, i, i, i, i, i, i));
    ck_assert_uint_eq(candidates_of("s0 s1 s2 s3 s4 s5 s6 s7 \n"), 1);
    ck_assert_uint_eq(candidates_of("s0 s1 s2 s3 s4 s5 s6 s7 \n"), 1 + 4);
}

/* The first record shares two cells with the last. The next ones share two words that are as rare, but in one
 * cell. */
TEST(words_that_go_together_in_a_cell_count_for_less_than_as_many_cells)
{
    open_bounded("1");
    feed("ana\tpaz\ta1\t\n");
    for (int i = 0; i < 3; i++)
        feed(test_format("b%d\tc%d\tyacht club\t\nana\td%d\te%d\t\nf%d\tpaz\tg%d\t\n", i, i, i, i, i, i));
    for (int i = 0; i < 100; i++)
        feed(test_format("other%d\t\n", i));
    ck_assert_int_eq(strncmp(pairs_in(feed("ana\tpaz\tyacht club\t\n")), "0,110 ", 6), 0);
}

TEST(a_term_whose_only_record_was_deleted_is_still_written_by_name)
{
    open_both("true");
    feed("ana \n");
    ck_assert_str_eq(writes_in(feed_deleting("ana \n", &(uint32_t){0})), "");
    ck_assert_str_eq(writes_in(feed("ana \n")), "HSET ana 2\n");
}
