/* The page of doppel serve, doing its main jobs in a real browser. */
#include <unistd.h>

#include "tests/server/api.h"
#include "tests/support/browser.h"
#include "tests/support/test.h"

#define ANA "<i>a&1#"

static const char people[] = "id,name,phone,town\n" ANA ",Ana Conceição,32214567,<img src=x>\n"
                             "a2,Ana Conceicao,32214567,<img src=x>\n"
                             "a3,Ana Conceição,32214567,<img src=x>\n"
                             "b1,Rui Luz,38749953,Recife\n"
                             "b2,Rui Luz,38749953,Recife\n"
                             "c1,Zuleide Quaresma,35550101,Natal\n";

struct visit {
    struct api api;
    struct browser browser;
};

static struct visit start_visit(const char *topology)
{
    struct visit visit = {api_start("in.csv", "--state", "state", "--topology", topology),
                          browser_start(1280)};
    api_settle(&visit.api);
    browser_open(&visit.browser,
                 test_format("http://127.0.0.1:%d/#token=%s", visit.api.port, visit.api.token));
    browser_find(&visit.browser, "#status", " records"); /* the script has taken the token */
    return visit;
}

static void end_visit(struct visit *visit)
{
    browser_stop(&visit->browser);
    live_stop(&visit->api.process);
}

static const char *stored_decisions(void)
{
    return doppel_ok("decide", "--list", "--state", "state").out;
}

static void generate_records(void)
{
    doppel_ok("generate", "--originals", "300", "--duplicates", "200", "--changes-per-record", "6", "--out",
              "in.csv");
}

TEST(a_record_is_taken_out_and_merged_back_and_the_download_shows_it)
{
    write_text("in.csv", people);
    struct visit visit = start_visit("dedup");
    struct browser *browser = &visit.browser;
    browser_find(browser, "h1", "3 duplicates among 6 records");
    assert_contains(browser_find(browser, "tr", "32214567"), "phone");
    assert_lacks(browser_await(browser, "location.href"), "token");

    browser_click(browser, "nav a", "Clusters");
    browser_click(browser, "tr.opens:first-child a", ANA);
    browser_find(browser, "h1", ANA " 3 records");
    ck_assert_str_eq(browser_find(browser, ".rows mark", ""), "ca");
    browser_find(browser, ".waterfall", "<img src=x>");
    ck_assert_str_eq(browser_await(browser, "String(all('main img, main i').length)"), "0");
    /* The last weight's bar ends where the total's does. */
    ck_assert_str_eq(
        browser_await(browser,
                      "String(new Set(all('.bar').slice(-2).map(bar => Math.round(bar.getBoundingClientRect()"
                      "[bar.matches('.for') ? 'right' : 'left']))).size)"),
        "1");

    browser_click(browser, "[aria-label='Take out " ANA "']", "");
    browser_find(browser, "h1", "a2 2 records");
    browser_click(browser, ".done button", "Undo");
    browser_find(browser, ".done", "undone");
    browser_find(browser, "h1", ANA " 3 records");
    ck_assert_uint_eq(count_lines(stored_decisions()), 1);

    browser_click(browser, "[aria-label='Take out a3']", "");
    browser_find(browser, ".done", "a3 is out");
    assert_contains(stored_decisions(), "a3,different,page");
    /* The analyst chose these pairs, so they teach nothing. */
    assert_lacks(stored_decisions(), "Z,review\n");
    assert_contains(stored_decisions(), "Z,correction\n");
    for (int round = 0; round < 2; round++) {
        browser_click(browser, "input", "");
        browser_type(browser, round ? "zuleide\r" : "a3\r");
        browser_click(browser, ".results button", "Compare");
        browser_click(browser, "button", "Merge the two");
        browser_find(browser, "h1", round ? "4 records" : "3 records");
    }

    browser_click(browser, "nav a", "Download");
    browser_click(browser, "[aria-label='Download clusters.csv']", "");
    browser_find(browser, ".done", "clusters.csv");
    while (access("clusters.csv", F_OK))
        usleep(POLL_MICROSECONDS);
    assert_contains(read_text("clusters.csv"), "a3," ANA ",1\nb1,b1,1\nb2,b1,1\nc1," ANA ",1\n");
    end_visit(&visit);
}

TEST(clusters_are_paged_sorted_and_searched)
{
    generate_records();
    struct visit visit = start_visit("dedup");
    struct browser *browser = &visit.browser;
    browser_click(browser, "nav a", "Clusters");
    const char *first = browser_find(browser, "tr.opens a", "");
    browser_click(browser, ".pager a", "Next");
    browser_find(browser, ".pager", "Page 2 of");
    ck_assert_str_ne(browser_find(browser, "tr.opens a", ""), first);

    browser_click(browser, "a", "Most doubtful");
    browser_find(browser, ".pager", "Page 1 of");
    ck_assert_str_eq(browser_await(browser,
                                   "String(all('tr.opens').map(row => parseFloat(row.cells[2].textContent))"
                                   ".every((score, i, scores) => !i || score >= scores[i - 1]))"),
                     "true");

    browser_click(browser, "input", "");
    browser_type(browser, "rec-17-org\r");
    browser_find(browser, "tr.opens:first-child a", "rec-17-org");
    browser_click(browser, "input", "");
    browser_type(browser, "qqqq\r");
    browser_find(browser, ".empty", "No record has");
    end_visit(&visit);
}

/* As they stand in a row of the decisions. */
static const char *ids_in_question(struct browser *browser)
{
    return browser_await(browser, "all('.pair thead th').slice(1).map(e => e.textContent).join()");
}

TEST(a_review_by_keyboard_stores_takes_back_and_applies_answers)
{
    generate_records();
    struct visit visit = start_visit("dedup");
    struct browser *browser = &visit.browser;
    browser_click(browser, "nav a", "Review");
    const char *first = ids_in_question(browser);
    browser_type(browser, "y");
    browser_find(browser, ".outlet", ": the same.");
    const char *second = ids_in_question(browser);
    browser_type(browser, "n");
    browser_find(browser, ".outlet", ": different.");
    browser_find(browser, ".progress", "2 answers");
    assert_contains(stored_decisions(), test_format("%s,same,page", first));
    assert_contains(stored_decisions(), test_format("%s,different,page", second));

    browser_type(browser, "b");
    browser_find(browser, ".outlet", "taken back");
    browser_find(browser, ".progress", "1 answer ");
    ck_assert_str_eq(ids_in_question(browser), second);
    assert_lacks(stored_decisions(), "different");

    browser_click(browser, "button", "Apply to all records");
    browser_find(browser, ".done", "judged again");
    end_visit(&visit);
    assert_contains(read_text("out/report.json"), "\"correction\"");
}

TEST(an_audit_by_keyboard_gives_the_overview_an_estimate)
{
    generate_records();
    struct visit visit = start_visit("dedup");
    struct browser *browser = &visit.browser;
    browser_click(browser, "nav a", "Audit");
    browser_click(browser, "button", "Start");
    const char *first = ids_in_question(browser);
    for (int done = 1; done <= 4; done++) {
        browser_type(browser, "y");
        browser_find(browser, ".progress", test_format("%d of ", done));
    }
    browser_type(browser, "b");
    browser_find(browser, ".outlet", "taken back");
    browser_find(browser, ".progress", "3 of ");
    ck_assert_uint_eq(count_lines(stored_decisions()), 1 + 3);
    assert_contains(stored_decisions(), test_format("%s,same,page", first));
    const char *precision = browser_find(browser, ".tile", "from 3 answers");
    browser_click(browser, "nav a", "Overview");
    browser_find(browser, "h1", "among 500 records");
    ck_assert_str_eq(browser_find(browser, ".tile", "Estimated precision"), precision);
    end_visit(&visit);
}

TEST(the_page_says_what_is_missing_be_it_clusters_the_token_or_the_server)
{
    write_text("in.csv", people);
    struct visit visit = start_visit("jaccard");
    struct browser *browser = &visit.browser;
    browser_find(browser, ".tile", "Similar pairs");
    browser_click(browser, "nav a", "Review");
    browser_find(browser, ".empty", "makes no clusters");

    browser_await(browser, "(sessionStorage.clear(), true)");
    browser_click(browser, "nav a", "Download");
    browser_click(browser, "input[type=password]", "");
    browser_type(browser, test_format("%s\r", visit.api.token));
    browser_find(browser, "tr", "pairs.csv");

    live_stop(&visit.api.process);
    browser_click(browser, "nav a", "Overview");
    assert_contains(browser_find(browser, ".failure", "does not answer"), "Try again");
    browser_find(browser, "#status", "No connection");
    browser_stop(browser);
}

TEST(every_screen_counts_the_rejected_rows)
{
    write_text("in.csv", test_format("%sb1,Another Person,1,Natal\n", people));
    struct visit visit = start_visit("dedup");
    browser_click(&visit.browser, "#status a", "1 rejected row");
    browser_find(&visit.browser, "main", "rejects.csv");
    assert_contains(read_text(visit.api.process.err_path), "in.csv:8: row rejected");
    end_visit(&visit);
}
