#include "tests/formats/transcript.h"

#include <iconv.h>
#include <unistd.h>

#include "common/base/file.h"
#include "formats/reader.h"
#include "spout/settings.h"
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

struct transcription {
    struct table table;
    struct buffer out;
};

static int append_row(void *context, const struct row *row, struct error *error)
{
    (void)error;
    struct transcription *so_far = context;
    size_t count = so_far->table.columns.count;
    if (row->problem)
        buffer_format(&so_far->out, "!%d: %s\n", (int)row->line, row->problem);
    for (size_t column = 0; !row->problem && column < count; column++)
        buffer_format(&so_far->out, "%s%c", row_cell(row, column), column + 1 < count ? '|' : '\n');
    return 0;
}

static const char *transcribe_with(const struct reading *reading)
{
    struct transcription so_far = {0};
    struct error error = {0};
    bool failed = table_open(&so_far.table, "in", reading, &error);
    const struct text_list *columns = &so_far.table.columns;
    for (size_t column = 0; !failed && column < columns->count; column++)
        buffer_format(&so_far.out, "%s%c", columns->items[column], column + 1 < columns->count ? '|' : '\n');
    if (failed || reader_each_row(&so_far.table, append_row, NULL, &so_far, &error)) {
        ck_assert_int_eq(error.status, STATUS_USAGE);
        buffer_format(&so_far.out, "!%s", error.message);
    }
    table_close(&so_far.table);
    unlink("in");
    return test_keep_text(&so_far.out);
}

static const char *transcribe(const char *options)
{
    struct spout_settings settings = {0};
    set_options(&settings, options);
    const char *text = transcribe_with(&settings.reading);
    options_free(file_spout.options, &settings);
    return text;
}

const char *transcript_with(struct bytes bytes, const struct reading *reading)
{
    write_bytes("in", bytes.at, bytes.size);
    return transcribe_with(reading);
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
