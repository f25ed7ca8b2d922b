#include "formats/table.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "formats/decoder.h"
#include "formats/sniff.h"

#define PIPE_BYTES (1 << 20)
/* While a pipe's first rows are collected, a pause of this length means that no more is coming for now. */
#define LINGER_SECONDS 0.02

static bool await_bytes(const struct table *table, int milliseconds)
{
    return poll(&(struct pollfd){.fd = table->descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

/* Waits for more bytes, and adds to the sample until it is full or the input ends or falls silent. */
static int extend_sample(const struct table *table, struct decoder *decoder, struct buffer *text,
                         struct error *error)
{
    await_bytes(table, -1);
    double deadline = clock_seconds() + LINGER_SECONDS;
    for (size_t room; (room = SAMPLE_MOST_BYTES - text->size) && !decoder_has_ended(decoder);) {
        ssize_t got = decoder_read(decoder, buffer_reserve(text, room), room, error);
        if (got < 0)
            return -1;
        text->size += (size_t)got;
        double left = deadline - clock_seconds();
        if (!got && !await_bytes(table, left > 0 ? (int)(1000 * left) : 0))
            break;
    }
    return 0;
}

static int find_dialect(struct table *table, struct decoder *decoder, const struct reading *reading,
                        struct error *error)
{
    struct buffer text = {0};
    enum sniff_result result = SNIFF_TOO_EARLY;
    while (result == SNIFF_TOO_EARLY && !extend_sample(table, decoder, &text, error)) {
        dialect_free(&table->dialect);
        text_list_free(&table->columns);
        table->dialect.is_gzip = decoder_is_gzip(decoder);
        table->dialect.encoding = decoder_encoding(decoder);
        bool is_all = decoder_has_ended(decoder), is_final = is_all || text.size == SAMPLE_MOST_BYTES;
        struct sample sample = {table->name, buffer_text(&text), text.size, is_all, is_final, .line = 1};
        result = sniff(sample, reading, &table->dialect, &table->columns, error);
    }
    decoder_put_back(decoder, &text);
    return result == SNIFF_FOUND ? 0 : -1;
}

int table_open(struct table *table, const char *path, const struct reading *reading, struct error *error)
{
    bool is_stdin = !strcmp(path, "-");
    struct buffer name = {0};
    text_append_repaired(&name, is_stdin ? "stdin" : path, strlen(is_stdin ? "stdin" : path));
    *table = (struct table){.name = memory_format("%s", buffer_text(&name)),
                            .turned_western = memory_shared(sizeof *table->turned_western)};
    buffer_free(&name);

    table->descriptor = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (table->descriptor < 0 || fstat(table->descriptor, &status))
        return error_system(error, STATUS_USAGE, "cannot read %s", table->name);
    if (S_ISDIR(status.st_mode))
        return error_set(error, STATUS_USAGE, "%s is a folder; name the files in it", table->name);
    bool is_file = S_ISREG(status.st_mode) && !is_stdin;
    if (!is_file)
        fcntl(table->descriptor, F_SETPIPE_SZ, PIPE_BYTES);

    struct decoder *decoder = decoder_new(table->descriptor, is_file, table->name, reading->encoding);
    int result = find_dialect(table, decoder, reading, error);
    if (is_file)
        decoder_free(decoder);
    else
        table->pipe = decoder;
    return result;
}

void table_close(struct table *table)
{
    if (table->descriptor >= 0)
        close(table->descriptor);
    decoder_free(table->pipe);
    dialect_free(&table->dialect);
    if (table->turned_western)
        munmap((void *)table->turned_western, sizeof *table->turned_western);
    text_list_free(&table->columns);
    free(table->name);
}

json_t *table_dialect_to_json(const struct table *table)
{
    struct dialect dialect = table->dialect;
    dialect.is_western |= table->turned_western && *table->turned_western;
    return dialect_to_json(&dialect, table->name);
}
