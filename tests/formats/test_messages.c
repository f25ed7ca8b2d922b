/* Messages as rows. The expected dates and decimals are from Python's datetime and int.from_bytes. */
#include "formats/messages/message.h"
#include "tests/support/test.h"

#define NO_KEY NULL
#define TOMBSTONE NULL

enum kind {
    AS_JSON,
    AS_CSV,
    AS_DEBEZIUM
};

static struct message_part part_of(const char *text)
{
    return (struct message_part){text, text ? strlen(text) : 0};
}

/* The columns are id, name and value. `type` is that of the last, or NULL. */
static struct message_format open_format(enum kind kind, const char *type)
{
    char *names[] = {"id", "name", "value"}, *types[] = {"value", (char *)type};
    struct reading reading = {kind == AS_CSV ? FORMAT_CSV : FORMAT_AUTO, .columns = {names, 3, 0}};
    struct message_format format;
    assert_ok(message_format_open(&format, &reading, kind == AS_DEBEZIUM, &reading.columns,
                                  &(struct text_list){types, type ? 2 : 0, 0}, &test_error));
    format.id_column = 0;
    return format;
}

/* "adds 1|Ana|", with a ? for a cell that is unchanged; or the problem. */
static const char *transcribe(struct message_format *format, struct message_part key,
                              struct message_part value)
{
    static const char *const effects[] = {
        [ROW_ADDS] = "adds", [ROW_REPLACES] = "replaces", [ROW_DELETES] = "deletes"};
    struct row row = {0};
    struct buffer text = {0};
    message_read(format, key, value, &row);
    buffer_append_text(&text, row.problem ? row.problem : effects[row.effect]);
    for (uint32_t column = 0, unchanged = 0; !row.problem && column < row.starts.count; column++) {
        bool is_unchanged = unchanged < row.unchanged.count && row.unchanged.items[unchanged] == column;
        buffer_format(&text, "%c%s%s", column ? '|' : ' ', row_cell(&row, column), is_unchanged ? "?" : "");
        unchanged += is_unchanged;
    }
    row_free(&row);
    return test_keep_text(&text);
}

/* The cases are written with single quotes, to spare the backslashes. */
static const char *quoted(const char *text)
{
    char *copy = text ? test_format("%s", text) : NULL;
    for (char *at = copy; at && (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

static const char *read_one(enum kind kind, const char *type, const char *key, const char *value)
{
    struct message_format format = open_format(kind, type);
    const char *text = transcribe(&format, part_of(quoted(key)), part_of(quoted(value)));
    message_format_free(&format);
    return text;
}

static const struct {
    enum kind kind;
    const char *key, *value, *expected;
} rows[] =
    {
        {AS_JSON, NO_KEY, "{'id':12345678901234567890123,'other':1,'value':1.50}",
         "adds 12345678901234567890123||1.50"},
        {AS_JSON, "other", "{\r\n  'id': 1,\r\n  'name': 'Ana'\r\n}\r\n", "adds 1|Ana|"},
        {AS_JSON, "k7", "{'name':'Ana'}", "adds k7|Ana|"},
        {AS_JSON, "k7", TOMBSTONE, "deletes k7||"},
        {AS_JSON, "'Jos\\u00e9'", TOMBSTONE, "deletes José||"},
        {AS_JSON, "{'id':7}", TOMBSTONE, "deletes 7||"},
        {AS_JSON, "{'schema':{'type':'int32','optional':false},'payload':7}", TOMBSTONE, "deletes 7||"},
        {AS_CSV, NO_KEY, "1,'Lima, Ana','two\nlines'\r\n", "adds 1|Lima, Ana|two\nlines"},
        {AS_CSV, "k7", ",Ana,", "adds k7|Ana|"},
        {AS_DEBEZIUM, NO_KEY, "{'before':null,'after':{'id':1,'name':'Ana'},'op':'c'}", "replaces 1|Ana|"},
        {AS_DEBEZIUM, NO_KEY, "{'after':{'id':1,'name':'Ana'},'source':{'name':'db'},'op':'r'}",
         "replaces 1|Ana|"},
        {AS_DEBEZIUM, NO_KEY, "{'before':{'id':1,'name':'Ana'},'after':{'id':1,'name':null},'op':'u'}",
         "replaces 1||"},
        {AS_DEBEZIUM, NO_KEY, "{'before':{'id':1},'after':null,'op':'d'}", "deletes 1||"},
        {AS_DEBEZIUM, "{'id':1}", "{'before':null,'after':null,'op':'d'}", "deletes 1||"},
        {AS_DEBEZIUM, "{'id':1}", "{'schema':null,'payload':null}", "deletes 1||"},
        {AS_DEBEZIUM,
         "{'schema':{'type':'struct','fields':[{'type':'bytes','name':'org.apache.kafka.connect.data.Decimal'"
         ","
         "'parameters':{'scale':'0'},'field':'id'}]},'payload':{'id':'BOI='}}",
         TOMBSTONE, "deletes 1250||"},
        {AS_DEBEZIUM, NO_KEY, "{'after':{'id':1,'value':{'scale':2,'value':'BOI='}},'op':'c'}",
         "replaces 1||12.50"},
        {AS_DEBEZIUM, NO_KEY,
         "{'after':{'id':1,'name':['__debezium_unavailable_value'],'value':'"
         "X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='},"
         "'op':'u'}",
         "replaces 1|?|?"},
},
  faults[] = {
      {AS_JSON, NO_KEY, "", "it is empty"},
      {AS_JSON, NO_KEY, "1,Ana,x", "--format csv"},
      {AS_JSON, NO_KEY, "{'id':1", "expected a comma or }"},
      {AS_JSON, NO_KEY, "{'id':1}\n{'id':2}", "expected the end of the line"},
      {AS_JSON, NO_KEY, "{'id':'Jos\xe9'}", "not UTF-8"},
      {AS_JSON, "k7", "{'after':{'id':1},'op':'c'}", "add --debezium"},
      {AS_JSON, "{'pk':7}", TOMBSTONE, "nor its key has the id column"},
      {AS_JSON, "\xff", TOMBSTONE, "its key, which is not text"},
      {AS_CSV, NO_KEY, "1,Ana", "it has 2 cells, and --columns has 3"},
      {AS_CSV, NO_KEY, "1,Ana,x\n2,Bia,y\n", "more than one row"},
      {AS_CSV, NO_KEY, "id,name,value", "it is a header"},
      {AS_DEBEZIUM, NO_KEY, "{'id':1,'name':'Ana'}", "it has no \"op\""},
      {AS_DEBEZIUM, NO_KEY, "{'before':null,'after':null,'op':'t'}", "it empties the table"},
      {AS_DEBEZIUM, NO_KEY, "{'op':'m','message':{}}", "changes no row"},
      {AS_DEBEZIUM, "{'id':1}", "{'after':'{}','op':'c'}", "has none of the keys"},
      {AS_DEBEZIUM, NO_KEY, "{'after':{'id':1,'value':{'scale':2,'value':'?'}},'op':'c'}",
       "decimal.handling.mode"},
};

TEST_EACH(a_message_makes_its_row, COUNT_OF(rows))
{
    ck_assert_str_eq(read_one(rows[_i].kind, NULL, rows[_i].key, rows[_i].value), rows[_i].expected);
}

TEST_EACH(a_bad_message_says_what_is_wrong, COUNT_OF(faults))
{
    assert_contains(read_one(faults[_i].kind, NULL, faults[_i].key, faults[_i].value), faults[_i].expected);
}

#define DEBEZIUM "io.debezium.time."
#define CONNECT "org.apache.kafka.connect.data."

static const struct {
    const char *name, *word, *sent, *shown;
    int scale;
} values[] = {
    {DEBEZIUM "Date", "date", "5197", "1984-03-25", 0},
    {CONNECT "Date", "date", "-25567", "1900-01-01", 0},
    {DEBEZIUM "Date", "date", "null", "", 0},
    {DEBEZIUM "Timestamp", "timestamp", "1529507596945", "2018-06-20 15:13:16.945", 0},
    {CONNECT "Timestamp", "timestamp", "-1", "1969-12-31 23:59:59.999", 0},
    {DEBEZIUM "MicroTimestamp", "micro_timestamp", "1529507596000000", "2018-06-20 15:13:16", 0},
    {DEBEZIUM "MicroTimestamp", "micro_timestamp", "9223372036825200000", "", 0}, /* PostgreSQL's infinity */
    {DEBEZIUM "NanoTimestamp", "nano_timestamp", "1529507596000104000", "2018-06-20 15:13:16.000104", 0},
    {DEBEZIUM "Time", "time", "52200000", "14:30:00", 0},
    {DEBEZIUM "MicroTime", "micro_time", "52200250000", "14:30:00.25", 0},
    {DEBEZIUM "NanoTime", "nano_time", "1", "00:00:00.000000001", 0},
    {DEBEZIUM "ZonedTimestamp", "timestamp", "'2018-06-20T13:13:16Z'", "2018-06-20T13:13:16Z", 0},
    {CONNECT "Decimal", NULL, "'BOI='", "12.50", 2},
    {CONNECT "Decimal", NULL, "'+w=='", "-0.005", 3},
    {CONNECT "Decimal", NULL, "'BQ=='", "500", -2},
    {CONNECT "Decimal", NULL, "'AA=='", "0", 0},
    {CONNECT "Decimal", NULL, "'SztMqFqGxHoJiiI//////w=='", "99999999999999999999999999999999999999", 0},
};

static const char *enveloped(const char *name, int scale, const char *sent)
{
    return test_format(
        "{'schema':{'type':'struct','fields':[{'type':'struct','fields':[{'type':'int32','field':'id'},"
        "{'type':'int64','name':'%s','parameters':{'scale':'%d'},'field':'value'}],'field':'after'},"
        "{'type':'string','field':'op'}]},'payload':{'after':{'id':1,'value':%s},'op':'c'}}",
        name, scale, sent);
}

TEST_EACH(a_typed_value_reads_as_the_database_shows_it, COUNT_OF(values))
{
    const char *expected = test_format("replaces 1||%s", values[_i].shown), *sent = values[_i].sent;
    ck_assert_str_eq(read_one(AS_DEBEZIUM, NULL, NO_KEY, enveloped(values[_i].name, values[_i].scale, sent)),
                     expected);
    if (values[_i].word)
        ck_assert_str_eq(read_one(AS_DEBEZIUM, values[_i].word, NO_KEY,
                                  test_format("{'after':{'id':1,'value':%s},'op':'c'}", sent)),
                         expected);
}

TEST(each_message_goes_by_its_own_schema)
{
    struct message_format format = open_format(AS_DEBEZIUM, NULL);
    const char *steps[][2] = {{enveloped(DEBEZIUM "Date", 0, "1"), "1970-01-02"},
                              {enveloped(DEBEZIUM "Date", 0, "2"), "1970-01-03"},
                              {enveloped(DEBEZIUM "Time", 0, "1"), "00:00:00.001"},
                              {"{'schema':null,'payload':{'after':{'id':1,'value':1},'op':'c'}}", "1"}};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        ck_assert_str_eq(transcribe(&format, part_of(NO_KEY), part_of(quoted(steps[i][0]))),
                         test_format("replaces 1||%s", steps[i][1]));
    message_format_free(&format);
}

TEST(binary_framing_is_refused_by_name)
{
    struct message_format format = open_format(AS_JSON, NULL);
    const struct message_part registry = {"\0\0\0\0\7\2\6Ana", 10}, none = {0};
    assert_contains(transcribe(&format, none, registry), "Avro or Protobuf");
    assert_contains(transcribe(&format, registry, none), "its key, which has a schema registry's framing");
    assert_contains(transcribe(&format, none, part_of("Obj\1\4\24avro.codec")), "Avro's framing");
    assert_contains(transcribe(&format, none, part_of("\xc3\1abcdefgh\2")), "Avro's framing");
    message_format_free(&format);
}

TEST(a_message_past_a_limit_is_refused_and_spoils_no_other)
{
    struct message_format format = open_format(AS_DEBEZIUM, NULL);
    struct buffer text = {0};
    for (int key = 0; key < 5000; key++)
        buffer_format(&text, "%c\"k%d\":1", key ? ',' : '{', key);
    buffer_append_byte(&text, '}');
    assert_contains(transcribe(&format, part_of(NO_KEY), part_of(buffer_text(&text))), "more than the limit");
    memset(buffer_extend(&text, ROW_MOST_BYTES), ' ', ROW_MOST_BYTES);
    assert_contains(transcribe(&format, part_of(NO_KEY), part_of(buffer_text(&text))), "limit of 4 MB");
    ck_assert_str_eq(transcribe(&format, part_of(NO_KEY), part_of(quoted("{'after':{'id':1},'op':'c'}"))),
                     "replaces 1||");
    buffer_free(&text);
    message_format_free(&format);
}
