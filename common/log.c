#include "common/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "common/text.h"

/* Uses no heap, since running out of memory is logged too. */
static void log_line(const char *label, const char *format, va_list arguments)
{
    char message[1400], shown[2800];
    vsnprintf(message, sizeof message, format, arguments);
    text_printable(message, shown, sizeof shown);
    const char *wipe_progress_line = isatty(STDERR_FILENO) ? "\r\033[K" : "";
    dprintf(STDERR_FILENO, "%sdoppel: %s%s\n", wipe_progress_line, label, shown);
}

#define DEFINE_LOG(level, label)                                                                             \
    void log_##level(const char *format, ...)                                                                \
    {                                                                                                        \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        log_line(label, format, arguments);                                                                  \
        va_end(arguments);                                                                                   \
    }

DEFINE_LOG(info, "")
DEFINE_LOG(warning, "warning: ")
DEFINE_LOG(error, "")
