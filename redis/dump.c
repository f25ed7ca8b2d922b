#include "redis/dump.h"

#include <unistd.h>

#include "common/base/file.h"
#include "redis/connection.h"
#include "redis/store.h"

#define MARK_BYTES 40
#define STEP (1 << 16)

static int refuse_cut(struct error *error)
{
    return error_set(error, STATUS_FAILED, "Redis stopped sending its snapshot; try again");
}

/* The server sends newlines while it prepares, then the line "$EOF:MARK", the snapshot, and MARK again. */
static int receive(int server, FILE *out, struct error *error)
{
    char line[256] = "", *mark = line + strlen("$EOF:");
    for (size_t used = 0; !used || line[used - 1] != '\n'; used += *line != '\n')
        if (used == sizeof line - 1 || read(server, line + used, 1) != 1)
            return refuse_cut(error);
    if (strncmp(line, "$EOF:", strlen("$EOF:")))
        return error_set(error, STATUS_FAILED, "Redis answered \"%.*s\" when asked for a snapshot",
                         (int)strcspn(line, "\r\n"), line);
    char bytes[MARK_BYTES + STEP];
    for (size_t held = 0; held < MARK_BYTES || memcmp(bytes, mark, MARK_BYTES);) {
        ssize_t got = read(server, bytes + held, STEP);
        if (got <= 0)
            return refuse_cut(error);
        held += (size_t)got;
        size_t sure = held > MARK_BYTES ? held - MARK_BYTES : 0; /* the last bytes may be the mark */
        fwrite(bytes, 1, sure, out);
        memmove(bytes, bytes + sure, held -= sure);
    }
    return 0;
}

static int request(struct store *store, struct error *error)
{
    if (reply_discard(connection_command(store, error, "CONFIG SET repl-diskless-sync yes")) ||
        reply_discard(connection_command(store, error, "CONFIG SET repl-diskless-sync-delay 0")) ||
        /* A server keeps its latest commands for its replicas, which would keep erased records in memory. */
        reply_discard(connection_command(store, error, "CONFIG SET repl-backlog-ttl 1")) ||
        reply_discard(connection_command(store, error, "REPLCONF capa eof rdb-only 1")))
        return -1;
    return file_write_all(store->context->fd, "SYNC\r\n", strlen("SYNC\r\n")) ? refuse_cut(error) : 0;
}

int dump_save(const struct redis_address *address, const char *path, struct error *error)
{
    struct new_file file = {0};
    struct store *store = store_open(address, "", error);
    int result = !store || new_file_open(&file, path, 0600, error) || request(store, error) ||
                         receive(store->context->fd, file.stream, error)
                     ? -1
                     : 0;
    if (!result)
        result = fflush(file.stream) || fsync(fileno(file.stream))
                     ? error_system(error, STATUS_FAILED, "cannot write %s", path)
                     : new_file_commit(&file, error);
    new_file_discard(&file);
    store_close(store);
    return result;
}
