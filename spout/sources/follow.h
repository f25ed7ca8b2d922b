/* Following a file, as tail -F does: it is read as it grows, and when it is replaced or cut short its new
 * content is read from the header on. */
#pragma once

#include "common/tuples/schema.h"
#include "spout/input.h"

/* Waits while `path` is a file that has no whole line yet. */
void follow_await_header(const char *path);

/* In the supervisor: makes an open input a followed one. A pipe is left as it is. */
int follow_begin(struct input *input, struct error *error);

/* The spout's side. Closed, its `watch` is -1. */
struct follower {
    int watch; /* readable when the file has changed */
    /* The file's last bytes at the last look. While they stand, it has only grown. */
    char tail[256];
    size_t tail_size;
    uint64_t tail_offset;
    bool was_cut;
};

enum follow_news {
    FOLLOW_SAME,
    FOLLOW_REPLACED, /* another file, with a header, has the name; the old one may still have rows to read */
    /* The file has been cut short, and must not be read from the old place. */
    FOLLOW_EMPTIED,
    FOLLOW_REFILLED, /* and has a header again */
};

/* Opens the input anew from whatever file has its name now, if that has a header. */
int follow_reopen(struct input *input, const struct reading *reading, const struct schema *schema,
                  struct error *error);

void follower_open(struct follower *follower, const struct input *input);
void follower_close(struct follower *follower);

enum follow_news follower_check(struct follower *follower, const struct input *input);
