/* A broken row has no cells that can be trusted. Its text is cut into pieces at every character that some
 * dialect puts between cells, so that the same value gives the same pieces in CSV and in JSON. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* Start with the text in `start`, and the rest zeroed. */
struct piece {
    const char *start;
    size_t length;
};

/* Moves to the next piece, without the blanks around it. False at the text's NUL. */
static inline bool piece_next(struct piece *piece)
{
#define PIECE_SEPARATORS ",;|\t\r\n\"':{}[]\\"
    piece->start += piece->length;
    piece->start += strspn(piece->start, " " PIECE_SEPARATORS);
    piece->length = strcspn(piece->start, PIECE_SEPARATORS);
    while (piece->length && piece->start[piece->length - 1] == ' ')
        piece->length--;
    return piece->length > 0;
}
