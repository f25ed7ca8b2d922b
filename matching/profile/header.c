#include "matching/profile/header.h"

#include <ctype.h>

#include "matching/facts/catalogue.h"

struct header {
    struct buffer words; /* with a space before and after each */
    uint32_t matched_words;
};

/* "birthDate", "BIRTH_DATE" and "birth date 2" all hold the words "birth date". */
static void split_header(struct header *header, const char *name)
{
    struct buffer spaced = {0}, folded = {0};
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        buffer_append_byte(&spaced, (char)*at);
        if ((islower(at[0]) && isupper(at[1])) || (isupper(at[0]) && isupper(at[1]) && islower(at[2])) ||
            !isdigit(at[0]) != !isdigit(at[1]))
            buffer_append_byte(&spaced, ' ');
    }
    struct cell words = cell_fold(&folded, spaced.bytes, spaced.size);
    buffer_format(&header->words, " %.*s ", (int)words.length, words.text);
    buffer_free(&spaced);
    buffer_free(&folded);
}

static struct hint hint_named(struct cell name)
{
    if (cell_is(name, "organisation") || cell_is(name, "title"))
        return (struct hint){&name_role, cell_is(name, "title") ? ENTITY_THING : ENTITY_ORGANISATION};
    if (cell_is(name, "someone_else"))
        return (struct hint){&text_role, ENTITY_UNKNOWN};
    return (struct hint){role_named(name), ENTITY_UNKNOWN};
}

/* A phrase's parts, each with spaces around it and a NUL after it. */
struct phrase {
    struct buffer parts, folded;
    uint32_t word_count;
};

static void read_phrase(struct phrase *phrase, struct cell written)
{
    phrase->parts.size = phrase->word_count = 0;
    while (written.length) {
        struct cell part = words_take_until(&written, '+');
        part = cell_fold(&phrase->folded, part.text, part.length);
        phrase->word_count += cell_count_words(part);
        buffer_format(&phrase->parts, " %.*s %c", (int)part.length, part.text, 0);
    }
}

static bool has_phrase(const struct header *header, const struct phrase *phrase)
{
    for (size_t at = 0; at < phrase->parts.size; at += strlen(phrase->parts.bytes + at) + 1)
        if (!strstr(header->words.bytes, phrase->parts.bytes + at))
            return false;
    return true;
}

static void apply_lines(const char *text, struct header *headers, struct hint *hints, uint32_t count)
{
    struct phrase phrase = {0};
    for (struct cell rest = cell_of_text(text); rest.length;) {
        struct cell line = words_take_line(&rest);
        struct cell head = words_take_until(&line, ',');
        struct hint hint = hint_named(head);
        while (line.length && hint.role) {
            read_phrase(&phrase, words_take_until(&line, ','));
            for (uint32_t i = 0; i < count; i++)
                if (phrase.word_count > headers[i].matched_words && has_phrase(&headers[i], &phrase)) {
                    headers[i].matched_words = cell_is(head, "someone_else") ? UINT32_MAX : phrase.word_count;
                    hints[i] = hint;
                }
        }
    }
    buffer_free(&phrase.parts);
    buffer_free(&phrase.folded);
}

void headers_read(const struct profile *profile, const struct words *words, struct hint *hints)
{
    struct header *headers = memory_zeroed(profile->column_count + 1, sizeof *headers);
    for (uint32_t column = 0; column < profile->column_count; column++) {
        split_header(&headers[column], profile_column_name(profile, column));
        buffer_text(&headers[column].words);
        hints[column] = (struct hint){NULL, ENTITY_UNKNOWN};
    }
    struct buffer lines = {0};
    buffer_append(&lines, words->added[WORDS_HEADERS].bytes, words->added[WORDS_HEADERS].size);
    for (size_t i = 0; i < ROLE_COUNT; i++)
        if (all_roles[i]->headers)
            buffer_format(&lines, "%s,%s\n", all_roles[i]->name, all_roles[i]->headers);
    buffer_append_text(&lines, word_list_text(WORDS_HEADERS));
    apply_lines(buffer_text(&lines), headers, hints, profile->column_count);
    buffer_free(&lines);
    for (uint32_t column = 0; column < profile->column_count; column++)
        buffer_free(&headers[column].words);
    free(headers);
}
