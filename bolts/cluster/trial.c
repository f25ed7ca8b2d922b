#include "bolts/cluster/trial.h"

#include "bolts/bolts.h"
#include "bolts/cluster/decisions.h"
#include "bolts/cluster/state.h"
#include "common/base/json_members.h"
#include "common/tuples/topology_json.h"
#include "common/tuples/truth.h"
#include "redis/rows.h"

struct replay {
    struct cluster_trial *trial;
    const struct state *state;
    struct grouping *grouping;
    u32_array records; /* for each id */
    u32_array numbers; /* by record: its id's number, or DICTIONARY_ABSENT */
};

static int replay_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct replay *replay = context;
    const struct origin *origin = state_origin_of(replay->state, record->number);
    grouping_add_record(replay->grouping, record, origin->input, origin->is_reference);
    uint32_t number =
        *record->id ? dictionary_add(&replay->trial->ids, record->id, strlen(record->id)) : DICTIONARY_ABSENT;
    array_push(&replay->numbers, number);
    if (number == replay->records.count)
        array_push(&replay->records, record->number);
    return 0;
}

/* Beside a running topology, the oldest may have been deleted since the clusters were read. */
static void list_clusters(const struct replay *replay, u32_array *clusters)
{
    for (uint32_t number = 0; number < replay->records.count; number++) {
        uint32_t oldest = forest_oldest(&replay->grouping->forest, replay->records.items[number]);
        array_push(clusters, replay->numbers.items[oldest] == DICTIONARY_ABSENT
                                 ? number
                                 : replay->numbers.items[oldest]);
    }
}

static uint32_t find_record(const struct replay *replay, const char *id)
{
    uint32_t number = dictionary_find(&replay->trial->ids, id, strlen(id));
    return number < replay->records.count ? replay->records.items[number] : NO_RECORD;
}

static void decide(const struct replay *replay, struct cluster_state *state, const json_t *decisions)
{
    struct batch input = {0}, output = {0};
    for (size_t i = 0; i < json_array_size(decisions); i++) {
        const json_t *each = json_array_get(decisions, i);
        uint32_t a = find_record(replay, text_in(each, "id_a")),
                 b = find_record(replay, text_in(each, "id_b"));
        enum answer answer;
        if (a != NO_RECORD && b != NO_RECORD && a != b && answer_parse(text_in(each, "decision"), &answer))
            buffer_append(&input.parts[PART_DECISIONS],
                          &(struct decision){min_u32(a, b), max_u32(a, b), .answer = answer},
                          sizeof(struct decision));
    }
    cluster_take_decisions(state, &input, &output);
    batch_free(&input);
    batch_free(&output);
}

int cluster_trial_run(struct cluster_trial *trial, const void *settings, struct store *store,
                      const struct state *state, const json_t *decisions, struct error *error)
{
    *trial = (struct cluster_trial){0};
    const struct bolt_context context = {&state->schema, .stored_records = state_built_records(state),
                                         .across_inputs = truth_is_across_inputs(state->topology),
                                         .store = store,
                                         .subjects = topology_json_map(state->topology, "subjects")};
    uint64_t counters[BOLT_MOST_COUNTERS] = {0};
    struct bolt bolt = {&context, settings, counters, NULL};
    bool failed = cluster_bolt.open(&bolt, error) || cluster_bolt.restore(&bolt, error);
    struct cluster_state *own = bolt.state;
    struct replay replay = {trial, state, .grouping = &own->grouping};
    failed = failed || rows_each_record(store, &state->schema, 0, context.stored_records, replay_record,
                                        &replay, error);
    if (!failed) {
        list_clusters(&replay, &trial->before);
        decide(&replay, own, decisions);
        list_clusters(&replay, &trial->after);
    }
    cluster_bolt.close(&bolt);
    array_free(&replay.records);
    array_free(&replay.numbers);
    return failed ? -1 : 0;
}

void cluster_trial_free(struct cluster_trial *trial)
{
    dictionary_free(&trial->ids);
    array_free(&trial->before);
    array_free(&trial->after);
}
