#include "cli/cpf/histogram.h"

#include <math.h>

#define BINS 10
#define OBSERVED_COLOUR "#2166ac"
#define EXPECTED_COLOUR "#e08214"

enum {
    WIDTH = 640,
    HEIGHT = 380,
    LEFT = 60,
    TOP = 50,
    BOTTOM = 330,
    BIN_WIDTH = 56,
    BAR_WIDTH = 25,
    RIGHT = LEFT + BINS * BIN_WIDTH,
};

static double height_of(double count, int tallest)
{
    return count / tallest * (BOTTOM - TOP);
}

static void draw_axes(FILE *out, int tallest)
{
    for (int count = 0; count <= tallest; count += 10) {
        double y = BOTTOM - height_of(count, tallest);
        fprintf(out, "<path d='M%d %.1fH%d' stroke='%s'/><text x='%d' y='%.1f' text-anchor='end'>%d</text>\n",
                LEFT, y, RIGHT, count ? "#ddd" : "#333", LEFT - 8, y + 4, count);
    }
    for (int bin = 0; bin <= BINS; bin++)
        fprintf(out, "<text x='%d' y='%d'>%.1f</text>\n", LEFT + bin * BIN_WIDTH, BOTTOM + 18,
                (double)bin / BINS);
    fprintf(out, "<text x='%d' y='%d'>false-positive rate</text>\n", (LEFT + RIGHT) / 2, BOTTOM + 40);
    fprintf(out, "<text transform='translate(20 %d) rotate(-90)'>filters</text>\n", (TOP + BOTTOM) / 2);
}

static void draw_bars(FILE *out, const double *counts, int tallest, int offset, const char *colour,
                      int decimals)
{
    for (int bin = 0; bin < BINS; bin++) {
        int x = LEFT + bin * BIN_WIDTH + offset;
        double height = height_of(counts[bin], tallest);
        fprintf(out, "<rect x='%d' y='%.1f' width='%d' height='%.1f' fill='%s'/>", x, BOTTOM - height,
                BAR_WIDTH, height, colour);
        fprintf(out, "<text x='%d' y='%.1f' font-size='10'>%.*f</text>\n", x + BAR_WIDTH / 2,
                BOTTOM - height - 4, decimals, counts[bin]);
    }
}

static void draw_legend(FILE *out, struct gamma fitted)
{
    fprintf(out, "<g transform='translate(%d %d)' text-anchor='start'>\n", RIGHT - 270, TOP + 6);
    fputs("<rect width='12' height='12' fill='" OBSERVED_COLOUR "'/><text x='18' y='10'>measured</text>\n",
          out);
    fprintf(out,
            "<rect y='18' width='12' height='12' fill='" EXPECTED_COLOUR "'/>"
            "<text x='18' y='28'>gamma, shape %.4f and scale %.4f</text>\n</g>\n",
            fitted.shape, fitted.scale);
}

void histogram_draw(FILE *out, const char *title, const double *rates, size_t count, struct gamma fitted)
{
    double observed[BINS] = {0}, expected[BINS], most = 0;
    for (size_t i = 0; i < count; i++)
        observed[(int)fmin(rates[i] * BINS, BINS - 1)]++;
    for (int bin = 0; bin < BINS; bin++) {
        expected[bin] = (double)count *
                        (gamma_below(fitted, (bin + 1.0) / BINS) - gamma_below(fitted, (double)bin / BINS));
        most = fmax(most, fmax(observed[bin], expected[bin]));
    }
    int tallest = ((int)most / 10 + 1) * 10;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%d' font-family='sans-serif' "
            "font-size='12' text-anchor='middle'>\n<title>%s</title>\n<rect width='100%%' height='100%%' "
            "fill='#fff'/>\n"
            "<text x='%d' y='26' font-size='15'>%s</text>\n",
            WIDTH, HEIGHT, WIDTH, title, WIDTH / 2, title);
    draw_axes(out, tallest);
    draw_bars(out, observed, tallest, BIN_WIDTH / 2 - BAR_WIDTH, OBSERVED_COLOUR, 0);
    draw_bars(out, expected, tallest, BIN_WIDTH / 2, EXPECTED_COLOUR, 1);
    draw_legend(out, fitted);
    fputs("</svg>\n", out);
}
