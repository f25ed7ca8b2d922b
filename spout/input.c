#include "spout/input.h"

#include <sys/stat.h>

#include "formats/decoder.h"
#include "spout/columns.h"

static bool is_open_pipe(const struct input *input)
{
    return input->table.pipe && spool_end(input->spool) == TEXT_OPEN;
}

int input_pump_descriptor(const struct input *input)
{
    if (input->stream)
        return stream_feed_descriptor(input->stream);
    size_t room = 0;
    if (is_open_pipe(input) && decoder_is_hungry(input->table.pipe))
        spool_room(input->spool, &room);
    return room ? input->table.descriptor : -1;
}

bool input_has_backlog(const struct input *input)
{
    if (input->stream)
        return stream_feed_has_backlog(input->stream);
    return is_open_pipe(input) && !decoder_is_hungry(input->table.pipe);
}

int input_pump(struct input *input, struct error *error)
{
    if (input->stream)
        return stream_feed_pump(input->stream, error);
    do {
        size_t size;
        char *room = spool_room(input->spool, &size);
        ssize_t got = size ? decoder_read(input->table.pipe, room, size, error) : 0;
        if (got < 0)
            return -1;
        spool_written(input->spool, (size_t)got);
        if (decoder_has_ended(input->table.pipe))
            spool_close(input->spool, TEXT_ENDED);
        if (!got)
            break;
    } while (input_has_backlog(input));
    return 0;
}

int input_open(struct input *input, const char *path, const struct reading *reading, struct error *error)
{
    *input = (struct input){0};
    struct table *table = &input->table;
    if (table_open(table, path, reading, error))
        return -1;
    input->name = table->name;
    input->descriptor = table->descriptor;
    input->form = table->dialect;
    if (table->pipe || !(input->key = realpath(path, NULL)))
        input->key = memory_format("%s", table->name);
    struct stat status;
    if (!table->pipe && !table->dialect.is_gzip && !table->dialect.encoding &&
        !fstat(table->descriptor, &status))
        input->size = (uint64_t)status.st_size;
    input->spool = table->pipe ? spool_new() : NULL;
    return input->spool ? input_pump(input, error) : 0;
}

int input_open_stream(struct input *input, const struct spout_settings *settings, const char *state_url,
                      double patience, struct error *error)
{
    const char *url = settings->stream_url ? settings->stream_url : state_url;
    *input = (struct input){
        .table = {.descriptor = -1, .dialect.is_json = true, .turned_western = memory_shared(1)}};
    if (!url || !settings->stream || !settings->reading.columns.count)
        return error_set(error, STATUS_USAGE,
                         "a redis_stream spout needs `stream`, `columns`, and a `url` or --redis");
    input->descriptor = -1;
    input->name = input->table.name = memory_format("%s", settings->stream);
    input->key = memory_format("stream:%s:%s", settings->stream, settings->group);
    input->spool = spool_new();
    for (size_t i = 0; i < settings->reading.columns.count; i++)
        text_list_add(&input->table.columns, settings->reading.columns.items[i]);
    if (columns_find_id(&input->table, settings->id, &input->id_column, error))
        return -1;

    bool lends_ids = input->id_column == SCHEMA_NONE;
    if (lends_ids)
        text_list_add(&input->table.columns, "id");
    struct stream_source source = {url,
                                   settings->stream,
                                   settings->group,
                                   settings->consumer,
                                   patience,
                                   lends_ids ? "id" : input->table.columns.items[input->id_column],
                                   lends_ids};
    return (input->stream = stream_feed_open(&source, input->spool, error)) ? 0 : -1;
}

json_t *input_to_json(const struct input *input)
{
    struct dialect dialect = input->table.dialect;
    dialect.is_western |= *input->table.turned_western;
    return dialect_to_json(&dialect, input->table.name);
}

void input_close(struct input *input)
{
    table_close(&input->table);
    stream_feed_close(input->stream);
    spool_free(input->spool);
    array_free(&input->field_columns);
    free(input->key);
    free(input->followed_path);
}
