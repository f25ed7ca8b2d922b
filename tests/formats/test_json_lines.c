#include "tests/formats/transcript.h"

/* The text, its transcript, and perhaps options. */
static const char *const tables[][3] = {
    {"{\"id\":1,\"name\":\"ana\"}\r\n\n { \"name\" : \"rui\" , \"id\" : 2 }", "id|name\n1|ana\n2|rui\n"},
    {"\ufeff{\"id\":1}\n{\"id\":2,\"city\":\"natal\"}\n", "id|city\n1|\n2|natal\n"},
    {"{\"id\":123456789012345678901234,\"a\":1.50,\"b\":-1E+3,\"c\":true,\"d\":null,\"e\":NaN}\n",
     "id|a|b|c|d|e\n123456789012345678901234|1.50|-1E+3|true||\n"},
    {"{\"a\":\"\\\"\\\\\\/\\n\\u00e3\\ud83d\\ude00\"}\n", "a\n\"\\/\nã😀\n"},
    {"{\"home\":{\"city\":\"natal\",\"at\":{\"n\":5}},\"tags\":[\"a\",[2],null,{\"k\":\"v\"}],\"none\":[]}\n",
     "home.city|home.at.n|tags|none\nnatal|5|a, 2, v|\n"},
    {"{\"name\":\"Jo\xe3o\"}\n", "name\nJoão\n"},
    {"{\"id\":1,\"name\":\"ana\",\"x\":2}\n", "name|id\nana|1\n", "columns=name,id"},
    {"{\"broken\":1,\n{\"id\":2}\n",
     "id\n!1: its key \"broken\" is not in the first rows (list the keys to read with --columns)\n2\n"},
    {"{x},name\n1,ana\n", "{x}|name\n1|ana\n"},
};

TEST_EACH(objects_give_their_cells, COUNT_OF(tables))
{
    ck_assert_str_eq(transcript(bytes_of(tables[_i][0]), tables[_i][2]), tables[_i][1]);
}

static const char *const bad_lines[][2] = {
    {"{\"a\":1", "expected a comma or } at byte 7"},
    {"{\"a\":1,}", "expected a key in double quotes"},
    {"{\"a\" 1}", "expected a colon"},
    {"{\"a\":\"x}", "expected a closing quote"},
    {"{\"a\":1.}", "expected a value"},
    {"{\"a\":1} {\"a\":2}", "expected the end of the line"},
    {"[1]", "expected { at byte 1"},
    {"{\"a\":\"\\u0000\"}", "other than NUL"},
    {"{\"a\":\"\\ud83d\"}", "the escape of a character"},
    {"{\"a\":1,\"a\":2}", "its key \"a\" comes twice"},
};

TEST_EACH(a_bad_line_is_rejected_alone, COUNT_OF(bad_lines))
{
    const char *found =
        transcript(bytes_of(test_format("{\"a\":\"x\"}\n%s\n{\"a\":\"z\"}\n", bad_lines[_i][0])), NULL);
    assert_contains(found, "a\nx\n!2: ");
    assert_contains(found, bad_lines[_i][1]);
    assert_contains(found, "\nz\n");
}

TEST(nesting_and_keys_have_limits)
{
    const char *deep = test_format("{\"a\":%s1%s}\n{\"a\":%s\n", text_repeated("[", 31),
                                   text_repeated("]", 31), text_repeated("[", 1000000));
    ck_assert_str_eq(transcript_of_file(bytes_of(deep), NULL),
                     "a\n1\n!2: it is nested deeper than the limit of 32 levels\n");
    assert_contains(transcript(bytes_of(test_format("{\"%s\":1}\n", text_repeated("k", 1025))), NULL),
                    "limit of 1024 bytes");
    struct buffer wide = {0};
    for (int key = 0; key < 5000; key++)
        buffer_format(&wide, "{\"k%d\":1}\n", key);
    assert_contains(transcript_of_file(bytes_of(test_keep_text(&wide)), NULL),
                    "more than the limit of 4096 keys");
}

TEST(other_json_is_refused_with_a_way_to_convert_it)
{
    assert_contains(transcript(bytes_of("[\n  {\"id\": 1}\n]\n"), NULL), "jq -c '.[]'");
    assert_contains(transcript(bytes_of("{\n  \"id\": 1\n}\n"), NULL),
                    "put each object on a line of its own");
}
