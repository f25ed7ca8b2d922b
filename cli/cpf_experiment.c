#include <math.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/numbers.h"
#include "cpf/experiment/gamma.h"
#include "cpf/experiment/rates.h"
#include "report/plot.h"

#define BOTH_HASHES 2
#define BINS 10

struct settings {
    uint64_t population, seed;
    int hash;
    char *out;
};

static const char *const hash_choices[] = {
    [EXPERIMENT_MURMUR3] = "murmur3", [EXPERIMENT_XXHASH] = "xxhash", [BOTH_HASHES] = "both", NULL};
static const char *const hash_titles[] = {
    [EXPERIMENT_MURMUR3] = "MurmurHash3", [EXPERIMENT_XXHASH] = "xxHash"};

static const struct option options[] = {
    {"population", OPTION_INTEGER, offsetof(struct settings, population), "400000", 1000, 5e7,
     .value_name = "N", .help = "the CPFs that each filter is sized for"},
    {"hash", OPTION_CHOICE, offsetof(struct settings, hash), "murmur3", .choices = hash_choices,
     .value_name = "NAME", .help = "the hash function to measure"},
    {"seed", OPTION_INTEGER, offsetof(struct settings, seed), "1", 0, 1e15, .value_name = "N",
     .help = "chooses the random CPFs"},
    {"out", OPTION_TEXT, offsetof(struct settings, out), "experiment", .value_name = "DIR",
     .help = "the folder for rates.csv and the histograms"},
    {0},
};

static const struct fill {
    const char *name;
    uint32_t divisor;
} fills[] = {{"half-full", 2}, {"full", 1}};

static void print_row(const char *label, const double *rates)
{
    printf("%-10s", label);
    for (int i = 0; i < EXPERIMENT_BITS; i++)
        printf(" %7.5f", rates[i]);
    putchar('\n');
}

static void print_table(const struct experiment_table *table)
{
    printf("%-10s", "bits:");
    for (int bits = 1; bits <= EXPERIMENT_BITS; bits++)
        printf(" %7d", bits);
    putchar('\n');
    for (int row = 0; row < EXPERIMENT_HASHES; row++) {
        char label[24];
        snprintf(label, sizeof label, "%d hash%s", row + 1, row ? "es" : "");
        print_row(label, table->measured + row * EXPERIMENT_BITS);
        print_row("  theory", table->theory + row * EXPERIMENT_BITS);
    }
}

static void print_fit(const double *rates, struct gamma fitted)
{
    struct gamma_test test = gamma_test_fit(fitted, rates, EXPERIMENT_CELLS);
    printf("Mean %.4f, variance %.4f: a gamma distribution of shape %.4f and scale %.4f\n",
           fitted.shape * fitted.scale, fitted.shape * fitted.scale * fitted.scale, fitted.shape,
           fitted.scale);
    printf("Chi-square on %d equally likely bins, with %g rates expected in each:\n", GAMMA_TEST_BINS,
           test.expected);
    print_row("  up to", test.upper_edges);
    printf("%-10s", "  observed");
    for (int bin = 0; bin < GAMMA_TEST_BINS; bin++)
        printf(" %7u", test.observed[bin]);
    printf("\n%.3f against %.3f (%u degrees of freedom, 5%%), p = %.3f: the fit is %s\n\n", test.chi_square,
           test.critical_value, test.degrees_of_freedom, test.p_value,
           test.chi_square > test.critical_value ? "rejected" : "not rejected");
}

/* The measured rates beside what the fitted distribution expects: the paper's Figures 1 and 2 in one. */
static void draw_histogram(FILE *out, const char *title, const double *rates, struct gamma fitted)
{
    char fit[80];
    snprintf(fit, sizeof fit, "gamma, shape %.4f and scale %.4f", fitted.shape, fitted.scale);
    struct plot plot = {title,
                        "false-positive rate",
                        "filters",
                        PLOT_HISTOGRAM,
                        .slots = BINS,
                        .series = {{.name = "measured"}, {.name = fit}},
                        .shows_values = true};
    for (size_t i = 0; i < EXPERIMENT_CELLS; i++)
        plot.series[0].values[(int)fmin(rates[i] * BINS, BINS - 1)]++;
    for (int bin = 0; bin < BINS; bin++)
        plot.series[1].values[bin] = (double)EXPERIMENT_CELLS * (gamma_below(fitted, (bin + 1.0) / BINS) -
                                                                 gamma_below(fitted, (double)bin / BINS));
    for (int edge = 0; edge <= BINS; edge++)
        plot_label(&plot, edge, "%.1f", (double)edge / BINS);
    plot_draw(out, &plot);
}

static int run_one(const struct settings *settings, enum experiment_hash hash, const struct fill *fill,
                   FILE *csv, struct error *error)
{
    uint32_t population = (uint32_t)settings->population, stored = population / fill->divisor;
    struct experiment_table table =
        experiment_run((struct experiment){population, stored, settings->seed, hash});
    struct gamma fitted = gamma_fit(table.measured, EXPERIMENT_CELLS);
    char title[128];
    snprintf(title, sizeof title, "%s, %s: %s CPFs in filters sized for %s", hash_titles[hash], fill->name,
             text_grouped(stored).text, text_grouped(population).text);
    printf("%s\n\n", title);
    print_table(&table);
    printf("\nDistance from theory: %.2f standard errors (root mean square; an ideal hash gives a little "
           "over 1)\n",
           table.distance);
    print_fit(table.measured, fitted);
    for (size_t cell = 0; cell < EXPERIMENT_CELLS; cell++)
        fprintf(csv, "%s,%s,%zu,%zu,%.7f,%.7f\n", hash_choices[hash], fill->name, cell / EXPERIMENT_BITS + 1,
                cell % EXPERIMENT_BITS + 1, table.measured[cell], table.theory[cell]);

    struct new_file svg;
    char name[64];
    snprintf(name, sizeof name, "%s-%s.svg", hash_choices[hash], fill->name);
    if (new_file_open_in(&svg, settings->out, name, error))
        return -1;
    draw_histogram(svg.stream, title, table.measured, fitted);
    return new_file_commit(&svg, error);
}

static int run_all(const struct settings *settings, FILE *csv, struct error *error)
{
    fputs("hash,fill,hashes,bits_per_item,measured,theory\n", csv);
    for (size_t fill = 0; fill < COUNT_OF(fills); fill++)
        for (int hash = 0; hash < BOTH_HASHES; hash++)
            if ((settings->hash == hash || settings->hash == BOTH_HASHES) &&
                run_one(settings, (enum experiment_hash)hash, &fills[fill], csv, error))
                return -1;
    return 0;
}

static int run(void *given, const struct text_list *operands, struct error *error)
{
    (void)operands;
    const struct settings *settings = given;
    struct new_file csv = {0};
    bool failed = folder_create(settings->out, 0777, error) ||
                  new_file_open_in(&csv, settings->out, "rates.csv", error) ||
                  run_all(settings, csv.stream, error) || new_file_commit(&csv, error);
    new_file_discard(&csv);
    if (failed)
        return -1;
    fflush(stdout);
    log_info("the rates and the histograms are in %s", settings->out);
    return 0;
}

const struct command cpf_experiment_command = {
    .name = "experiment",
    .summary = "measure Bloom filters' false positives, as Leão and Lanzillotti did",
    .description =
        "Measures filters of 1 to 7 hashes and 1 to 10 bits for each CPF, half full as in the paper and\n"
        "full, beside theory. Fits a gamma distribution to the 70 rates, and tests the fit.",
    .examples = "doppel cpf experiment --hash both",
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
