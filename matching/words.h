/* The word lists: nicknames, legal forms, the words that headers use, and so on.
 *
 * Each is a text file in matching/words/, built into the binary, to which a user may add lines. A line is a
 * group of phrases with commas between them, and its first phrase stands for the group. Lines that start
 * with # are comments. Phrases are folded as cells are, so case, accents and punctuation do not matter. */
#pragma once

#include "common/containers/dictionary.h"
#include "matching/values/cell.h"

enum word_list {
    WORDS_HEADERS,
    WORDS_NICKNAMES,
    WORDS_GIVEN_NAMES,
    WORDS_FAMILY_NAMES,
    WORDS_LEADING_NAMES,
    WORDS_TITLES,
    WORDS_SUFFIXES,
    WORDS_PARTICLES,
    WORDS_SEXES,
    WORDS_PARTIES,
    WORDS_FILLERS,
    WORDS_LEGAL_FORMS,
    WORDS_ABBREVIATIONS,
    WORDS_CONTRASTS,
    WORDS_ORGANISATION_WORDS,
    WORDS_STREET_WORDS,
    WORDS_UNIT_WORDS,
    WORDS_REGIONS,
    WORD_LIST_COUNT,
};

/* The list's file name, without ".txt". */
const char *word_list_name(enum word_list list);
/* The text of the built-in list. */
const char *word_list_text(enum word_list list);

#define WORDS_SIEVE_BITS 16384

struct phrase_table {
    /* A bit for each phrase's length and first and last letters, which spares most searches that would fail.
     */
    uint64_t sieve[WORDS_SIEVE_BITS / 64];
    struct dictionary phrases; /* and every beginning of one, so that a search knows when to go on */
    u32_array newest_use;      /* by phrase: its place in `uses` plus one, or 0 if it only begins others */
    ARRAY(struct phrase_use {
        uint32_t first_phrase; /* of the line */
        uint32_t previous;     /* the phrase's use on an earlier line, as in `newest_use` */
    }) uses;
};

struct words {
    struct buffer added[WORD_LIST_COUNT]; /* the user's lines, as they were written */
    struct phrase_table tables[WORD_LIST_COUNT];
};

/* Loads the built-in lists. */
void words_open(struct words *words);
void words_close(struct words *words);
/* Adds lines to a list. Where a phrase is listed already, the new line takes precedence. */
void words_add(struct words *words, enum word_list list, const char *lines);

/* The first phrase of the line that has the whole cell, or an empty cell. */
struct cell words_find(const struct words *words, enum word_list list, struct cell cell);

static inline bool words_have(const struct words *words, enum word_list list, struct cell cell)
{
    return words_find(words, list, cell).length;
}
/* A nickname counts too. */
static inline bool words_have_given_name(const struct words *words, struct cell cell)
{
    return words_have(words, WORDS_GIVEN_NAMES, cell) || words_have(words, WORDS_NICKNAMES, cell);
}

bool words_share_a_line(const struct words *words, enum word_list list, struct cell a, struct cell b);

/* If `rest` begins with a listed phrase, takes off the longest such, and returns the first phrase of its
 * line. Otherwise returns an empty cell. */
struct cell words_take_phrase(const struct words *words, enum word_list list, struct cell *rest);

/* Both append the cell: with each listed phrase replaced by the first of its line, or left out. */
void words_unify(const struct words *words, enum word_list list, struct cell cell, struct buffer *out);
void words_drop(const struct words *words, enum word_list list, struct cell cell, struct buffer *out);

/* For reading a list's text. Each takes its piece off `rest`. A comment comes as an empty line. */
struct cell words_take_line(struct cell *rest);
struct cell words_take_until(struct cell *rest, char separator);
