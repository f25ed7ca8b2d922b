#include "matching/values/email.h"

#define SEPARATORS " \t\n,;|/<>\"()[]"

static void append_plain(struct buffer *out, const char *text, const char *end)
{
    for (; text < end; text++)
        if (is_digit(*text) || *text & 0x80)
            buffer_append_byte(out, *text);
        else if ((*text | 32) >= 'a' && (*text | 32) <= 'z')
            buffer_append_byte(out, (char)(*text | 32));
}

static void append_address(struct buffer *out, const struct words *words, const char *text, size_t length)
{
    const char *end = text + length, *at = memrchr(text, '@', length), *local_end = at ? at : end;
    const char *tag = memchr(text, '+', (size_t)(local_end - text));
    size_t before = out->size;
    if (before)
        buffer_append_byte(out, ' ');
    size_t start = out->size;
    append_plain(out, text, tag ? tag : local_end);
    struct cell local = {buffer_text(out) + start, (uint32_t)(out->size - start)};
    if (!local.length || words_have(words, WORDS_FILLERS, local) || cell_is(local, "no") ||
        cell_is(local, "na")) {
        out->size = before;
    } else if (at) {
        buffer_append_byte(out, '@');
        append_plain(out, at, end);
    }
}

void emails_append(struct buffer *out, const struct words *words, const char *text)
{
    char mark = strchr(text, '@') ? '@' : '.';
    for (size_t length; *(text += strspn(text, SEPARATORS)); text += length) {
        length = strcspn(text, SEPARATORS);
        if (!strncmp(text, "mailto:", strlen("mailto:")))
            length = strlen("mailto:");
        else if (memchr(text, mark, length))
            append_address(out, words, text, length);
    }
}
