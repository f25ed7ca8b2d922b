#include "cli/terminal.h"

#include <stdio.h>
#include <utf8proc.h>

#include "common/text/text.h"

#define WIDEST_CELL 32
#define GAP 2

/* A text with its control characters escaped, and the number of columns that it takes on a terminal. */
struct shown {
    char text[1024];
    int width;
};

static struct shown show(const char *text)
{
    struct shown shown = {0};
    text_printable(text, shown.text, sizeof shown.text);
    int32_t code;
    for (const uint8_t *at = (const uint8_t *)shown.text; *at; shown.width += utf8proc_charwidth(code))
        at += utf8proc_iterate(at, -1, &code);
    return shown;
}

int terminal_width(const char *text)
{
    return show(text).width;
}

void terminal_make_room(int *width, const char *text, int indent)
{
    int needed = indent + show(text).width;
    if (needed > *width && needed <= WIDEST_CELL)
        *width = needed;
}

void terminal_print_cell(const char *text, int width)
{
    struct shown shown = show(text);
    printf("%s%*s", shown.text, GAP + (shown.width < width ? width - shown.width : 0), "");
}
