/* The prefilter, against the full comparison. */
#include "matching/matcher/judge.h"
#include "matching/matcher/training.h"
#include "tests/matching/harness.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

/* Duplicates with up to eight changes, and the strangers among whom they are found. */
static struct matcher *learn_from_generated(int seed)
{
    doppel_ok("generate", "--originals", "250", "--duplicates", "250", "--changes-per-record", "8", "--seed",
              test_format("%d", seed + 1), "--out", "in.csv");
    char *lines = test_format("%s", process_output(WORDS("sed", "s/^[^,]*,//", "in.csv")));
    struct matcher *matcher = harness_open(strsep(&lines, "\n"), ENTITY_UNKNOWN);
    for (char *line; *(line = strsep(&lines, "\n"));) {
        for (char *comma; (comma = strchr(line, ','));)
            *comma = '|';
        harness_add(line, NO_RECORD);
    }
    assert_ok(training_run(matcher, &test_error));
    return matcher;
}

TEST_EACH(it_drops_most_strangers_and_no_match, 3)
{
    const struct matcher *matcher = learn_from_generated(_i);
    struct workspace *workspace = matcher->workspaces[0];
    unsigned pairs = 0, dropped = 0, links = 0, lost_links = 0;
    for (uint32_t later = 1; later < record_store_count(&matcher->store); later++)
        for (uint32_t earlier = 0; earlier < later; earlier++, pairs++) {
            struct verdict verdict;
            judge_probes(matcher, workspace, probe_of_stored(matcher, earlier),
                         probe_of_stored(matcher, later), &verdict);
            bool drops = prefilter_drops(&workspace->prefilter, &workspace->comparer);
            dropped += drops;
            links += verdict.kind == MATCH_LINK;
            lost_links += drops && verdict.kind == MATCH_LINK;
        }
    ck_assert_uint_gt(links, 250);
    ck_assert_uint_eq(lost_links, 0);
    ck_assert_uint_gt(dropped, pairs / 10 * 9);
    harness_close();
}
