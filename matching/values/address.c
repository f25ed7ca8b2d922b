#include "matching/values/address.h"

#include "matching/values/code.h"

#define MOST_WORDS 40
#define LONGEST_NUMBER 7

/* "12" or "12b", but not "12th". */
static bool is_house_number(struct cell word)
{
    return is_digit(*word.text) && word.length <= LONGEST_NUMBER &&
           cell_count_digits(word) + 1 >= word.length;
}

static bool is_unit_number(struct cell word)
{
    return word.length == 1 || (cell_count_digits(word) && word.length <= LONGEST_NUMBER);
}

static bool has_digits(struct cell word, uint32_t count)
{
    return word.length == count && cell_count_digits(word) == count;
}

void unit_append(struct buffer *out, const struct words *words, struct cell folded)
{
    while (folded.length)
        if (!words_take_phrase(words, WORDS_UNIT_WORDS, &folded).length)
            cell_append_joined(out, cell_take_word(&folded));
}

/* Folding drops the # of "#4", so that is spelt out first. */
static struct cell fold_line(const struct words *words, const char *text, struct cell folded,
                             struct buffer scratch[2])
{
    const char *sign = strchr(text, '#');
    /* "Box #12" is no flat. */
    if (!sign || sign == text ||
        cell_is(words_take_phrase(words, WORDS_STREET_WORDS, &(struct cell){folded.text, folded.length}),
                "box"))
        return folded;
    scratch[1].size = 0;
    buffer_format(&scratch[1], "%.*s apt %s", (int)(sign - text), text, sign + 1);
    return cell_fold(&scratch[0], scratch[1].bytes, scratch[1].size);
}

/* Returns how many words from `parts` on are a postcode: five digits, perhaps with three or four more. */
static uint32_t take_postcode(struct buffer *postcode, const struct cell *parts, uint32_t count)
{
    if (!has_digits(parts[0], 5))
        return 0;
    bool is_brazilian = count > 1 && has_digits(parts[1], 3);
    if (!postcode->size)
        code_append(postcode, "", (struct cell){parts[0].text, is_brazilian ? 9 : 5});
    return is_brazilian || (count > 1 && has_digits(parts[1], 4)) ? 2 : 1;
}

#define SEPARATORS ",;|\n"
#define MOST_STREET_BYTES 100

/* Whether the text begins with a house number, and has a kind of street among its next few words. */
static bool begins_with_street(const struct words *words, const char *text)
{
    text += strspn(text, " ");
    if (!is_digit(*text))
        return false;
    struct buffer folded = {0};
    struct cell rest = cell_fold(&folded, text, min_size(strcspn(text, SEPARATORS), MOST_STREET_BYTES));
    bool has_house = rest.length && is_house_number(cell_take_word(&rest)), has_street = false;
    cell_take_word(&rest); /* the street's own name */
    while (has_house && rest.length && !has_street)
        has_street = words_have(words, WORDS_STREET_WORDS, cell_take_word(&rest));
    buffer_free(&folded);
    return has_street;
}

size_t address_first_length(const struct words *words, const char *text)
{
    bool has_street = false;
    for (size_t start = 0, end;; start = end + 1) {
        end = start + strcspn(text + start, SEPARATORS);
        if (!text[end] && !start)
            return end;
        bool is_street = begins_with_street(words, text + start);
        if (is_street && has_street)
            return start - 1;
        if (!text[end])
            return end;
        has_street |= is_street;
    }
}

/* German joins the kind of street to its name, in full or shortened. */
static struct cell shorten_strasse(struct cell word)
{
    bool is_joined = word.length > 9 && (!memcmp(word.text + word.length - 7, "strasse", 7));
    return (struct cell){word.text, word.length - (is_joined ? 4 : 0)};
}

void address_read(struct address address, const struct words *words, const char *text, struct cell folded,
                  struct buffer scratch[2])
{
    struct cell parts[MOST_WORDS];
    uint32_t count = cell_split(fold_line(words, text, folded, scratch), parts, MOST_WORDS);
    struct buffer *others = &scratch[1];
    others->size = 0;
    bool has_number = false;
    for (uint32_t i = 0, taken; i < count; i++) {
        struct cell word = parts[i];
        if (i + 1 < count && is_unit_number(parts[i + 1]) && words_have(words, WORDS_UNIT_WORDS, word)) {
            cell_append_joined(address.unit, parts[++i]);
        } else if (i + 1 < count && cell_is(parts[i + 1], "apt") &&
                   words_have(words, WORDS_UNIT_WORDS, word)) {
            continue; /* "Apt #4" */
        } else if (has_number && i > 2 && (taken = take_postcode(address.postcode, parts + i, count - i))) {
            i += taken - 1;
        } else if (!has_number && !address.house->size && is_house_number(word)) {
            code_append(address.house, "", word);
            has_number = true;
        } else {
            cell_append(others, shorten_strasse(word));
        }
    }
    words_unify(words, WORDS_STREET_WORDS, cell_of(others), address.street);
}
