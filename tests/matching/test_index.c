/* The role-key index: what it finds, and that it finds what a search through all the keys would. */
#include "matching/matcher/judge.h"
#include "tests/matching/crowd.h"
#include "tests/matching/harness.h"
#include "tests/support/test.h"

#define COLUMNS "n=full_name,b=birth_date,e=email,p=phone,a=address"

static struct matcher *open_crowd(unsigned count)
{
    struct matcher *matcher = harness_open(COLUMNS, ENTITY_PERSON);
    harness_skip_warm_up();
    char *rows = test_format("%s", crowd_of("$g $f|$b|$e|$p|$a", count));
    for (char *row; *(row = strsep(&rows, "\n"));)
        harness_add(strchr(row, ',') + 1, NO_RECORD);
    return matcher;
}

/* Among the records before `end`. */
static bool finds(const struct matcher *matcher, uint32_t record, uint32_t end, uint32_t wanted)
{
    struct workspace *workspace = matcher->workspaces[0];
    struct search search = {record, record_store_get(&matcher->store, record),
                            judge_keys(matcher, workspace, record), end, false};
    u32_array found = {0};
    index_search(&matcher->index, &matcher->store, &matcher->counts, &search, &workspace->searcher, &found);
    bool has_wanted = false;
    for (size_t i = 0; i < found.count; i++) {
        ck_assert(found.items[i] < end && found.items[i] != record);
        has_wanted |= found.items[i] == wanted;
    }
    array_free(&found);
    return has_wanted;
}

/* No two of a pair have a word in common. */
static const char *const written_otherwise[][2] = {
    {"Ysolde Quarrington||||", "Isolde Kuarrington||||"},
    {"|||+1 (503) 611-2048|", "|||5036112048|"},
    {"||ysolde.q+shop@mail.example||", "||YsoldeQ@postbox.test||"},
    {"Ysolde Quarrington|1931-03-25|||", "Ysolfe Quartingtom|19310325|||"},
    {"||||4471 Hollyhock Lane", "||||04471 Holihock Ln"},
};

TEST_EACH(a_record_is_found_by_a_value_that_is_written_otherwise, COUNT_OF(written_otherwise))
{
    const struct matcher *matcher = open_crowd(200);
    uint32_t first = record_store_count(&matcher->store);
    harness_add(written_otherwise[_i][0], NO_RECORD);
    harness_add(written_otherwise[_i][1], NO_RECORD);
    ck_assert(finds(matcher, first + 1, NO_RECORD, first));
    ck_assert(finds(matcher, first, NO_RECORD, first + 1));
    ck_assert(!finds(matcher, first, first, first + 1));
    harness_close();
}

TEST(a_deleted_record_is_found_no_more)
{
    struct matcher *matcher = open_crowd(50);
    uint32_t first = record_store_count(&matcher->store);
    for (int copy = 0; copy < 3; copy++)
        harness_add("Ysolde Quarrington|1931-03-25||503-611-2048|", NO_RECORD);
    ck_assert(finds(matcher, first + 2, NO_RECORD, first));
    matcher_delete(matcher, first, NULL);
    ck_assert(!finds(matcher, first + 2, NO_RECORD, first));
    ck_assert(finds(matcher, first + 2, NO_RECORD, first + 1));
    harness_close();
}

#define RECORDS 400

/* The record that shares the most bits of keys with this one, by comparing all their keys; or NO_RECORD if
 * none shares enough, or two are level. */
static uint32_t best_by_all_keys(const u32_array *keys, uint32_t count, uint32_t record)
{
    double bits[2 * RECORDS] = {0}, best = 8, second = 0;
    for (size_t i = 0; i < keys[record].count; i++) {
        uint32_t holders[2 * RECORDS], found = 0;
        for (uint32_t other = 0; other < count; other++)
            for (size_t j = 0; j < keys[other].count && other != record; j++)
                if (keys[other].items[j] == keys[record].items[i])
                    holders[found++] = other;
        for (uint32_t holder = 0; holder < found; holder++)
            bits[holders[holder]] += log2((double)count / found);
    }
    uint32_t winner = NO_RECORD;
    for (uint32_t other = 0; other < count; other++) {
        second = fmax(second, fmin(best, bits[other]));
        winner = bits[other] > best ? other : winner;
        best = fmax(best, bits[other]);
    }
    return best > second + 1 ? winner : NO_RECORD;
}

TEST(the_record_with_the_most_telling_keys_in_common_is_among_those_found)
{
    const struct matcher *matcher = open_crowd(RECORDS);
    uint32_t count = record_store_count(&matcher->store), tried = 0, missed = 0;
    u32_array keys[2 * RECORDS] = {0};
    for (uint32_t record = 0; record < count; record++) {
        struct keys own = judge_keys(matcher, matcher->workspaces[0], record);
        memcpy(array_extend(&keys[record], own.count), own.items, own.count * sizeof *own.items);
    }
    for (uint32_t record = 0; record < count; record++) {
        uint32_t best = best_by_all_keys(keys, count, record);
        tried += best != NO_RECORD;
        missed += best != NO_RECORD && !finds(matcher, record, NO_RECORD, best);
    }
    ck_assert_uint_gt(tried, RECORDS / 5);
    ck_assert_uint_eq(missed, 0);
    for (uint32_t record = 0; record < count; record++)
        array_free(&keys[record]);
    harness_close();
}
