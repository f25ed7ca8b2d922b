/* Messages as rows. The expected dates and decimals are from Python's datetime and int.from_bytes. */
#include "formats/messages/message.h"
#include "formats/messages/untyped.h"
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
    array_push(&format.columns.id, 0);
    return format;
}

static void append_row(struct buffer *text, const struct row *row)
{
    static const char *const effects[] = {
        [ROW_ADDS] = "adds", [ROW_REPLACES] = "replaces", [ROW_DELETES] = "deletes", [ROW_CLEARS] = "clears"};
    buffer_append_text(text, row->problem ? row->problem : effects[row->effect]);
    for (uint32_t column = 0, unchanged = 0; !row->problem && column < row->starts.count; column++) {
        bool is_unchanged = unchanged < row->unchanged.count && row->unchanged.items[unchanged] == column;
        buffer_format(text, "%c%s%s", column ? '|' : ' ', row_cell(row, column), is_unchanged ? "?" : "");
        unchanged += is_unchanged;
    }
}

/* "adds 1|Ana|", with a ? for a cell that is unchanged; or the problem; or "stops: " and the error. */
static const char *transcribe_message(struct message_format *format, struct message message)
{
    struct row row = {0};
    struct buffer text = {0};
    if (message_read(format, &message, &row, &test_error))
        buffer_format(&text, "stops: %s", test_error.message);
    else
        append_row(&text, &row);
    if (row.successor) {
        buffer_append_text(&text, ", and ");
        append_row(&text, row.successor);
    }
    row_free(&row);
    return test_keep_text(&text);
}

static const char *transcribe(struct message_format *format, struct message_part key,
                              struct message_part value)
{
    return transcribe_message(format, (struct message){key, value, .is_in_order = true});
}

/* The cases are written with single quotes, to spare the backslashes. */
static const char *quoted(const char *text)
{
    char *copy = text ? test_format("%s", text) : NULL;
    for (char *at = copy; at && (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

static const char *read_next(struct message_format *format, const char *key, const char *value)
{
    return transcribe(format, part_of(quoted(key)), part_of(quoted(value)));
}

static const char *read_one(enum kind kind, const char *type, const char *key, const char *value)
{
    struct message_format format = open_format(kind, type);
    const char *text = read_next(&format, key, value);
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
        {AS_DEBEZIUM, NO_KEY, "{'before':null,'after':null,'op':'t'}", "clears ||"},
        {AS_DEBEZIUM, "{'id':1}", "{'id':1,'name':'Ana','op':'d','__deleted':'false'}", "replaces 1|Ana|"},
        {AS_DEBEZIUM, "{'id':1}", "{'id':1,'name':null,'__deleted':true}", "deletes 1||"},
        {AS_DEBEZIUM, "{'tenant':'a:b','id':7}", "{'after':{'id':7,'name':'Ana'},'op':'c'}",
         "replaces a\\:b:7|Ana|"},
        {AS_DEBEZIUM, "Struct{tenant=a,b,id=7}", TOMBSTONE, "deletes a,b:7||"},
        {AS_DEBEZIUM, "{'id':{'scale':1,'value':'Cw=='}}", TOMBSTONE, "deletes 1.1||"},
        {AS_DEBEZIUM, "{'id':0}", "{'before':{'id':0,'name':'','value':null},'op':'d'}", "deletes 0||"},
        {AS_DEBEZIUM, "{'id':0}", "{'before':{'id':0,'name':'Ana','city':'Natal','value':null},'op':'d'}",
         "deletes 0||"},
        {AS_DEBEZIUM, "{'id':1}", "{'after':{'id':1,'name':'Anna','value':1.5},'op':'c'}",
         "replaces 1|Anna|1.5"},
},
  faults[] = {
      {AS_JSON, NO_KEY, "", "it is empty"},
      {AS_JSON, NO_KEY, "1,Ana,x", "--format csv"},
      {AS_JSON, NO_KEY, "{'id':1", "expected a comma or }"},
      {AS_JSON, NO_KEY, "{'id':1}\n{'id':2}", "expected the end of the line"},
      {AS_JSON, NO_KEY, "{'id':'Jos\xe9'}", "not UTF-8"},
      {AS_JSON, "k7", "{'after':{'id':1},'op':'c'}", "stops: it is a change event"},
      {AS_JSON, "k7", "{'id':1,'__deleted':'true'}", "stops: it is a change event"},
      {AS_JSON, "k7", "{'other':1}", "it has none of the keys"},
      {AS_JSON, NO_KEY, "{'id':1,'Name':'Ana'}", "stops: there is no key \"name\""},
      {AS_JSON, "{'pk':7}", TOMBSTONE, "nor its key has the id column"},
      {AS_JSON, "\xff", TOMBSTONE, "its key, which is not text"},
      {AS_CSV, NO_KEY, "1,Ana", "it has 2 cells, and --columns has 3"},
      {AS_CSV, NO_KEY, "1,Ana,x\n2,Bia,y\n", "more than one row"},
      {AS_CSV, NO_KEY, "id,name,value", "it is a header"},
      {AS_DEBEZIUM, NO_KEY, "{'op':'m','after':null}", "changes no row"},
      {AS_DEBEZIUM, "{'pk':3}", "{'before':{'pk':3,'id':0},'op':'d'}", "stops: the table's key is \"pk\""},
      {AS_DEBEZIUM, "3", "{'after':{'pk':3,'id':18},'op':'c'}", "stops: its key and its row differ"},
      {AS_DEBEZIUM, NO_KEY, "{'before':{'pk':3,'id':0},'op':'d'}", "may be a mere placeholder"},
      {AS_DEBEZIUM, NO_KEY, "{'before':{'id':1},'after':{'id':2},'op':'u'}",
       "stops: it has no key and changes"},
      {AS_DEBEZIUM, "\xff", "{'after':{'id':1},'op':'c'}", "stops: its id is to come from its key"},
      {AS_DEBEZIUM, "{'id':1}", "{'after':{'id':1,'value':5197},'op':'c'}",
       "stops: its \"value\" is a whole number"},
      {AS_DEBEZIUM, "{'id':1}", "{'id':1,'value':'BOI='}", "stops: its \"value\" looks like Base64"},
      {AS_DEBEZIUM, "{'id':1}", "{'after':{'id':1,'valeu':'x'},'op':'c'}", "did you mean \"valeu\"?"},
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
    {DEBEZIUM "MicroTime", "micro_time", "108900000000", "30:15:00", 0},
    {DEBEZIUM "MicroTime", "micro_time", "-3600500000", "-01:00:00.5", 0},
    {DEBEZIUM "Date", "date", "[0,1]", "1970-01-01, 1970-01-02", 0},
    {DEBEZIUM "Year", "plain", "1984", "1984", 0},
    {CONNECT "Decimal", "decimal:2", "'BOI='", "12.50", 2},
    {CONNECT "Decimal", "decimal", "1234", "1234", 0},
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
                              {"{'schema':null,'payload':{'after':{'id':1,'value':'1'},'op':'c'}}", "1"}};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        ck_assert_str_eq(transcribe(&format, part_of(NO_KEY), part_of(quoted(steps[i][0]))),
                         test_format("replaces 1||%s", steps[i][1]));
    message_format_free(&format);
}

#define BYTES_KEY(base64)                                                                                    \
    "{'schema':{'fields':[{'type':'bytes','field':'id'}]},'payload':{'id':'" base64 "'}}"

TEST(bytes_read_as_hexadecimal_or_as_a_uuid)
{
    ck_assert_str_eq(read_one(AS_DEBEZIUM, NULL, BYTES_KEY("AP8Q"), TOMBSTONE), "deletes 00ff10||");
    ck_assert_str_eq(read_one(AS_DEBEZIUM, NULL, BYTES_KEY("AAECAwQFBgcICQoLDA0ODw=="), TOMBSTONE),
                     "deletes 00010203-0405-0607-0809-0a0b0c0d0e0f||");
}

static const struct {
    const char *column, *text;
    bool is_number, needs_type;
} untyped[] = {
    {"nascimento", "5197", true, true},
    {"phone_verified_at", "5197", true, true},
    {"paid", "5197", true, true},
    {"customerId", "17", true, false},
    {"ZIP", "97201", true, false},
    {"home_phone2", "5", true, false},
    {"zip", "AXux", false, true},
    {"postcode", "SW1A1AAA", false, false},
    {"phone", "+15036112000", false, false},
    {"born", "5197", false, false},
    {"total", "AA==", false, true},
    {"note", "x=y=", false, false},
};

TEST_EACH(without_a_schema_a_type_is_asked_for_where_a_value_may_be_encoded, COUNT_OF(untyped))
{
    struct connect_value value = {untyped[_i].text, {.type = CONNECT_UNKNOWN}, untyped[_i].is_number};
    ck_assert_int_eq(untyped_check(untyped[_i].column, value, false, &test_error), -untyped[_i].needs_type);
}

TEST(a_number_in_the_key_needs_a_type_only_if_its_name_is_a_dates)
{
    struct connect_value value = {"5197", {.type = CONNECT_UNKNOWN}, true};
    assert_ok(untyped_check("tenant", value, true, &test_error));
    ck_assert(untyped_check("created_on", value, true, &test_error));
}

TEST(a_change_of_key_carries_the_values_over_only_within_one_partition)
{
    struct message_format format = open_format(AS_DEBEZIUM, NULL);
    struct message deletion = {part_of(quoted(BYTES_KEY("AQ=="))),
                               .new_key = part_of(quoted("{'id':'Ag=='}")), .is_in_order = true};
    ck_assert_str_eq(transcribe_message(&format, deletion), "deletes 01||, and adds 02||");
    deletion.is_in_order = false;
    ck_assert_str_eq(transcribe_message(&format, deletion), "deletes 01||");
    struct message insertion = {part_of(quoted(BYTES_KEY("Ag=="))),
                                part_of(quoted("{'name':'Ana','value':'__debezium_unavailable_value'}")),
                                .old_key = part_of("{}")};
    assert_contains(transcribe_message(&format, insertion), "stops: the row has changed its key");
    format.accepts_gaps = true;
    ck_assert_str_eq(transcribe_message(&format, insertion), "replaces 02|Ana|?");
    message_format_free(&format);
}

TEST(a_truncate_does_not_clear_a_topic_of_several_tables)
{
    struct message_format format = open_format(AS_DEBEZIUM, NULL);
    read_next(&format, "{'id':1}", "{'after':{'id':1},'source':{'table':'east'},'op':'c'}");
    assert_contains(read_next(&format, NO_KEY, "{'after':null,'source':{'table':'west'},'op':'t'}"),
                    "stops: it truncates a table, and the topic has the rows of several");
    message_format_free(&format);
}

TEST(a_state_of_the_first_release_reads_on_only_where_its_ids_stay_the_same)
{
    const char *keys[][2] = {
        {"{'id':1}", "deletes 1"}, {"{'tenant':2,'id':1}", "stops:"}, {BYTES_KEY("AQ=="), "stops:"}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct message_format format = open_format(AS_DEBEZIUM, NULL);
        format.history.key_columns = HISTORY_OF_RELEASE_0_1;
        assert_contains(read_next(&format, keys[i][0], TOMBSTONE), keys[i][1]);
        message_format_free(&format);
    }
}

TEST(a_stray_message_can_be_passed_over)
{
    struct message_format format = open_format(AS_DEBEZIUM, NULL);
    format.accepts_gaps = true;
    assert_contains(read_next(&format, "{'pk':1}", TOMBSTONE), "stops:");
    ck_assert_str_eq(read_next(&format, "{'id':1}", TOMBSTONE), "deletes 1||");
    assert_contains(read_next(&format, "{'pk':1}", TOMBSTONE), "the table's key");
    assert_lacks(read_next(&format, "{'pk':1}", TOMBSTONE), "stops:");
    message_format_free(&format);
}

TEST(a_joined_id_comes_from_a_plain_messages_key_too)
{
    struct message_format format = open_format(AS_JSON, NULL);
    array_push(&format.columns.id, 2);
    ck_assert_str_eq(read_next(&format, "{'value':2,'id':7}", TOMBSTONE), "deletes 7||2");
    assert_contains(read_next(&format, "7", TOMBSTONE), "nor its key has the id column");
    message_format_free(&format);
}

TEST(a_tombstone_is_rejected_where_the_keys_are_not_the_ids)
{
    struct message_format format = open_format(AS_JSON, NULL);
    ck_assert_str_eq(read_next(&format, "3", "{'id':18,'name':'Ana'}"), "adds 18|Ana|");
    assert_contains(read_next(&format, "3", TOMBSTONE), "keys are not the ids");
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

TEST(a_zero_date_of_mysql_is_empty_and_any_other_first_day_of_1970_stays)
{
    const char *const cases[][3] = {{"mysql", "false", "replaces 1|Ana|"},
                                    {"mysql", "true", "replaces 1|Ana|1970-01-01"},
                                    {"postgresql", "false", "replaces 1|Ana|1970-01-01"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *event = test_format(
            "{'schema':{'fields':[{'field':'after','fields':[{'field':'value','optional':%s,'name':'" DEBEZIUM
            "Date'}]}]},'payload':{'op':'c','after':{'id':1,'name':'Ana','value':0},'source':{'connector':'%"
            "s'}}}",
            cases[i][1], cases[i][0]);
        ck_assert_str_eq(read_one(AS_DEBEZIUM, NULL, "{'id':1}", event), cases[i][2]);
    }
}
