#include "spout/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/record.h"
#include "spout/reader.h"

#define PIPE_BYTES (1 << 20)

int input_pump_descriptor(const struct input *input)
{
    size_t room = 0;
    if (input->spool && spool_end(input->spool) == SPOOL_OPEN)
        spool_room(input->spool, &room);
    return room ? input->descriptor : -1;
}

int input_pump(struct input *input, struct error *error)
{
    size_t size;
    char *room = spool_room(input->spool, &size);
    ssize_t got = read(input->descriptor, room, size);
    if (got > 0)
        spool_written(input->spool, (size_t)got);
    else if (!got)
        spool_close(input->spool, SPOOL_ENDED);
    else if (errno != EAGAIN && errno != EINTR)
        return error_system(error, STATUS_FAILED, "cannot read %s", input->name);
    return 0;
}

/* A column with no name, or with an earlier one's, is called by its place: "column_3", "name_3". */
static void name_columns(struct input *input, const struct row *header)
{
    for (size_t column = 0; column < header->starts.count; column++) {
        struct buffer name = {0};
        const char *cell = row_cell(header, column);
        buffer_append_text(&name, *cell ? cell : "column");
        for (bool taken = !*cell; taken || text_list_has(&input->columns, buffer_text(&name)); taken = false)
            buffer_format(&name, "_%zu", column + 1);
        text_list_add(&input->columns, buffer_text(&name));
        buffer_free(&name);
    }
}

static int take_header(struct input *input, struct reader *reader, struct error *error)
{
    enum read_result result;
    while ((result = reader_peek(reader, error)) == READ_WAIT) {
        struct pollfd wait = {.fd = input_pump_descriptor(input), .events = POLLIN};
        if (wait.fd < 0)
            break;
        if (poll(&wait, 1, -1) > 0 && input_pump(input, error))
            return -1;
    }
    if (result == READ_FAILED)
        return -1;
    if (result != READ_ROW)
        return error_set(error, STATUS_USAGE, "%s is empty; it needs a header row with the columns' names",
                         input->name);
    if (reader->row.problem)
        return error_set(error, STATUS_USAGE,
                         "%s:%llu: cannot read the header: %s; save the file as CSV in UTF-8", input->name,
                         (unsigned long long)reader->position.line, reader->row.problem);
    if (reader->row.starts.count > RECORD_MOST_FIELDS)
        return error_set(error, STATUS_USAGE, "%s has %zu columns, and the limit is %d", input->name,
                         reader->row.starts.count, RECORD_MOST_FIELDS);
    name_columns(input, &reader->row);
    input->dialect = (struct csv_dialect){reader->dialect.separator, input->columns.count};
    reader_advance(reader);
    input->header_bytes = reader->position.offset;
    input->header_lines = reader->position.line - 1;
    return 0;
}

int input_open(struct input *input, const char *path, struct error *error)
{
    bool is_stdin = !strcmp(path, "-");
    struct buffer name = {0};
    text_append_repaired(&name, is_stdin ? "stdin" : path, strlen(is_stdin ? "stdin" : path));
    *input = (struct input){.name = memory_format("%s", buffer_text(&name))};
    buffer_free(&name);

    input->descriptor = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (input->descriptor < 0 || fstat(input->descriptor, &status))
        return error_system(error, STATUS_USAGE, "cannot read %s", input->name);
    if (S_ISDIR(status.st_mode))
        return error_set(error, STATUS_USAGE, "%s is a folder; name the files in it", input->name);
    if (S_ISREG(status.st_mode) && !is_stdin) {
        input->key = realpath(path, NULL);
        input->size = (uint64_t)status.st_size;
    } else {
        input->spool = spool_new();
        fcntl(input->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    }
    if (!input->key)
        input->key = memory_format("%s", input->name);

    struct reader reader;
    reader_open(&reader, input);
    int result = take_header(input, &reader, error);
    reader_close(&reader);
    return result;
}

void input_close(struct input *input)
{
    if (input->descriptor >= 0)
        close(input->descriptor);
    spool_free(input->spool);
    text_list_free(&input->columns);
    array_free(&input->field_columns);
    free(input->name);
    free(input->key);
}
