#include "common/base/ratio.h"

#include <ctype.h>
#include <inttypes.h>

#define LARGEST 1000000000000

/* Appends digits to `number`, and multiplies `scale` by ten for each. NULL if either grows too large. */
static const char *read_digits(const char *text, uint64_t *number, uint64_t *scale)
{
    for (; isdigit((unsigned char)*text); text++) {
        *number = *number * 10 + (uint64_t)(*text - '0');
        *scale *= 10;
        if (*number > LARGEST || *scale > LARGEST)
            return 0;
    }
    return text;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

bool ratio_parse(const char *text, struct ratio *ratio)
{
    uint64_t numerator = 0, denominator = 1, whole_digits = 1, divisor_digits = 1;
    text = read_digits(text, &numerator, &whole_digits);
    if (text && *text == '.') {
        text = read_digits(text + 1, &numerator, &denominator);
    } else if (text && *text == '/') {
        denominator = 0;
        text = read_digits(text + 1, &denominator, &divisor_digits);
    }
    if (!text || *text || !numerator || numerator > denominator)
        return false;
    uint64_t divisor = common_divisor(numerator, denominator);
    *ratio = (struct ratio){numerator / divisor, denominator / divisor};
    return true;
}

void ratio_format(struct ratio ratio, struct buffer *out)
{
    if (LARGEST % ratio.denominator) {
        buffer_format(out, "%" PRIu64 "/%" PRIu64, ratio.numerator, ratio.denominator);
        return;
    }
    uint64_t scaled = ratio.numerator * (LARGEST / ratio.denominator);
    buffer_format(out, "%" PRIu64 ".%012" PRIu64, scaled / LARGEST, scaled % LARGEST);
    while (out->bytes[out->size - 1] == '0')
        out->size--;
    out->size -= out->bytes[out->size - 1] == '.';
}
