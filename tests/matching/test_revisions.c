/* Verdicts that change: with a new model, a better partner, or a record that is forgotten. */
#include <stdlib.h>

#include "tests/matching/crowd.h"
#include "tests/matching/people.h"
#include "tests/support/report.h"

#define RECORDS 800
#define EARLY_WARM_UP "--set", "warm_up=30"

/* Ids are row numbers. An early model and few columns leave much to revise. */
static void write_close_calls(void)
{
    doppel_ok("generate", "--profile", "contacts", "--originals", "500", "--duplicates", "300", "--out",
              "people.csv");
    people_rewrite("people.csv", "{ print NR == 1 ? \"id\" : NR - 2, $1, $2, $3, $8, $9 }", "in.csv");
}

/* What a reader of the events knows. */
struct listener {
    bool linked[RECORDS][RECORDS], is_merged[RECORDS];
    size_t unpairs, splits;
};

static size_t number_in(const json_t *id)
{
    size_t number = strtoul(json_string_value(id), NULL, 10);
    ck_assert_uint_lt(number, RECORDS);
    return number;
}

/* Each event must make sense where it stands. */
static void hear(struct listener *listener, const json_t *event)
{
    const char *kind = json_string_value(json_object_get(event, "event"));
    if (strstr(kind, "pair")) {
        bool *link = &listener->linked[number_in(json_object_get(event, "id_a"))]
                                      [number_in(json_object_get(event, "id_b"))];
        ck_assert_int_eq(*link, !strcmp(kind, "unpair"));
        listener->unpairs += *link;
        *link = !*link;
        return;
    }
    ck_assert(!listener->is_merged[number_in(json_object_get(event, "cluster_id"))]);
    if (!strcmp(kind, "record"))
        return;
    if (!strcmp(kind, "merge")) {
        bool *is_merged = &listener->is_merged[number_in(json_object_get(event, "merged_id"))];
        ck_assert(!*is_merged);
        *is_merged = true;
        return;
    }
    const json_t *pieces = json_object_get(event, "into");
    for (size_t i = 0; i < json_array_size(pieces); i++)
        listener->is_merged[number_in(json_array_get(pieces, i))] = false;
    listener->splits++;
}

/* The least record that each is connected to, by relaxing the links until nothing changes. */
static const char *components_of(const struct listener *listener)
{
    size_t least[RECORDS];
    for (size_t record = 0; record < RECORDS; record++)
        least[record] = record;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t b = 0; b < RECORDS; b++)
            for (size_t a = 0; a < b; a++)
                if (listener->linked[a][b] && least[a] != least[b]) {
                    least[a] = least[b] = min_size(least[a], least[b]);
                    changed = true;
                }
    }
    struct buffer ids = {0};
    for (size_t record = 0; record < RECORDS; record++) {
        ck_assert_int_eq(listener->is_merged[record], least[record] != record);
        buffer_format(&ids, "%zu ", least[record]);
    }
    return test_keep_text(&ids);
}

TEST(the_events_replayed_give_the_final_pairs_and_clusters)
{
    static struct listener listener;
    write_close_calls();
    char *events = doppel_ok("run", "in.csv", "--ignore", "rec_id", EARLY_WARM_UP, "--events").out;
    while (*events) {
        json_t *event = json_loads(strsep(&events, "\n"), 0, NULL);
        hear(&listener, event);
        json_decref(event);
    }
    ck_assert(listener.unpairs && listener.splits);
    ck_assert(!strcmp(components_of(&listener), cluster_ids()));
    size_t links = 0;
    for (size_t a = 0; a < RECORDS; a++)
        for (size_t b = 0; b < RECORDS; b++)
            links += listener.linked[a][b];
    ck_assert_double_eq(report_number("out", "pairs.count"), (double)links);
}

static const char *const shapes[] = {"batch_size=1", "batch_size=61", "queue_bytes=4096"};

TEST_EACH(revisions_come_out_the_same_at_any_batch_size, COUNT_OF(shapes))
{
    write_close_calls();
    const char *plain =
        doppel_ok("run", "in.csv", "--ignore", "rec_id", EARLY_WARM_UP, "--events", "--out", "plain").out;
    const char *shaped =
        doppel_ok("run", "in.csv", "--ignore", "rec_id", EARLY_WARM_UP, "--events", "--set", shapes[_i]).out;
    assert_same_lines(results_in("out"), results_in("plain"));
    assert_same_lines(process_run(shaped, WORDS("sort")).out, process_run(plain, WORDS("sort")).out);
}

TEST(the_last_bolts_true_pairs_are_those_that_are_left)
{
    write_close_calls();
    people_rewrite("in.csv", "{ sub(/-(org|dup-.*)/, \"\", $2); print }", "labelled.csv");
    doppel_ok("run", "labelled.csv", "--truth", "rec_id", EARLY_WARM_UP);
    ck_assert_double_eq(report_number("out", "run.nodes.7.true_pairs_out"),
                        report_number("out", "pairs.quality.correct_pairs"));
}

#define HEADER "id,name,born,phone\n"
#define LINKING "--link", "--one-to-one", "--prefix-ids"

/* With the first, a model comes before the better partner does. */
static const char *const warm_ups[] = {"warm_up=340", "warm_up=65536"};

TEST_EACH(a_later_and_better_partner_takes_an_earlier_ones_place, COUNT_OF(warm_ups))
{
    write_text("a", test_format(HEADER "x,Nora Pickering,1983-04-19,503-611-2048\n%s",
                                crowd_of("$g $f,$b,$p", 300)));
    write_text("b", HEADER "fair,Nora Pickerin,1983-04-19,\nother,Ivan Tasker,1957-10-02,\n"
                           "best,Nora Pickering,1983-04-19,503-611-2048\n");
    const char *events = doppel_ok("run", "a", "b", LINKING, "--set", warm_ups[_i], "--events").out;
    assert_contains(read_text("out/clusters.csv"), "b:fair,b:fair,1\nb:other,b:other,1\nb:best,a:x,1\n");
    assert_lacks(read_text("out/pairs.csv"), "b:fair");
    ck_assert_int_eq(!!strstr(events, "{\"event\":\"unpair\",\"id_a\":\"a:x\",\"id_b\":\"b:fair\"}"),
                     _i == 0);
    doppel_ok("run", "a", "b", "--link", "--prefix-ids", "--set", warm_ups[_i]);
    assert_contains(read_text("out/clusters.csv"), "b:fair,a:x,1\nb:other,b:other,1\nb:best,a:x,1\n");
}

/* A file of `count` rows that are all the same, but for their ids. */
static void write_copies(const char *path, int count)
{
    struct buffer csv = {0};
    buffer_append_text(&csv, HEADER);
    for (int row = 0; row < count; row++)
        buffer_format(&csv, "%d,Nora Pickering,1983-04-19,503-611-2048\n", row);
    write_text(path, test_keep_text(&csv));
}

TEST(each_of_many_copies_finds_a_partner_of_its_own)
{
    write_copies("a", 100);
    write_copies("b", 100);
    doppel_ok("run", "a", "b", LINKING);
    ck_assert_double_eq(cluster_figure("count"), 100);
}

TEST(a_forced_match_holds_within_an_input_when_linking)
{
    write_copies("a", 40);
    write_text("b", HEADER "y,Ivan Tasker,1957-10-02,503-611-2048\n");
    doppel_ok("run", "a", "b", "--link", "--prefix-ids", "--set", "same_if_equal=phone", "--set",
              "warm_up=10");
    ck_assert_double_eq(cluster_figure("largest"), 41);
}

TEST(when_a_partner_is_forgotten_the_next_best_takes_its_place)
{
    write_text(
        "a", test_format(HEADER "x,Nora Pickering,1983-04-19,503-611-2048\n%s", crowd_of("$g $f,$b,$p", 50)));
    write_text("b", HEADER "fair,Nora Pickerin,1983-04-19,\nbest,Nora Pickering,1983-04-19,503-611-2048\n");
    doppel_ok("run", "a", "b", LINKING, "--state", "state");
    assert_contains(read_text("out/clusters.csv"), "b:fair,b:fair,1\n");
    doppel_ok("forget", "b:best", "--state", "state");
    doppel_ok("report", "--state", "state", "--csv");
    assert_contains(read_text("out/clusters.csv"), "b:fair,a:x,1\n");
}

TEST(one_to_one_needs_linking)
{
    struct outcome outcome = doppel_with_input(HEADER, "run", "-", "--one-to-one");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "add --link");
}

TEST(a_large_cluster_holds_together_when_its_oldest_rows_are_forgotten)
{
    struct buffer csv = {0};
    buffer_format(&csv, HEADER "%s", crowd_of("$g $f,$b,$p", 300));
    for (int row = 0; row < 300; row++)
        buffer_format(&csv, "x%d,Nora Picker%s,1983-04-19,503-611-2048\n", row, row % 3 ? "ing" : "in");
    deduplicate(test_keep_text(&csv), "--state", "state");
    ck_assert_double_eq(cluster_figure("largest"), 300);
    const char *words[4 + 40 + 1] = {program_path(), "forget", "--state", "state"};
    for (int row = 0; row < 40; row++)
        words[4 + row] = test_format("x%d", row);
    process_output(words);
    doppel_ok("report", "--state", "state", "--csv");
    ck_assert_double_eq(cluster_figure("largest"), 260);
    assert_contains(read_text("out/clusters.csv"), "x299,x40,");
}
