/* Lists of strings, and text made fit for a person to read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/containers/buffer.h"

/* Owns its strings. Zeroed, it is empty. */
struct text_list {
    char **items;
    size_t count, capacity;
};

void text_list_add(struct text_list *list, const char *text);
bool text_list_has(const struct text_list *list, const char *text);
void text_list_free(struct text_list *list);

/* Accepts decimal digits only. */
bool text_to_u64(const char *text, uint64_t *number);

bool text_is_utf8(const char *text, size_t length);

/* Appends `text` with NULs and broken UTF-8 shown as \xNN, so that it can be stored as text. */
void text_append_repaired(struct buffer *out, const char *text, size_t length);

/* Copies `text` with control characters and broken UTF-8 shown as \xNN, cut to fit. Returns `out`. */
char *text_printable(const char *text, char *out, size_t size);

/* "1,234,567". The result lives to the end of the expression that holds the call. */
struct grouped {
    char text[28];
};
struct grouped text_grouped(uint64_t number);

/* The way out of a misspelling: `did you mean "x"?` for a near name, or else a list of them all. */
struct suggestion {
    char text[400];
};
struct suggestion text_suggest(const char *typed, const char *const *names, size_t count);
