#include "bolts/bolts.h"
#include "common/tuples/blocks.h"
#include "tests/support/corpus.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

static void check_members(const struct corpus *corpus, const struct blocked_record *blocked, uint32_t later)
{
    bool offered[CORPUS_MOST_RECORDS] = {0};
    for (uint32_t i = 0; i < blocked->member_count; i++) {
        if (blocked_members(blocked)[i] >= later)
            ck_abort_msg("record %u is offered one that is not earlier", later);
        offered[blocked_members(blocked)[i]] = true;
    }
    if (blocked->record != later || blocked->term_count != corpus_overlap(corpus, later, later))
        ck_abort_msg("record %u has the wrong number or size", later);
    for (uint32_t earlier = 0; earlier < later; earlier++)
        if (!offered[earlier] && corpus_matches(corpus, earlier, later))
            ck_abort_msg("record %u is not offered its partner %u", later, earlier);
}

TEST_EACH(every_true_partner_is_among_the_members, 20)
{
    struct random random = {(uint64_t)_i};
    for (int round = 0; round < 30; round++) {
        const struct corpus *corpus = corpus_make(&random);
        struct buffer lines = {0};
        for (uint32_t record = 0; record < corpus->count; record++)
            corpus_append_words(corpus, record, &lines);
        struct batch input = terms_batch(0, test_keep_text(&lines));
        struct rig rig;
        rig_open(&rig, &blocking_bolt, corpus->threshold, "class_records", round % 2 ? "5" : "1000000");
        const struct batch *output = rig_execute(&rig, &input);
        uint32_t later = 0;
        for (const struct blocked_record *blocked = NULL;
             (blocked = blocked_next(&output->parts[PART_BLOCKS], blocked));)
            check_members(corpus, blocked, later++);
        ck_assert_uint_eq(later, corpus->count);
        rig_close(&rig);
        batch_free(&input);
    }
}

static size_t members_offered(struct rig *rig, uint32_t first_record, const char *lines, uint32_t flags)
{
    struct batch input = terms_batch(first_record, lines);
    input.header.flags = flags;
    const struct batch *output = rig_execute(rig, &input);
    size_t count = 0;
    for (const struct blocked_record *blocked = NULL;
         (blocked = blocked_next(&output->parts[PART_BLOCKS], blocked));)
        count += blocked->member_count;
    batch_free(&input);
    return count;
}

/* Each term is in a hundredth of the records, so even the best single-term probe reads five such blocks. */
TEST(pair_blocks_offer_far_fewer_members_than_term_blocks_would)
{
    enum {
        RECORDS = 3000,
        FIELDS = 14
    };
    struct random random = {1};
    struct buffer lines = {0};
    for (int i = 0; i < RECORDS * FIELDS; i++)
        buffer_format(&lines, "f%dv%u %s", i % FIELDS, random_below(&random, 100),
                      i % FIELDS == FIELDS - 1 ? "\n" : "");
    struct rig rig;
    rig_open(&rig, &blocking_bolt, (struct ratio){1, 2}, NULL, NULL);
    size_t by_term_blocks = (size_t)RECORDS * RECORDS / 2 / 100 * 5;
    ck_assert_uint_lt(members_offered(&rig, 0, test_keep_text(&lines), 0), by_term_blocks / 2);
    rig_close(&rig);
}

TEST(a_replay_is_indexed_but_not_probed_and_a_query_the_reverse)
{
    struct rig rig;
    rig_open(&rig, &blocking_bolt, (struct ratio){1, 2}, NULL, NULL);
    ck_assert_uint_eq(members_offered(&rig, 0, "ana \nana \n", BATCH_REPLAY), 0);
    ck_assert_uint_eq(members_offered(&rig, 2, "ana \n", BATCH_QUERY), 2);
    ck_assert_uint_eq(members_offered(&rig, 2, "rui \n", BATCH_QUERY), 0);
    ck_assert_uint_eq(members_offered(&rig, 2, "ana \nrui \n", 0), 2);
    rig_close(&rig);
}

/* Terms of every length around the eight bytes of a key, which differ only in their last byte or in length.
 * Some records have more terms than the quick sort takes. */
TEST_EACH(terms_keep_their_ids_and_come_once_rarest_first, 2)
{
    enum {
        TERMS = 20 * 6,
        RECORDS = 300
    };
    uint32_t counts[TERMS] = {0}, term_of_id[TERMS], known = 0, wrong = 0;
    struct random random = {1};
    struct rig rig;
    rig_open(&rig, &blocking_bolt, (struct ratio){1, 2}, "block_cap", _i ? "16" : "0");
    for (uint32_t record = 0; record < RECORDS; record++) {
        struct buffer line = {0};
        bool has[TERMS] = {0};
        uint32_t distinct = 0;
        for (uint32_t left = random_below(&random, 1 + record); left; left--) {
            uint32_t term = random_below(&random, 1 + random_below(&random, TERMS));
            buffer_format(&line, "%.*s%u%c", (int)term / 6, "abcdefghijklmnopqrstu", term % 6,
                          left % 3 ? ' ' : '\t');
            if (!has[term] && !counts[term])
                term_of_id[known++] = term;
            distinct += !has[term];
            has[term] = true;
        }
        buffer_append_byte(&line, '\n');
        struct batch input = terms_batch(record, test_keep_text(&line));
        const struct blocked_record *blocked =
            blocked_next(&rig_execute(&rig, &input)->parts[PART_BLOCKS], NULL);
        wrong += blocked->term_count != distinct;
        for (uint32_t i = 0, least = 0; i < blocked->term_count; i++) {
            uint32_t id = blocked->words[i] & ~TERM_IS_DEPENDENT;
            if (id >= known || !has[term_of_id[id]] || counts[term_of_id[id]] < least)
                ck_abort_msg("term %u of record %u is wrong", i, record);
            has[term_of_id[id]] = false;
            least = counts[term_of_id[id]]++;
        }
        batch_free(&input);
    }
    ck_assert_uint_eq(wrong, 0);
    rig_close(&rig);
}
