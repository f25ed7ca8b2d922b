#include "runtime/topology/config.h"

#include <assert.h>
#include <unistd.h>

#include "common/base/thread_pool.h"
#include "runtime/sinks/sinks.h"
#include "runtime/topology/catalogue.h"

#define AT(member) offsetof(struct config, member)

struct option config_options[CONFIG_MOST_OPTIONS] = {
    {"threshold", OPTION_RATIO, AT(threshold), "0.5", .help = "the least Jaccard similarity of a pair",
     .binding = true},
    {"out", OPTION_TEXT, AT(out), "out", .help = "the folder for the result files", .is_local = true},
    {"raw_csv", OPTION_BOOL, AT(raw_csv), "false",
     .help = "write cells as they are, even those that a spreadsheet would run as formulas",
     .is_local = true},
    {"no_examples", OPTION_BOOL, AT(no_examples), "false",
     .help = "show no record in report.html, so that it can be shared", .is_local = true},
    {"verbose", OPTION_BOOL, AT(verbose), "false",
     .help = "end the summary with each node's tuples and counters", .is_local = true},
    {"only_changed", OPTION_BOOL, AT(only_changed), "false",
     .help = "write the rows of only those clusters that are new or have changed", .is_local = true},
    {"near_misses", OPTION_INTEGER, AT(near_misses), "0", 0, 100,
     .help = "write near_misses.csv, with up to so many reference rows for each record", .is_local = true},
    {"newest", OPTION_TEXT, AT(merge.newest), .help = "the column that says when a record was written"},
    {"merge_rule", OPTION_CHOICE, AT(merge.usual), "auto", .choices = merge_rule_names,
     .help = "which of a cluster's values its merged record gets"},
    {"merge", OPTION_MAP, AT(merge.columns),
     .help = "{COLUMN: RULE}, for the columns that have another rule"},
    {"source_order", OPTION_LIST, AT(merge.source_order),
     .help = "inputs, the most trusted first, for the rule called source"},
    {"provenance", OPTION_BOOL, AT(merge.provenance), "false",
     .help = "write provenance.csv: which record each merged value came from"},
    {"related", OPTION_BOOL, AT(related), "false",
     .help = "find possible matches, households and shared addresses, for related.csv and the API"},
    {"state", OPTION_TEXT, AT(state),
     .help = "a folder in which a private Redis keeps the state from run to run", .is_local = true},
    {"redis", OPTION_TEXT, AT(redis), .help = "the URL of your own Redis, which then keeps the state",
     .is_secret = true},
    {"redis_password", OPTION_TEXT, AT(redis_password),
     .help = "its password, taken as it is, in place of one in the URL", .is_secret = true},
    {"shards", OPTION_INTEGER, AT(shards), "1", 1, MOST_SHARDS,
     .help = "how many sets of bolts divide the records, and so the memory"},
    {"threads", OPTION_INTEGER, AT(threads), "0", 0, MOST_THREADS,
     .help = "how many threads search and compare in each score bolt; 0 for one on each core",
     .is_local = true},
    {"batch_size", OPTION_INTEGER, AT(batch_size), "2048", 1, 1 << 20, .help = "the most rows in a batch"},
    {"queue_bytes", OPTION_INTEGER, AT(queue_bytes), "4194304", 1024, 1 << 30,
     .help = "how much may wait between two processes before the sender blocks"},
    {"restarts", OPTION_INTEGER, AT(restarts), "5", 0, 1000,
     .help = "how many restarts in a row, with nothing committed between them, before the run gives up"},
    {"redis_patience", OPTION_REAL, AT(redis_patience), "60", 0, 86400,
     .help = "seconds to wait for your own Redis to come back"},
    {"stall_after", OPTION_REAL, AT(stall_after), "20", 0.1, 86400,
     .help = "seconds without progress after which a process, or Redis, is taken for stuck",
     .is_local = true},
    {"erase_within", OPTION_REAL, AT(erase_within), "3600", 0, 366 * 86400,
     .help = "seconds for which a deleted or replaced record may stay in a state folder's files",
     .is_local = true},
    {"compact_after", OPTION_INTEGER, AT(compact_after), "10000", 0, UINT32_MAX,
     .help = "the state is compacted once it has more deleted records than this, and than live ones",
     .is_local = true},
    {"snapshot_from", OPTION_INTEGER, AT(snapshot_from), "100000", 0, UINT32_MAX,
     .help = "from this many records on, a state folder keeps snapshots for a quick restart; 0 for never",
     .is_local = true},
    {"metrics", OPTION_TEXT, AT(metrics),
     .help = "serve /metrics and /healthz on this PORT of loopback, or on HOST:PORT", .is_local = true},
    {"log_format", OPTION_CHOICE, AT(log_format), "plain", .choices = log_format_names,
     .help = "text and json add the time, the level and the component", .is_local = true},
    {"log_level", OPTION_CHOICE, AT(log_level), "info", .choices = log_level_names,
     .help = "the least level to log", .is_local = true},
};

__attribute__((constructor)) static void add_sink_options(void)
{
    size_t count = 0;
    while (config_options[count].name)
        count++;
    for (size_t i = 0; sink_types[i]; i++) {
        assert(i < CONFIG_MOST_SINKS && sink_types[i]->settings_size <= sizeof(struct sink_settings));
        for (const struct option *option = sink_types[i]->options; option->name; option++) {
            assert(count + 1 < CONFIG_MOST_OPTIONS);
            config_options[count] = *option;
            config_options[count++].offset += AT(sinks) + i * sizeof(struct sink_settings);
        }
    }
}

bool config_may_have_state(const struct config *config)
{
    return config->redis || (config->state && !access(config->state, F_OK));
}

bool config_feeds(const struct config *config, const struct sink_type *sink)
{
    bool feeds = false;
    for (size_t i = 0; sink_types[i]; i++)
        feeds |= (!sink || sink == sink_types[i]) && sink_types[i]->is_on(&config->sinks[i]);
    return feeds;
}

const struct kafka_sink_settings *config_kafka(const struct config *config)
{
    size_t i = 0;
    while (sink_types[i] != &kafka_sink)
        i++;
    return (const void *)&config->sinks[i];
}
