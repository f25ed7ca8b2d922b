#include "common/text/csv.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define SHORT_CELL 64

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
    uint32_t millionths = (uint32_t)lround(score * 1e6);
    for (uint32_t place = 1000000; place == 1000000 || millionths; millionths %= place, place /= 10) {
        if (place == 100000)
            buffer_append_byte(out, '.');
        buffer_append_byte(out, (char)('0' + millionths / place));
    }
}

/* Most rows need no quotes, and are then copied by a loop that the compiler turns into vector code. */
void csv_append_packed_row(struct buffer *out, const char *packed, size_t size)
{
    char *restrict room = buffer_reserve(out, size);
    unsigned char needs_quotes = 0;
    for (size_t i = 0; i < size; i++) {
        char byte = packed[i];
        needs_quotes |= (unsigned char)((byte == ',') | (byte == '"') | (byte == '\n') | (byte == '\r'));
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
