#include "runtime/worker/title.h"

#include <errno.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/containers/array.h"
#include "common/text/text.h"

/* The environment's strings follow the command line's. Moving them makes room for a longer title. */
static size_t make_room(const char *start, size_t size)
{
    static struct text_list moved;
    for (char **variable = environ; *variable == start + size; variable++) {
        size += strlen(*variable) + 1;
        text_list_add(&moved, *variable);
        *variable = moved.items[moved.count - 1];
    }
    return size;
}

void title_set(const char *role, const char *topology)
{
    char name[16];
    snprintf(name, sizeof name, "doppel:%s", role);
    prctl(PR_SET_NAME, name);

    struct buffer command_line = {0};
    if (!file_read("/proc/self/cmdline", SIZE_MAX, &command_line, &(struct error){0}) && command_line.size) {
        size_t room = make_room(program_invocation_name, command_line.size);
        memset(program_invocation_name, 0, room);
        snprintf(program_invocation_name, room, "doppel: %s [%s]", role, topology);
    }
    buffer_free(&command_line);
}
