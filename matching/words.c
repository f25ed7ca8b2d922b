#include "matching/words.h"

#include "common/base/embed.h"

EMBED(headers_txt, "matching/words/headers.txt");
EMBED(nicknames_txt, "matching/words/nicknames.txt");
EMBED(given_names_txt, "matching/words/given_names.txt");
EMBED(family_names_txt, "matching/words/family_names.txt");
EMBED(leading_names_txt, "matching/words/leading_names.txt");
EMBED(parties_txt, "matching/words/parties.txt");
EMBED(titles_txt, "matching/words/titles.txt");
EMBED(suffixes_txt, "matching/words/suffixes.txt");
EMBED(particles_txt, "matching/words/particles.txt");
EMBED(sexes_txt, "matching/words/sexes.txt");
EMBED(fillers_txt, "matching/words/fillers.txt");
EMBED(legal_forms_txt, "matching/words/legal_forms.txt");
EMBED(abbreviations_txt, "matching/words/abbreviations.txt");
EMBED(contrasts_txt, "matching/words/contrasts.txt");
EMBED(organisation_words_txt, "matching/words/organisation_words.txt");
EMBED(street_words_txt, "matching/words/street_words.txt");
EMBED(unit_words_txt, "matching/words/unit_words.txt");
EMBED(regions_txt, "matching/words/regions.txt");

static const struct {
    const char *name, *text;
} lists[WORD_LIST_COUNT] = {
    [WORDS_HEADERS] = {"headers", headers_txt},
    [WORDS_NICKNAMES] = {"nicknames", nicknames_txt},
    [WORDS_GIVEN_NAMES] = {"given_names", given_names_txt},
    [WORDS_FAMILY_NAMES] = {"family_names", family_names_txt},
    [WORDS_LEADING_NAMES] = {"leading_names", leading_names_txt},
    [WORDS_PARTIES] = {"parties", parties_txt},
    [WORDS_TITLES] = {"titles", titles_txt},
    [WORDS_SUFFIXES] = {"suffixes", suffixes_txt},
    [WORDS_PARTICLES] = {"particles", particles_txt},
    [WORDS_SEXES] = {"sexes", sexes_txt},
    [WORDS_FILLERS] = {"fillers", fillers_txt},
    [WORDS_LEGAL_FORMS] = {"legal_forms", legal_forms_txt},
    [WORDS_ABBREVIATIONS] = {"abbreviations", abbreviations_txt},
    [WORDS_CONTRASTS] = {"contrasts", contrasts_txt},
    [WORDS_ORGANISATION_WORDS] = {"organisation_words", organisation_words_txt},
    [WORDS_STREET_WORDS] = {"street_words", street_words_txt},
    [WORDS_UNIT_WORDS] = {"unit_words", unit_words_txt},
    [WORDS_REGIONS] = {"regions", regions_txt},
};

const char *word_list_name(enum word_list list)
{
    return lists[list].name;
}

const char *word_list_text(enum word_list list)
{
    return lists[list].text;
}

struct cell words_take_until(struct cell *rest, char separator)
{
    const char *end = memchr(rest->text, separator, rest->length);
    struct cell piece = {rest->text, end ? (uint32_t)(end - rest->text) : rest->length};
    *rest = cell_after(*rest, piece.length);
    return piece;
}

struct cell words_take_line(struct cell *rest)
{
    struct cell line = words_take_until(rest, '\n');
    return line.length && *line.text == '#' ? NO_CELL : line;
}

static inline uint32_t sieve_bit(struct cell phrase)
{
    const unsigned char *text = (const unsigned char *)phrase.text;
    uint32_t mixed = phrase.length << 24 | (uint32_t)text[0] << 16 | (uint32_t)text[phrase.length / 2] << 8 |
                     text[phrase.length - 1];
    return scale_u32(mixed * 0x9e3779b1u, WORDS_SIEVE_BITS);
}

static inline uint32_t find_phrase(const struct phrase_table *table, struct cell phrase)
{
    if (!phrase.length || !(table->sieve[sieve_bit(phrase) / 64] >> sieve_bit(phrase) % 64 & 1))
        return DICTIONARY_ABSENT;
    return dictionary_find(&table->phrases, phrase.text, phrase.length);
}

static uint32_t add_phrase(struct phrase_table *table, struct cell phrase)
{
    uint32_t number = 0;
    for (uint32_t end = 1; end <= phrase.length; end++) {
        if (end < phrase.length && phrase.text[end] != ' ')
            continue;
        uint32_t bit = sieve_bit(cell_beginning(phrase, end));
        table->sieve[bit / 64] |= (uint64_t)1 << bit % 64;
        number = dictionary_add(&table->phrases, phrase.text, end);
        if (number == table->newest_use.count)
            array_push(&table->newest_use, 0);
    }
    return number;
}

static void add_lines(struct phrase_table *table, const char *text)
{
    struct buffer folded = {0};
    for (struct cell rest = cell_of_text(text); rest.length;) {
        uint32_t first = DICTIONARY_ABSENT;
        for (struct cell line = words_take_line(&rest); line.length;) {
            struct cell written = words_take_until(&line, ',');
            if (!cell_fold(&folded, written.text, written.length).length)
                continue;
            uint32_t phrase = add_phrase(table, cell_of(&folded));
            first = first == DICTIONARY_ABSENT ? phrase : first;
            array_push(&table->uses, {first, table->newest_use.items[phrase]});
            table->newest_use.items[phrase] = (uint32_t)table->uses.count;
        }
    }
    buffer_free(&folded);
}

void words_open(struct words *words)
{
    *words = (struct words){0};
    for (enum word_list list = 0; list < WORD_LIST_COUNT; list++)
        if (list != WORDS_HEADERS) /* profile/header.c reads that one as text */
            add_lines(&words->tables[list], lists[list].text);
}

void words_close(struct words *words)
{
    for (enum word_list list = 0; list < WORD_LIST_COUNT; list++) {
        buffer_free(&words->added[list]);
        dictionary_free(&words->tables[list].phrases);
        array_free(&words->tables[list].newest_use);
        array_free(&words->tables[list].uses);
    }
}

void words_add(struct words *words, enum word_list list, const char *lines)
{
    buffer_append_text(&words->added[list], lines);
    if (*lines && lines[strlen(lines) - 1] != '\n')
        buffer_append_byte(&words->added[list], '\n');
    add_lines(&words->tables[list], lines);
}

static uint32_t newest_use_of(const struct phrase_table *table, struct cell cell)
{
    uint32_t phrase = find_phrase(table, cell);
    return phrase == DICTIONARY_ABSENT ? 0 : table->newest_use.items[phrase];
}

static struct cell first_phrase_of(const struct phrase_table *table, uint32_t use)
{
    if (!use)
        return NO_CELL;
    uint32_t first = table->uses.items[use - 1].first_phrase;
    return (struct cell){text_pool_get(&table->phrases.entries, first),
                         (uint32_t)text_pool_length(&table->phrases.entries, first)};
}

struct cell words_find(const struct words *words, enum word_list list, struct cell cell)
{
    return first_phrase_of(&words->tables[list], newest_use_of(&words->tables[list], cell));
}

bool words_share_a_line(const struct words *words, enum word_list list, struct cell a, struct cell b)
{
    const struct phrase_table *table = &words->tables[list];
    const struct phrase_use *uses = table->uses.items;
    for (uint32_t x = newest_use_of(table, a); x; x = uses[x - 1].previous)
        for (uint32_t y = newest_use_of(table, b); y; y = uses[y - 1].previous)
            if (uses[x - 1].first_phrase == uses[y - 1].first_phrase)
                return true;
    return false;
}

struct cell words_take_phrase(const struct words *words, enum word_list list, struct cell *rest)
{
    const struct phrase_table *table = &words->tables[list];
    const char *start = rest->text;
    uint32_t use = 0;
    for (struct cell ahead = *rest; ahead.length;) {
        struct cell word = cell_take_word(&ahead);
        uint32_t phrase =
            find_phrase(table, (struct cell){start, (uint32_t)(word.text - start) + word.length});
        if (phrase == DICTIONARY_ABSENT)
            break;
        if (table->newest_use.items[phrase]) {
            use = table->newest_use.items[phrase];
            *rest = ahead;
        }
    }
    return first_phrase_of(table, use);
}

void words_unify(const struct words *words, enum word_list list, struct cell cell, struct buffer *out)
{
    while (cell.length) {
        struct cell first = words_take_phrase(words, list, &cell);
        cell_append(out, first.length ? first : cell_take_word(&cell));
    }
}

void words_drop(const struct words *words, enum word_list list, struct cell cell, struct buffer *out)
{
    while (cell.length)
        if (!words_take_phrase(words, list, &cell).length)
            cell_append(out, cell_take_word(&cell));
}
