#include "spout/input.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "formats/sniff.h"
#include "spout/columns.h"

#define PIPE_BYTES (1 << 20)
/* While a pipe's form is sought, a writer that is in mid-flow gets this long to add to the sample. */
#define LINGER_SECONDS 0.02

static bool is_open_pipe(const struct input *input)
{
    return input->decoder && spool_end(input->spool) == SPOOL_OPEN;
}

int input_pump_descriptor(const struct input *input)
{
    if (input->stream)
        return stream_feed_descriptor(input->stream);
    size_t room = 0;
    if (is_open_pipe(input) && decoder_is_hungry(input->decoder))
        spool_room(input->spool, &room);
    return room ? input->descriptor : -1;
}

bool input_has_backlog(const struct input *input)
{
    if (input->stream)
        return stream_feed_has_backlog(input->stream);
    return is_open_pipe(input) && !decoder_is_hungry(input->decoder);
}

int input_pump(struct input *input, struct error *error)
{
    if (input->stream)
        return stream_feed_pump(input->stream, error);
    size_t size;
    char *room = spool_room(input->spool, &size);
    if (decoder_is_hungry(input->decoder) && decoder_feed(input->decoder, size, error))
        return -1;
    for (ssize_t got; size && (got = decoder_take(input->decoder, room, size, error));
         room = spool_room(input->spool, &size)) {
        if (got < 0)
            return -1;
        spool_written(input->spool, (size_t)got);
    }
    if (decoder_has_ended(input->decoder))
        spool_close(input->spool, SPOOL_ENDED);
    return 0;
}

static enum sniff_result take_form(struct input *input, const struct decoder *decoder, struct buffer *text,
                                   bool is_all, const struct reading *reading, struct error *error)
{
    form_free(&input->form);
    text_list_free(&input->columns);
    input->form.is_gzip = decoder_is_gzip(decoder);
    input->form.encoding = decoder_encoding(decoder);
    struct sample sample = {input->name,
                            buffer_text(text),
                            text->size,
                            is_all,
                            .is_final = is_all || text->size == SAMPLE_MOST_BYTES,
                            .line = 1};
    return sniff(sample, reading, &input->form, &input->columns, error);
}

static int sniff_file(struct input *input, const struct reading *reading, struct buffer *text,
                      struct error *error)
{
    struct decoder *decoder = decoder_new(input->descriptor, true, input->name, reading->encoding);
    ssize_t got = 1;
    for (size_t room; got > 0 && (room = SAMPLE_MOST_BYTES - text->size);)
        if ((got = decoder_read(decoder, buffer_reserve(text, room), room, error)) > 0)
            text->size += (size_t)got;
    int result = got < 0 ? -1 : take_form(input, decoder, text, !got, reading, error);
    decoder_free(decoder);
    if (input->form.is_gzip || input->form.encoding)
        input->size = 0;
    return result;
}

/* Adds to the sample until it is final, or has nothing more by `deadline`. With 0, waits for one read. */
static int gather(struct input *input, struct buffer *text, double deadline, struct error *error)
{
    do {
        struct pollfd wait = {.fd = input_pump_descriptor(input), .events = POLLIN};
        double left = deadline - clock_seconds();
        if (wait.fd < 0 || text->size == SAMPLE_MOST_BYTES ||
            poll(&wait, 1,
                 deadline == 0 ? -1
                 : left > 0    ? (int)(1000 * left)
                               : 0) <= 0)
            return 0;
        if (input_pump(input, error))
            return -1;
        size_t room = SAMPLE_MOST_BYTES - text->size;
        text->size += spool_read(input->spool, text->size, buffer_reserve(text, room), room);
    } while (deadline > 0);
    return 0;
}

static int sniff_pipe(struct input *input, const struct reading *reading, struct buffer *text,
                      struct error *error)
{
    input->spool = spool_new();
    input->decoder = decoder_new(input->descriptor, false, input->name, reading->encoding);
    fcntl(input->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    enum sniff_result result = SNIFF_TOO_EARLY;
    while (result == SNIFF_TOO_EARLY) {
        if (gather(input, text, 0, error) || gather(input, text, clock_seconds() + LINGER_SECONDS, error))
            return -1;
        bool is_all = spool_end(input->spool) == SPOOL_ENDED && text->size < SAMPLE_MOST_BYTES;
        result = take_form(input, input->decoder, text, is_all, reading, error);
    }
    return result;
}

int input_open(struct input *input, const char *path, const struct reading *reading, struct error *error)
{
    bool is_stdin = !strcmp(path, "-");
    struct buffer name = {0};
    text_append_repaired(&name, is_stdin ? "stdin" : path, strlen(is_stdin ? "stdin" : path));
    *input = (struct input){.name = memory_format("%s", buffer_text(&name)),
                            .turned_western = memory_shared(sizeof *input->turned_western)};
    buffer_free(&name);

    input->descriptor = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (input->descriptor < 0 || fstat(input->descriptor, &status))
        return error_system(error, STATUS_USAGE, "cannot read %s", input->name);
    if (S_ISDIR(status.st_mode))
        return error_set(error, STATUS_USAGE, "%s is a folder; name the files in it", input->name);
    bool is_file = S_ISREG(status.st_mode) && !is_stdin;
    if (is_file) {
        input->key = realpath(path, NULL);
        input->size = (uint64_t)status.st_size;
    }
    if (!input->key)
        input->key = memory_format("%s", input->name);

    struct buffer sample = {0};
    int result = (is_file ? sniff_file : sniff_pipe)(input, reading, &sample, error);
    buffer_free(&sample);
    return result;
}

int input_open_stream(struct input *input, const struct spout_settings *settings, const char *state_url,
                      double patience, struct error *error)
{
    const char *url = settings->stream_url ? settings->stream_url : state_url;
    *input = (struct input){.descriptor = -1,
                            .form.is_json = true,
                            .turned_western = memory_shared(sizeof *input->turned_western)};
    if (!url || !settings->stream || !settings->reading.columns.count)
        return error_set(error, STATUS_USAGE,
                         "a redis_stream spout needs `stream`, `columns`, and a `url` or --redis");
    input->name = memory_format("%s", settings->stream);
    input->key = memory_format("stream:%s:%s", settings->stream, settings->group);
    input->spool = spool_new();
    for (size_t i = 0; i < settings->reading.columns.count; i++)
        text_list_add(&input->columns, settings->reading.columns.items[i]);
    if (columns_find_id(input, settings->id, &input->id_column, error))
        return -1;

    bool lends_ids = input->id_column == SCHEMA_NONE;
    if (lends_ids)
        text_list_add(&input->columns, "id");
    struct stream_source source = {url,
                                   settings->stream,
                                   settings->group,
                                   settings->consumer,
                                   patience,
                                   lends_ids ? "id" : input->columns.items[input->id_column],
                                   lends_ids};
    return (input->stream = stream_feed_open(&source, input->spool, error)) ? 0 : -1;
}

json_t *input_to_json(const struct input *input)
{
    struct form form = input->form;
    form.is_western |= *input->turned_western;
    return form_to_json(&form, input->name);
}

void input_close(struct input *input)
{
    if (input->descriptor >= 0)
        close(input->descriptor);
    stream_feed_close(input->stream);
    spool_free(input->spool);
    decoder_free(input->decoder);
    form_free(&input->form);
    munmap((void *)input->turned_western, sizeof *input->turned_western);
    text_list_free(&input->columns);
    array_free(&input->field_columns);
    free(input->name);
    free(input->key);
    free(input->followed_path);
}
