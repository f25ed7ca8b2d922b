/* Reading, as the user of `doppel run` meets it. */
#include <jansson.h>
#include <signal.h>
#include <unistd.h>
#include <zlib.h>

#include "common/base/file.h"
#include "spout/whole.h"
#include "tests/formats/transcript.h"
#include "tests/support/corpus.h"
#include "tests/support/process.h"

#define RUN "run", "--topology", "jaccard"
#define TWINS "id,name\n1,ana paz\n2,ana paz\n"

static void write_file(const char *path, struct bytes bytes)
{
    write_bytes(path, bytes.at, bytes.size);
}

static const char *reported(const char *key)
{
    json_t *report = json_load_file("out/report.json", 0, NULL);
    json_t *found = json_object_get(report, key);
    char *text =
        json_dumps(found ? found : json_object_get(json_object_get(report, "run"), key), JSON_COMPACT);
    json_decref(report);
    return test_keep(text);
}

TEST(what_was_detected_is_said_and_reported)
{
    write_file("in.gz",
               bytes_gzipped(bytes_encoded("Cadastro\r\n\r\nid;nome\r\n1;João\r\n2;JOAO\r\n", "CP1252")));
    assert_contains(doppel_ok(RUN, "in.gz").err,
                    "in.gz: gzip, Windows-1252, \";\" between cells, the header on line 3\n");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n");
    assert_contains(reported("forms"), "\"gzip\":true,\"encoding\":\"Windows-1252\",\"separator\":\";\","
                                       "\"quoting\":\"double\",\"header_line\":3");
}

TEST(nothing_is_said_of_a_plain_file_unless_its_header_could_be_a_record)
{
    write_text("in.csv", TWINS);
    assert_lacks(doppel_ok(RUN, "in.csv").err, "in.csv:");
    write_text("in.csv", "ana paz,natal\nrui luz,recife\n");
    assert_contains(doppel_ok(RUN, "in.csv").err,
                    "in.csv: line 1 is taken for the header; if it is a record, add --no-header");
}

TEST_EACH(a_usual_word_within_a_record_does_not_hide_the_doubt, 3)
{
    static const char *const names[] = {"Eva do Nascimento", "Nascimento", "Date Palm Ltd"};
    write_text("in.csv", test_format("%s,natal\nrui luz,recife\n", names[_i]));
    assert_contains(doppel_ok(RUN, "in.csv").err, "in.csv: line 1 is taken for the header");
}

TEST(a_header_set_apart_from_a_table_of_words_gets_a_note)
{
    write_text("in.csv", "Name,Client list\n\nwho,town\nana,rio\n");
    assert_contains(doppel_ok(RUN, "in.csv").err, "in.csv: line 1 stands apart from the table");
    assert_lacks(doppel_ok(RUN, "in.csv", "--header-line", "1").err, "in.csv:");
}

TEST(ditto_marks_that_swallow_rows_get_a_warning_until_the_quoting_is_given)
{
    write_text("in.csv", "id,name,city\n1,ana,rio\n2,bob,\"\n3,cy,lima\n4,di,\"\n5,ed,oslo\n");
    assert_contains(doppel_ok(RUN, "in.csv").err,
                    "in.csv:3: quotes make one row of 3 lines that each look like "
                    "a row; if they are rows, add --quoting none");
    assert_lacks(doppel_ok(RUN, "in.csv", "--quoting", "double").err, "--quoting");
    doppel_ok(RUN, "in.csv", "--quoting", "none");
    assert_contains(reported("rows"), "\"accepted\":5");
    write_text("in.csv", "id,name,address\n1,ana,\"1 Oak St\nRio, RJ\"\n");
    assert_lacks(doppel_ok(RUN, "in.csv").err, "--quoting");
}

TEST(a_header_that_comes_again_in_another_order_gets_a_warning)
{
    write_text("in.csv", "id,first,last\n1,ana,paz\nid,last,first\n2,ray,bob\n");
    assert_contains(doppel_ok(RUN, "in.csv").err, "in.csv:3: the header comes again in another order");
    ck_assert_int_eq(doppel(RUN, "in.csv", "--strict").status, 2);
}

TEST(windows_1252_that_shows_late_on_a_pipe_is_read_and_said)
{
    struct process process = doppel_start(RUN, "-", "--events");
    process_write(&process, "id,name\n1,joao\n2,joao\n");
    process_read_line(&process);
    process_write(&process, "3,Jo\xe3o\n");
    assert_contains(expect_success(process_finish(&process)).err,
                    "stdin:4: this row is not UTF-8; it and any like it are read as Windows-1252");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
    assert_contains(reported("forms"), "Windows-1252");
}

TEST(files_of_any_form_and_column_order_meet)
{
    write_text("a.csv", "rec_id,name,city,phone\n1,ana paz,natal,\n");
    write_file("b.tsv", bytes_encoded("\ufeffPhone\tCITY\tRec ID\tName\n\tnatal\t2\tana paz\n", "UTF-16LE"));
    write_text("c.jsonl", "{\"city\":\"natal\",\"name\":\"ana paz\",\"recId\":3}\n");
    doppel_ok(RUN, "a.csv", "b.tsv", "c.jsonl", "--threshold", "1");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
}

TEST(every_row_is_accepted_repeated_or_rejected_with_its_text)
{
    write_text("in.csv", test_format("Title\n" TWINS "1,ana paz\n3,rui,luz\n,eva\n=4,\xff\n5,%s\n",
                                     text_repeated("a ", 65536)));
    doppel_ok(RUN, "in.csv");
    assert_contains(reported("rows"),
                    "\"read\":7,\"deletions\":0,\"accepted\":2,\"repeated\":1,\"rejected\":4");
    assert_contains(read_text("out/rejects.csv"),
                    "line,reason,row,file\n"
                    "6,\"it has 3 cells, and the header has 2\",\"3,rui,luz\",in.csv\n"
                    "7,its id is empty,\",eva\",in.csv\n"
                    "8,it is not UTF-8 text (name the file's encoding with --encoding),\"'=4,\\xff\",in.csv\n"
                    "9,\"it has more than the limit of 65,535 terms\",\"5,a a ");
}

TEST_EACH(strict_stops_at_the_first_bad_row, 2)
{
    write_text("in.csv", _i ? TWINS "3,rui,luz\n" : TWINS "1,rui\n");
    struct outcome outcome = doppel(RUN, "in.csv", "--strict");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, _i ? "in.csv:4: it has 3 cells" : "in.csv:4: an earlier row has its id");
    ck_assert(access("out/pairs.csv", F_OK));
}

static void pass_over(void *context, const struct batch *batch)
{
    (void)context;
    (void)batch;
}

TEST(strict_also_stops_a_reading_with_no_topology)
{
    write_text("in.csv", TWINS "3,rui,luz\n");
    struct text_list paths = {0};
    text_list_add(&paths, "in.csv");
    struct schema schema = {0};
    struct error error = {0};
    ck_assert(whole_each_batch(&paths, &(struct spout_settings){.strict = true}, 0, &schema, pass_over, NULL,
                               &error));
    assert_contains(error.message, "in.csv:4: it has 3 cells");
    schema_free(&schema);
    text_list_free(&paths);
}

TEST(qgrams_meet_across_a_typo_and_qualified_terms_stay_in_their_column)
{
    write_text("in.csv", "id,first,last\n1,katherine,james\n2,catherine,james\n3,james,katherine\n");
    doppel_ok(RUN, "in.csv");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,3\n");
    doppel_ok(RUN, "in.csv", "--set", "terms=qgrams", "--set", "qualify_terms=true", "--state", "state");
    ck_assert_str_eq(read_text("out/pairs.csv"), "id_a,id_b,score,run\n1,2,0.75,1\n"); /* 12 of 16 */
    assert_contains(doppel(RUN, "in.csv", "--state", "state").err, "contradict the stored state");
}

TEST(a_packed_file_resumes_only_while_its_text_starts_the_same)
{
    write_file("in.gz", bytes_gzipped(bytes_encoded(TWINS, "UTF-16")));
    doppel_ok(RUN, "in.gz", "--state", "state");
    write_file("in.gz", bytes_gzipped(bytes_encoded(TWINS "3,ana paz\n", "UTF-16")));
    assert_contains(doppel_ok(RUN, "in.gz", "--state", "state").err, "has its first 2 rows already");
    write_file("in.gz", bytes_gzipped(bytes_encoded("id,name\n4,ana paz\n", "UTF-16")));
    assert_contains(doppel_ok(RUN, "in.gz", "--state", "state").err, "has changed");
    assert_contains(reported("rows"), "\"read\":4,\"deletions\":0,\"accepted\":4");
}

static void send_packed(gzFile packer, const char *text)
{
    struct bytes bytes = bytes_encoded(text, "UTF-16LE");
    ck_assert(gzwrite(packer, bytes.at, (unsigned)bytes.size) > 0 && gzflush(packer, Z_SYNC_FLUSH) == Z_OK);
}

TEST(a_packed_pipe_is_live_and_outlasts_its_spout)
{
    struct process process = doppel_start(RUN, "-", "--events");
    gzFile packer = gzdopen(dup(fileno(process.in)), "w");
    send_packed(packer, "{\"id\":1,\"name\":\"ana\"}\n{\"id\":2,\"name\":\"ana\"}\n{\"id\":3,\"na");
    assert_contains(process_read_line(&process), "\"id_b\":\"2\"");
    kill(process_await_child(process.pid, "doppel: spout"), SIGKILL);
    send_packed(packer, "me\":\"ana\"}\n");
    gzclose(packer);
    expect_success(process_finish(&process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
    assert_contains(reported("rows"), "\"read\":3,\"deletions\":0,\"accepted\":3");
}

TEST(a_pipe_that_unpacks_to_more_than_the_spool_holds_needs_no_further_bytes)
{
    const char *row = test_format("1,%s\n", text_repeated("-", 100000));
    struct bytes packed =
        bytes_gzipped(bytes_of(test_format("id,name\n%s2,ana\n3,ana\n", text_repeated(row, 200))));
    struct process process = doppel_start(RUN, "-", "--events");
    ck_assert(!file_write_all(fileno(process.in), packed.at, packed.size));
    assert_contains(process_read_line(&process), "\"id_b\":\"3\"");
    expect_success(process_finish(&process));
}

TEST(a_clear_header_alone_starts_the_topology)
{
    struct process process = doppel_start(RUN, "-");
    process_write(&process, "Patients\nid,name\n");
    process_await_child(process.pid, "doppel: spout");
    expect_success(process_finish(&process));
}
