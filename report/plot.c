#include "report/plot.h"

#include <math.h>
#include <string.h>

#include "common/text/text.h"
#include "report/markup.h"

enum {
    WIDTH = 520,
    HEIGHT = 320,
    LEFT = 74,
    RIGHT = 504,
    TOP = 66,
    BOTTOM = 274,
    MOST_DOTTED_SLOTS = 20,
    TITLE_LETTERS = 48, /* that fit at full size */
};

/* Okabe and Ito's colours, which the colour-blind can tell apart; on paper, the dash patterns tell the lines
 * apart. */
static const char *const colours[PLOT_MOST_SERIES] = {"#0072b2", "#d55e00", "#009e73",
                                                      "#cc79a7", "#333",    "#e69f00"};
static const char *const dashes[PLOT_MOST_SERIES] = {"none", "7 3", "2 3", "9 3 2 3", "4 4", "12 3"};

/* The y axis. On a log scale these are exponents. */
struct axis {
    double low, high, step;
    bool is_log;
};

static size_t count_series(const struct plot *plot)
{
    size_t count = 0;
    while (count < PLOT_MOST_SERIES && plot->series[count].name)
        count++;
    return count;
}

static struct axis fit_axis(const struct plot *plot)
{
    if (plot->scale == SCALE_PERCENT)
        return (struct axis){0, 1, 0.2, false};
    double least = INFINITY, most = 0;
    for (size_t series = 0; series < count_series(plot); series++)
        for (size_t slot = 0; slot < plot->slots; slot++) {
            double value = plot->series[series].values[slot];
            least = value > 0 ? fmin(least, value) : least;
            most = fmax(most, value);
        }
    if (most == 0)
        return (struct axis){0, 1, 1, false};
    if (plot->scale == SCALE_LOG) /* from a little under a power of ten, so that the least bar shows */
        return (struct axis){fmin(floor(log10(least)), 0) - 0.3, floor(log10(most)) + 1, 1, true};
    double unit = pow(10, floor(log10(most / 5))), steps = most / unit;
    double step = unit * (steps <= 10 ? 2 : steps <= 25 ? 5 : 10);
    step = most >= 1 ? fmax(step, 1) : step;
    return (struct axis){0, (floor(most / step) + 1) * step, step, false};
}

static double y_of(struct axis axis, double value)
{
    return BOTTOM -
           ((axis.is_log ? log10(value) : value) - axis.low) / (axis.high - axis.low) * (BOTTOM - TOP);
}

/* `place` is in slots: 0 is the left edge of the first, and 0.5 its middle. */
static double x_of(const struct plot *plot, double place)
{
    return LEFT + place * (RIGHT - LEFT) / (double)(plot->slots ? plot->slots : 1);
}

static void draw_text(FILE *out, double x, double y, const char *attributes, const char *text)
{
    fprintf(out, "<text x='%.1f' y='%.1f'%s>", x, y, attributes);
    markup_text(out, text);
    fputs("</text>\n", out);
}

static struct grouped number_text(double value)
{
    struct grouped text = text_grouped((uint64_t)llround(value));
    if (value < 100)
        snprintf(text.text, sizeof text.text, value < 1 ? "%.2g" : "%g",
                 value < 1 ? value : round(value * 10) / 10);
    return text;
}

static void draw_axes(FILE *out, const struct plot *plot, struct axis axis)
{
    for (long tick = lround(axis.low / axis.step); tick <= lround(axis.high / axis.step); tick++) {
        double value = axis.is_log ? pow(10, (double)tick) : (double)tick * axis.step, y = y_of(axis, value);
        struct grouped label = number_text(value);
        if (plot->scale == SCALE_PERCENT)
            snprintf(label.text, sizeof label.text, "%.0f%%", 100 * value);
        fprintf(out, "<path d='M%d %.1fH%d' stroke='#e2e6ea'/>", LEFT, y, RIGHT);
        draw_text(out, LEFT - 6, y + 4, " text-anchor='end'", label.text);
    }
    fprintf(out, "<path d='M%d %dH%d' stroke='#666'/>", LEFT, BOTTOM, RIGHT);
    for (size_t slot = 0; slot <= plot->slots; slot++)
        if (*plot->labels[slot])
            draw_text(out, x_of(plot, (double)slot + (plot->kind == PLOT_HISTOGRAM ? 0 : 0.5)), BOTTOM + 17,
                      "", plot->labels[slot]);
    draw_text(out, (LEFT + RIGHT) / 2.0, BOTTOM + 38, "", plot->x_name);
    if (plot->y_name)
        draw_text(out, -(TOP + BOTTOM) / 2.0, 12, " transform='rotate(-90)'", plot->y_name);
}

static void draw_line(FILE *out, const struct plot *plot, struct axis axis, size_t series)
{
    const double *values = plot->series[series].values;
    fprintf(out, "<path fill='none' stroke-width='2' stroke='%s' stroke-dasharray='%s' d='", colours[series],
            dashes[series]);
    for (size_t slot = 0; slot < plot->slots; slot++)
        if (!isnan(values[slot]))
            fprintf(out, "%c%.1f %.1f", slot && !isnan(values[slot - 1]) ? 'L' : 'M',
                    x_of(plot, (double)slot + 0.5), y_of(axis, values[slot]));
    fputs("'/>\n", out);
    for (size_t slot = 0; plot->slots <= MOST_DOTTED_SLOTS && slot < plot->slots; slot++)
        if (!isnan(values[slot]))
            fprintf(out, "<circle cx='%.1f' cy='%.1f' r='2.8' fill='%s'/>", x_of(plot, (double)slot + 0.5),
                    y_of(axis, values[slot]), colours[series]);
}

static void draw_bars(FILE *out, const struct plot *plot, struct axis axis, size_t series)
{
    double margin = plot->kind == PLOT_BARS ? 0.12 : 0.05,
           share = (1 - 2 * margin) / (double)count_series(plot);
    double width = x_of(plot, share) - LEFT;
    for (size_t slot = 0; slot < plot->slots; slot++) {
        double value = plot->series[series].values[slot];
        if (!(value > 0))
            continue;
        double x = x_of(plot, (double)slot + margin + share * (double)series), y = y_of(axis, value);
        fprintf(out, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>", x, y, width,
                BOTTOM - y, colours[series]);
        if (plot->shows_values)
            draw_text(out, x + width / 2, y - 4, " font-size='10'", number_text(value).text);
    }
}

static void draw_legend(FILE *out, const struct plot *plot)
{
    double x = LEFT;
    for (size_t series = 0; count_series(plot) > 1 && series < count_series(plot); series++) {
        bool is_line = plot->kind == PLOT_LINES;
        fprintf(out, "<path d='M%.1f 36h%d' stroke='%s' stroke-width='%d' stroke-dasharray='%s'/>",
                x + (is_line ? 0 : 7), is_line ? 18 : 11, colours[series], is_line ? 2 : 11,
                is_line ? dashes[series] : "none");
        draw_text(out, x + 22, 40, " text-anchor='start'", plot->series[series].name);
        x += 38 + 6.6 * (double)strlen(plot->series[series].name);
    }
}

static void draw_mark(FILE *out, const struct plot *plot)
{
    double x = x_of(plot, (double)plot->marked_slot + 0.5);
    fprintf(out, "<path d='M%.1f %dV%d' stroke='#333' stroke-dasharray='3 3'/>", x, TOP - 14, BOTTOM);
    bool is_on_the_right = x > (LEFT + RIGHT) / 2.0;
    draw_text(out, x + (is_on_the_right ? -5 : 5), TOP - 5,
              is_on_the_right ? " text-anchor='end'" : " text-anchor='start'", plot->mark);
}

void plot_draw(FILE *out, const struct plot *plot)
{
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' role='img' viewBox='0 0 %d %d' width='%d' "
            "font-family='system-ui,sans-serif' font-size='12' fill='#333' text-anchor='middle'>\n<title>",
            WIDTH, HEIGHT, WIDTH);
    markup_text(out, plot->title);
    fputs("</title>\n<rect width='100%' height='100%' fill='#fff'/>\n", out);
    char style[80];
    snprintf(style, sizeof style, " font-size='%.3g' font-weight='600' text-anchor='start'",
             14 * fmin(1, TITLE_LETTERS / (double)strlen(plot->title)));
    draw_text(out, LEFT, 18, style, plot->title);
    struct axis axis = fit_axis(plot);
    draw_axes(out, plot, axis);
    for (size_t series = 0; series < count_series(plot); series++)
        (plot->kind == PLOT_LINES ? draw_line : draw_bars)(out, plot, axis, series);
    draw_legend(out, plot);
    if (plot->mark)
        draw_mark(out, plot);
    fputs("</svg>\n", out);
}
