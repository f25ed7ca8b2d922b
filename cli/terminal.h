/* Users' text in the columns of a table on the terminal. */
#pragma once

/* How many columns the text takes, with its control characters escaped. */
int terminal_width(const char *text);

/* Raises `*width`, a table column's width, so that the indented text fits. A very long text leaves it as it
 * is, and will shift the rest of its own line instead of every line. */
void terminal_make_room(int *width, const char *text, int indent);

/* Prints the text with its control characters escaped, and pads it up to the next column. */
void terminal_print_cell(const char *text, int width);
