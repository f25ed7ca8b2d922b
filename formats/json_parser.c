#include "formats/json_parser.h"

#include <ctype.h>
#include <utf8proc.h>

#include "common/text/text.h"
#include "common/tuples/record.h"

struct scan {
    const char *at, *end;
    struct row *row;
    struct dictionary *columns;
    enum unknown_keys unknown_keys;
    u32_array *numbers; /* or NULL */
    unsigned depth;
    size_t cell_start; /* of the cell that is being filled, or 0 between cells */
    size_t key_length;
    char key[JSON_MOST_KEY_BYTES + 1];
};

static bool expected(struct scan *scan, const char *what)
{
    row_set_problem(scan->row, "it is not a JSON object: expected %s at byte %zu", what,
                    (size_t)(scan->at - scan->row->text) + 1);
    return false;
}

static bool take(struct scan *scan, char byte)
{
    bool is_next = scan->at < scan->end && *scan->at == byte;
    scan->at += is_next;
    return is_next;
}

static void skip_blanks(struct scan *scan)
{
    while (take(scan, ' ') || take(scan, '\t'))
        ;
}

static bool take_token(struct scan *scan, char byte)
{
    skip_blanks(scan);
    return take(scan, byte);
}

static bool take_word(struct scan *scan, const char *word)
{
    bool is_next = (size_t)(scan->end - scan->at) >= strlen(word) && !memcmp(scan->at, word, strlen(word));
    scan->at += is_next ? strlen(word) : 0;
    return is_next;
}

static bool take_digits(struct scan *scan)
{
    const char *start = scan->at;
    while (scan->at < scan->end && isdigit((unsigned char)*scan->at))
        scan->at++;
    return scan->at > start;
}

static bool take_number(struct scan *scan)
{
    take(scan, '-');
    if (!take_digits(scan) || (take(scan, '.') && !take_digits(scan)))
        return false;
    if (!take(scan, 'e') && !take(scan, 'E'))
        return true;
    if (!take(scan, '+'))
        take(scan, '-');
    return take_digits(scan);
}

/* The four digits of \uXXXX, or -1. */
static int32_t take_code_unit(struct scan *scan)
{
    int32_t unit = 0;
    for (int i = 0; i < 4; i++, scan->at++) {
        int digit = scan->at < scan->end ? tolower((unsigned char)*scan->at) : 0;
        if (!isxdigit(digit))
            return -1;
        unit = unit * 16 + (isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return unit;
}

/* What follows a backslash, as a code point; or -1. */
static int32_t take_escape(struct scan *scan)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; letters[i]; i++)
        if (take(scan, letters[i]))
            return meanings[i];
    int32_t unit = take(scan, 'u') ? take_code_unit(scan) : -1;
    if (unit < 0xd800 || unit > 0xdfff)
        return unit;
    int32_t low = unit < 0xdc00 && take_word(scan, "\\u") ? take_code_unit(scan) : -1;
    return low < 0xdc00 || low > 0xdfff ? -1 : 0x10000 + (unit - 0xd800) * 0x400 + (low - 0xdc00);
}

/* From just past the opening quote. The text goes to the end of the row's cells. */
static bool read_string(struct scan *scan)
{
    struct buffer *cells = &scan->row->cells;
    for (;;) {
        const char *start = scan->at;
        while (scan->at < scan->end && *scan->at != '"' && *scan->at != '\\')
            scan->at++;
        buffer_append(cells, start, (size_t)(scan->at - start));
        if (!take(scan, '\\'))
            return take(scan, '"') || expected(scan, "a closing quote");
        int32_t code = take_escape(scan);
        if (code <= 0)
            return expected(scan, "the escape of a character other than NUL");
        cells->size += (size_t)utf8proc_encode_char(code, (uint8_t *)buffer_reserve(cells, 4));
    }
}

static bool read_scalar(struct scan *scan)
{
    struct buffer *cells = &scan->row->cells;
    if (take_word(scan, "null") || take_word(scan, "NaN")) /* as Python writes a missing number */
        return true;
    if (cells->size > scan->cell_start)
        buffer_append_text(cells, ", ");
    if (take(scan, '"'))
        return read_string(scan);
    const char *start = scan->at;
    if (!take_word(scan, "true") && !take_word(scan, "false") && !take_number(scan))
        return expected(scan, "a value");
    buffer_append(cells, start, (size_t)(scan->at - start));
    return true;
}

static bool refuse_key(struct scan *scan, const char *complaint)
{
    char key[100];
    scan->key[scan->key_length] = '\0';
    row_set_problem(scan->row, "its key \"%s\" %s", text_printable(scan->key, key, sizeof key), complaint);
    return false;
}

/* Gives the cell that has just been filled to the key's column. */
static bool end_cell(struct scan *scan, bool is_number)
{
    struct row *row = scan->row;
    size_t start = scan->cell_start;
    scan->cell_start = 0;
    uint32_t column = dictionary_find(scan->columns, scan->key, scan->key_length);
    if (column == DICTIONARY_ABSENT && scan->unknown_keys == UNKNOWN_KEYS_LEARN &&
        row->starts.count <= RECORD_MOST_FIELDS) {
        column = dictionary_add(scan->columns, scan->key, scan->key_length);
        array_push(&row->starts, 0);
    }
    if (column == DICTIONARY_ABSENT)
        return row->cells.size == start || scan->unknown_keys != UNKNOWN_KEYS_REJECT ||
               refuse_key(scan, "is not in the first rows (list the keys to read with --columns)");
    if (row->starts.items[column])
        return refuse_key(scan, "comes twice");
    if (is_number && scan->numbers)
        array_push(scan->numbers, column);
    row->starts.items[column] = (uint32_t)start;
    buffer_append_byte(&row->cells, '\0');
    return true;
}

/* Adds the next key to those of the objects around it. */
static bool read_key(struct scan *scan)
{
    struct buffer *cells = &scan->row->cells;
    size_t start = cells->size;
    if (scan->depth > 1)
        buffer_append_byte(cells, '.');
    if (!(take_token(scan, '"') || expected(scan, "a key in double quotes")) || !read_string(scan))
        return false;
    size_t length = cells->size - start;
    cells->size = start;
    if (scan->key_length + length > JSON_MOST_KEY_BYTES) {
        row_set_problem(scan->row, "a key is longer than the limit of %d bytes", JSON_MOST_KEY_BYTES);
        return false;
    }
    memcpy(scan->key + scan->key_length, cells->bytes + start, length);
    scan->key_length += length;
    return take_token(scan, ':') || expected(scan, "a colon");
}

static bool read_value(struct scan *scan);

/* From just past an opening bracket or brace. */
static bool read_members(struct scan *scan, char closer)
{
    if (++scan->depth > JSON_MOST_DEPTH) {
        row_set_problem(scan->row, "it is nested deeper than the limit of %d levels", JSON_MOST_DEPTH);
        return false;
    }
    size_t outer_key_length = scan->key_length;
    for (bool is_first = true; !take_token(scan, closer); is_first = false) {
        if (!is_first && !take(scan, ','))
            return expected(scan, closer == '}' ? "a comma or }" : "a comma or ]");
        if ((closer == '}' && !read_key(scan)) || !read_value(scan))
            return false;
        scan->key_length = outer_key_length;
    }
    scan->depth--;
    return true;
}

static bool read_value(struct scan *scan)
{
    if (take_token(scan, '{'))
        return read_members(scan, '}');
    bool is_whole_cell = !scan->cell_start;
    if (is_whole_cell)
        scan->cell_start = scan->row->cells.size;
    bool is_number = scan->at < scan->end && (*scan->at == '-' || isdigit((unsigned char)*scan->at));
    bool is_read = take(scan, '[') ? read_members(scan, ']') : read_scalar(scan);
    return is_read && (!is_whole_cell || end_cell(scan, is_number));
}

static bool parse(const char *text, size_t size, bool is_all, struct dictionary *columns,
                  enum unknown_keys unknown_keys, struct row *row, u32_array *numbers)
{
    row_begin_empty(row, text, dictionary_count(columns));
    if (!row_end(row, find_line_end(text, text + size), text + size, is_all))
        return false;

    struct scan scan = {text, text + row->length, row, columns, unknown_keys, .numbers = numbers};
    bool is_object = take_token(&scan, '{');
    if (is_object && !read_members(&scan, '}'))
        return true;
    skip_blanks(&scan);
    if (scan.at < scan.end)
        expected(&scan, is_object ? "the end of the line" : "{");
    return true;
}

bool json_parse_row(const char *text, size_t size, bool is_all, struct dictionary *columns,
                    enum unknown_keys unknown_keys, struct row *row)
{
    return parse(text, size, is_all, columns, unknown_keys, row, NULL);
}

void json_parse_typed_row(const char *text, size_t size, struct dictionary *columns, struct row *row,
                          u32_array *numbers)
{
    numbers->count = 0;
    parse(text, size, true, columns, UNKNOWN_KEYS_LEARN, row, numbers);
}

const char *json_on_one_line(const char *text, size_t size, struct buffer *copy)
{
    copy->size = 0;
    buffer_append(copy, text, size);
    for (char *at = buffer_text(copy); (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    return copy->bytes;
}
