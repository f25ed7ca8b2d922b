#include "common/text/csv.h"

#include <ctype.h>
#include <stdlib.h>

#define SHORT_CELL 64
#define LONGEST_PLAIN_ROW 4096

void csv_append_cell(struct buffer *out, const char *text, size_t length)
{
    static const bool special[256] = {[','] = true, ['"'] = true, ['\n'] = true, ['\r'] = true};
    char *room = buffer_reserve(out, 2 * length + 2);
    bool needs_quotes = length && (text[0] == ' ' || text[length - 1] == ' ');
    for (size_t i = 0; i < length; i++) {
        room[i] = text[i];
        needs_quotes |= special[(unsigned char)text[i]];
    }
    if (!needs_quotes) {
        out->size += length;
        return;
    }
    *room++ = '"';
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"')
            *room++ = '"';
        *room++ = text[i];
    }
    *room++ = '"';
    out->size = (size_t)(room - out->bytes);
}

/* As "1.5E-3". The digit before the E sets it apart from a reference to the cell E3. */
static bool is_scientific(const char *text)
{
    const char *mark = text + strspn(text, "0123456789.,");
    if (mark == text || !isdigit((unsigned char)mark[-1]) || (*mark != 'e' && *mark != 'E'))
        return false;
    const char *exponent = mark + 1 + (mark[1] == '+' || mark[1] == '-');
    return *exponent && !exponent[strspn(exponent, "0123456789")];
}

static bool is_formula(const char *text)
{
    const char *start = text + strspn(text, " \t\r\n");
    if (*start == '+' || *start == '-')
        return start[1 + strspn(start + 1, "0123456789 .,-()")] != '\0' && !is_scientific(start + 1);
    return *start == '=' || *start == '@';
}

/* Copies in one pass a short cell that needs neither quotes nor a guard, as nearly all do. */
static bool append_plain_cell(struct buffer *out, const char *text)
{
    static const bool stops[256] = {[0] = true, [','] = true, ['"'] = true, ['\n'] = true, ['\r'] = true};
    if (*text && (*text < '0' || *text == '=' || *text == '@'))
        return false;
    char *room = buffer_reserve(out, SHORT_CELL);
    size_t length = 0;
    for (; !stops[(unsigned char)text[length]] && length < SHORT_CELL; length++)
        room[length] = text[length];
    if (text[length] || (length && text[length - 1] == ' '))
        return false;
    out->size += length;
    return true;
}

void csv_append_inert_cell(struct buffer *out, const char *text)
{
    if (append_plain_cell(out, text))
        return;
    char *guarded = is_formula(text) ? memory_format("'%s", text) : NULL;
    const char *cell = guarded ? guarded : text;
    csv_append_cell(out, cell, strlen(cell));
    free(guarded);
}

void csv_append_score(struct buffer *out, double score)
{
    uint32_t rest = csv_millionths(score);
    char *text = buffer_reserve(out, sizeof "0.123456");
    size_t length = sizeof "0.123456" - 1;
    for (size_t at = length - 1; at > 1; at--, rest /= 10)
        text[at] = (char)('0' + rest % 10);
    text[1] = '.';
    text[0] = (char)('0' + rest);
    while (text[length - 1] == '0')
        length--;
    out->size += length - (text[length - 1] == '.');
}

/* Most rows need no quotes, and are then copied by a loop that the compiler turns into vector code. */
void csv_append_packed_row(struct buffer *out, const char *packed, size_t size)
{
    char *restrict room = buffer_reserve(out, size);
    unsigned char needs_quotes = 0;
    for (size_t i = 0; i < size; i++) {
        char byte = packed[i];
        /* GCC would turn tests that are joined by | into a branch. */
        needs_quotes |= (unsigned char)((byte == ',') + (byte == '"') + (byte == '\n') + (byte == '\r'));
        room[i] = (char)(byte ? byte : ',');
    }
    if (!needs_quotes) {
        out->size += size - 1;
        return;
    }
    for (const char *cell = packed; cell < packed + size; cell += strlen(cell) + 1) {
        buffer_append(out, ",", cell > packed);
        csv_append_cell(out, cell, strlen(cell));
    }
}

/* The compiler works on all sixteen at once. A comparison gives -1 for each byte where it holds. */
typedef signed char sixteen_bytes __attribute__((vector_size(16)));

/* Whether each byte is a quote, or begins a cell as a formula may, or ends one after a space. */
static sixteen_bytes find_special(sixteen_bytes before, sixteen_bytes bytes)
{
    sixteen_bytes begins_badly =
        (bytes == ' ') | (bytes == '\t') | (bytes == '+') | (bytes == '-') | (bytes == '=') | (bytes == '@');
    return (bytes == '"') | ((before == ',') & begins_badly) | ((before == ' ') & (bytes == ','));
}

/* Each byte must be 0 or -1. */
static size_t count_true(sixteen_bytes truths)
{
    uint64_t halves[2];
    memcpy(halves, &truths, sizeof halves);
    const uint64_t ones = 0x0101010101010101;
    return ((halves[0] & ones) + (halves[1] & ones)) * ones >> 56;
}

/* With a comma on either side, the first and the last cell are like any other. */
bool csv_row_is_plain(const char *row, size_t length, size_t cell_count)
{
    char padded[1 + LONGEST_PLAIN_ROW + sizeof(sixteen_bytes)];
    if (!length || length > LONGEST_PLAIN_ROW)
        return false;
    memcpy(padded + 1, row, length);
    memset(padded + 1 + length, 0, sizeof(sixteen_bytes));
    padded[0] = padded[1 + length] = ',';
    sixteen_bytes special = {0}, before, bytes;
    size_t commas = 0;
    for (size_t at = 0; at <= length; at += sizeof bytes) {
        memcpy(&before, padded + at, sizeof before);
        memcpy(&bytes, padded + at + 1, sizeof bytes);
        special |= find_special(before, bytes);
        commas += count_true(bytes == ',');
    }
    return commas == cell_count && !count_true(special);
}

static size_t unpack_unquoted_row(char *restrict cells, const char *row, size_t length)
{
    uint32_t commas = 0;
    for (size_t i = 0; i < length; i++) {
        commas += row[i] == ',';
        cells[i] = (char)(row[i] == ',' ? '\0' : row[i]);
    }
    cells[length] = '\0';
    return commas + 1;
}

size_t csv_unpack_row(struct buffer *out, const char *row, size_t length)
{
    if (!length || !memchr(row, '"', length))
        return unpack_unquoted_row(buffer_extend(out, length + 1), row, length);
    char *room = buffer_reserve(out, length + 1);
    size_t count = 1;
    bool quoted = false;
    for (size_t i = 0; i < length; i++) {
        if (row[i] != '"') {
            bool ends_cell = (row[i] == ',') & !quoted;
            *room++ = (char)(ends_cell ? '\0' : row[i]);
            count += ends_cell;
        } else if (quoted && i + 1 < length && row[i + 1] == '"') {
            *room++ = row[i++];
        } else {
            quoted = !quoted;
        }
    }
    *room++ = '\0';
    out->size = (size_t)(room - out->bytes);
    return count;
}
