/* Named sources, full exports, late rows, and id columns that are recognised. */
#include <signal.h>

#include "tests/server/api.h"
#include "tests/support/test.h"

#define STATE "--state", "state"
#define SHOP_HEADER "ContactId,name,email,updated_at\n"
#define NORA "1,Nora Quill,nq@mail.example,2024-01-05\n"
#define IVO "2,Ivo Brandt,ib@post.example,2024-01-05\n"
#define ADA "3,Ada Frost,af@post.example,2024-01-05\n"
#define BILLING_HEADER "account_no,first,last,mail,modified\n"
#define BILLING                                                                                              \
    BILLING_HEADER "1,Leo,Marsh,lm@post.example,2024-02-01\n2,Ivo,Brandt,ib@post.example,2024-02-01\n"
#define BILLING_FLAGS                                                                                        \
    "--source", "billing", "--id", "account_no", "--map", "name=first+last,email=mail", "--newest", "modified"

static const char *columns_of(const char *file, const char *columns)
{
    return process_output(
        WORDS("sh", "-c", "tail -n +2 \"out/$0\" | cut -d, -f\"$1\" | paste -sd' '", file, columns));
}

static void assert_refused(struct outcome outcome, const char *message)
{
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, message);
}

static void load_two_sources(void)
{
    write_text("shop.csv", SHOP_HEADER NORA IVO ADA);
    write_text("billing.csv", BILLING);
    doppel_ok("run", "shop.csv", "--source", "shop", "--newest", "updated_at", STATE);
    doppel_ok("run", "billing.csv", BILLING_FLAGS, "--set", "on_repeated_id=update", STATE);
}

#define CLUSTERS "shop:1,shop:1 shop:2,shop:2 shop:3,shop:3 billing:1,billing:1 billing:2,shop:2\n"

TEST(each_source_keeps_its_ids_columns_and_rules)
{
    load_two_sources();
    ck_assert_str_eq(columns_of("clusters.csv", "1,2"), CLUSTERS);
    assert_contains(read_text("out/deduplicated.csv"), "id,name,email,updated_at,first,last\n");
    assert_contains(read_text("out/deduplicated.csv"), "\nshop:2,Ivo Brandt,ib@post.example,2024-02-01,");

    /* Not even another topology drops what is remembered of the sources. */
    doppel_ok("rebuild", STATE, "--topology", "dedup");
    write_text("in.csv", BILLING_HEADER "1,Leon,Marsh,lm@post.example,2024-03-01\n");
    doppel_ok("run", "in.csv", "--source", "billing", STATE, "--topology", "dedup");
    assert_contains(read_text("out/records.csv"), ",billing:1,Leon Marsh,lm@post.example,2024-03-01,");
    write_text("in.csv", SHOP_HEADER "1,Norah Quill,nq@mail.example,2024-03-01\n");
    assert_contains(doppel_ok("run", "in.csv", "--source", "shop", STATE).err, "an earlier row has its id");

    const char *shown = doppel_ok("check", STATE).out;
    assert_contains(shown, "    source shop\n        id_column: ContactId\n        on_repeated_id: reject\n  "
                           "      newest: updated_at\n");
    assert_contains(shown, "    source billing\n        map: name=first+last,email=mail\n        id_column: "
                           "account_no\n        on_repeated_id: update\n        newest: modified\n");
    assert_contains(shown, "columns\n    id: the id\n    name: evidence\n");
    assert_contains(shown, "    first: ignored\n");
    assert_lacks(shown, "out: out");
}

static void write_topology(const char *spout_options)
{
    const char *shipped = doppel_ok("check", "dedup", "--yaml").out, *rest = strstr(shipped, "    # inputs:");
    write_text("t.yaml", test_format("%.*s%s%s", (int)(rest - shipped), shipped, spout_options, rest));
}

TEST(a_topology_lists_sources_and_reads_them_in_one_run)
{
    write_topology("    full: true\n"
                   "    sources:\n"
                   "      shop: {inputs: [shop.csv], newest: updated_at}\n"
                   "      billing:\n"
                   "        inputs: [billing.csv]\n"
                   "        id_column: account_no\n"
                   "        map: {name: first+last, email: mail}\n"
                   "        newest: modified\n");
    write_text("shop.csv", SHOP_HEADER NORA IVO ADA);
    write_text("billing.csv", BILLING);
    doppel_ok("run", "--topology", "t.yaml", STATE);
    ck_assert_str_eq(columns_of("clusters.csv", "1,2"), CLUSTERS);

    write_text("shop.csv", SHOP_HEADER NORA IVO);
    write_text("billing.csv", BILLING_HEADER);
    assert_refused(doppel("run", "--topology", "t.yaml", STATE, "--max-deletes", "1"),
                   "source billing: billing.csv lacks 2 of the 2");
    doppel_ok("run", "--topology", "t.yaml", STATE, "--source", "billing");
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "shop:1 shop:2 shop:3\n");

    write_topology("    sources: {shop: {id_colum: x}}\n");
    assert_refused(doppel("check", "t.yaml"),
                   "source \"shop\" has no key \"id_colum\"; did you mean \"id_column\"?");
    write_topology("    sources: {shop: {}, shop: {}}\n");
    assert_refused(doppel("check", "t.yaml"), "\"shop\"");
}

TEST(a_full_sources_deletions_do_not_wait_for_a_live_input)
{
    write_topology("    sources: {shop: {inputs: [shop.csv], full: true}}\n    inputs: [\"-\"]\n");
    write_text("shop.csv", SHOP_HEADER NORA IVO);
    doppel_ok("run", "shop.csv", "--source", "shop", STATE);
    write_text("shop.csv", SHOP_HEADER NORA);
    struct process process = doppel_start("run", "--topology", "t.yaml", STATE, "--events");
    process_write(&process, "id,name,email\n7,Leo Marsh,lm@post.example\n");
    await_event(&process, "{\"event\":\"delete\",\"id\":\"shop:2\"}");
    expect_success(process_finish(&process));
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "shop:1 7\n");
}

TEST(a_sources_mistakes_are_refused_and_not_remembered)
{
    load_two_sources();
    assert_refused(doppel("run", "shop.csv", "--source", "a:b"), "cannot name a source");
    assert_refused(doppel("run", "shop.csv", "--full"), "name it with --source NAME");
    assert_refused(doppel("run", "shop.csv", "--source", "web", "--full", "--follow"),
                   "needs inputs that end");
    assert_refused(doppel("run", "billing.csv", "--source", "web", "--full", STATE),
                   "name one with --id COL");
    assert_refused(doppel("run", "shop.csv", "--source", "web", "--newest", "updated", STATE),
                   "did you mean \"updated_at\"?");
    assert_refused(doppel("run", "shop.csv", "--source", "web", "--map", "email=e", STATE), "fits no input");
    assert_refused(doppel("run", "shop.csv", "--source", "billing", STATE),
                   "there is no column \"account_no\"");
    assert_refused(
        doppel("run", "shop.csv", "--source", "shop", "--id", "email", "--full", "--max-deletes", "0", STATE),
        "nothing was changed");
    assert_refused(doppel("run", "shop.csv", "--source", "shop", "--newest", "at", STATE),
                   "no column \"at\"");
    assert_refused(doppel("run", "shop.csv", STATE), "come from named sources (shop, billing)");
    assert_refused(doppel("run", "shop.csv", "--max-deletes", "1"), "give both, or neither");
    assert_lacks(doppel_ok("check", STATE).out, "web");
    assert_contains(doppel_ok("check", STATE).out, "id_column: ContactId");
}

TEST(a_source_may_have_a_joined_id_or_none)
{
    write_text("a.csv", "tenant,id,name\n1,7,Nora Quill\n");
    write_text("b.csv", "name\nIvo Brandt\n");
    doppel_ok("run", "a.csv", "--source", "a", "--id", "tenant+id", STATE);
    assert_contains(doppel_ok("run", "b.csv", "--source", "b", STATE).err,
                    "b.csv has no id column, so its rows go by their numbers");
    ck_assert_str_eq(read_text("out/deduplicated.csv"),
                     "id,tenant,a_id,name\na:1:7,1,7,Nora Quill\nb:b.csv:1,,,Ivo Brandt\n");
    assert_contains(doppel_ok("check", STATE).out, "tenant: ignored\n    a_id: ignored\n");
}

TEST(a_forgotten_record_of_one_source_leaves_its_twin_in_another)
{
    write_text("in.csv", SHOP_HEADER NORA);
    doppel_ok("run", "in.csv", "--source", "a", STATE);
    doppel_ok("forget", "a:1", STATE);
    doppel_ok("run", "in.csv", "--source", "a", "--full", STATE);
    doppel_ok("run", "in.csv", "--source", "b", STATE);
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "b:1\n");
}

TEST(a_full_export_updates_and_deletes_its_own_source_alone)
{
    load_two_sources();
    /* The broken row shows no id where it should, and its record stays. */
    expect_success(
        doppel_with_input("name,ContactId,email,updated_at\nNorah Quill,1,nq@mail.example,2024-01-05\nFrost, "
                          "Ada,3,af@post.example,2024-01-05\n",
                          "run", "-", "--source", "shop", "--full", STATE));
    ck_assert_str_eq(columns_of("records.csv", "3,4"),
                     "shop:3,Ada Frost billing:1,Leo Marsh billing:2,Ivo Brandt shop:1,Norah Quill\n");
    assert_contains(read_text("out/changes.csv"), "shop:2,removed,billing:2\n");

    /* The first export is read again, though the state has had it. */
    doppel_ok("run", "shop.csv", "--source", "shop", "--full", STATE);
    assert_contains(read_text("out/records.csv"), ",shop:2,");
    write_text("in.csv", SHOP_HEADER NORA);
    doppel_ok("run", "in.csv", "--source", "shop", STATE);
    assert_contains(read_text("out/records.csv"), ",shop:2,");
}

TEST(a_full_export_rejects_the_second_row_of_an_id_unless_it_is_to_update)
{
    write_text("a.csv", "id,name\n1,Nora\n2,Ivo\n1,Ada\n");
    write_text("b.csv", "id,name\n2,Leo\n1,Nora\n");
#define BOTH "run", "a.csv", "b.csv", "--source", "s", "--full", STATE
    for (int day = 0; day < 2; day++) {
        assert_contains(doppel_ok(BOTH).err,
                        day ? "the latest of all the state's runs is b.csv:2: an earlier row"
                            : "the first is a.csv:4: an earlier row has its id");
        ck_assert_str_eq(columns_of("records.csv", "3,4"), "s:1,Nora s:2,Ivo\n");
    }
    ck_assert_str_eq(read_text("out/changes.csv"), "cluster_id,change,into\n");
    doppel_ok(BOTH, "--set", "on_repeated_id=update", "--reread");
    assert_contains(read_text("out/records.csv"), "s:2,Leo");
}

TEST(a_broken_row_keeps_the_record_of_its_joined_id)
{
    write_text("in.csv", "name,tenant,id\nNora,1,7\nIvo,1,8\nAda,1,9\n");
    doppel_ok("run", "in.csv", "--source", "s", "--id", "tenant+id", STATE);
    write_text("in.csv", "name,tenant,id\nNora,1,7\nBrandt, Ivo,1,8\n");
    doppel_ok("run", "in.csv", "--source", "s", "--full", STATE);
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "s:1:7 s:1:8\n");
}

/* From a pipe they go by their numbers, and have "ContactId" as a column like any other. */
TEST_EVERY_CASE(rows_that_are_stored_without_a_source_are_not_stored_again_with_one, 2)
{
    write_text("in.csv", SHOP_HEADER NORA IVO);
    expect_success(doppel_with_input(_i ? SHOP_HEADER NORA IVO : "", "run", _i ? "-" : "in.csv", STATE));
    write_text("in.csv", SHOP_HEADER NORA IVO ADA);
    assert_refused(doppel("run", "in.csv", "--source", "shop", "--full", STATE),
                   "2 of its 3 rows are stored already without a source");
    /* Another system may share the ids. */
    write_text("in.csv", "ContactId,name\n1,Nora Quill\n2,Ivo Brandt\n");
    doppel_ok("run", "in.csv", "--source", "web", STATE);
    assert_contains(columns_of("clusters.csv", "1"), "2 web:1 web:2\n");
}

/* Rows `first` to `end`, less one. */
static void write_export(const char *path, int first, int end, const char *word)
{
    struct buffer text = {0};
    buffer_append_text(&text, "id,name\n");
    for (int id = first; id < end; id++)
        buffer_format(&text, "%d,%s%d\n", id, word, id);
    write_text(path, test_keep_text(&text));
}

#define FULL "run", "in.csv", "--source", "s", "--full", "--topology", "jaccard"

TEST(nothing_is_applied_past_the_larger_of_a_hundred_and_a_fifth)
{
    const struct {
        int stored, most_absent;
    } steps[] = {{600, 120}, {480, 100}};
    write_export("in.csv", 0, steps->stored, "old");
    doppel_ok(FULL, STATE);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        int kept = steps[i].stored - steps[i].most_absent;
        write_export("in.csv", 0, kept - 1, "new");
        assert_refused(doppel(FULL, STATE),
                       test_format("lacks %d of the %d", steps[i].most_absent + 1, steps[i].stored));
        write_export("in.csv", 0, kept, "old");
        assert_contains(doppel_ok(FULL, STATE).err, test_format("records    %d; this run added 0", kept));
    }
    write_export("in.csv", 0, 190, "old");
    assert_contains(doppel_ok(FULL, STATE, "--max-deletes", "50%").err, "records    190;");
    write_export("in.csv", 0, 1, "old");
    assert_refused(doppel(FULL, STATE), "allows the larger of 100 and 20%");
}

/* The events of the deletions are far more than a pipe holds, and none is read after the first. So the run
 * cannot end before the kill. In the second case only the committer dies. */
TEST_EVERY_CASE(a_full_run_that_is_killed_among_its_deletions_ends_the_same, 2)
{
    const char *source = "a-source-whose-long-name-makes-every-one-of-its-events-long";
#define KILLED "run", "in.csv", "--source", source, "--full", "--max-deletes", "99%", STATE, "--events"
    write_export("in.csv", 0, 4000, "old");
    doppel_ok(KILLED, "--topology", "jaccard", "--set", "batch_size=200", "--set", "queue_bytes=65536");
    write_export("in.csv", 3950, 4050, "old");
    struct process process = doppel_start(KILLED);
    await_event(&process, "\"delete\"");
    if (_i) {
        kill(process_await_child(process.pid, "committer"), SIGKILL);
        assert_contains(expect_success(process_finish(&process)).err, "records    100;");
    } else {
        process_kill_family(&process);
        assert_contains(doppel_ok(KILLED).err, "records    100;");
    }
}

TEST(a_late_row_neither_replaces_nor_deletes_a_newer_record)
{
    write_text("in.csv",
               "id,name,at\n1,Nora,01/25/2024\n2,Ivo,03/04/2024\n3,Ada,03/04/2024\n4,Leo,03/04/2024\n");
    doppel_ok("run", "in.csv", "--newest", "at", "--set", "on_repeated_id=update", "--set",
              "delete_when=op=delete", STATE);
    /* Record 1 shows that the month comes first. */
    write_text("in.csv", "id,name,at,op\n2,Late,02/05/2024,\n3,,02/05/2024,delete\n3,Adah,03/04/"
                         "2024,\n4,Leon,,\n1,,04/01/2024,delete\n");
    const char *said = doppel_ok("run", "in.csv", STATE).err;
    assert_contains(said, "in.csv:2: row passed over: by --newest it is older");
    assert_contains(said, ", 2 late");
    ck_assert_str_eq(columns_of("records.csv", "3,4"), "2,Ivo 3,Adah 4,Leon\n");

    struct api api = api_adopt(doppel_start("serve", "--listen", "0", STATE));
    json_t *reply = api_post(&api, "/api/records", "{'records':[{'id':'2','values':{'at':'01/01/2024'}}]}");
    assert_contains(pick(reply, "records.0.reason"), "older than the record");
    live_stop(&api.process);
}

TEST(a_mistyped_year_does_not_make_its_correction_late)
{
    write_text("in.csv", "id,name,at\n1,Nora,2924-01-05\n1,Norah,2024-01-06\n"
                         "2,Ivo,1704412800001\n2,Late,1704412800000\n");
    doppel_ok("run", "in.csv", "--newest", "at", "--set", "on_repeated_id=update");
    ck_assert_str_eq(columns_of("records.csv", "3,4"), "1,Norah 2,Ivo\n");
}

TEST(an_export_that_is_out_of_date_deletes_no_newer_record)
{
    write_text("new.csv",
               "id,name,at\n1,Norah,2024-01-08\n2,Ivo,2024-01-02\n3,Ada,2024-01-09\n4,Leo,2024-01-01\n");
    write_text("old.csv", "id,name,at\n1,Nora,2024-01-05\n2,Ivo,2024-01-02\n");
    doppel_ok("run", "new.csv", "--source", "s", STATE, "--full", "--newest", "at");
    assert_contains(doppel_ok("run", "old.csv", "--source", "s", STATE, "--full", "--newest", "at").err,
                    "written after its last row stay: 1");
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "s:1 s:2 s:3\n");

    /* An export that is up to date may well lack the newest record. */
    write_text("in.csv", "id,name,at\n1,Norah,2024-01-08\n2,Ivo,2024-01-02\n");
    doppel_ok("run", "in.csv", "--source", "s", STATE, "--full", "--newest", "at");
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "s:1 s:2\n");
}

TEST(a_late_row_does_not_bring_back_a_deleted_record)
{
    write_text("monday.csv", "id,name,at\n1,Nora,2024-01-05\n2,Ivo,2024-01-05\n3,Ada,2024-01-05\n"
                             "4,Leo,2024-01-05\n5,Rui,2024-01-05\n");
    /* 2 is deleted at no stated time, 3 by its absence, and 4 before it was ever stored. */
    write_text("in.csv", "id,name,at,op\n1,,2024-01-07,delete\n2,Ivan,2024-01-06,\n2,,,delete\n"
                         "3,Adah,2024-01-06,\n4,,2024-01-07,delete\n");
#define LATE "--source", "s", STATE, "--set", "compact_after=0"
    doppel_ok("run", "in.csv", LATE, "--newest", "at", "--set", "delete_when=op=delete");
    write_text("in.csv", "id,name,at\n5,Rui,2024-01-05\n");
    doppel_ok("run", "in.csv", LATE, "--full");
    doppel_ok("rebuild", STATE);
    const char *said = doppel_ok("run", "monday.csv", LATE).err;
    assert_contains(said, "monday.csv:2: row passed over: by --newest it is older than the deletion");
    assert_contains(said, ", 4 late");
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "s:5\n");

    /* A later deletion does not weaken an erasure. */
    doppel("forget", "s:2", STATE);
    write_text("in.csv", "id,name,at,op\n1,Nora,2024-01-07,\n2,,2024-01-07,delete\n2,Ivo,2024-01-08,\n");
    doppel_ok("run", "in.csv", LATE);
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "s:5 s:1\n");
    doppel_ok("run", "monday.csv", LATE, "--reread", "--readmit");
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "s:5 s:1 s:2 s:3 s:4\n");
}

TEST(the_column_of_delete_when_may_come_later_and_is_not_merged)
{
    write_text("in.csv", "name,id\nNora,1\nIvo,2\n");
    assert_refused(doppel("run", "in.csv", "--set", "delete_when=nmae=x"), "did you mean \"name\"?");
    assert_contains(
        doppel_ok("run", "in.csv", "--set", "delete_when=op=delete", "--set", "provenance=true", STATE).err,
        "in.csv has no column \"op\"");
    write_text("in.csv", "op,name,id\ndelete,,1\ninsert,Ada,3\n");
    doppel_ok("run", "in.csv", STATE);
    ck_assert_str_eq(read_text("out/deduplicated.csv"), "name,id\nIvo,2\nAda,3\n");
    ck_assert_str_eq(read_text("out/provenance.csv"), "name,id\n2,2\n3,3\n");
    assert_contains(read_text("out/records.csv"), ",Ada,3,insert\n");
}

static const struct {
    const char *text, *flag, *ids;
} exports[] = {
    {"AccountId,Contact ID,name\n5,c7,Nora\n6,c8,Ivo\n", "--verbose", "c7 c8\n"},
    {"customer_id,name\n7,Nora\n7,Ivo\n", "--verbose", "1 2\n"},
    {"customer_id,name\n7,Nora\n,Ivo\n", "--verbose", "1 2\n"},
    {"national_id,name\n7,Nora\n8,Ivo\n", "--verbose", "1 2\n"},
    {"customer_id,name\n7,Nora\n8,Ivo\n", "--set=same_if_equal=customer_id", "1 2\n"},
};

TEST_EVERY_CASE(an_id_column_is_recognised_only_if_it_is_unique_and_has_no_other_use, COUNT_OF(exports))
{
    write_text("in.csv", exports[_i].text);
    assert_contains(doppel_ok("run", "in.csv", exports[_i].flag).err,
                    _i ? "its rows go by their numbers" : "\"Contact ID\" is taken for the id");
    ck_assert_str_eq(columns_of("clusters.csv", "1"), exports[_i].ids);
    if (!_i)
        assert_contains(doppel_ok("init", "in.csv").out, "\n    id_column: \"Contact ID\"");
}

TEST(a_state_whose_rows_go_by_numbers_keeps_to_them)
{
    expect_success(doppel_with_input(SHOP_HEADER NORA, "run", "-", STATE));
    write_text("in.csv", SHOP_HEADER IVO);
    doppel_ok("run", "in.csv", STATE);
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "stdin:1 in.csv:1\n");
}

TEST(no_id_column_is_recognised_beside_a_reference_list_whose_ids_could_be_the_same)
{
    write_text("list.csv", SHOP_HEADER NORA IVO);
    write_text("in.csv", SHOP_HEADER IVO ADA);
    doppel_ok("run", "in.csv", "--reference", "list.csv");
    ck_assert_str_eq(columns_of("matches.csv", "1,2"), "in.csv:1,list.csv:2 in.csv:2,\n");
}

TEST(a_recognised_id_column_is_not_required_of_later_inputs)
{
    write_text("monday.csv", SHOP_HEADER NORA);
    write_text("tuesday.csv", "name,email\nIvo Brandt,ib@post.example\n");
    write_text("wednesday.csv", SHOP_HEADER ADA);
    doppel_ok("run", "monday.csv", STATE);
    doppel_ok("run", "tuesday.csv", "wednesday.csv", STATE);
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "1 tuesday.csv:1 3\n");
}
