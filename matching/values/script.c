#include "matching/values/script.h"

#include <pthread.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

#include "common/base/numbers.h"

#define MOST_BYTES 3072
/* A character's reading has at most six letters and a space. */
#define ROOM (8 * MOST_BYTES)

/* Arabic letters that people write interchangeably become one letter, and a word in Devanagari loses the
 * final "a" that nobody pronounces. The modifier letters that ICU writes for glottal stops are dropped. */
#define RULES(han)                                                                                           \
    u":: NFKC; [أإآٱ] > ا; ة > ه; [ىیئ] > ي; ؤ > و; ک > ك; ـ > ;"                            \
    u"([क-ह]) } [^[:L:][:M:]] > $1 \\u094D;"                                                             \
    u":: " han u" Any-Latin; :: [ʹ-˿] Remove; :: Latin-ASCII;"

/* Opening one takes tens of milliseconds, which a file in Latin letters never pays. */
static UTransliterator *transliterators[2];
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

/* Returns whether anything is left for ICU to do. */
static bool space_han(struct buffer *out, const char *text, int32_t length, enum han han)
{
    bool is_foreign = false;
    for (int32_t at = 0, next = 0; at < length; at = next) {
        UScriptCode script = script_at(text, &next, length);
        if (script == USCRIPT_HAN)
            buffer_format(out, " %.*s ", next - at, text + at);
        else
            buffer_append(out, text + at, (size_t)(next - at));
        is_foreign |= script == USCRIPT_HAN ? han == HAN_READ : next - at > 1;
    }
    buffer_append_byte(out, ' ');
    return is_foreign;
}

void script_to_latin(struct buffer *out, const char *text, size_t length, enum han han)
{
    size_t start = out->size;
    if (!space_han(out, text, (int32_t)min_size(length, MOST_BYTES), han))
        return;
    UErrorCode status = U_ZERO_ERROR;
    pthread_mutex_lock(&in_use);
    if (!transliterators[han])
        transliterators[han] =
            utrans_openU(u"doppel", -1, UTRANS_FORWARD, han == HAN_READ ? RULES(u"") : RULES(u"[^[:Han:]]"),
                         -1, NULL, &status);
    UChar wide[ROOM];
    int32_t size = 0;
    u_strFromUTF8WithSub(wide, ROOM, &size, out->bytes + start, (int32_t)(out->size - start), ' ', NULL,
                         &status);
    utrans_transUChars(transliterators[han], wide, &size, ROOM, 0, &(int32_t){size}, &status);
    pthread_mutex_unlock(&in_use);
    if (U_FAILURE(status))
        return;
    out->size = start;
    u_strToUTF8WithSub(buffer_reserve(out, 3 * (size_t)size), 3 * size, &size, wide, size, ' ', NULL,
                       &status);
    out->size += (size_t)size;
    /* A sign such as ㈱ has only now turned into a character, which needs its spaces too. */
    struct buffer spaced = {0};
    space_han(&spaced, out->bytes + start, size, han);
    out->size = start;
    buffer_append(out, spaced.bytes, spaced.size);
    buffer_free(&spaced);
}

enum name_order script_name_order(const char *text)
{
    UScriptCode script = script_at(text, &(int32_t){0}, (int32_t)strnlen(text, 4) + !*text);
    if (script == USCRIPT_HAN || script == USCRIPT_HANGUL)
        return NAME_ONE_LETTER_FAMILY;
    return script == USCRIPT_KATAKANA || script == USCRIPT_HIRAGANA ? NAME_FAMILY_FIRST : NAME_GIVEN_FIRST;
}
