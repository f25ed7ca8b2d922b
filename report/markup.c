#include "report/markup.h"

#include <string.h>

#define CONTROL_PICTURES 0x2400

void markup_bytes(FILE *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte < ' ')
            fprintf(out, "&#%d;", CONTROL_PICTURES + byte);
        else if (strchr("&<>\"'", byte))
            fprintf(out, "&#%d;", byte);
        else
            fputc(byte, out);
    }
}

void markup_text(FILE *out, const char *text)
{
    markup_bytes(out, text, strlen(text));
}
