/* Users' text in the columns of a table on the terminal. */
#pragma once

/* How many columns the text takes, once it is made safe. */
int terminal_width(const char *text);

/* Widens a column for the text, unless that is so long that it had better push its own line along. */
void terminal_make_room(int *width, const char *text, int indent);

/* Prints the text, made safe, and spaces up to the next column. */
void terminal_print_cell(const char *text, int width);
