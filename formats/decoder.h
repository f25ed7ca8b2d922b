/* From the bytes of a file or pipe to text: undoes gzip, and then turns UTF-16, UTF-32 or a named encoding
 * into UTF-8. Anything else passes through. It holds a bounded amount, however well the input is packed.
 *
 * Bytes that the encoding does not allow become 0xff, which is not UTF-8 either, so their row is rejected. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "common/base/error.h"

struct decoder;

/* With `encoding` NULL it goes by the first bytes. A file is read from its start, whatever else reads it.
 * `name` is for errors; the strings must outlive the decoder. */
struct decoder *decoder_new(int descriptor, bool is_file, const char *name, const char *encoding);
void decoder_free(struct decoder *decoder);

/* Whether it has given all that it can until it is fed. */
bool decoder_is_hungry(const struct decoder *decoder);
/* Reads from the descriptor once, at most `most` bytes. */
int decoder_feed(struct decoder *decoder, size_t most, struct error *error);
/* Returns how many bytes it gave, or -1. With none, it is hungry or has ended. `size` is not 0. */
ssize_t decoder_take(struct decoder *decoder, char *room, size_t size, struct error *error);
bool decoder_has_ended(const struct decoder *decoder);

/* For a file: feeds it as needed, and returns 0 only at the end. */
ssize_t decoder_read(struct decoder *decoder, char *room, size_t size, struct error *error);

/* What it has found, once it has given any text. The encoding is NULL if none was named or told. */
bool decoder_is_gzip(const struct decoder *decoder);
const char *decoder_encoding(const struct decoder *decoder);
