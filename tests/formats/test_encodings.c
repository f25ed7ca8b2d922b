/* Encodings and gzip. */
#include <unistd.h>

#include "formats/decoder.h"
#include "tests/formats/transcript.h"

#define TABLE "id;município\r\n1;São Luís d’Água\r\n2;Conceição\r\n3;JOSÉ – Nº 5\r\n"
#define CELLS "id|município\n1|São Luís d’Água\n2|Conceição\n3|JOSÉ – Nº 5\n"

static const char *const found_alone[][2] = {
    {"UTF-8", ""},          {"UTF-8", "\ufeff"},    {"CP1252", ""},
    {"UTF-16LE", "\ufeff"}, {"UTF-16BE", "\ufeff"}, {"UTF-16LE", ""},
    {"UTF-16BE", ""},       {"UTF-32LE", "\ufeff"}, {"UTF-32BE", ""},
};

TEST_EACH(the_usual_encodings_need_no_flag_packed_or_not, COUNT_OF(found_alone))
{
    struct bytes bytes = bytes_encoded(test_format("%s" TABLE, found_alone[_i][1]), found_alone[_i][0]);
    ck_assert_str_eq(transcript(bytes, NULL), CELLS);
    ck_assert_str_eq(transcript(bytes_gzipped(bytes), NULL), CELLS);
}

static const char *const others[][3] = {
    {"CP850", "Conceição", "Rogério"}, {"MACINTOSH", "Conceição", "Flávio"},  {"CP1251", "Иванов", "Пётр"},
    {"CP1250", "Wałęsa", "Michałek"},  {"SHIFT_JIS", "山田太郎", "佐藤花子"},
};

TEST_EACH(another_code_page_is_refused_until_it_is_named, COUNT_OF(others))
{
    const char *const *other = others[_i];
    struct bytes bytes = bytes_encoded(test_format("id,name\n1,%s\n2,%s\n", other[1], other[2]), other[0]);
    assert_contains(
        transcript(bytes, NULL),
        "!in:2: the text is not UTF-8, and does not read as Windows-1252; name its encoding with --encoding");
    ck_assert_str_eq(transcript(bytes, test_format("encoding=%s", other[0])),
                     test_format("id|name\n1|%s\n2|%s\n", other[1], other[2]));
}

TEST(an_unknown_encoding_is_refused)
{
    assert_contains(transcript(bytes_of("id,name\n"), "encoding=klingon"), "no encoding called \"klingon\"");
}

TEST(damaged_text_is_rejected_and_not_read_as_another_encoding)
{
    assert_contains(transcript(bytes_of("id,name\n1,João\n2,Jos\xc3\n3,rui\n"), NULL),
                    "1|João\n!3: it is not UTF-8 text");
    assert_contains(transcript(bytes_of("id,name\n1,Jos\xe9\n"), "encoding=utf-8"),
                    "!2: it is not utf-8 text");
    ck_assert_str_eq(transcript((struct bytes)BYTES("i\0d\0\n\0\0\xd8\n\0x\0\n\0"), NULL),
                     "id\n!2: it is not UTF-16LE text (name the file's encoding with --encoding)\nx\n");
}

TEST_EACH(a_bad_character_costs_one_row_under_any_name_of_a_wide_encoding, 4)
{
    static const char *const names[] = {"UCS-2", "UTF16LE", "UNICODELITTLE", "UTF32LE"};
    struct bytes bytes = bytes_encoded("id,name\n1,?\n2,ana\n", names[_i]);
    memcpy(memchr(bytes.at, '?', bytes.size), (char[]){0, (char)0xdc}, 2); /* half a pair */
    const char *found = transcript(bytes, test_format("encoding=%s", names[_i]));
    assert_contains(found, "id|name\n!2: it is not");
    assert_contains(found, "\n2|ana\n");
}

TEST(gzip_members_are_joined_and_trailing_zeros_passed_over)
{
    struct bytes first = bytes_gzipped(bytes_of("id,name\n1,a")), second = bytes_gzipped(bytes_of("na\n"));
    char joined[200] = {0};
    memcpy(mempcpy(joined, first.at, first.size), second.at, second.size);
    ck_assert_str_eq(transcript((struct bytes){joined, sizeof joined}, NULL), "id|name\n1|ana\n");
}

TEST(gzip_that_is_cut_or_damaged_is_refused)
{
    struct bytes packed = bytes_gzipped(bytes_of(TABLE));
    for (size_t size = 2; size < packed.size; size++)
        assert_contains(transcript((struct bytes){packed.at, size}, NULL),
                        "!in is a gzip file that is cut short");
    ((char *)packed.at)[packed.size - 6] ^= 1;
    assert_contains(transcript(packed, NULL), "!in is a damaged gzip file");
}

TEST(a_pipe_may_break_between_any_two_bytes)
{
    const char *text = "\ufeff" TABLE "4;😀\n";
    struct bytes bytes = bytes_gzipped(bytes_encoded(text, "UTF-16LE"));
    int ends[2];
    ck_assert(!pipe(ends) && write(ends[1], bytes.at, bytes.size) == (ssize_t)bytes.size && !close(ends[1]));
    struct decoder *decoder = decoder_new(ends[0], false, "in", NULL);
    char decoded[200] = {0};
    for (ssize_t size = 0, got; !decoder_has_ended(decoder); size += got) {
        got = decoder_read(decoder, decoded + size, 1, &test_error);
        ck_assert_int_ge(got, 0);
    }
    ck_assert_str_eq(decoded, text);
    decoder_free(decoder);
}
