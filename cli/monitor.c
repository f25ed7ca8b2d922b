#include <poll.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/stored.h"
#include "common/base/log.h"
#include "report/summary.h"
#include "runtime/control/ask.h"

#define ROW "%-12s %14s %14s %11s %10s %9s %9s %9s%s%s\n"

struct settings {
    struct stored_flags stored;
    double interval;
    uint64_t count;
};

/* For the first table `before` is NULL and counts as zero, so that table covers the whole run. */
static double change(const json_t *now, const json_t *before, const char *key)
{
    return json_number_value(json_object_get(now, key)) - json_number_value(json_object_get(before, key));
}

static void print_process(const json_t *now, const json_t *before, double seconds)
{
    char latency[32] = "", capacity[32], memory[32], host[80];
    text_printable(text_in(now, "host"), host, sizeof host);
    double busy = change(now, before, "busy_seconds"), batches = change(now, before, "batches");
    if (batches > 0)
        snprintf(latency, sizeof latency, "%.2f ms", 1000 * busy / batches);
    snprintf(capacity, sizeof capacity, "%.0f%%", busy < seconds ? 100 * busy / seconds : 100);
    snprintf(memory, sizeof memory, "%.0f MB", (double)count_in(now, "memory_bytes") / (1 << 20));
    if (!strcmp(text_in(now, "name"), "redis"))
        printf(ROW, "redis", "", "", "", "", "", GROUPED_IN(now, "restarts"), memory, "", "");
    else
        printf(ROW, text_in(now, "name"), GROUPED_IN(now, "tuples_in"), GROUPED_IN(now, "tuples_out"),
               text_grouped((uint64_t)(change(now, before, "tuples_in") / seconds)).text, latency, capacity,
               GROUPED_IN(now, "restarts"), memory, *host ? "  on " : "", host);
}

static void print_table(const json_t *now, const json_t *before)
{
    printf("%s%s is %s: %s records, %s pairs, %s restarts\n",
           isatty(STDOUT_FILENO) ? "\033[H\033[J"
           : before              ? "\n"
                                 : "",
           text_in(now, "name"), text_in(now, "status"), GROUPED_IN(now, "records"), GROUPED_IN(now, "pairs"),
           GROUPED_IN(now, "restarts"));
    printf(ROW, "process", "in", "out", "in/s", "latency", "capacity", "restarts", "memory", "", "");
    const json_t *processes = json_object_get(now, "processes");
    for (size_t i = 0; i < json_array_size(processes); i++)
        print_process(json_array_get(processes, i), json_array_get(json_object_get(before, "processes"), i),
                      change(now, before, "uptime_seconds"));
    fflush(stdout);
}

static void watch(struct running *running, const struct settings *settings)
{
    json_t *request = json_pack("{ss}", "verb", "status");
    print_table(running->status, NULL);
    for (uint64_t shown = 1; shown != settings->count; shown++) {
        struct error error;
        poll(NULL, 0, (int)(1000 * settings->interval));
        json_t *status = running_ask(running, request, &error);
        if (!status) {
            log_info("%s", error.message);
            break;
        }
        print_table(status, running->status);
        json_decref(running->status);
        running->status = status;
    }
    json_decref(request);
}

static int monitor(void *untyped, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = untyped;
    struct stored_flags flags = settings->stored;
    flags.name = operands->count ? operands->items[0] : flags.name;
    running_list found = {0};
    int result = ask_find_one(&flags, &found, error);
    if (!result)
        watch(&found.items[0], settings);
    running_free(&found);
    return result;
}

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    {"interval", OPTION_REAL, offsetof(struct settings, interval), "1", 0.05, 3600, .value_name = "SECONDS",
     .help = "between tables"},
    {"count", OPTION_INTEGER, offsetof(struct settings, count), "0", 0, 1e9, .value_name = "N",
     .help = "stop after this many tables; 0 goes on until the topology ends"},
    {0},
};

const struct command monitor_command = {
    .name = "monitor",
    .summary = "show a live table of a running topology's processes",
    .operands = "[NAME|PID]",
    .description =
        "Latency is a process's working time for a batch. Capacity is the share of the time that it works:\n"
        "the one near 100% holds the topology back.",
    .examples = "doppel monitor dedup",
    .most_operands = 1,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = monitor,
};
