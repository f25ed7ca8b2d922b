#include "tests/spout/transcript.h"

#include <iconv.h>
#include <unistd.h>

#include "common/base/file.h"
#include "spout/reader.h"
#include "tests/support/process.h"

struct bytes bytes_encoded(const char *text, const char *encoding)
{
    size_t left = strlen(text), room = 4 * left + 4;
    char *start = test_keep(memory_zeroed(room, 1)), *in = (char *)text, *out = start;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    ck_assert_uint_eq(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    return (struct bytes){start, (size_t)(out - start)};
}

struct bytes bytes_gzipped(struct bytes bytes)
{
    write_bytes("packed", bytes.at, bytes.size);
    process_output(WORDS("gzip", "-f", "packed"));
    struct buffer packed = {0};
    assert_ok(file_read("packed.gz", SIZE_MAX, &packed, &test_error));
    size_t size = packed.size;
    char *copy = test_keep(memcpy(memory_zeroed(size, 1), packed.bytes, size));
    buffer_free(&packed);
    return (struct bytes){copy, size};
}

const char *text_repeated(const char *text, size_t times)
{
    struct buffer out = {0};
    while (times--)
        buffer_append_text(&out, text);
    return test_keep_text(&out);
}

static void set_options(struct spout_settings *settings, const char *options)
{
    options_preset(file_spout.options, settings);
    for (char *rest = options ? test_format("%s", options) : NULL; rest;) {
        const char *name = strsep(&rest, "="), *value = strsep(&rest, " ");
        assert_ok(option_parse(options_find(file_spout.options, name), settings, value, &test_error));
    }
}

static int append_rows(const struct input *input, struct buffer *out, struct error *error)
{
    size_t count = input->columns.count;
    for (size_t column = 0; column < count; column++)
        buffer_format(out, "%s%c", input->columns.items[column], column + 1 < count ? '|' : '\n');
    struct reader reader;
    reader_open(&reader, input);
    enum read_result result = reader_skip_header(&reader, error) ? READ_FAILED : READ_ROW;
    for (; result == READ_ROW && (result = reader_peek(&reader, error)) == READ_ROW;
         reader_advance(&reader)) {
        if (reader.row.problem)
            buffer_format(out, "!%d: %s\n", (int)reader.position.line, reader.row.problem);
        for (size_t column = 0; !reader.row.problem && column < count; column++)
            buffer_format(out, "%s%c", row_cell(&reader.row, column), column + 1 < count ? '|' : '\n');
    }
    reader_close(&reader);
    return result == READ_END ? 0 : -1;
}

static const char *transcribe(const char *options)
{
    struct spout_settings settings = {0};
    set_options(&settings, options);
    struct buffer out = {0};
    struct input input;
    struct error error = {0};
    if (input_open(&input, "in", &settings.reading, &error) || append_rows(&input, &out, &error)) {
        ck_assert_int_eq(error.status, STATUS_USAGE);
        buffer_format(&out, "!%s", error.message);
    }
    input_close(&input);
    options_free(file_spout.options, &settings);
    unlink("in");
    return test_keep_text(&out);
}

const char *transcript_of_file(struct bytes bytes, const char *options)
{
    write_bytes("in", bytes.at, bytes.size);
    return transcribe(options);
}

const char *transcript(struct bytes bytes, const char *options)
{
    int ends[2];
    ck_assert(!pipe(ends) && !file_write_all(ends[1], bytes.at, bytes.size) && !close(ends[1]));
    ck_assert(!symlink(test_format("/proc/self/fd/%d", ends[0]), "in"));
    const char *piped = transcribe(options);
    ck_assert_str_eq(piped, transcript_of_file(bytes, options));
    return piped;
}
