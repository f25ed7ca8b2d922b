#include "cli/side_by_side.h"

#include <strings.h>
#include <utf8proc.h>

#include "cli/terminal.h"
#include "report/summary.h"

#define MOST_SHOWN_BYTES 1024
#define MOST_LINES 6 /* of one value */
#define GAP 2
#define NARROWEST 8
#define STAND_OUT "\x1b[1;4m"
#define PLAIN "\x1b[m"

/* A value that is safe to print, and how far it has been printed. */
struct side {
    char text[MOST_SHOWN_BYTES];
    bool stands_out[MOST_SHOWN_BYTES];
    size_t at;
};

static int next_letter(const char *text, size_t *bytes)
{
    int32_t code;
    *bytes = (size_t)utf8proc_iterate((const uint8_t *)text, -1, &code);
    return utf8proc_charwidth(code);
}

static size_t word_length(const char *text)
{
    return strcspn(text, " ,;/-.@");
}

static bool has_word(const char *text, const char *word, size_t length)
{
    for (; *text; text += word_length(text), text += *text != '\0')
        if (word_length(text) == length && !strncasecmp(text, word, length))
            return true;
    return false;
}

static void mark_words(struct side *side, const char *other)
{
    for (size_t at = 0, length; side->text[at]; at += length + (side->text[at + length] != '\0')) {
        length = word_length(side->text + at);
        memset(side->stands_out + at, !has_word(other, side->text + at, length), length);
    }
}

/* Prints as much as fits, up to a space if there is one, and pads it. */
static void print_line(struct side *side, int width, bool is_last, FILE *out)
{
    const char *text = side->text;
    size_t end = side->at, space = 0, bytes;
    for (int used = 0; text[end] && (used += next_letter(text + end, &bytes)) <= width; end += bytes)
        space = text[end] == ' ' ? end + 1 : space;
    end = text[end] && space ? space : end;
    bool is_on = false;
    for (; side->at < end; side->at += bytes) {
        width -= next_letter(text + side->at, &bytes);
        if (is_on != side->stands_out[side->at])
            fputs((is_on = !is_on) ? STAND_OUT : PLAIN, out);
        fwrite(text + side->at, 1, bytes, out);
    }
    bool is_cut = is_last && text[end];
    fprintf(out, "%s%s%*s", is_on ? PLAIN : "", is_cut ? "…" : "", width + GAP - is_cut, "");
}

static void print_row(const char *const *texts, const int *widths, bool compares, bool is_styled, FILE *out)
{
    struct side sides[3] = {0};
    for (size_t i = 0; i < 3; i++)
        text_printable(texts[i], sides[i].text, sizeof sides[i].text);
    bool differ = compares && *texts[1] && *texts[2] && strcasecmp(texts[1], texts[2]);
    for (size_t i = 1; i < 3 && differ && is_styled; i++)
        mark_words(&sides[i], sides[3 - i].text);
    for (int line = 0, is_left = 1; is_left && line < MOST_LINES; line++) {
        fputs(differ && !line ? "* " : "  ", out);
        is_left = 0;
        for (size_t i = 0; i < 3; i++) {
            print_line(&sides[i], widths[i], line == MOST_LINES - 1, out);
            is_left |= sides[i].text[sides[i].at];
        }
        fputc('\n', out);
    }
}

static void widen(int *widths, const char *const *texts, const int *limits)
{
    for (size_t i = 0; i < 3; i++) {
        int width = terminal_width(texts[i]), limit = limits[i] > NARROWEST ? limits[i] : NARROWEST;
        width = width < limit ? width : limit;
        widths[i] = width > widths[i] ? width : widths[i];
    }
}

void side_by_side_print(const json_t *question, int width, bool is_styled, FILE *out)
{
    json_t *a = json_object_get(question, "values_a"), *b = json_object_get(question, "values_b"), *value;
    const char *name, *ids[] = {"", text_in(question, "id_a"), text_in(question, "id_b")};
    int room = width - 4 * GAP - 1, widths[3] = {0};
    const int limits[] = {room / 5, room * 2 / 5, room * 2 / 5};
    widen(widths, ids, limits);
    json_object_foreach(a, name, value)
        widen(widths, (const char *const[]){name, json_string_value(value), text_in(b, name)}, limits);
    print_row(ids, widths, false, false, out);
    json_object_foreach(a, name, value)
    {
        const char *texts[] = {name, json_string_value(value), text_in(b, name)};
        if (*texts[1] || *texts[2])
            print_row(texts, widths, true, is_styled, out);
    }
}
