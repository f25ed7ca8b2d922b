/* A regular file. Its position has a digest of the text before it, so a later run can tell whether the file
 * still begins with what was read, and go on from there. */
#include <sys/stat.h>

#include "common/base/log.h"
#include "spout/sources/sources.h"

/* The token of a position inside a line that is past the limit. Any other position has none. */
#define WITHIN_LINE "within-line"

static int file_open(struct input *input, const char *path, struct error *error)
{
    struct table *table = &input->table;
    /* Names that are given for an input without a header, or for a stream, are not those of a reference list.
     */
    struct reading reading = input->source->reading;
    if (input->is_reference) {
        reading.columns = (struct text_list){0};
        reading.no_header = false;
    }
    if (table_open(table, path, &reading, error))
        return -1;
    if (table->pipe || !(input->key = realpath(path, NULL)))
        input->key = memory_format("%s", table->name);
    struct stat status;
    const char *encoding = table->dialect.encoding;
    bool is_its_own_text = !table->dialect.is_gzip && (!encoding || !strcasecmp(encoding, "UTF-8"));
    if (!table->pipe && is_its_own_text && !fstat(table->descriptor, &status))
        input->size = (uint64_t)status.st_size;
    return 0;
}

/* A file can be mended and run again. A live source cannot, so an overlong line must not stop it. */
static void open_reader(struct input *input, text_supplier *supply)
{
    reader_open(&input->reader, &input->table, supply, input);
    input->reader.rejects_overlong = supply != NULL;
}

int file_resume(struct input *input, text_supplier *supply, const struct source_position *position,
                bool *same, struct error *error)
{
    open_reader(input, supply);
    input->reader.is_within_line = !strcmp(position->token, WITHIN_LINE);
    return reader_resume(&input->reader, position->counts, same, error);
}

int file_seek_with(struct input *input, text_supplier *supply, const struct resumption *from, bool *same,
                   struct error *error)
{
    if (from->committed) {
        if (file_resume(input, supply, from->committed, same, error))
            return -1;
        if (*same && from->is_from_this_command)
            return 0;
        if (*same && !input_rereads(input)) {
            log_info("%s: the state has its first %s rows already, so they are passed over (--reread tries "
                     "them again)",
                     input->table.name, text_grouped(from->committed->counts.rows).text);
            return 0;
        }
        if (!*same && !input_is_full(input))
            log_info("%s has changed since the state read it, so it is read from its start",
                     input->table.name);
    }
    open_reader(input, supply);
    return reader_skip_header(&input->reader, error);
}

static int file_seek(struct input *input, const struct resumption *from, bool *same, struct error *error)
{
    return file_seek_with(input, NULL, from, same, error);
}

enum read_result file_poll(struct input *input, const struct row **row, struct error *error)
{
    *row = &input->reader.row;
    return reader_peek(&input->reader, error);
}

void file_advance(struct input *input)
{
    reader_advance(&input->reader);
}

struct source_position file_position(struct input *input)
{
    return (struct source_position){reader_position(&input->reader),
                                    input->reader.is_within_line ? WITHIN_LINE : ""};
}

const struct source_type file_source = {
    .open = file_open,
    .seek = file_seek,
    .poll = file_poll,
    .advance = file_advance,
    .position = file_position,
};
