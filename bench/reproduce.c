/* reproduce DOPPEL FOLDER: reruns the experiments of Belinski's thesis. Prints the tables of
 * docs/evidence/thesis.md, and leaves its plots in FOLDER, which also holds the data while it runs.
 *
 * Fails if a run does, or unless, on 11,000 records, rijoin-plus reorders fewer records than rijoin, and
 * jaccard under a tenth as many. */
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/numbers.h"
#include "report/plot.h"
#include "report/summary.h"

#define DATA "records.csv"
#define MESSAGES "messages.txt"
#define LIMITS 9 /* G from 0.1 to 0.9 */
#define SWEEP_SIZE 5500
#define TIMING_ROUNDS 3

enum topology {
    RIJOIN,
    RIJOIN_PLUS,
    JACCARD,
    DEDUP,
    TOPOLOGIES
};

static const char *const names[TOPOLOGIES] = {"rijoin", "rijoin-plus", "jaccard", "dedup"};
static char *doppel;

struct outcome {
    double precision, recall;
    double seconds, cpu_seconds; /* the latter of all its processes, Redis's too */
    uint64_t reorderings, blocks_sorted;
};

static _Noreturn void give_up(const char *what)
{
    log_error("%s; see " MESSAGES, what);
    exit(STATUS_FAILED);
}

/* Returns the CPU time that it took. */
static double call(const char *const *words)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, MESSAGES, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    pid_t child;
    int status;
    struct rusage usage;
    if (posix_spawn(&child, doppel, &actions, NULL, (char *const *)words, environ) ||
        wait4(child, &status, 0, &usage) < 0 || status)
        give_up("doppel failed");
    posix_spawn_file_actions_destroy(&actions);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static void generate(unsigned records, unsigned duplicates)
{
    char originals_text[16], duplicates_text[16];
    snprintf(originals_text, sizeof originals_text, "%u", records - duplicates);
    snprintf(duplicates_text, sizeof duplicates_text, "%u", duplicates);
    call((const char *const[]){doppel, "generate", "--originals", originals_text, "--duplicates",
                               duplicates_text, "--out", DATA, NULL});
}

/* `setting` is a KEY=VALUE for --set, or NULL. The blocking number would give away part of the truth. */
static struct outcome run(enum topology topology, double limit, const char *setting)
{
    char threshold[16];
    snprintf(threshold, sizeof threshold, "%.1f", limit);
    double cpu_seconds = call((const char *const[]){doppel, "run", DATA, "--ignore", "blocking_number",
                                                    "--topology", names[topology], "--threshold", threshold,
                                                    setting ? "--set" : NULL, setting, NULL});
    json_t *report = json_load_file("out/report.json", 0, NULL);
    if (!report)
        give_up("out/report.json cannot be read");
    const json_t *quality =
        json_object_get(json_object_get(report, topology == DEDUP ? "clusters" : "pairs"), "quality");
    const json_t *nodes = json_object_get(json_object_get(report, "run"), "nodes");
    struct outcome outcome = {figure_in(quality, "precision"),
                              figure_in(quality, "recall"),
                              real_in(json_object_get(report, "run"), "seconds"),
                              cpu_seconds,
                              0,
                              0};
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *counters = json_object_get(json_array_get(nodes, i), "counters");
        outcome.reorderings += count_in(counters, "reorderings");
        outcome.blocks_sorted += count_in(counters, "blocks_sorted");
    }
    json_decref(report);
    return outcome;
}

static void save(const struct plot *plot, const char *path)
{
    struct new_file file;
    struct error error;
    if (new_file_open(&file, path, 0666, &error))
        give_up(error.message);
    plot_draw(file.stream, plot);
    if (new_file_commit(&file, &error))
        give_up(error.message);
}

static void begin_table(const char *title, const char *corner)
{
    printf("\n%s\n\n| %s | %s | %s | %s | %s |\n|---|---|---|---|---|\n", title, corner, names[0], names[1],
           names[2], names[3]);
}

static void print_quality(struct outcome outcome)
{
    if (isnan(outcome.precision))
        printf(" no pairs |");
    else
        printf(" %.1f / %.1f |", 100 * outcome.precision, 100 * outcome.recall);
}

static void sweep_limits(void)
{
    struct plot precision = {"Precision, 5,500 records", "threshold G", .scale = SCALE_PERCENT,
                             .slots = LIMITS};
    for (int slot = 0; slot < LIMITS; slot++)
        plot_label(&precision, slot, "0.%d", slot + 1);
    for (enum topology topology = 0; topology < TOPOLOGIES; topology++)
        precision.series[topology].name = names[topology];
    struct plot recall = precision;
    recall.title = "Recall, 5,500 records";

    generate(SWEEP_SIZE, SWEEP_SIZE / 11);
    begin_table("Precision / recall in %, 5,500 records", "G");
    for (int slot = 0; slot < LIMITS; slot++) {
        printf("| 0.%d |", slot + 1);
        for (enum topology topology = 0; topology < TOPOLOGIES; topology++) {
            struct outcome outcome = run(topology, (slot + 1) / 10.0, NULL);
            precision.series[topology].values[slot] = outcome.precision;
            recall.series[topology].values[slot] = outcome.recall;
            print_quality(outcome);
        }
        putchar('\n');
    }
    save(&precision, "thesis-precision.svg");
    save(&recall, "thesis-recall.svg");

    printf("\nrijoin-plus at G = 0.5, for z from 1 to 5\n\n|");
    for (char depth[] = "depth=1", *digit = strchr(depth, '1'); *digit <= '5'; ++*digit)
        print_quality(run(RIJOIN_PLUS, 0.5, depth));
    putchar('\n');
}

/* The topologies take turns, and each keeps the run that took the least CPU. */
static void time_topologies(struct outcome *best)
{
    for (int round = 0; round < TIMING_ROUNDS; round++)
        for (enum topology topology = 0; topology < TOPOLOGIES; topology++) {
            struct outcome outcome = run(topology, 0.5, NULL);
            if (!round || outcome.cpu_seconds < best[topology].cpu_seconds)
                best[topology] = outcome;
        }
}

/* Leaves the outcomes at the largest size in `best`. */
static void time_sizes(struct outcome *best)
{
    static const unsigned sizes[] = {1100, 5500, 11000};
    struct plot plot = {"CPU time at G = 0.5", "records",           "seconds", PLOT_BARS, SCALE_LOG,
                        COUNT_OF(sizes),       .shows_values = true};
    begin_table("Seconds elapsed / of CPU at G = 0.5, the best of 3", "Records");
    for (size_t slot = 0; slot < COUNT_OF(sizes); slot++) {
        generate(sizes[slot], sizes[slot] / 11);
        time_topologies(best);
        plot_label(&plot, slot, "%.15s", text_grouped(sizes[slot]).text);
        printf("| %s |", plot.labels[slot]);
        for (enum topology topology = 0; topology < TOPOLOGIES; topology++) {
            plot.series[topology].name = names[topology];
            plot.series[topology].values[slot] = best[topology].cpu_seconds;
            printf(" %.2f / %.2f |", best[topology].seconds, best[topology].cpu_seconds);
        }
        putchar('\n');
    }
    save(&plot, "thesis-time.svg");
}

static void print_saving(uint64_t count, uint64_t rijoin)
{
    printf(" %s (%.2f%% fewer) |", text_grouped(count).text, 100 - 100 * (double)count / (double)rijoin);
}

static bool compare_reorderings(const struct outcome *outcomes)
{
    begin_table("Sorting, 11,000 records at G = 0.5", "");
    printf("| Records sorted | %s |", text_grouped(outcomes[RIJOIN].reorderings).text);
    for (enum topology topology = RIJOIN_PLUS; topology < TOPOLOGIES; topology++)
        print_saving(outcomes[topology].reorderings, outcomes[RIJOIN].reorderings);
    printf("\n| Blocks sorted | %s |", text_grouped(outcomes[RIJOIN].blocks_sorted).text);
    print_saving(outcomes[RIJOIN_PLUS].blocks_sorted, outcomes[RIJOIN].blocks_sorted);
    printf(" | |\n");
    return outcomes[RIJOIN_PLUS].reorderings < outcomes[RIJOIN].reorderings &&
           10 * outcomes[JACCARD].reorderings <= outcomes[RIJOIN].reorderings;
}

static void run_at_scale(void)
{
    static const struct {
        enum topology topology;
        double limit;
    } runs[] = {{JACCARD, 0.5}, {JACCARD, 0.8}, {DEDUP, 0.5}};
    printf("\nThe thesis's sizes\n\n| Records | Topology | Threshold | Precision / recall | Seconds elapsed "
           "/ of CPU "
           "|\n|---|---|---|---|---|\n");
    for (unsigned records = 1000000; records <= 3000000; records += 2000000) {
        generate(records, records / 10);
        for (size_t i = 0; i < COUNT_OF(runs); i++) {
            struct outcome outcome = run(runs[i].topology, runs[i].limit, NULL);
            printf("| %s | %s | %.1f | %.3f / %.3f | %.1f / %.1f |\n", text_grouped(records).text,
                   names[runs[i].topology], runs[i].limit, 100 * outcome.precision, 100 * outcome.recall,
                   outcome.seconds, outcome.cpu_seconds);
        }
    }
}

int main(int argc, char **argv)
{
    struct error error;
    if (argc != 3 || !(doppel = realpath(argv[1], NULL)) || folder_create(argv[2], 0777, &error) ||
        chdir(argv[2])) {
        log_error("usage: reproduce DOPPEL FOLDER, with the built program and a folder to write in");
        return STATUS_USAGE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct outcome outcomes[TOPOLOGIES];
    sweep_limits();
    time_sizes(outcomes);
    bool saves_reorderings = compare_reorderings(outcomes);
    run_at_scale();
    unlink(DATA);
    if (!saves_reorderings)
        log_error("rijoin-plus must reorder fewer records than rijoin, and jaccard at least 90%% fewer");
    return saves_reorderings ? STATUS_DONE : STATUS_FAILED;
}
