/* Uses no heap, since running out of memory is logged too. */
#include "common/base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/text/text.h"

#define MESSAGE_BYTES 1400

const char *const log_format_names[] = {"plain", "text", "json", NULL};
const char *const log_level_names[] = {"info", "warning", "error", NULL};

static struct {
    enum log_format format;
    enum log_level least;
    const char *component;
} logger = {.component = "supervisor"};

void log_configure(enum log_format format, enum log_level least)
{
    logger.format = format;
    logger.least = least;
    memory_log = log_error;
}

void log_set_component(const char *component)
{
    logger.component = component;
}

static const char *timestamp(char *out, size_t size)
{
    struct timespec now;
    struct tm utc;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t used = strftime(out, size, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    snprintf(out + used, size - used, ".%03ldZ", now.tv_nsec / 1000000);
    return out;
}

/* `printable` has no control characters. `out` has room for twice as much. */
static const char *escape_for_json(const char *printable, char *out)
{
    char *at = out;
    for (; *printable; *at++ = *printable++)
        if (*printable == '"' || *printable == '\\')
            *at++ = '\\';
    *at = '\0';
    return out;
}

static void log_line(enum log_level level, const char *format, va_list arguments)
{
    char message[MESSAGE_BYTES], shown[MESSAGE_BYTES], escaped[2 * MESSAGE_BYTES], time[40],
        line[3 * MESSAGE_BYTES];
    if (level < logger.least)
        return;
    vsnprintf(message, sizeof message, format, arguments);
    text_printable(message, shown, sizeof shown);
    const char *wipe_progress_line = isatty(STDERR_FILENO) ? "\r\033[K" : "";
    if (logger.format == LOG_JSON)
        snprintf(line, sizeof line,
                 "{\"time\":\"%s\",\"level\":\"%s\",\"component\":\"%s\",\"message\":\"%s\"}\n",
                 timestamp(time, sizeof time), log_level_names[level], logger.component,
                 escape_for_json(shown, escaped));
    else if (logger.format == LOG_TEXT)
        snprintf(line, sizeof line, "%s %s %s: %s\n", timestamp(time, sizeof time), log_level_names[level],
                 logger.component, shown);
    else
        snprintf(line, sizeof line, "%sdoppel: %s%s\n", wipe_progress_line,
                 level == LOG_LEVEL_WARNING ? "warning: " : "", shown);
    file_write_all(STDERR_FILENO, line, strlen(line));
}

#define DEFINE_LOG(name, level)                                                                              \
    void name(const char *format, ...)                                                                       \
    {                                                                                                        \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        log_line(level, format, arguments);                                                                  \
        va_end(arguments);                                                                                   \
    }

DEFINE_LOG(log_info, LOG_LEVEL_INFO)
DEFINE_LOG(log_warning, LOG_LEVEL_WARNING)
DEFINE_LOG(log_error, LOG_LEVEL_ERROR)
