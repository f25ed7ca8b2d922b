#include "bolts/bolts.h"
#include "bolts/pairs/signature.h"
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
                          (uint32_t)pair->keys[i]);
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

TEST(a_record_is_sorted_again_only_after_a_rank_in_it_has_changed)
{
    open_both("true");
    feed("ana paz \n");
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings"), 0); /* never paired, so never sorted */
    feed("ana paz \n");
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings"), 2);
    feed("ana paz \n"); /* counts of 3 rank with counts of 2 */
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings"), 3);
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings_avoided"), 2);
    ck_assert_str_eq(pairs_in(feed("ana \n")),
                     "0,3 [1 0] [0]\n1,3 [1 0] [0]\n2,3 [1 0] [0]\n"); /* ana reaches 4 */
    ck_assert_uint_eq(rig_counter(&pairs, "reorderings"), 7);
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
    static uint32_t ids[CORPUS_MOST_WORDS], members[CORPUS_MOST_RECORDS], kept[CORPUS_MOST_RECORDS];
    const struct corpus *corpus = corpus_make(&(struct random){(uint64_t)_i});
    for (uint32_t later = 0; later < corpus->count; later++) {
        uint32_t count = 0, partners = 0, kept_partners = 0;
        for (uint32_t word = 0; word < corpus->words; word++)
            if (corpus_has(corpus, later, word))
                ids[count++] = word;
        signatures[later] = signature_of(ids, count);
        for (uint32_t earlier = 0; earlier < later; earlier++)
            partners += corpus_matches(corpus, members[earlier] = earlier, later);
        for (size_t i =
                 signatures_sift(signatures, &signatures[later], corpus->threshold, members, later, kept);
             i--;)
            kept_partners += corpus_matches(corpus, kept[i], later);
        ck_assert_uint_eq(kept_partners, partners);
    }
}

static size_t candidates_of(const char *line)
{
    return count_lines(pairs_in(feed(line)));
}

/* Records 0 to 7 each share one term, of eight, with the records that follow. */
TEST(a_shortlist_has_one_unlikely_candidate_or_four_beside_a_likely_one)
{
    rig_open(&blocking, &blocking_bolt, (struct ratio){1, 10}, "block_cap", "16");
    rig_open(&pairs, &pairs_bolt, (struct ratio){1, 100}, "candidates", "24");
    for (int i = 0; i < 8; i++)
        feed(test_format("s%d a%d b%d c%d d%d e%d f%d g%d \n", i, i, i, i, i, i, i, i));
    ck_assert_uint_eq(candidates_of("s0 s1 s2 s3 s4 s5 s6 s7 \n"), 1);
    ck_assert_uint_eq(candidates_of("s0 s1 s2 s3 s4 s5 s6 s7 \n"), 1 + 4);
}
