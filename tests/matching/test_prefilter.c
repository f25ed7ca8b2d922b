/* The prefilter, against the full comparison. */
#include "matching/matcher/judge.h"
#include "tests/matching/harness.h"
#include "tests/support/test.h"

TEST_EACH(it_drops_most_strangers_and_no_match, 3)
{
    const struct matcher *matcher = harness_learn_generated(_i);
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
