#include "matching/profile/header.h"

#include <ctype.h>

#include "matching/facts/catalogue.h"

struct header {
    struct buffer words;    /* with a space before and after each */
    uint32_t matched_words; /* of the phrase that gave it its role */
    uint64_t known;         /* a bit for each of its first bytes that is in some phrase */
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
        return (struct hint){.role = &name_role,
                             .entity = cell_is(name, "title") ? ENTITY_THING : ENTITY_ORGANISATION};
    if (cell_is(name, "someone_else") || cell_is(name, "occasion"))
        return (struct hint){.subject = cell_is(name, "occasion") ? SUBJECT_OCCASION : SUBJECT_COMPANION};
    return (struct hint){
        .role = role_named(name), .is_former = cell_is(name, "former"), .is_bare = cell_is(name, "own")};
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

/* Returns a bit for each of the header's first bytes that the phrase covers, or 0 if it is not there. */
static uint64_t find_phrase(const struct header *header, const struct phrase *phrase)
{
    uint64_t covered = 1;
    for (const char *part = phrase->parts.bytes; part < phrase->parts.bytes + phrase->parts.size;
         part += strlen(part) + 1) {
        const char *found = strstr(header->words.bytes, part);
        if (!found)
            return 0;
        for (size_t at = (size_t)(found - header->words.bytes), end = at + strlen(part);
             at < min_size(end, 64); at++)
            covered |= (uint64_t)1 << at;
    }
    return covered;
}

static void apply_phrase(struct header *header, struct hint *hint, const struct phrase *phrase,
                         struct hint meaning)
{
    uint64_t covered = phrase->word_count ? find_phrase(header, phrase) : 0;
    if (!covered)
        return;
    header->known |= meaning.subject ? 0 : covered;
    hint->is_former |= meaning.is_former;
    if (meaning.subject && !hint->subject) {
        hint->subject = meaning.subject;
        hint->qualifier = (uint32_t)cell_hash(cell_of(&phrase->parts)) | 1;
    } else if (meaning.role && phrase->word_count > header->matched_words) {
        header->matched_words = phrase->word_count;
        hint->role = meaning.role;
        hint->entity = meaning.entity;
    }
}

/* A lone letter or a number, as in "name_a" and "phone 2", says nothing of whose column it is. */
static uint32_t find_stray_word(const struct header *header)
{
    for (struct cell rest = {header->words.bytes + 1, (uint32_t)header->words.size - 1}; rest.length;) {
        struct cell word = cell_take_word(&rest);
        size_t at = (size_t)(word.text - header->words.bytes);
        if (word.length > 1 && !is_digit(*word.text) && (at >= 64 || !(header->known >> at & 1)))
            return (uint32_t)cell_hash(word) | 1;
    }
    return 0;
}

bool hints_are_a_family(const struct hint *hints, uint32_t count, uint32_t column)
{
    uint32_t family = hint_family(&hints[column]), members = 0;
    bool names_another = false;
    for (uint32_t other = 0; other < count; other++) {
        members += hint_family(&hints[other]) == family;
        names_another |= hint_family(&hints[other]) != family && role_has(hints[other].role, ROLE_NAMES);
    }
    return family && members > 1 && names_another;
}

static void apply_lines(const char *text, struct header *headers, struct hint *hints, uint32_t count)
{
    struct phrase phrase = {0};
    for (struct cell rest = cell_of_text(text); rest.length;) {
        struct cell line = words_take_line(&rest);
        struct hint meaning = hint_named(words_take_until(&line, ','));
        while (line.length && (meaning.role || meaning.subject || meaning.is_bare || meaning.is_former)) {
            read_phrase(&phrase, words_take_until(&line, ','));
            for (uint32_t i = 0; i < count; i++)
                apply_phrase(&headers[i], &hints[i], &phrase, meaning);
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
        hints[column] = (struct hint){0};
    }
    struct buffer lines = {0};
    buffer_append(&lines, words->added[WORDS_HEADERS].bytes, words->added[WORDS_HEADERS].size);
    for (size_t i = 0; i < ROLE_COUNT; i++)
        if (all_roles[i]->headers)
            buffer_format(&lines, "%s,%s\n", all_roles[i]->name, all_roles[i]->headers);
    buffer_append_text(&lines, word_list_text(WORDS_HEADERS));
    apply_lines(buffer_text(&lines), headers, hints, profile->column_count);
    buffer_free(&lines);
    for (uint32_t column = 0; column < profile->column_count; column++) {
        hints[column].stray_word = find_stray_word(&headers[column]);
        hints[column].is_bare = hints[column].role && !hints[column].stray_word;
        buffer_free(&headers[column].words);
    }
    free(headers);
}
