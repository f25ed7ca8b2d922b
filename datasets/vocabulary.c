#include "datasets/vocabulary.h"

#include "common/base/file.h"
#include "common/containers/dictionary.h"
#include "common/text/text.h"

#define LETTERS 128
#define RANK_SCALE (UINT64_C(1) << 48)
#define MOST_TABLE_BYTES (64 << 20)

static uint64_t total_weight(const struct vocabulary *vocabulary)
{
    return vocabulary->totals.count ? vocabulary->totals.items[vocabulary->totals.count - 1] : 0;
}

static void add_value(struct vocabulary *vocabulary, const char *text, size_t length, uint64_t weight)
{
    text_pool_add(&vocabulary->values, text, length);
    array_push(&vocabulary->totals, total_weight(vocabulary) + weight);
}

const char *vocabulary_draw(const struct vocabulary *vocabulary, struct random *random)
{
    uint64_t target = (uint64_t)((unsigned __int128)random_next(random) * total_weight(vocabulary) >> 64);
    size_t first = 0;
    /* Written so that it compiles without a branch, which would be mispredicted half of the time. */
    for (size_t count = vocabulary->totals.count; count > 1; count -= count / 2)
        first += vocabulary->totals.items[first + count / 2 - 1] <= target ? count / 2 : 0;
    return text_pool_get(&vocabulary->values, (uint32_t)first);
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    text_pool_free(&vocabulary->values);
    array_free(&vocabulary->totals);
}

static void add_list(struct vocabulary *vocabulary, const char *list)
{
    while (list) {
        size_t length = strcspn(list, "|*");
        add_value(vocabulary, list, length, list[length] == '*' ? strtoull(list + length + 1, NULL, 10) : 1);
        if ((list = strchr(list, '|')))
            list++;
    }
}

static void expand(struct buffer *out, const char *pattern, const struct vocabulary *rules,
                   struct random *random)
{
    for (; *pattern; pattern++) {
        if (*pattern == '$')
            expand(out, vocabulary_draw(&rules[(unsigned char)*++pattern], random), rules, random);
        else
            buffer_append_byte(out, *pattern);
    }
}

static void invent(struct vocabulary *vocabulary, const struct recipe *recipe, const struct vocabulary *rules,
                   struct random *random)
{
    struct vocabulary common = {0};
    struct dictionary seen = {0};
    struct buffer value = {0};
    add_list(&common, recipe->common);
    for (uint32_t tried = 0; dictionary_count(&seen) < recipe->size; tried++) {
        value.size = 0;
        if (tried < text_pool_count(&common.values))
            buffer_append_text(&value, text_pool_get(&common.values, tried));
        else if (recipe->pattern)
            expand(&value, recipe->pattern, rules, random);
        else
            buffer_append_number(&value, tried + 1);
        uint64_t rank = dictionary_count(&seen), divisor = rank + 1 + recipe->flatness;
        if (dictionary_add(&seen, buffer_text(&value), value.size) == rank)
            add_value(vocabulary, buffer_text(&value), value.size,
                      RANK_SCALE / divisor / (recipe->steep ? divisor : 1));
    }
    buffer_free(&value);
    dictionary_free(&seen);
    vocabulary_free(&common);
}

void vocabularies_invent(struct vocabulary *vocabularies, const struct recipe *recipes, size_t count,
                         const struct rule *grammar)
{
    struct vocabulary rules[LETTERS] = {0};
    for (; grammar->letter; grammar++)
        add_list(&rules[(unsigned char)grammar->letter], grammar->list);
    for (size_t i = 0; i < count; i++) {
        if (recipes[i].size)
            invent(&vocabularies[i], &recipes[i], rules, &(struct random){mix_u64(i)});
        else
            add_list(&vocabularies[i], recipes[i].common);
    }
    for (size_t i = 0; i < LETTERS; i++)
        vocabulary_free(&rules[i]);
}

/* In place: no space at either end, and a space for whatever would break a line of unquoted CSV. */
static char *tidy(char *text)
{
    char *end = text;
    for (char *at = text; *at; at++) {
        if ((unsigned char)*at > ' ' && !strchr(",\"\x7f", *at))
            *end++ = *at;
        else if (end > text && end[-1] != ' ')
            *end++ = ' ';
    }
    end[end > text && end[-1] == ' ' ? -1 : 0] = '\0';
    return text;
}

static int add_table_line(struct vocabulary *vocabulary, char *line, struct error *error)
{
    line += strspn(line, " \t\r");
    if (!*line || *line == '#')
        return 0;
    if (!text_is_utf8(line, strlen(line)))
        return error_set(error, STATUS_USAGE, "the text is not UTF-8; convert the file with iconv");
    char *comma = strrchr(line, ',');
    uint64_t count;
    if (!comma || !text_to_u64(tidy(comma + 1), &count) || count > UINT32_MAX)
        return error_set(error, STATUS_USAGE,
                         "expected a value, a comma and a count below 2^32, such as \"smith,120\"");
    *comma = '\0';
    tidy(line);
    add_value(vocabulary, line, strlen(line), count);
    return 0;
}

int vocabulary_read(struct vocabulary *vocabulary, const char *path, struct error *error)
{
    struct buffer content = {0};
    int result = file_read(path, MOST_TABLE_BYTES, &content, error);
    char *rest = buffer_text(&content);
    if (!result && strlen(rest) != content.size)
        result = error_set(error, STATUS_USAGE, "%s has NUL bytes; save it as UTF-8 text", path);
    if (!strncmp(rest, "\ufeff", strlen("\ufeff")))
        rest += strlen("\ufeff");
    for (size_t number = 1; !result && rest; number++)
        if (add_table_line(vocabulary, strsep(&rest, "\n"), error))
            result = error_wrap(error, "%s:%zu", path, number);
    if (!result && !total_weight(vocabulary))
        result = error_set(error, STATUS_USAGE,
                           "%s has no value with a count above 0; add lines such as \"smith,120\"", path);
    buffer_free(&content);
    return result;
}
