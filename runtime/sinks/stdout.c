/* The events on standard output. They go in whole lines, and in writes small enough for a pipe to take at
 * once or not at all, so that a kill leaves no half of a line. */
#include <limits.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/numbers.h"
#include "runtime/sinks/sinks.h"

static bool is_on(const void *settings)
{
    return *(const bool *)settings;
}

static int print(struct sink *sink, const char *events, size_t size, bool must_finish, struct error *error)
{
    (void)must_finish;
    for (size_t step; size; events += step, size -= step) {
        const char *end = memrchr(events, '\n', min_size(size, PIPE_BUF));
        step = (size_t)((end ? end : (const char *)memchr(events, '\n', size)) - events) + 1;
        if (file_write_all(STDOUT_FILENO, events, step))
            return error_system(error, STATUS_FAILED, "cannot print the events");
        *sink->position += step;
    }
    return 0;
}

static const struct option options[] = {
    {"events", OPTION_BOOL, 0, "false", .help = "print each result as a line of JSON when it commits",
     .is_local = true},
    {0},
};

const struct sink_type stdout_sink = {"stdout", options, sizeof(bool), is_on, .deliver = print};
