/* From the bytes of a file or pipe to text: undoes gzip, and then turns UTF-16, UTF-32 or a named encoding
 * into UTF-8. Anything else passes through. It holds a bounded amount, however well the input is packed.
 *
 * Bytes that the encoding does not allow become 0xff, which is not UTF-8 either, so their row is rejected. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "common/containers/buffer.h"

struct decoder;

/* With `encoding` NULL it goes by the first bytes. A file is read from its start, whatever else reads it.
 * `name` is for errors; the strings must outlive the decoder. */
struct decoder *decoder_new(int descriptor, bool is_file, const char *name, const char *encoding);
void decoder_free(struct decoder *decoder);

/* Returns how many bytes of text it gave, or -1. It never waits: 0 means that the input has ended, or that
 * a pipe has no text for now. `size` is not 0. */
ssize_t decoder_read(struct decoder *decoder, char *room, size_t size, struct error *error);
/* Takes over `text`, and gives it again before anything else. */
void decoder_put_back(struct decoder *decoder, struct buffer *text);

/* Whether it can give no more text until the descriptor is readable. */
bool decoder_needs_input(const struct decoder *decoder);
bool decoder_has_ended(const struct decoder *decoder);

/* What the decoder has detected; valid once it has given some text. The encoding is NULL if none was named or
 * detected, and the bytes pass through unchanged. */
bool decoder_is_gzip(const struct decoder *decoder);
const char *decoder_encoding(const struct decoder *decoder);

/* For a line that is not UTF-8: converts it into `out` from Windows-1252, the encoding that Excel saves in
 * Western Europe and the Americas. Nearly any bytes are valid in that encoding, so success alone proves
 * nothing. It returns true only if the result looks like a Western language, which damaged UTF-8 and most
 * text in other code pages do not. */
bool decoder_try_western(struct buffer *out, const char *text, size_t length);
