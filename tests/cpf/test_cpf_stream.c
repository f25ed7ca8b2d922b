#include <jansson.h>
#include <signal.h>

#include "bolts/bolts.h"
#include "bolts/cpf/settings.h"
#include "common/base/random.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define FIRST "111.444.777-35"
#define SECOND "012.345.678-90"
#define THIRD "000.000.001-91"

#define VACCINATION "--topology", "vaccination"
/* Three new keys in ten pass for repeats, and the filter must soon grow. */
#define POOR_FILTER "--set", "cpf.capacity=20", "--set", "cpf.bits_per_item=2"

static const char doses[] = "id,nome,CPF,dose\n"
                            "a,Ana," FIRST ",1ª Dose\n"
                            "b,Ana,11144477735,2ª\u00a0Dose\n"
                            "c,Bia,1234567890,1\n"
                            "d,Ana,111 444 777 35,1a dose\n"
                            "e,Caio,111.444.777-53,1\n"
                            "f,Davi,NA,1\n"
                            "g,Bia," SECOND ",\n"
                            "h,Eva,=1+1,1\n";

static double bloom_figure(const char *name)
{
    json_t *report = json_load_file("out/report.json", 0, NULL);
    const json_t *figure = json_object_get(json_object_get(json_object_get(report, "cpf"), "bloom"), name);
    ck_assert_msg(json_is_number(figure), "the report has no %s", name);
    double value = json_number_value(figure);
    json_decref(report);
    return value;
}

TEST(a_repeat_is_the_same_person_and_the_same_dose)
{
    write_text("doses.csv", doses);
    struct outcome run = doppel_ok("run", "doses.csv", VACCINATION, "--events");
    ck_assert_str_eq(read_text("out/cpf.csv"), "id,cpf,status,first_id,reason,dose,run\n"
                                               "a,11144477735,new,,,1,1\n"
                                               "b,11144477735,new,,,2,1\n"
                                               "c,01234567890,new,,,1,1\n"
                                               "d,11144477735,duplicate,a,,1,1\n"
                                               "e,111.444.777-53,invalid,,wrong check digits,1,1\n"
                                               "f,NA,missing,,,1,1\n"
                                               "g,01234567890,missing,,no dose,,1\n"
                                               "h,'=1+1,invalid,,letters or other signs,1,1\n");
    ck_assert_uint_eq(count_lines(run.out), 8);
    assert_contains(run.out, "{\"event\":\"cpf\",\"id\":\"d\",\"cpf\":\"11144477735\",\"status\":"
                             "\"duplicate\",\"first_id\":\"a\",\"dose\":\"1\"}\n");
    assert_contains(run.err, "3 new, 1 duplicate, 2 invalid, 2 missing");
}

TEST(the_default_topology_checks_a_column_named_cpf_and_rests_without_one)
{
    write_text("doses.csv", doses);
    assert_contains(doppel_ok("run", "doses.csv").err, "2 new, 3 duplicate");
    write_text("people.csv", "nome,cpf_mae\nAna," FIRST "\nAnna," FIRST "\n");
    assert_lacks(doppel_ok("run", "people.csv").err, "Bloom");
    ck_assert_uint_eq(count_lines(read_text("out/cpf.csv")), 1);
    doppel_ok("run", "people.csv", "--cpf", "cpf_mae");
    assert_contains(read_text("out/cpf.csv"), "2,11144477735,duplicate,1,");
}

TEST(brazils_public_export_goes_by_its_opaque_ids)
{
    write_text("export.csv", "\"document_id\";\"paciente_id\";\"vacina_descricao_dose\"\n"
                             "\"x\";\"9f|e2\";\"\u00a0\u00a01ª\u00a0Dose\"\n\"y\";\"9f|e2\";\"Reforço\"\n"
                             "\"z\";\"9f|e2\";\"1ª Dose\"\n\"w\";\"9F|E2\";\"1ª Dose\"\n");
    assert_contains(
        doppel_ok("run", "export.csv", VACCINATION, "--id", "document_id", "--state", "state").err,
        "3 new, 1 duplicate");
    assert_contains(read_text("out/cpf.csv"), "z,9f|e2,duplicate,x,");
    assert_contains(doppel_ok("cpf", "confirm", "9f|e2", "--dose", "booster", "--state", "state").out,
                    ",present,y,");
    assert_contains(doppel("cpf", "export", "--state", "state", "--out", "set").err, "holds only CPFs");
}

TEST(wrong_columns_are_refused_with_the_way_out)
{
    write_text("doses.csv", doses);
    write_text("people.csv", "nome,cpf\nAna," FIRST "\n");
    struct outcome refusals[] = {
        doppel("run", "people.csv", VACCINATION),
        doppel("run", "doses.csv", VACCINATION, "--cpf", "cfp", "--state", "state"),
        doppel("run", "doses.csv", "--topology", "jaccard", "--cpf", "cpf"),
        (doppel_ok("run", "doses.csv", VACCINATION, "--state", "state"),
         doppel("run", "doses.csv", VACCINATION, "--state", "state", "--person", "nome")),
    };
    const char *messages[] = {"--dose COL", "no column \"cfp\"", "has no cpf bolt",
                              "with --cpf CPF and --dose dose"};
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        ck_assert_int_eq(refusals[i].status, 2);
        assert_contains(refusals[i].err, messages[i]);
    }
}

TEST(a_filter_past_its_capacity_grows_and_errs_as_predicted)
{
    struct buffer rows = {0};
    buffer_append_text(&rows, "cpf,dose\n");
    for (uint32_t i = 0; i < 22000; i++)
        buffer_format(&rows, "%s,1\n", cpf_digits(1 + i % 20000).text);
    write_text("doses.csv", test_keep_text(&rows));
    const char *summary = doppel_ok("run", "doses.csv", VACCINATION, "--set", "cpf.capacity=1000").err;
    assert_contains(summary, "20,000 new, 2,000 duplicate");
    assert_contains(summary, "passed its capacity of 1,000");
    ck_assert_double_eq(bloom_figure("confirmed_repeats"), 2000);
    ck_assert_double_eq(bloom_figure("hits"), 2000 + bloom_figure("false_positives"));
    /* Between one and two times a full filter's 0.82%; the sample's standard error is 0.09%. */
    ck_assert(bloom_figure("predicted_rate") > 0.0082 && bloom_figure("predicted_rate") < 0.0164);
    ck_assert_double_eq_tol(bloom_figure("false_positive_rate"), bloom_figure("predicted_rate"), 0.003);
}

/* A random stream in which ids come back with other content, and a naive account of it. */
enum {
    ROWS = 900,
    IDS = 300,
    PEOPLE = 120,
};

struct stream {
    struct {
        uint32_t id, person, dose; /* person 0 has no CPF */
        size_t age;                /* the first row with its id */
        bool replaced;
    } rows[ROWS];
    struct buffer events;
};

/* The living row before `end` with the same key as `row` whose id came first, or `end`. */
static size_t first_like(const struct stream *stream, size_t row, size_t end)
{
    size_t first = end;
    for (size_t other = 0; other < end; other++)
        if (!stream->rows[other].replaced && stream->rows[other].person == stream->rows[row].person &&
            stream->rows[other].dose == stream->rows[row].dose &&
            (first == end || stream->rows[other].age < stream->rows[first].age))
            first = other;
    return first;
}

static void expect_event(struct stream *stream, size_t row, size_t first)
{
    uint32_t person = stream->rows[row].person;
    buffer_format(&stream->events,
                  "{\"event\":\"cpf\",\"id\":\"%u\",\"cpf\":\"%s\",\"status\":", stream->rows[row].id,
                  person ? cpf_digits(person).text : "");
    if (person && first != row)
        buffer_format(&stream->events, "\"duplicate\",\"first_id\":\"%u\"", stream->rows[first].id);
    else
        buffer_append_text(&stream->events, person ? "\"new\"" : "\"missing\"");
    buffer_format(&stream->events, ",\"dose\":\"%u\"}\n", stream->rows[row].dose);
}

/* Returns the row that has inherited its key, or `end`. */
static size_t replace_row(struct stream *stream, size_t old, size_t end)
{
    bool held = stream->rows[old].person && first_like(stream, old, end) == old;
    stream->rows[old].replaced = true;
    stream->rows[end].age = stream->rows[old].age;
    buffer_format(&stream->events, "{\"event\":\"delete\",\"id\":\"%u\"}\n", stream->rows[old].id);
    return held ? first_like(stream, old, end) : end;
}

static const char *extend_stream(struct stream *stream, struct random *random, size_t start, size_t end,
                                 bool with_updates)
{
    struct buffer text = {0};
    buffer_append_text(&text, start && !with_updates ? "" : "id,cpf,dose,serial\n");
    for (size_t row = start; row < end; row++) {
        uint32_t id = stream->rows[row].id = with_updates ? random_below(random, IDS) : (uint32_t)row;
        uint32_t person = stream->rows[row].person = random_below(random, PEOPLE);
        uint32_t dose = stream->rows[row].dose = 1 + random_below(random, 2);
        size_t heir = stream->rows[row].age = row;
        for (size_t old = 0; old < row; old++)
            if (stream->rows[old].id == id && !stream->rows[old].replaced)
                heir = replace_row(stream, old, row);
        size_t was_first = first_like(stream, row, row), first = first_like(stream, row, row + 1);
        bool takes_over = person && first == row && was_first != row;
        if (heir != row && !(takes_over && was_first == heir))
            expect_event(stream, heir, heir);
        expect_event(stream, row, first);
        if (takes_over && was_first != heir)
            expect_event(stream, was_first, row);
        buffer_format(&text, "%u,%s,%uª Dose,%zu\n", id, person ? cpf_punctuated(person).text : "", dose,
                      row);
    }
    return test_keep_text(&text);
}

static void expect_verdicts(const struct stream *stream, const char *written)
{
    for (size_t row = 0; row < ROWS; row++) {
        if (stream->rows[row].replaced)
            continue;
        uint32_t id = stream->rows[row].id, person = stream->rows[row].person;
        size_t first = first_like(stream, row, ROWS);
        const char *expected = !person        ? test_format("%u,,missing,,", id)
                               : first == row ? test_format("%u,%s,new,,", id, cpf_digits(person).text)
                                              : test_format("%u,%s,duplicate,%u,", id,
                                                            cpf_digits(person).text, stream->rows[first].id);
        written = strchr(written, '\n') + 1;
        ck_assert_msg(!strncmp(written, expected, strlen(expected)), "%.50s is not %s", written, expected);
    }
    ck_assert_uint_eq(count_lines(written), 1);
}

static const char *const batch_sizes[] = {"batch_size=1", "batch_size=7", "batch_size=8192"};

TEST_EACH(verdicts_match_a_naive_account_through_updates_and_restarts, COUNT_OF(batch_sizes))
{
    static struct stream stream;
    struct random random = {(uint64_t)_i};
    for (size_t day = 0; day < 3; day++) {
        const char *path = test_format("day%zu.csv", day);
        stream.events.size = 0;
        write_text(path, extend_stream(&stream, &random, day * ROWS / 3, (day + 1) * ROWS / 3, true));
        const char *events = doppel_ok("run", path, VACCINATION, POOR_FILTER, "--set", batch_sizes[_i],
                                       "--set", "on_repeated_id=update", "--state", "state", "--events")
                                 .out;
        /* In a larger batch the deletions go first, which reorders the events. */
        ck_assert(_i || !strcmp(events, buffer_text(&stream.events)));
    }
    expect_verdicts(&stream, read_text("out/cpf.csv"));
    ck_assert_double_gt(bloom_figure("false_positives"), 20);

    size_t keys = 0;
    for (size_t row = 0; row < ROWS; row++)
        keys +=
            !stream.rows[row].replaced && stream.rows[row].person && first_like(&stream, row, ROWS) == row;
    assert_contains(doppel_ok("cpf", "export", "--state", "state", "--exact", "--out", "set").err,
                    test_format("holds %zu doses", keys));
    buffer_free(&stream.events);
}

TEST(a_deleted_records_cpf_leaves_redis)
{
    struct own_redis redis = own_redis_start(NULL);
    write_text("monday.csv", "id,cpf,dose\na," FIRST ",1\nb," SECOND ",1\nc," SECOND ",1\n");
    write_text("tuesday.csv", "id,cpf,dose\na,,1\nb,,1\n");
    doppel_ok("run", "monday.csv", "tuesday.csv", VACCINATION, "--redis", redis.url, "--set",
              "on_repeated_id=update");
    ck_assert_str_eq(redis_cli("HGETALL", "vaccination:cpf"), "01234567890|1\n2\n");
    own_redis_kill(&redis);
}

TEST(a_query_is_given_no_verdict_and_writes_nothing)
{
    struct schema schema = {0};
    text_list_add(&schema.names, "cpf");
    struct cpf_settings settings = {.capacity = 10, .bits_per_item = 10};
    struct bolt bolt = {.context = &(struct bolt_context){.schema = &schema, .events = true},
                        .settings = &settings};
    struct batch query = {.header = {.number = 1, .record_count = 1, .flags = BATCH_QUERY}}, output = query;
    buffer_append(&query.parts[PART_RECORDS], "a\0" FIRST, sizeof "a\0" FIRST);
    assert_ok(cpf_bolt.open(&bolt, &test_error));
    assert_ok(cpf_bolt.execute(&bolt, &query, &output, &test_error));
    ck_assert_uint_eq(batch_bytes(&output), 0);
    cpf_bolt.close(&bolt);
    batch_free(&query);
    schema_free(&schema);
}

TEST(killing_the_bolt_changes_no_verdict_and_no_figure)
{
    static struct stream stream;
    struct random random = {9};
    const char *before = extend_stream(&stream, &random, 0, ROWS / 2, false);
    const char *after = extend_stream(&stream, &random, ROWS / 2, ROWS, false);
    buffer_free(&stream.events);
    expect_success(
        doppel_with_input(test_format("%s%s", before, after), "run", "-", VACCINATION, POOR_FILTER));
    double false_positives = bloom_figure("false_positives"), predicted = bloom_figure("predicted_rate");

    struct process run =
        doppel_start("run", "-", VACCINATION, POOR_FILTER, "--set", "batch_size=16", "--events");
    process_write(&run, before);
    for (size_t row = 0; row < ROWS / 4; row++)
        process_read_line(&run);
    ck_assert(!kill(process_await_child(run.pid, "doppel: cpf"), SIGKILL));
    process_write(&run, after);
    assert_contains(expect_success(process_finish(&run)).err, "restarts");
    expect_verdicts(&stream, read_text("out/cpf.csv"));
    ck_assert_double_eq(bloom_figure("false_positives"), false_positives);
    ck_assert_double_eq(bloom_figure("predicted_rate"), predicted);
}

TEST(a_dose_goes_from_the_centre_to_a_post_and_back)
{
    write_text("doses.csv", doses);
    doppel_ok("run", "doses.csv", VACCINATION, "--state", "state");
    doppel_ok("cpf", "export", "--state", "state", "--out", "post");
    ck_assert_str_eq(doppel_ok("cpf", "check", "post", FIRST, SECOND, "--dose", "2").out,
                     "cpf,status\n" FIRST ",maybe\n" SECOND ",absent\n");
    ck_assert_str_eq(doppel_ok("cpf", "confirm", FIRST, SECOND, "12", "--dose", "2", "--state", "state").out,
                     "cpf,status,first_id,first_nome,first_CPF,first_dose\n" FIRST
                     ",present,b,Ana,11144477735,2ª\u00a0Dose\n" SECOND ",absent,,,,\n12,invalid,,,,\n");

    doppel_ok("cpf", "add", "post", FIRST, THIRD, "--dose", "2");
    const char *rows = doppel_ok("cpf", "journal", "post.journal.csv", "--state", "state").out;
    for (int round = 0; round < 2; round++)
        assert_contains(
            expect_success(doppel_with_input(rows, "run", "-", VACCINATION, "--state", "state")).err,
            "4 new, 2 duplicate");
    assert_contains(read_text("out/cpf.csv"), "-1,11144477735,duplicate,b,,2,2\n");
}

TEST(a_journals_day_goes_in_the_date_column)
{
    write_text("in.csv", "id,cpf,date,seen\na," FIRST ",,\n");
    write_text("journal", "id,cpf,dose,date\nx-1," SECOND ",,2021-07-15\n");
    doppel_ok("run", "in.csv", "--state", "state");
    ck_assert_str_eq(doppel_ok("cpf", "journal", "journal", "--state", "state").out,
                     "id,cpf,date,seen\nx-1," SECOND ",2021-07-15,\n");
    ck_assert_str_eq(doppel_ok("cpf", "journal", "journal", "--state", "state", "--date-column", "seen").out,
                     "id,cpf,date,seen\nx-1," SECOND ",,2021-07-15\n");
    struct outcome mistyped = doppel("cpf", "journal", "journal", "--state", "state", "--date-column", "sen");
    ck_assert_int_eq(mistyped.status, 2);
    assert_contains(mistyped.err, "did you mean \"seen\"");
}
