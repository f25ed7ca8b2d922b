#include "spout/cell_terms.h"

#include "common/text/terms.h"

struct sink {
    struct buffer *out;
    uint32_t qualifier; /* or 0 */
};

static void put_term(struct sink sink, const char *start, const char *end)
{
    if (sink.qualifier) {
        buffer_append_number(sink.out, sink.qualifier);
        buffer_append_byte(sink.out, ':');
    }
    buffer_append(sink.out, start, (size_t)(end - start));
    buffer_append_byte(sink.out, ' ');
}

static const char *next_character(const char *at)
{
    while ((*++at & 0xc0) == 0x80)
        ;
    return at;
}

static void put_qgrams(struct sink sink, char *text, uint64_t q)
{
    for (char *space = text; (space = strchr(space, ' '));)
        *space = '_';
    const char *start = text, *end = text;
    for (uint64_t i = 0; i < q && *end; i++)
        end = next_character(end);
    for (put_term(sink, start, end); *end; put_term(sink, start, end)) {
        start = next_character(start);
        end = next_character(end);
    }
}

static void put_words(struct sink sink, const char *text)
{
    for (const char *space; (space = strchr(text, ' ')); text = space + 1)
        put_term(sink, text, space);
}

void cell_terms_append(struct buffer *out, const struct spout_settings *settings, uint32_t field,
                       const char *cell, struct buffer *scratch)
{
    if (settings->terms == TERMS_WORDS && !settings->qualify_terms) {
        terms_append(out, cell, strlen(cell));
        return;
    }
    struct sink sink = {out, settings->qualify_terms ? field + 1 : 0};
    scratch->size = 0;
    buffer_append_byte(scratch, ' ');
    terms_append(scratch, cell, strlen(cell));
    if (settings->terms == TERMS_WORDS)
        put_words(sink, buffer_text(scratch) + 1);
    else if (scratch->size > 1)
        put_qgrams(sink, buffer_text(scratch), settings->q);
}
