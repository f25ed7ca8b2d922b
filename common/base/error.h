/* Errors. A function that can fail returns 0, or -1 after filling in a `struct error`. Each layer on
 * the way up may add its context, so that the message names the place and the cause. */
#pragma once

/* Also the exit status of the command. */
enum status {
    STATUS_DONE = 0,
    STATUS_FAILED = 1, /* went wrong while running */
    STATUS_USAGE = 2,  /* bad flags, topology or input file */
    STATUS_RETRY = 3,  /* temporary, like a lost connection; giving up exits with 1 */
};

struct error {
    enum status status;
    char message[1024];
};

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

void error_format(struct error *error, enum status status, const char *format, ...) PRINTF_LIKE(3);
void error_format_errno(struct error *error, enum status status, const char *format, ...) PRINTF_LIKE(3);
void error_prepend(struct error *error, const char *format, ...) PRINTF_LIKE(2);

static inline int error_result(void)
{
    return -1;
}

/* These three yield -1, for `return error_set(...)`. They are macros so that analysers see that. */
#define error_set(...) (error_format(__VA_ARGS__), error_result())
/* As error_set, followed by ": " and errno's text. */
#define error_system(...) (error_format_errno(__VA_ARGS__), error_result())
/* Puts "CONTEXT: " before the message. */
#define error_wrap(...) (error_prepend(__VA_ARGS__), error_result())
