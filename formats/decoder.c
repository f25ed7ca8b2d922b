#include "formats/decoder.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>
#include <utf8proc.h>
#include <zlib.h>

#include "common/base/numbers.h"

#define STEP_BYTES ((size_t)256 << 10)
#define GZIP_MAGIC "\x1f\x8b"
#define GZIP_WINDOW_BITS (16 + MAX_WBITS)
/* The longest run of consecutive non-ASCII bytes that passes for Western text. "ção" has a run of two, while
 * a Greek word is one long run. */
#define LONGEST_WESTERN_RUN 3

/* Bytes on their way from one stage to the next. */
struct queue {
    struct buffer buffer;
    size_t taken;
    bool has_ended; /* no more will be added */
};

struct decoder {
    int descriptor;
    bool is_file, is_hungry;
    off_t offset;
    const char *name, *encoding;
    struct queue packed, encoded, text;

    bool knows_packing, is_gzip;
    z_stream inflater;
    bool knows_encoding;
    iconv_t converter;
    size_t unit_bytes;
};

static size_t queue_size(const struct queue *queue)
{
    return queue->buffer.size - queue->taken;
}

static char *queue_front(struct queue *queue)
{
    return buffer_text(&queue->buffer) + queue->taken;
}

static char *queue_room(struct queue *queue, size_t size)
{
    char *front = queue_front(queue);
    queue->buffer.size = queue_size(queue);
    queue->taken = 0;
    memmove(queue->buffer.bytes, front, queue->buffer.size);
    return buffer_reserve(&queue->buffer, size);
}

static void queue_pass_on(struct queue *from, struct queue *to)
{
    size_t size = queue_size(from);
    memcpy(queue_room(to, size), queue_front(from), size);
    to->buffer.size += size;
    from->taken += size;
    to->has_ended = from->has_ended;
}

struct decoder *decoder_new(int descriptor, bool is_file, const char *name, const char *encoding)
{
    struct decoder *decoder = memory_zeroed(1, sizeof *decoder);
    *decoder = (struct decoder){descriptor, is_file, .is_hungry = true, .name = name, .encoding = encoding};
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    if (!decoder)
        return;
    if (decoder->is_gzip)
        inflateEnd(&decoder->inflater);
    if (decoder->converter)
        iconv_close(decoder->converter);
    buffer_free(&decoder->packed.buffer);
    buffer_free(&decoder->encoded.buffer);
    buffer_free(&decoder->text.buffer);
    free(decoder);
}

bool decoder_needs_input(const struct decoder *decoder)
{
    return decoder->is_hungry && !queue_size(&decoder->text);
}

/* Reads from the descriptor once, unless that would wait. */
static int feed(struct decoder *decoder, size_t most, struct error *error)
{
    if (poll(&(struct pollfd){.fd = decoder->descriptor, .events = POLLIN}, 1, 0) <= 0)
        return 0;
    size_t size = min_size(most, STEP_BYTES);
    char *room = queue_room(&decoder->packed, size);
    ssize_t got = decoder->is_file ? pread(decoder->descriptor, room, size, decoder->offset)
                                   : read(decoder->descriptor, room, size);
    if (got < 0 && errno != EAGAIN && errno != EINTR)
        return error_system(error, STATUS_FAILED, "cannot read %s", decoder->name);
    if (got < 0)
        return 0;
    decoder->offset += got;
    decoder->packed.buffer.size += (size_t)got;
    decoder->packed.has_ended = !got;
    decoder->is_hungry = false;
    return 0;
}

/* A gzip file is any number of members, and perhaps zeros that a tape or an archive has added. */
static int inflate_some(struct decoder *decoder, struct error *error)
{
    struct queue *from = &decoder->packed, *to = &decoder->encoded;
    z_stream *stream = &decoder->inflater;
    while (!stream->total_in && queue_size(from) && !*queue_front(from))
        from->taken++;
    stream->next_in = (Bytef *)queue_front(from);
    stream->avail_in = (uInt)queue_size(from);
    stream->next_out = (Bytef *)queue_room(to, STEP_BYTES);
    stream->avail_out = STEP_BYTES;
    int result = inflate(stream, Z_SYNC_FLUSH);
    from->taken = from->buffer.size - stream->avail_in;
    to->buffer.size += STEP_BYTES - stream->avail_out;

    bool is_stuck = result == Z_BUF_ERROR;
    if (result == Z_STREAM_END)
        inflateReset(stream);
    else if (result != Z_OK && !is_stuck)
        return error_set(error, STATUS_USAGE, "%s is a damaged gzip file (%s); copy or pack it again",
                         decoder->name, stream->msg ? stream->msg : zError(result));
    else if (is_stuck && from->has_ended && stream->total_in)
        return error_set(error, STATUS_USAGE, "%s is a gzip file that is cut short; copy or pack it again",
                         decoder->name);
    to->has_ended = is_stuck && from->has_ended;
    decoder->is_hungry = is_stuck && !from->has_ended;
    return 0;
}

static int unpack(struct decoder *decoder, struct error *error)
{
    struct queue *from = &decoder->packed;
    if (!decoder->knows_packing && (queue_size(from) >= strlen(GZIP_MAGIC) || from->has_ended)) {
        decoder->knows_packing = true;
        decoder->is_gzip = !strncmp(queue_front(from), GZIP_MAGIC, strlen(GZIP_MAGIC));
        if (decoder->is_gzip && inflateInit2(&decoder->inflater, GZIP_WINDOW_BITS) != Z_OK)
            return error_set(error, STATUS_FAILED, "out of memory for unpacking %s", decoder->name);
    }
    if (decoder->is_gzip)
        return inflate_some(decoder, error);
    if (decoder->knows_packing)
        queue_pass_on(from, &decoder->encoded);
    decoder->is_hungry = !from->has_ended;
    return 0;
}

/* By a byte-order mark, or by the zeros that go with each ASCII character. */
static const char *wide_encoding(const char *start, size_t size)
{
    if (size >= 4 && (!memcmp(start, "\xff\xfe\0\0", 4) || (start[0] && !memcmp(start + 1, "\0\0\0", 3))))
        return "UTF-32LE";
    if (size >= 4 && (!memcmp(start, "\0\0\xfe\xff", 4) || (start[3] && !memcmp(start, "\0\0\0", 3))))
        return "UTF-32BE";
    if (!strncmp(start, "\xff\xfe", 2) || (size >= 4 && start[0] && !start[1] && start[2] && !start[3]))
        return "UTF-16LE";
    if (!strncmp(start, "\xfe\xff", 2) || (size >= 4 && !start[0] && start[1] && !start[2] && start[3]))
        return "UTF-16BE";
    return NULL;
}

/* The size of the encoding's code unit, such as 2 for UTF-16. After a bad character the converter skips that
 * many bytes, to stay aligned. It is measured by encoding a second letter, because the first may come with a
 * byte-order mark. */
static size_t measure_unit(const char *encoding)
{
    iconv_t encoder = iconv_open(encoding, "UTF-8");
    if ((intptr_t)encoder == -1)
        return 1;
    char room[32], *out = room;
    for (int i = 0; i < 2; i++) {
        out = room;
        iconv(encoder, &(char *){(char[]){"a"}}, &(size_t){1}, &out, &(size_t){sizeof room});
    }
    iconv_close(encoder);
    return max_size(1, (size_t)(out - room));
}

static void convert(struct decoder *decoder)
{
    struct queue *from = &decoder->encoded, *to = &decoder->text;
    size_t left = queue_size(from), room_size = 4 * left + 16;
    char *in = queue_front(from), *out = queue_room(to, room_size);
    while (left && iconv(decoder->converter, &in, &left, &out, &room_size) == (size_t)-1) {
        if (errno == E2BIG || !room_size) {
            to->buffer.size = (size_t)(out - to->buffer.bytes);
            out = queue_room(to, room_size = STEP_BYTES);
            continue;
        }
        if (errno == EINVAL && !from->has_ended)
            break; /* the rest of the character is yet to come */
        size_t skipped = min_size(left, decoder->unit_bytes);
        in += skipped;
        left -= skipped;
        *out++ = '\xff';
        room_size--;
    }
    if (from->has_ended) /* some converters hold a letter back, in case an accent follows */
        iconv(decoder->converter, NULL, NULL, &out, &room_size);
    from->taken = from->buffer.size - left;
    to->buffer.size = (size_t)(out - to->buffer.bytes);
    to->has_ended = from->has_ended;
}

static int open_converter(struct decoder *decoder, struct error *error)
{
    decoder->knows_encoding = true;
    if (!decoder->encoding)
        decoder->encoding = wide_encoding(queue_front(&decoder->encoded), queue_size(&decoder->encoded));
    if (!decoder->encoding || !strcasecmp(decoder->encoding, "UTF-8"))
        return 0;
    iconv_t converter = iconv_open("UTF-8", decoder->encoding);
    if ((intptr_t)converter == -1)
        return error_set(error, STATUS_USAGE,
                         "%s: there is no encoding called \"%s\" here; iconv --list shows them all",
                         decoder->name, decoder->encoding);
    decoder->converter = converter;
    decoder->unit_bytes = measure_unit(decoder->encoding);
    return 0;
}

static int transcode(struct decoder *decoder, struct error *error)
{
    struct queue *from = &decoder->encoded;
    /* It takes four bytes to tell UTF-16 and UTF-32 apart. But a pipe's first line may be shorter than that,
     * and must not be held up. */
    const char *start = queue_front(from);
    bool can_tell = queue_size(from) >= 4 || from->has_ended || (strlen(start) >= 2 && isascii(*start));
    if (!decoder->knows_encoding && can_tell && open_converter(decoder, error))
        return -1;
    if (decoder->converter)
        convert(decoder);
    else if (decoder->knows_encoding)
        queue_pass_on(from, &decoder->text);
    return 0;
}

ssize_t decoder_read(struct decoder *decoder, char *room, size_t size, struct error *error)
{
    struct queue *text = &decoder->text;
    if (decoder_needs_input(decoder) && feed(decoder, size, error))
        return -1;
    while (!queue_size(text) && !text->has_ended && (decoder->is_file || !decoder->is_hungry))
        if ((decoder->is_hungry && feed(decoder, size, error)) || unpack(decoder, error) ||
            transcode(decoder, error))
            return -1;
    size = min_size(size, queue_size(text));
    memcpy(room, queue_front(text), size);
    text->taken += size;
    return (ssize_t)size;
}

void decoder_put_back(struct decoder *decoder, struct buffer *text)
{
    buffer_append(text, queue_front(&decoder->text), queue_size(&decoder->text));
    buffer_free(&decoder->text.buffer);
    decoder->text.buffer = *text;
    decoder->text.taken = 0;
}

bool decoder_has_ended(const struct decoder *decoder)
{
    return decoder->text.has_ended && !queue_size(&decoder->text);
}

bool decoder_is_gzip(const struct decoder *decoder)
{
    return decoder->is_gzip;
}

const char *decoder_encoding(const struct decoder *decoder)
{
    return decoder->encoding;
}

static bool is_latin_letter(uint8_t byte)
{
    return isalpha(byte) || (byte >= 0xc0 && byte != 0xd7 && byte != 0xf7);
}

/* Whether `byte`, which is the character `code` in Windows-1252, is plausible between its two neighbours. The
 * DOS, Mac and Central European code pages have small letters where Windows-1252 has symbols and capitals. So
 * a symbol or an odd capital in the middle of a word shows that the text is in one of those. */
static bool can_stand_between(uint8_t before, uint8_t byte, int32_t code, uint8_t after)
{
    static const char joiners[] = "\x85\x91\x92\x96\x97\xa0\xad\xb0\xb4\xb7"; /* … ‘ ’ – — space - ° ´ · */
    utf8proc_category_t category = utf8proc_category(code);
    if (category == UTF8PROC_CATEGORY_LU)
        return (byte >= 0xc0 && byte != 0xc6) || !islower(before); /* "JoÃo" is common; "JoÆo" is DOS */
    bool is_letter = category == UTF8PROC_CATEGORY_LL || category == UTF8PROC_CATEGORY_LO;
    return is_letter || !is_latin_letter(before) || !is_latin_letter(after) || strchr(joiners, byte);
}

/* Whether the bytes start with a UTF-8 character that Windows-1252 text would hardly form by chance: one of
 * three bytes or more, or an accented Latin letter. */
static bool starts_utf8(const uint8_t *bytes, size_t length)
{
    int32_t code;
    ptrdiff_t width = utf8proc_iterate(bytes, (ptrdiff_t)length, &code);
    return width > 2 || (width == 2 && code < 0x180);
}

bool decoder_try_western(struct buffer *out, const char *text, size_t length)
{
    static iconv_t converter;
    if (!converter)
        converter = iconv_open("UTF-8", "WINDOWS-1252");
    size_t left = length, room = 3 * length + 1;
    out->size = 0;
    char *end = buffer_reserve(out, room);
    iconv(converter, &(char *){(char *)text}, &left, &end, &room);
    out->size = (size_t)(end - out->bytes);

    const uint8_t *bytes = (const uint8_t *)text, *converted = (const uint8_t *)out->bytes;
    for (size_t i = 0, run = 0; !left && i < length; i++) {
        int32_t code;
        converted += utf8proc_iterate(converted, -1, &code);
        run = bytes[i] < 0x80 || bytes[i] == 0xa0 ? 0 : run + 1;
        if (run &&
            (run > LONGEST_WESTERN_RUN || bytes[i] == 0xff || starts_utf8(bytes + i, length - i) ||
             !can_stand_between(i ? bytes[i - 1] : 0, bytes[i], code, i + 1 < length ? bytes[i + 1] : 0)))
            return false;
    }
    return !left;
}
