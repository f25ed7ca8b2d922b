/* What of Kafka needs no broker. The rest is in tests/cluster/. */
#include "kafka/tombstones.h"
#include "runtime/sinks/assignments.h"
#include "runtime/sinks/marker.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

/* No test here gets as far as connecting. */
#define NOWHERE "--kafka", "localhost:1"
#define READING "run", NOWHERE, "--topic", "people", "--columns", "id,name"

/* The token after fitting it to partitions with these extents, or the error. */
static const char *fit_with(enum kafka_gaps gaps, const char *token, struct kafka_extent *partitions,
                            size_t count)
{
    kafka_offsets offsets = {0};
    struct buffer text = {0};
    ck_assert(kafka_offsets_parse(&offsets, token));
    if (kafka_offsets_fit(&offsets, &(kafka_extents){partitions, count, 0}, gaps, &test_error))
        buffer_append_text(&text, test_error.message);
    else
        kafka_offsets_format(&offsets, &text);
    array_free(&offsets);
    return test_keep_text(&text);
}

static const char *fit(const char *token, struct kafka_extent *partitions, size_t count)
{
    return fit_with(KAFKA_GAP_AT_START, token, partitions, count);
}

TEST(offsets_go_on_only_where_nothing_is_lost)
{
    struct kafka_extent whole[] = {{5, 9}, {0, 3}}, trimmed[] = {{5, 9}, {2, 3}};
    ck_assert_str_eq(fit("", trimmed, 2), "5:-1:0 2:-1:0");
    ck_assert_str_eq(fit("5:4:ab", whole, 2), "5:4:ab 0:-1:0");
    ck_assert_str_eq(fit("9:7:ffffffffffffffff 3:2:1", whole, 2), "9:7:ffffffffffffffff 3:2:1");
    assert_contains(fit("4:3:ab", whole, 1), "partition 0: offsets 4 to 4 were deleted");
    assert_contains(fit("5:4:ab", trimmed, 2), "partition 1: offsets 0 to 1 were deleted");
    assert_contains(fit("10:9:ab", whole, 1), "made anew");
    assert_contains(fit("9:7:ab 3:2:1", whole, 1), "has read 2 partitions and there are 1");
    assert_contains(fit_with(KAFKA_NO_GAPS, "", trimmed, 2), "partition 0 starts at offset 5");
    ck_assert_str_eq(fit_with(KAFKA_ANY_GAPS, "4:3:ab;1 0 0 0", trimmed, 2), "5:3:ab 2:-1:0");
    assert_contains(fit_with(KAFKA_ANY_GAPS, "10:9:ab", whole, 1), "made anew");
}

/* For one partition that has been read up to `next`, and whose tombstones last 100. */
static bool keeps_up(struct tombstone_watch *watch, int64_t next, int64_t end, int64_t now)
{
    return !tombstone_watch_check(watch, &(kafka_offsets){&(struct kafka_place){next, -1, 0}, 1, 0},
                                  &(kafka_extents){&(struct kafka_extent){0, end}, 1, 0}, now, 100,
                                  &test_error);
}

TEST(a_reader_may_always_be_behind_but_never_for_longer_than_tombstones_last)
{
    struct tombstone_watch watch = {0};
    ck_assert(keeps_up(&watch, 0, 10, 1000));
    ck_assert(keeps_up(&watch, 10, 20, 1050));
    ck_assert(keeps_up(&watch, 20, 30, 1100));
    ck_assert(keeps_up(&watch, 29, 40, 1150));
    ck_assert(!keeps_up(&watch, 29, 40, 1151));
    assert_contains(test_error.message, "deletions may have been missed");
    ck_assert(keeps_up(&watch, 40, 40, 9000)); /* nothing can have been missed */
    ck_assert(keeps_up(&watch, 40, 50, 9100));
    array_free(&watch.goal);
}

TEST(a_message_that_comes_again_must_be_the_one_that_was_read)
{
    const struct kafka_place place = {.next = 9, .last = 7, .digest = 42};
    ck_assert_int_eq(kafka_place_start(&place, (struct kafka_extent){7, 20}), 7);
    ck_assert_int_eq(kafka_place_start(&place, (struct kafka_extent){8, 20}), 9);
    assert_ok(kafka_place_verify(&place, 0, 7, 42, &test_error));
    ck_assert(kafka_place_verify(&place, 0, 7, 43, &test_error));
    ck_assert(kafka_place_verify(&place, 0, 8, 42, &test_error));
}

TEST(a_damaged_token_is_no_position)
{
    kafka_offsets offsets = {0};
    const char *tokens[] = {"5", "5:4", "5:5:ab", "-1:-2:0", "5:4:ab,"};
    for (size_t i = 0; i < COUNT_OF(tokens); i++)
        ck_assert_msg(!kafka_offsets_parse(&offsets, tokens[i]), "%s", tokens[i]);
    array_free(&offsets);
}

TEST(a_marker_counts_only_for_the_very_events_that_wait)
{
    struct buffer text = {0};
    marker_write(&text, 102, "b\n", 2);
    const char *marker = test_keep_text(&text);
    uint64_t end;
    ck_assert_uint_eq(marker_covers(marker, 100, "a\nb\nc\n", 6, &end), 4);
    ck_assert_uint_eq(marker_covers(marker, 102, "b\n", 2, &end), 2);
    ck_assert_uint_eq(marker_covers(marker, 100, "a\nx\nc\n", 6, &end), 0);
    ck_assert_uint_eq(marker_covers(marker, 100, "a\n", 2, &end), 0);
    ck_assert_uint_eq(marker_covers(marker, 104, "b\n", 2, &end), 0);
    ck_assert_uint_eq(end, 104);
    ck_assert_uint_eq(marker_covers("", 100, "a\n", 2, &end), 0);
    ck_assert_uint_eq(end, 0);
}

TEST(the_last_event_of_an_id_gives_its_cluster)
{
    const char *events[] = {
        "{\"event\":\"delete\",\"id\":\"a\"}", "{\"event\":\"record\",\"id\":\"b\",\"cluster_id\":\"b\"}",
        "{\"event\":\"cpf\",\"id\":\"c\"}",    "{\"event\":\"record\",\"id\":\"a\",\"cluster_id\":\"b\"}",
        "{\"event\":\"delete\",\"id\":\"b\"}", "{\"event\":\"move\",\"id\":\"a\",\"cluster_id\":\"a\"}"};
    struct assignments all = {0};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        assignments_take(&all, events[i], strlen(events[i]));
    const struct assignment *latest = all.latest.items;
    ck_assert_uint_eq(all.latest.count, 2);
    ck_assert_str_eq(test_format("%.*s", (int)latest[0].size, all.text.bytes + latest[0].start),
                     "{\"id\":\"a\",\"cluster_id\":\"a\"}");
    ck_assert_uint_eq(latest[1].size, 0);
    assignments_free(&all);
}

static const struct {
    const char *words[14], *complaint;
} mistakes[] = {
    {{"run", "--topic", "people", "--columns", "id,name"}, "say where Kafka is, with --kafka"},
    {{"run", NOWHERE, "--topic", "people"}, "with --columns"},
    {{"run", NOWHERE, "--topic", "two words"}, "cannot name a topic"},
    {{"run", "--kafka", "kafka://ana:s3cret@localhost:1"}, "brokers are no URL"},
    {{"run", "a.csv", "--debezium"}, "that is for a kafka spout"},
    {{"run", NOWHERE, "--topic", "people", "--columns", "pk,name", "--debezium"},
     "change events go by an id"},
    {{READING, "--debezium", "--format", "csv"}, "are JSON"},
    {{READING, "--debezium", "--set", "debezium_types=name=dat"}, "did you mean \"date\"?"},
    {{READING, "--encoding", "cp850"}, "read as UTF-8"},
    {{READING, "--set", "kafka_properties=sasl.pasword=s3cret"}, "no property \"sasl.pasword\""},
    {{READING, "--set", "kafka_properties=security.protocol=s3cret"}, "that value for security.protocol"},
    {{READING, "--set", "kafka_properties=sasl.password=a,s3cret"}, "has a comma"},
    {{READING, "--set", "spout.properties=auto.offset.reset=latest"}, "sets the Kafka property"},
    {{READING, "--set", "kafka_properties=group.id=mine"}, "set the spout's group instead"},
    {{READING, "--set", "kafka_properties=security.protocol=ssl,ssl.ca.location=none.pem"},
     "ssl.ca.location"},
    {{READING, "--events-topic", "people"}, "is both read and written"},
    {{"run", "a.csv", "--events-topic", "events"}, "say where Kafka is with --kafka"},
    {{"run", "a.csv", NOWHERE, "--events-topic", "t", "--clusters-topic", "t"}, "of their own"},
    {{"run", "a.csv", NOWHERE, "--topology", "jaccard", "--clusters-topic", "t"}, "a cluster bolt"},
    {{"check", "--set", "kafka_properties=sasl.pasword=s3cret"}, "no property \"sasl.pasword\""},
};

TEST_EACH(a_mistake_in_the_settings_is_named_and_no_secret_is, COUNT_OF(mistakes))
{
    const char *words[COUNT_OF(mistakes->words) + 2] = {program_path()};
    memcpy(words + 1, mistakes[_i].words, sizeof mistakes->words);
    write_text("a.csv", "id,name\n1,Ana\n");
    struct outcome outcome = process_run(NULL, words);
    assert_contains(outcome.err, mistakes[_i].complaint);
    assert_lacks(outcome.err, "s3cret");
    ck_assert_int_eq(outcome.status, 2);
}

TEST(an_unknown_variable_is_named_unless_kubernetes_makes_such)
{
    setenv("DOPPEL_KAFKA_SASL_PASWORD", "s3cret", true);
    setenv("DOPPEL_KAFKA_SERVICE_HOST", "10.0.0.1", true);
    setenv("DOPPEL_KAFKA_PORT", "tcp://10.0.0.1:9092", true);
    setenv("DOPPEL_KAFKA_BOOTSTRAP_PORT_9092_TCP_PROTO", "tcp", true);
    const char *log = doppel_ok("check", "--set", "kafka_properties=client.id=mine").err;
    assert_contains(log, "DOPPEL_KAFKA_SASL_PASWORD is ignored, since librdkafka has no property");
    assert_lacks(log, "s3cret");
    assert_lacks(log, "SERVICE");
    assert_lacks(log, "PORT");

    setenv("DOPPEL_KAFKA_SECURITY_PROTOCOL", "tls", true);
    assert_contains(doppel(READING).err,
                    "DOPPEL_KAFKA_SECURITY_PROTOCOL: librdkafka does not take that value");
}

TEST(check_shows_a_kafka_topology_without_its_properties)
{
    setenv("PASSWORD", "s3cret", true);
    write_text("t.yaml",
               "name: t\n"
               "config: {kafka_brokers: 'k:1', kafka_properties: {sasl.password: '${PASSWORD}'}}\n"
               "spouts: [{id: s, type: kafka, topic: people, properties: {ssl.key.password: s3cret}}]\n"
               "bolts: [{id: c, type: cpf}]\n"
               "streams: [{from: s, to: c}]\n");
    const char *shown = doppel_ok("check", "t.yaml").out;
    assert_contains(shown, "kafka_properties: (not shown)");
    assert_contains(shown, "topic: people");
    assert_lacks(shown, "s3cret");
}
