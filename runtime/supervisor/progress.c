#include "runtime/supervisor/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "runtime/sinks/sinks.h"

#define TERMINAL_SECONDS 0.2
#define LOG_SECONDS 10.0
#define BAR "##########"

void progress_start(struct progress *progress, const struct run *run)
{
    *progress = (struct progress){.on_terminal =
                                      isatty(STDERR_FILENO) && config_logs_for_people(&run->topology->config),
                                  .shown_at = clock_seconds(),
                                  .records = run->shared->records,
                                  .input_bytes = run->shared->input_bytes};
}

/* 0 if the end is not known: a pipe, a packed file or a followed one is among the inputs. */
static uint64_t total_bytes(const struct run *run)
{
    uint64_t total = 0;
    for (size_t i = 0; i < run->inputs.count; i++) {
        if (!run->inputs.items[i].size)
            return 0;
        total += run->inputs.items[i].size;
    }
    return total;
}

/* The Python package reads the percentage, for its bar in a notebook. */
static void draw_bar(const struct progress *progress, uint64_t done, uint64_t total, struct buffer *line)
{
    if (!progress->on_terminal || !total)
        return;
    int percent = done < total ? (int)(100 * done / total) : 100, width = (int)strlen(BAR);
    buffer_format(line, "[%-*.*s] %d%% ", width, percent * width / 100, BAR, percent);
}

/* The spout reads well ahead of the commits, so only the committed share of what it has read is done. */
static uint64_t committed_bytes(const struct shared_status *shared)
{
    uint64_t records = shared->records, sent = shared->records_sent, read = shared->input_bytes;
    return records < sent ? (uint64_t)((double)read * (double)records / (double)sent) : read;
}

static void describe(const struct progress *progress, const struct run *run, struct buffer *line)
{
    const struct shared_status *shared = run->shared;
    if (shared->replayed < state_built_records(&run->state)) {
        draw_bar(progress, shared->replayed, state_built_records(&run->state), line);
        buffer_format(line, "restoring %s of %s stored records", text_grouped(shared->replayed).text,
                      text_grouped(state_built_records(&run->state)).text);
        return;
    }
    uint64_t total = total_bytes(run);
    draw_bar(progress, progress->input_bytes, total, line);
    buffer_format(line, "%s records, %s a second, %s pairs", text_grouped(progress->records).text,
                  text_grouped((uint64_t)progress->rate).text, text_grouped(shared->pairs).text);
    if (shared->stopping || total <= progress->input_bytes || progress->byte_rate < 1)
        return;
    uint64_t left = 1 + (uint64_t)((double)(total - progress->input_bytes) / progress->byte_rate);
    buffer_format(line, ", %s %s left", text_grouped(left < 120 ? left : left / 60).text,
                  left < 120 ? "s" : "min");
}

static double smooth(double mean, double latest, double weight)
{
    return mean > 0 ? mean + (latest - mean) * weight : latest;
}

void progress_update(struct progress *progress, const struct run *run)
{
    double seconds = clock_seconds() - progress->shown_at;
    if (seconds < (progress->on_terminal ? TERMINAL_SECONDS : LOG_SECONDS))
        return;
    uint64_t records = run->shared->records, input_bytes = committed_bytes(run->shared);
    bool is_idle = records == progress->records && run->shared->replayed == state_built_records(&run->state);
    double weight = progress->on_terminal ? 0.25 : 1;
    progress->rate = smooth(progress->rate, (double)(records - progress->records) / seconds, weight);
    progress->byte_rate =
        smooth(progress->byte_rate, ((double)input_bytes - (double)progress->input_bytes) / seconds, weight);
    progress->shown_at += seconds;
    progress->records = records;
    progress->input_bytes = input_bytes;

    struct buffer line = {0};
    describe(progress, run, &line);
    /* Events or typing on the same terminal would run into the line. */
    bool shares_terminal = (config_feeds(&run->topology->config, &stdout_sink) && isatty(STDOUT_FILENO)) ||
                           (run->inputs.count && isatty(run->inputs.items[0].table.descriptor));
    struct winsize window = {0};
    if (progress->on_terminal && !shares_terminal) {
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
        dprintf(STDERR_FILENO, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, buffer_text(&line));
        progress->is_showing = true;
    } else if (!progress->on_terminal && !is_idle) {
        log_info("%s", buffer_text(&line));
    }
    buffer_free(&line);
}

void progress_end(struct progress *progress)
{
    if (progress->is_showing)
        dprintf(STDERR_FILENO, "\r\033[K");
    progress->is_showing = false;
}
