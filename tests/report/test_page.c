/* report.html, as text and in a real browser. */
#include <stdlib.h>
#include <unistd.h>

#include "common/text/text.h"
#include "report/plot.h"
#include "tests/support/browser.h"
#include "tests/support/report.h"
#include "tests/support/test.h"

#define JACCARD "--topology", "jaccard"

static const char people[] =
    "id,person,name,street\n"
    "x1,x,Ana Conceição,rua do sol\nx2,x,Ana Conceicao,rua do sol\n"
    "z1,z,Caio Reis,avenida do porto\nw1,w,Davi Reis,avenida do porto\nz2,z,Kaio Reis,\n";

static const char *section_of(const char *page, const char *id)
{
    const char *start = strstr(page, test_format("<section id='%s'", id));
    ck_assert_msg(start, "the page has no section %s", id);
    return test_format("%.*s", (int)(strstr(start, "</section>") - start), start);
}

TEST(with_a_truth_the_examples_are_false_matches_and_misses)
{
    write_text("in.csv", people);
    doppel_ok("run", "in.csv", JACCARD, "--truth", "person");
    const char *page = read_text("out/report.html");
    assert_contains(section_of(page, "false_matches"),
                    "<dd><mark>Caio</mark> Reis</dd><dd><mark>Davi</mark> Reis</dd>");
    assert_contains(section_of(page, "misses"),
                    "<dd><mark>C</mark>aio Reis</dd><dd><mark>K</mark>aio Reis</dd>");
    assert_lacks(page, "Ana");
    assert_contains(page, "The examples are real records");
}

TEST(without_one_they_are_the_least_certain_pairs_first)
{
    write_text("in.csv", people);
    doppel_ok("run", "in.csv", JACCARD, "--ignore", "person");
    const char *examples = section_of(read_text("out/report.html"), "least_certain");
    assert_contains(examples, "<dd>Ana Concei<mark>çã</mark>o</dd>");
    ck_assert(strstr(examples, "Davi") < strstr(examples, "Ana"));
}

TEST(examples_that_differ_alike_give_way_to_another_kind)
{
    struct buffer rows = {0};
    for (int i = 0; i < 8; i++)
        buffer_format(&rows, "a%1$d b%1$d c%1$d,x%1$d\na%1$d b%1$d c%1$d,y%1$d\n", i);
    write_text("in.csv",
               test_format("name,town\n%sk l m n o p q,rio\nk l m n o p odd,rio\n", buffer_text(&rows)));
    buffer_free(&rows);
    doppel_ok("run", "in.csv", JACCARD);
    assert_contains(section_of(read_text("out/report.html"), "least_certain"), "<mark>odd</mark>");
}

TEST(the_largest_cluster_comes_first_and_an_empty_cpf_column_gets_no_section)
{
    write_text("in.csv",
               "id,name,phone,cpf\na1,Rui Luz,38749953,\na2,Rui Luz,38749953,\na3,Rui Luz,38749953,\n"
               "b1,Ana Paz,32214567,\nb2,Ana Paz,32214567,\nb3,Ana Paz,32214567,\nb4,Ana Paz,32214567,\n");
    doppel_ok("run", "in.csv");
    const char *page = read_text("out/report.html"), *largest = section_of(page, "largest");
    assert_contains(largest, "b1 <span>has</span> 4");
    ck_assert(strstr(largest, "<td>b4</td>") < strstr(largest, "<td>a3</td>"));
    assert_lacks(page, "id='cpf'");
}

TEST(near_misses_are_shown_and_carry_the_curve_under_the_threshold)
{
    doppel_ok("generate", "--originals", "300", "--duplicates", "200", "--changes-per-record", "6", "--out",
              "in.csv");
    write_text("plain.csv", process_output(WORDS("cut", "-d,", "-f2-5", "in.csv")));
    doppel_ok("run", "plain.csv", "--threshold", "0.99");
    const char *page = read_text("out/report.html");
    assert_contains(section_of(page, "near_misses"), "<span>scored</span> 0.9");
    assert_contains(section_of(page, "plots"), "Pairs by threshold");
    ck_assert_double_eq(report_number("out", "pairs.curve_below.49.threshold"), 0.5);
    ck_assert_double_gt(report_number("out", "pairs.curve_below.49.pairs"),
                        report_number("out", "pairs.count"));
}

/* ã and á differ only in their second byte, and é and ǩ only in their first. */
TEST(a_mark_or_a_cut_never_splits_a_character)
{
    struct buffer tail = {0};
    for (int i = 0; i < 400; i++)
        buffer_append_text(&tail, "ç");
    write_text("in.csv", test_format("a,b,c\nsão,café,x%1$s\nsáo,cafǩ,x%1$s\n", buffer_text(&tail)));
    buffer_free(&tail);
    doppel_ok("run", "in.csv", JACCARD);
    const char *page = read_text("out/report.html");
    ck_assert(text_is_utf8(page, strlen(page)));
    assert_contains(page, "s<mark>á</mark>o");
    assert_contains(page, "ç…</dd>");
}

TEST_EACH(no_examples_leaves_out_everything_from_the_records, 2)
{
    write_text("in.csv", "id,name,cpf\nkey-one,Zuleide Quaresma,111.444.777-35\nkey-two,Zuleide "
                         "Quaresma,111.444.777-35\nkey-six,Zuleide,oops,oops\n");
    doppel_ok("run", "in.csv", "--state", "state", "--out", "full");
    assert_contains(read_text("full/report.html"), "Zuleide");
    struct outcome outcome = _i ? doppel_ok("report", "--state", "state", "--no-examples")
                                : doppel_ok("run", "in.csv", "--no-examples");
    assert_contains(outcome.err, "report.html");
    const char *shared = test_format("%s%s", read_text("out/report.html"), read_text("out/report.json"));
    static const char *const private[] = {"uleide", "key-", "444.777", "11144477735", "oops"};
    for (size_t i = 0; i < COUNT_OF(private); i++)
        assert_lacks(shared, private[i]);
}

TEST_EACH(a_page_of_no_records_has_no_broken_figure, 4)
{
    write_text("in.csv", "id,name,cpf,dose\n");
    doppel_ok("run", "in.csv", "--topology", WORDS("dedup", "jaccard", "rijoin", "vaccination")[_i]);
    const char *page = read_text("out/report.html");
    assert_contains(page, "<dt>Records</dt><dd>0</dd>");
    assert_lacks(page, "nan");
}

TEST(a_topology_without_pairs_puts_its_cpfs_first)
{
    doppel_ok("run", source_path("datasets/vaccinations.csv"), "--topology", "vaccination");
    const char *page = read_text("out/report.html");
    assert_contains(section_of(page, "cpf"), "Repeated doses");
    ck_assert(strstr(page, "id='cpf'") < strstr(page, "id='topology'"));
    assert_lacks(page, "true pairs");
}

TEST_EACH(a_caption_is_shown_only_where_it_applies, 3)
{
    const char *topology = WORDS("dedup", "jaccard", "rijoin-plus")[_i];
    write_text("in.csv", "id,name,phone\nrec-1-org,Ana Paz,32214567\nrec-1-dup-0,Ana "
                         "Paz,32214567\nrec-2-org,Rui Luz,38749953\n");
    doppel_ok("run", "in.csv", "--topology", topology);
    const char *page = read_text("out/report.html");
    bool has_clusters = _i == 0, cuts_by_score = _i < 2;
    ck_assert_int_eq(!!strstr(page, "that clusters add"), has_clusters);
    ck_assert_int_eq(!!strstr(page, "in one cluster"), has_clusters);
    ck_assert_int_eq(!!strstr(page, "best: F1"), cuts_by_score);
    ck_assert_int_eq(!!strstr(page, "more to the left"), _i == 1);
    ck_assert_int_eq(!!strstr(page, "the near misses count too"), _i == 0);
    ck_assert_int_eq(!!strstr(page, "just above the threshold"), cuts_by_score);
    ck_assert_int_eq(!!strstr(page, "are real records"), !!strstr(page, "<article>"));
}

/* The plot is 208 high, from 274 up; a bar of half the axis has half of that. */
TEST(a_bar_is_as_tall_as_its_value)
{
    struct plot plot = {
        "a < b", "x", .kind = PLOT_BARS, .scale = SCALE_PERCENT, .slots = 1, .series = {{"s", {0.5}}}};
    FILE *file = fopen("plot.svg", "w");
    plot_draw(file, &plot);
    fclose(file);
    assert_contains(read_text("plot.svg"), "y='170.0'");
    assert_contains(read_text("plot.svg"), "height='104.0'");
    assert_contains(read_text("plot.svg"), "<title>a &#60; b</title>");
}

/* What the JavaScript `expression` gives in a window of this width. */
static const char *ask_browser(int width, const char *expression)
{
    struct browser browser = browser_start(CHROMIUM);
    browser_set_width(&browser, width);
    browser_open(&browser, test_format("file://%s/out/report.html", test_keep(getcwd(NULL, 0))));
    const char *answer = browser_await(&browser, test_format("all('footer').length && %s", expression));
    browser_stop(&browser);
    return answer;
}

TEST(a_browser_shows_the_answer_first_and_every_plot_within_a_printed_page)
{
    doppel_ok("run", source_path("datasets/sample.csv"));
    assert_contains(
        ask_browser(690, "[all('#answer dd').slice(0, 3).map(e => e.innerText).join(' '),"
                         "all('section:not(.examples)').map(e => e.id).join(' '),"
                         "all('figure svg').filter(e => e.clientHeight > 100).length + ' plots',"
                         "all('#topology rect').length + ' nodes',"
                         "all('[src], [href], script').length + ' to fetch or run',"
                         "'overflows ' + (document.documentElement.scrollWidth > 690)].join(', ')"),
        "2,000 1,600 400, answer columns largest plots weights cpf topology, 4 plots, 9 nodes, 0 to fetch or "
        "run, overflows false");
}

TEST(a_browser_shows_markup_in_the_data_as_text)
{
    write_text(
        "<u>.csv",
        "id,<i>name</i>,cpf\n<b>1,<img src=x> 'ana' &amp; lima,\n</h3>2,<img src=x> 'ana' &amp; lima,\n");
    doppel_ok("run", "<u>.csv");
    ck_assert_str_eq(
        ask_browser(1000,
                    "encodeURI([all('img, i, u, h3 b').length, all('article dd')[0].textContent].join())"),
        "0,%3Cimg%20src=x%3E%20'ana'%20&amp;%20lima");
}
