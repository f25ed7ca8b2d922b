#include "matching/values/script.h"

#include <pthread.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

#include "common/base/numbers.h"

#define MOST_BYTES 3072
#define LONGEST_WORD 120 /* bytes; a longer one is read in pieces */
/* A character's reading has at most six letters and a space, though a few signs stand for whole phrases. */
#define ROOM (16 * LONGEST_WORD)

/* Arabic letters that people write interchangeably become one letter, and a word in Devanagari loses the
 * final "a" that nobody pronounces. The modifier letters that ICU writes for glottal stops are dropped. */
#define RULES(han)                                                                                           \
    u":: NFKC; [أإآٱ] > ا; ة > ه; [ىیئ] > ي; ؤ > و; ک > ك; ـ > ;"                            \
    u"([क-ह]) } [^[:L:][:M:]] > $1 \\u094D;"                                                             \
    u":: " han u" Any-Latin; :: [ʹ-˿] Remove; :: Latin-ASCII;"

/* Cyrillic is spelt as passports spell it, with "zh" and "ts" where Any-Latin has "z" and "c". */
#define CYRILLIC_RULES u":: NFKC; :: Russian-Latin/BGN; :: Any-Latin; :: [·ʹ-˿] Remove; :: Latin-ASCII;"

enum spelling_rules {
    RULES_KEEPING_HAN,
    RULES_READING_HAN,
    RULES_OF_CYRILLIC,
    RULES_COUNT,
};

/* Opening one takes tens of milliseconds, which a file in Latin letters never pays. */
static UTransliterator *transliterators[RULES_COUNT];
static pthread_mutex_t in_use = PTHREAD_MUTEX_INITIALIZER; /* the server reads values in several threads */

__attribute__((destructor)) static void close_transliterators(void)
{
    for (size_t i = 0; i < COUNT_OF(transliterators); i++)
        utrans_close(transliterators[i]);
}

static UScriptCode script_at(const char *text, int32_t *offset, int32_t length)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar32 code;
    U8_NEXT_OR_FFFD((const uint8_t *)text, *offset, length, code);
    return code < 0x80 ? USCRIPT_COMMON : uscript_getScript(code, &status);
}

static void append_with_han_apart(struct buffer *out, const char *text, int32_t length)
{
    for (int32_t at = 0, next = 0; at < length; at = next) {
        bool is_han = script_at(text, &next, length) == USCRIPT_HAN;
        buffer_append(out, " ", is_han);
        buffer_append(out, text + at, (size_t)(next - at));
        buffer_append(out, " ", is_han);
    }
    buffer_append_byte(out, ' ');
}

/* Leaves the word as it is if ICU fails. */
static void append_in_latin(struct buffer *out, const char *word, int32_t length, enum han han)
{
    static const UChar *const texts[RULES_COUNT] = {RULES(u"[^[:Han:]]"), RULES(u""), CYRILLIC_RULES};
    enum spelling_rules rules = script_at(word, &(int32_t){0}, length) == USCRIPT_CYRILLIC ? RULES_OF_CYRILLIC
                                : han == HAN_READ                                          ? RULES_READING_HAN
                                                  : RULES_KEEPING_HAN;
    UErrorCode status = U_ZERO_ERROR;
    UChar wide[ROOM];
    char narrow[3 * ROOM];
    int32_t size = 0;
    u_strFromUTF8WithSub(wide, ROOM - 1, &size, word, length, ' ', NULL, &status);
    wide[U_SUCCESS(status) ? size++ : 0] = ' '; /* so that the rules see the end of the word */
    pthread_mutex_lock(&in_use);
    if (!transliterators[rules])
        transliterators[rules] = utrans_openU(u"doppel", -1, UTRANS_FORWARD, texts[rules], -1, NULL, &status);
    utrans_transUChars(transliterators[rules], wide, &size, ROOM, 0, &(int32_t){size}, &status);
    pthread_mutex_unlock(&in_use);
    u_strToUTF8WithSub(narrow, sizeof narrow, &size, wide, size, ' ', NULL, &status);
    /* A sign such as ㈱ has only now turned into a character, which needs its spaces too. */
    append_with_han_apart(out, U_SUCCESS(status) ? narrow : word, U_SUCCESS(status) ? size : length);
}

/* ICU's time grows faster than a text's length, so it gets one word at a time, and only those that need it.
 */
void script_to_latin(struct buffer *out, const char *text, size_t length, enum han han)
{
    struct buffer spaced = {0};
    append_with_han_apart(&spaced, text, (int32_t)min_size(length, MOST_BYTES));
    for (int32_t first = 0, at = 0, next = 0, foreign = 0; at < (int32_t)spaced.size; at = next) {
        UScriptCode script = script_at(spaced.bytes, &next, (int32_t)spaced.size);
        foreign += script == USCRIPT_HAN ? han == HAN_READ : next - at > 1;
        if (spaced.bytes[at] != ' ' && next - first < LONGEST_WORD)
            continue;
        if (foreign)
            append_in_latin(out, spaced.bytes + first, next - first, han);
        else
            buffer_append(out, spaced.bytes + first, (size_t)(next - first));
        first = next;
        foreign = 0;
    }
    buffer_free(&spaced);
}

enum name_order script_name_order(const char *text)
{
    UScriptCode script = script_at(text, &(int32_t){0}, (int32_t)strnlen(text, 4) + !*text);
    if (script == USCRIPT_HAN || script == USCRIPT_HANGUL)
        return NAME_ONE_LETTER_FAMILY;
    return script == USCRIPT_KATAKANA || script == USCRIPT_HIRAGANA ? NAME_FAMILY_FIRST : NAME_GIVEN_FIRST;
}
