/* The page's changes do no harm through two tabs, double clicks, cut connections and restarts. */
#include "tests/server/visit.h"
#include "tests/support/test.h"

static const char people[] = "id,name,phone,town\n"
                             "a1,Ana Paz,32214567,Olinda\n"
                             "a2,Ana Paz,32214567,Olinda\n"
                             "a3,Ana Paz,32214567,Olinda\n"
                             "b1,Rui Luz,38749953,Recife\n"
                             "c1,Zuleide Quaresma,35550101,Natal\n"
                             "d1,Otto Brandt,36660202,Belem\n";

/* The server gets the next requests to this route, but the page does not get their replies. */
static void cut_replies(struct browser *browser, const char *route, int count)
{
    browser_await(browser,
                  test_format("((real, left) => window.fetch = async (address, options) => {"
                              "const response = await real(address, options);"
                              "if (options.method == 'POST' && address.startsWith('api/%s') && left-- > 0)"
                              "  throw new TypeError('cut');"
                              "return response; })(window.fetch.bind(window), %d)",
                              route, count));
}

static void propose_merge(struct browser *browser, const char *id)
{
    browser_click(browser, "input[type=search]", "");
    browser_type(browser, test_format("%s\r", id));
    browser_click(browser, ".results button", "Compare");
    browser_find(browser, "button", "Merge the two");
}

static const char *cluster_of(const struct visit *visit, const char *id)
{
    return pick(api_get(&visit->api, test_format("/api/cluster?id=%s", id)), "records.*.id");
}

static void take_out_through_a_double_click_and_a_cut(struct visit *visit)
{
    struct browser *browser = &visit->browser;
    visit_open(visit, "#/cluster?id=a1");
    browser_click(browser, "[aria-label='Take out a1']", "");
    browser_click_again(browser, "button", "Take it out");
    cut_replies(browser, "decisions", 3);
    browser_click(browser, "button", "Take it out");
    browser_click(browser, ".failure button", "Try again");
    browser_find(browser, ".done", "a1 is out");
    browser_click_again(browser, "[aria-label='Take out a2']", "");
    ck_assert_str_eq(browser_await(browser, "String(all('.outcome, .outlet > .waiting').length)"), "0");
    ck_assert_str_eq(cluster_of(visit, "a2"), "a2 a3");
}

static void merge_from_a_stale_tab(struct visit *visit)
{
    struct browser *browser = &visit->browser;
    const char *stale = browser->tab;
    propose_merge(browser, "b1");
    browser_add_tab(browser);
    visit_open(visit, "#/cluster?id=b1"); /* it gets the token from the other tab */
    propose_merge(browser, "c1");
    browser_click(browser, "button", "Merge the two");
    browser_find(browser, "h1", "2 records");
    browser_turn_to(browser, stale);
    browser_click(browser, "button", "Merge the two");
    browser_find(browser, ".failure", "has changed since it was shown");
    ck_assert_str_eq(cluster_of(visit, "a2"), "a2 a3");
}

static void take_out_what_holds_a_cluster_together(struct visit *visit)
{
    struct browser *browser = &visit->browser;
    api_post(&visit->api, "/api/decisions", "{'decisions':[{'id_a':'b1','id_b':'d1','decision':'same'}]}");
    visit_open(visit, "#/cluster?id=b1");
    browser_click(browser, "[aria-label='Take out b1']", "");
    assert_contains(browser_find(browser, ".outcome", "fall into 2 clusters"),
                    "replaces 2 earlier decisions");
    browser_click(browser, "button", "Keep the rest together");
    browser_find(browser, ".outcome", "The other 2 records stay together");
    browser_click(browser, "button", "Take it out");
    browser_find(browser, ".done", "b1 is out");
    ck_assert_str_eq(cluster_of(visit, "c1"), "c1 d1");
}

static void undo_the_oldest_after_a_restart(struct visit *visit)
{
    struct browser *browser = &visit->browser;
    visit_restart(visit, true);
    browser_click(browser, "nav a", "Decisions");
    browser_find(browser, ".note", "3 decisions");
    browser_click(browser, "input[type=search]", "");
    browser_type(browser, "olinda\r");
    browser_find(browser, ".note", "1 decision found");
    assert_contains(browser_find(browser, ".entry", "a1 is different from 2 records"), "by page, 20");
    browser_click(browser, ".entry button", "Undo");
    browser_find(browser, ".done", "Withdrawn");
    ck_assert_str_eq(cluster_of(visit, "a2"), "a1 a2 a3");
    ck_assert_str_eq(cluster_of(visit, "c1"), "c1 d1");

    visit_open(visit, "#/cluster?id=d1");
    browser_click(browser, ".cluster .entry button", "Make different");
    browser_find(browser, "h1", "d1 1 record");
}

static void outlive_the_record_that_the_address_names(struct visit *visit)
{
    struct browser *browser = &visit->browser;
    visit_open(visit, "#/cluster?id=a1");
    browser_find(browser, "h1", "a1 3 records");
    api_expect(&visit->api, 200, "DELETE", "/api/records?id=a1", NULL);
    browser_click(browser, "[aria-label='Take out a3']", "");
    browser_click(browser, ".failure button", "Show it as it is now");
    browser_find(browser, "h1", "2 records");
}

static void correct_clusters(struct visit *visit)
{
    take_out_through_a_double_click_and_a_cut(visit);
    merge_from_a_stale_tab(visit);
    take_out_what_holds_a_cluster_together(visit);
    undo_the_oldest_after_a_restart(visit);
    outlive_the_record_that_the_address_names(visit);
}

static void answer_in_two_tabs(struct visit *visit)
{
    struct browser *browser = &visit->browser;
    const char *first = browser->tab;
    visit_open(visit, "#/review");
    visit_question(browser);
    browser_add_tab(browser);
    const char *second = browser->tab;
    visit_open(visit, "#/review");
    const char *pair = visit_question(browser);

    browser_turn_to(browser, first);
    /* A second key comes at the very moment when the next pair appears. */
    browser_await(browser,
                  "(new MutationObserver((_, self) => { self.disconnect(); document.body.dispatchEvent("
                  "new KeyboardEvent('keydown', {key: 'n', bubbles: true})); })"
                  ".observe(all('.stage')[0], {childList: true}), true)");
    cut_replies(browser, "decisions", 1);
    ck_assert_str_eq(visit_answer(browser, "y", "Stored for"), pair);
    visit_question(browser);
    ck_assert_uint_eq(count_lines(stored_decisions()), 1 + 1);

    browser_turn_to(browser, second);
    visit_answer(browser, "u", "decided meanwhile");
    assert_contains(stored_decisions(), test_format("%s,same,page", pair));
    visit_answer(browser, "n", "decided meanwhile");
    browser_click(browser, ".clash button", "Replace it with mine");
    browser_find(browser, ".controls .outlet", ": different.");

    browser_turn_to(browser, first);
    browser_type(browser, "b");
    browser_find(browser, ".controls .outlet", "nothing was undone");
    assert_contains(stored_decisions(), test_format("%s,different,page", pair));
    assert_contains(stored_decisions(), "Z,review\n");

    pair = visit_question(browser);
    api_expect(&visit->api, 200, "DELETE", test_format("/api/records?id=%s", strchr(pair, ',') + 1), NULL);
    visit_answer(browser, "y", "has been deleted");
    ck_assert_str_ne(visit_question(browser), pair);
}

static void apply_beside_an_audit(struct visit *visit)
{
    struct browser *browser = &visit->browser;
    const char *reviewing = browser->tab;
    browser_add_tab(browser);
    const char *auditing = browser->tab;
    visit_open(visit, "#/audit");
    browser_click(browser, "button", "Start");
    visit_answer(browser, "y", "Stored for");

    browser_turn_to(browser, reviewing);
    browser_click(browser, "button", "Apply to all records");
    browser_find(browser, ".outcome", "discards its estimate from 1 answer");
    cut_replies(browser, "apply", 1);
    browser_click(browser, ".outcome button", "and end the audit");
    browser_find(browser, ".done", "judged again");

    browser_turn_to(browser, auditing);
    const char *before = stored_decisions();
    visit_answer(browser, "y", "not stored");
    browser_find(browser, ".stage", "This audit has ended");
    browser_type(browser, "b"); /* the question could not be answered again */
    browser_find(browser, ".controls .outlet", "nothing was undone");
    ck_assert_str_eq(stored_decisions(), before);
}

/* One browser serves both states, since it is slow to start. */
TEST_EACH(changes_are_made_once_and_only_to_what_was_shown, BROWSER_KINDS)
{
    write_text("in.csv", people);
    struct visit visit = visit_start((enum browser_kind)_i, "dedup");
    correct_clusters(&visit);
    generate_records();
    visit_restart(&visit, false);
    answer_in_two_tabs(&visit);
    apply_beside_an_audit(&visit);
    visit_end(&visit);
}

TEST(a_role_is_corrected_after_a_preview_and_taken_back)
{
    generate_records();
    struct visit visit = visit_start(CHROMIUM, "dedup");
    struct browser *browser = &visit.browser;
    const char *answer = browser_find(browser, "h1", "duplicates among");
    browser_click(browser, "[aria-label$=' of soc_sec_id']", "");
    browser_await(browser, "all('select[name=role]').map(e => e.value = 'none').length");
    browser_click(browser, "button", "See what would change");
    browser_find(browser, ".outcome .groups tr", "rec-");
    ck_assert_str_eq(browser_find(browser, "h1", ""), answer);
    browser_click(browser, ".outcome button", "Apply");
    browser_find(browser, ".done", "judged again");
    browser_find(browser, "[aria-label$=' of soc_sec_id']", "none");
    browser_click(browser, ".done button", "Go back");
    browser_await(browser, "all('.done').length && !all('.done button').length");
    browser_find(browser, "[aria-label$=' of soc_sec_id']", "id number");
    ck_assert_str_eq(browser_find(browser, "h1", ""), answer);
    visit_end(&visit);
}
