/* The page of doppel serve, doing its main jobs in a real browser. */
#include <unistd.h>

#include "tests/server/visit.h"
#include "tests/support/test.h"

#define ANA "<i>a&1#"

static const char people[] = "id,name,phone,town\n" ANA ",Ana Conceição,32214567,<img src=x>\n"
                             "a2,Anna Conceicao,3221-4567,<img src=x>\n"
                             "a3,Ana Conceição,32214567,<img src=x>\n"
                             "b1,Rui Luz,38749953,Recife\n"
                             "b2,Rui Luz,38749953,Recife\n"
                             "c1,Zuleide Quaresma,35550101,Natal\n";

TEST(a_record_is_taken_out_and_merged_back_and_the_download_shows_it)
{
    write_text("in.csv", people);
    struct visit visit = visit_start(CHROMIUM, "dedup");
    struct browser *browser = &visit.browser;
    browser_find(browser, "h1", "3 duplicates among 6 records");
    assert_contains(browser_find(browser, "tr", "32214567"), "phone");
    assert_lacks(browser_await(browser, "location.href"), "token");

    browser_click(browser, "nav a", "Clusters");
    browser_click(browser, "tr.opens:first-child a", ANA);
    browser_find(browser, "h1", ANA " 3 records");
    /* Neither the accents nor the phone's dash are a difference to the matcher. */
    ck_assert_str_eq(browser_await(browser, "all('.rows mark').map(e => e.textContent).join()"), "n");
    assert_contains(browser_find(browser, ".sentence", "are close in name"), "They agree in phone and town");
    browser_find(browser, ".waterfall", "<img src=x>");
    ck_assert_str_eq(browser_await(browser, "String(all('main img, main i').length)"), "0");
    /* The last weight's bar ends where the total's does. */
    ck_assert_str_eq(
        browser_await(browser,
                      "String(new Set(all('.bar').slice(-2).map(bar => Math.round(bar.getBoundingClientRect()"
                      "[bar.matches('.for') ? 'right' : 'left']))).size)"),
        "1");

    browser_click(browser, "[aria-label='Take out " ANA "']", "");
    browser_click(browser, "button", "Take it out");
    browser_find(browser, "h1", "a2 2 records");
    browser_click(browser, ".done button", "Undo");
    browser_find(browser, ".done", "undone");
    browser_find(browser, "h1", ANA " 3 records");
    ck_assert_uint_eq(count_lines(stored_decisions()), 1);

    browser_click(browser, "[aria-label='Take out a3']", "");
    browser_click(browser, "button", "Take it out");
    browser_find(browser, ".done", "a3 is out");
    browser_find(browser, ".entry", "a3 is different from 2 records");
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
    browser_await(
        browser,
        "all(`[aria-label$=' clusters.csv'], [aria-label$=' pairs.csv']`).map(e => e.click()).length");
    browser_find(browser, ".done", "clusters.csv");
    browser_find(browser, ".done", "pairs.csv");
    while (access("clusters.csv", F_OK))
        usleep(POLL_MICROSECONDS);
    assert_contains(read_text("clusters.csv"), "a3," ANA ",1\nb1,b1,1\nb2,b1,1\nc1," ANA ",1\n");
    visit_end(&visit);
}

TEST(clusters_are_paged_sorted_and_searched)
{
    generate_records();
    struct visit visit = visit_start(CHROMIUM, "dedup");
    struct browser *browser = &visit.browser;
    browser_click(browser, "nav a", "Clusters");
    const char *first = browser_find(browser, "tr.opens a", "");
    browser_click(browser, ".pager a", "Next");
    browser_find(browser, ".pager", "Page 2 of");
    ck_assert_str_ne(browser_find(browser, "tr.opens a", ""), first);

    browser_click(browser, ".pager a", "First");
    browser_find(browser, ".pager", "Page 1 of");
    browser_await(browser, "(scrollTo(0, 600), scrollY == 600)");
    browser_await(browser, "(all('tr.opens a')[25].click(), true)");
    browser_find(browser, "h1", "Cluster ");
    browser_await(browser, "(history.back(), true)");
    browser_find(browser, ".pager", "Page 1 of");
    browser_await(browser, "scrollY == 600");

    browser_click(browser, "a", "Most doubtful");
    browser_find(browser, ".chosen", "Most doubtful");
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
    visit_end(&visit);
}

TEST(a_review_by_keyboard_stores_skips_takes_back_and_applies_answers)
{
    generate_records();
    struct visit visit = visit_start(CHROMIUM, "dedup");
    struct browser *browser = &visit.browser;
    browser_click(browser, "nav a", "Review");
    const char *first = visit_answer(browser, "y", ": the same.");
    const char *skipped = visit_answer(browser, "s", "Skipped");
    const char *second = visit_answer(browser, "n", ": different.");
    ck_assert_str_ne(second, skipped);
    browser_find(browser, ".progress", "2 answers");
    assert_contains(stored_decisions(), test_format("%s,same,page", first));
    assert_contains(stored_decisions(), test_format("%s,different,page", second));
    assert_lacks(stored_decisions(), skipped);

    browser_type(browser, "b");
    browser_find(browser, ".outlet", "taken back");
    browser_find(browser, ".progress", "1 answer ");
    ck_assert_str_eq(visit_question(browser), second);
    assert_lacks(stored_decisions(), "different");

    browser_click(browser, "button", "Apply to all records");
    browser_click(browser, ".outcome button", "Apply");
    browser_click(browser, ".done button", "Go back");
    browser_await(browser, "all('.done').length && !all('.done button').length");
    assert_lacks(stored_decisions(), ",review");
    visit_end(&visit);
}

TEST(an_audit_by_keyboard_gives_the_overview_an_estimate)
{
    generate_records();
    struct visit visit = visit_start(CHROMIUM, "dedup");
    struct browser *browser = &visit.browser;
    browser_click(browser, "nav a", "Audit");
    browser_click(browser, "button", "Start");
    const char *first = visit_question(browser);
    for (int done = 1; done <= 4; done++) {
        visit_answer(browser, "y", "Stored");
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

    browser_click(browser, "nav a", "Audit");
    browser_click(browser, "button", "Start");
    visit_answer(browser, "u", "Stored");
    browser_find(browser, ".estimate", "leaves out 1 question ");
    visit_end(&visit);
}

TEST(the_page_says_what_is_missing_be_it_clusters_the_token_or_the_server)
{
    write_text("in.csv", people);
    struct visit visit = visit_start(CHROMIUM, "jaccard");
    struct browser *browser = &visit.browser;
    browser_find(browser, ".tile", "Similar pairs");
    browser_click(browser, "nav a", "Review");
    browser_find(browser, ".empty", "makes no clusters");

    browser_await(browser, "(sessionStorage.clear(), true)");
    browser_click(browser, "nav a", "Download");
    browser_click(browser, "input[type=password]", "");
    browser_type(browser, test_format("%.20s\r", visit.api.token));
    browser_find(browser, ".failure", "token is wrong");
    browser_open(browser, test_format("http://127.0.0.1:%d/#token=caf%%C3%%A9%%E2%%8", visit.api.port));
    browser_await(browser, "location.hash == '#/overview' && all('.locked .failure').length");
    browser_click(browser, "input[type=password]", "");
    browser_type(browser, test_format("%s\r", visit.api.token));
    browser_click(browser, "nav a", "Download");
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
    struct visit visit = visit_start(CHROMIUM, "dedup");
    browser_click(&visit.browser, "#status a", "1 rejected row");
    browser_find(&visit.browser, "main", "rejects.csv");
    assert_contains(read_text(visit.api.process.err_path), "in.csv:8: row rejected");
    visit_end(&visit);
}

static void assert_in_sight(struct browser *browser, const char *selector)
{
    browser_await(browser, test_format("all('%s').length", selector));
    ck_assert_str_eq(
        browser_await(browser,
                      test_format("String(document.documentElement.scrollWidth <= innerWidth && all('%s')"
                                  ".map(e => e.getBoundingClientRect())"
                                  ".every(box => box.left >= 0 && box.right <= innerWidth))",
                                  selector)),
        "true");
}

TEST(on_a_narrow_screen_the_fillers_the_weights_the_ids_and_what_matched_are_in_sight)
{
    write_text("in.csv", "id,given_name,family_name,phone,birth_date,street,city,email\n"
                         "1,Ana,Paz,32214567,1980-03-25,Rua das Flores 12,unknown,anapaz@gmail.com\n"
                         "2,Ana,Paz,32214567,1980-03-25,Rua das Flores 12,Recife,anapaz@yahoo.com\n"
                         "3,Rui,Luz,38749953,1971-11-02,Avenida Norte 900,Natal,rui77@yahoo.com\n");
    struct visit visit = visit_start(CHROMIUM, "dedup");
    struct browser *browser = &visit.browser;
    static const int widths[] = {390, 600};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        browser_set_width(browser, widths[i]);
        browser_click(browser, "nav a", "Overview");
        assert_in_sight(browser, ".columns .chip");
        assert_in_sight(browser, "nav a");
        browser_click(browser, "nav a", "Clusters");
        browser_click(browser, "input[type=search]", "");
        browser_type(browser, "GMAIL\r");
        assert_in_sight(browser, ".found mark");
        browser_click(browser, "tr.opens a", "1");
        assert_in_sight(browser, ".waterfall td");
        assert_contains(browser_find(browser, ".waterfall tr", "anapaz@yahoo.com"), "adds nothing");
        assert_contains(browser_find(browser, ".waterfall tr", "unknown"), "a filler counts as empty");
        browser_await(browser, "all('.rows .table')[0].scrollLeft = 9999");
        assert_in_sight(browser, ".rows tbody th");
    }
    visit_end(&visit);
}

TEST(the_next_question_is_shown_from_its_top)
{
    generate_records();
    struct visit visit = visit_start(CHROMIUM, "dedup");
    struct browser *browser = &visit.browser;
    browser_set_width(browser, 390);
    browser_click(browser, "nav a", "Review");
    visit_question(browser);
    /* As in a file of many columns, the pair is taller than the screen. */
    browser_await(browser,
                  "(all('.stage')[0].style.minHeight = '300vh', scrollTo(0, 2 * innerHeight), true)");
    browser_await(browser, "all('.stage')[0].getBoundingClientRect().top < -100");
    visit_answer(browser, "y", "Stored");
    browser_await(browser, "Math.abs(all('.stage')[0].getBoundingClientRect().top) < 1");
    visit_end(&visit);
}
