#include "cpf/dose.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/base/numbers.h"
#include "common/containers/hash.h"
#include "common/text/terms.h"
#include "cpf/number.h"

#define DIGITS "0123456789"

/* Each spelling stands between spaces. */
static const struct {
    const char *meaning, *spellings;
} vocabulary[] = {
    {"", " dose doses d de da n no a o st nd rd th "},
    {"1", " primeira primeiro first i "},
    {"2", " segunda segundo second ii "},
    {"3", " terceira terceiro third iii "},
    {"4", " quarta quarto fourth iv "},
    {"5", " quinta quinto fifth v "},
    {"booster", " reforco ref r booster "},
    {"single", " unica unico du single "},
    {"additional", " adicional additional "},
    {"initial", " inicial initial "},
};

struct reading {
    struct buffer words, numbers; /* each with a space after it */
    bool familiar;
};

static const char *meaning_of(const char *word, size_t length)
{
    char spaced[16];
    if (length + 3 > sizeof spaced)
        return NULL;
    snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word);
    for (size_t i = 0; i < COUNT_OF(vocabulary); i++)
        if (strstr(vocabulary[i].spellings, spaced))
            return vocabulary[i].meaning;
    return NULL;
}

static void read_token(struct reading *reading, const char *token, size_t length)
{
    const char *meaning = meaning_of(token, length);
    if (meaning) {
        token = meaning;
        length = strlen(meaning);
    }
    if (!length)
        return;
    bool is_number = strchr(DIGITS, *token);
    for (; is_number && length > 1 && *token == '0'; length--)
        token++;
    /* "1.0", from a column that went through floating point. */
    if (is_number && *token == '0' && reading->numbers.size)
        return;
    reading->familiar |= is_number || meaning;
    buffer_format(is_number ? &reading->numbers : &reading->words, "%.*s ", (int)length, token);
}

/* A name too long to keep ends in a hash of the whole. */
static void set_name(struct dose *dose, const char *name, size_t length)
{
    if (length < sizeof dose->name) {
        memcpy(dose->name, name, length);
        return;
    }
    int kept = DOSE_NAME_BYTES - 18;
    while (kept && (name[kept] & 0xc0) == 0x80)
        kept--;
    snprintf(dose->name, sizeof dose->name, "%.*s %016" PRIx64, kept, name, hash_bytes(name, length));
}

struct dose dose_read(const char *text)
{
    if (cpf_is_placeholder(text, strlen(text)))
        return (struct dose){0};
    struct buffer terms = {0};
    struct reading reading = {0};
    terms_append(&terms, text, strlen(text));
    for (const char *at = buffer_text(&terms); *at; at += *at == ' ') {
        size_t length = strchr(DIGITS, *at) ? strspn(at, DIGITS) : strcspn(at, DIGITS " ");
        read_token(&reading, at, length);
        at += length;
    }
    if (!reading.numbers.size && !strcmp(buffer_text(&reading.words), "booster "))
        buffer_append_text(&reading.numbers, "1 ");
    buffer_append(&reading.words, reading.numbers.bytes, reading.numbers.size);

    struct dose dose = {.familiar = reading.familiar};
    /* Plain "Dose" is a value of its own in Brazil's export. */
    const struct buffer *name = reading.words.size ? &reading.words : &terms;
    if (name->size)
        set_name(&dose, name->bytes, name->size - 1);
    buffer_free(&terms);
    buffer_free(&reading.words);
    buffer_free(&reading.numbers);
    return dose;
}
