#include "redis/compaction.h"

#include "redis/cluster_ids.h"
#include "redis/clusters.h"
#include "redis/connection.h"
#include "redis/decisions.h"
#include "redis/renumbering.h"
#include "redis/writer.h"
#include "redis/writes.h"

#define PIECE_BYTES (1 << 20)

struct compaction {
    struct store *store;
    struct store *drafts; /* the same state, but for the names of the keys other than KEY_META */
    const struct state *state;
    uint64_t epoch;
    struct renumbering plan;
    /* The draft in hand. */
    enum key key;
    enum write_verb verb;
    struct buffer piece, row;
    struct write write;
    bool is_empty;
    struct buffer swap; /* the last transaction */
};

static int refuse_damaged(const struct compaction *compaction, struct error *error)
{
    return error_set(error, STATUS_FAILED,
                     "the state is damaged: %s does not fit its records; restore it from a backup",
                     compaction->store->keys[compaction->key]);
}

static void begin_piece(struct compaction *compaction)
{
    compaction->piece.size = 0;
    compaction->write = write_begin(&compaction->piece, compaction->verb, compaction->key);
}

static void begin_draft(struct compaction *compaction, enum write_verb verb)
{
    compaction->verb = verb;
    compaction->is_empty = true;
    begin_piece(compaction);
}

/* Call it after each item, or each field with its value. */
static int end_item(struct compaction *compaction, struct error *error)
{
    compaction->is_empty = false;
    if (compaction->piece.size < PIECE_BYTES)
        return 0;
    int result = writer_commit(compaction->drafts, compaction->epoch, &compaction->piece, error);
    begin_piece(compaction);
    return result;
}

/* Redis has no empty lists or hashes, so there is then no draft to rename. */
static int end_draft(struct compaction *compaction, struct error *error)
{
    struct write write =
        write_begin(&compaction->swap, compaction->is_empty ? WRITE_DEL : WRITE_RENAME, compaction->key);
    write_add_text(write, compaction->store->keys[compaction->key]);
    return writer_commit(compaction->drafts, compaction->epoch, &compaction->piece, error);
}

static int draft_record(void *context, size_t number, const char *row, size_t length, struct error *error)
{
    struct compaction *compaction = context;
    if (compaction->plan.fates[number] == FATE_DROPPED)
        return 0;
    write_add(compaction->write, row, length);
    return end_item(compaction, error);
}

static int draft_list(struct compaction *compaction, size_t count, store_visitor *draft_item,
                      struct error *error)
{
    begin_draft(compaction, WRITE_RPUSH);
    return store_list_each(compaction->store, compaction->key, 0, count, draft_item, compaction, error)
               ? -1
               : end_draft(compaction, error);
}

static int draft_audit(struct compaction *compaction, struct error *error)
{
    struct audit *audit = &compaction->plan.audit;
    const uint32_t *places = compaction->plan.places.items;
    if (!audit->records)
        return 0;
    audit->records = places[audit->records];
    for (size_t i = 0; i < audit->draws.count; i++) {
        struct draw *draw = &audit->draws.items[i];
        draw->earlier = places[draw->earlier];
        draw->later = places[draw->later];
    }
    json_t *json = audit_to_json(audit);
    char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(6));
    begin_draft(compaction, WRITE_HSET);
    decisions_write_audit(&compaction->piece, text);
    compaction->is_empty = false;
    free(text);
    json_decref(json);
    return end_draft(compaction, error);
}

static int draft_origins(struct compaction *compaction, struct error *error)
{
    const struct state *state = compaction->state;
    const uint32_t *places = compaction->plan.places.items;
    begin_draft(compaction, WRITE_RPUSH);
    for (size_t i = 0; i < state->origins.count; i++) {
        struct origin origin = state->origins.items[i];
        uint64_t end =
            i + 1 < state->origins.count ? state->origins.items[i + 1].first_record : state->records;
        origin.first_record = places[origin.first_record];
        if (origin.first_record < places[end])
            state_write_origin(&origin, &compaction->piece);
    }
    compaction->is_empty = false;
    return end_draft(compaction, error);
}

/* Reads an old record number from `*text`, and moves past it. False if there is none. */
static bool renumber(const struct compaction *compaction, const char **text, uint32_t *number)
{
    char *end;
    uint64_t old = strtoull(*text, &end, 10);
    if (end == *text || old >= compaction->state->records)
        return false;
    *text = end;
    *number = renumbering_of_live(&compaction->plan, old);
    return true;
}

/* `row` starts "earlier,later", and whatever follows is kept as it is. `value` is a hash's, or NULL. */
static int draft_pair(struct compaction *compaction, const char *row, const char *value, struct error *error)
{
    uint32_t earlier, later;
    if (!renumber(compaction, &row, &earlier) || *row++ != ',' || !renumber(compaction, &row, &later))
        return refuse_damaged(compaction, error);
    if (earlier == NO_RECORD || later == NO_RECORD)
        return 0;
    compaction->row.size = 0;
    buffer_format(&compaction->row, "%u,%u%s", earlier, later, row);
    write_add(compaction->write, compaction->row.bytes, compaction->row.size);
    if (value)
        write_add_text(compaction->write, value);
    return end_item(compaction, error);
}

static int draft_listed_pair(void *compaction, size_t index, const char *row, size_t length,
                             struct error *error)
{
    (void)index, (void)length;
    return draft_pair(compaction, row, NULL, error);
}

static int draft_decision(void *compaction, const char *field, const char *value, struct error *error)
{
    return draft_pair(compaction, field, value, error);
}

static int draft_holder(void *context, const char *field, const char *value, struct error *error)
{
    struct compaction *compaction = context;
    uint32_t holder;
    if (!renumber(compaction, &value, &holder) || holder == NO_RECORD)
        return refuse_damaged(compaction, error);
    write_add_text(compaction->write, field);
    write_add_number(compaction->write, holder);
    return end_item(compaction, error);
}

static int draft_arrival(void *context, const char *field, const char *value, struct error *error)
{
    struct compaction *compaction = context;
    uint64_t count;
    if (!text_to_u64(value, &count) || count > compaction->state->records)
        return refuse_damaged(compaction, error);
    write_add_text(compaction->write, field);
    write_add_number(compaction->write, compaction->plan.places.items[count]);
    return end_item(compaction, error);
}

static int draft_hash(struct compaction *compaction, store_field_visitor *draft_field, struct error *error)
{
    begin_draft(compaction, WRITE_HSET);
    return store_hash_each(compaction->store, compaction->key, draft_field, compaction, error)
               ? -1
               : end_draft(compaction, error);
}

static int draft_numbers(struct compaction *compaction, uint32_t field, uint32_t value, struct error *error)
{
    if (field == value)
        return 0;
    write_add_number(compaction->write, field);
    write_add_number(compaction->write, value);
    return end_item(compaction, error);
}

static int draft_clusters(struct compaction *compaction, struct error *error)
{
    u32_array oldest = {0};
    begin_draft(compaction, WRITE_HSET);
    int result = clusters_load(compaction->store, compaction->state->records, &oldest, error);
    for (uint32_t record = 0; record < oldest.count && !result; record++) {
        uint32_t number = renumbering_of_live(&compaction->plan, record),
                 root = renumbering_of_live(&compaction->plan, oldest.items[record]);
        if (number != NO_RECORD)
            result = root == NO_RECORD ? refuse_damaged(compaction, error)
                                       : draft_numbers(compaction, number, root, error);
    }
    array_free(&oldest);
    return result ? -1 : end_draft(compaction, error);
}

static int draft_ages(struct compaction *compaction, struct error *error)
{
    const struct renumbering *plan = &compaction->plan;
    begin_draft(compaction, WRITE_HSET);
    for (uint32_t record = 0; record < compaction->state->records; record++)
        if (plan->fates[record] == FATE_LIVE &&
            draft_numbers(compaction, plan->places.items[record],
                          plan->new_ages.items[ages_of(&plan->ages, record)], error))
            return -1;
    return end_draft(compaction, error);
}

static int draft_baseline(struct compaction *compaction, struct error *error)
{
    const u32_array *clusters = &compaction->plan.baseline.clusters;
    const uint32_t *new_ages = compaction->plan.new_ages.items;
    begin_draft(compaction, WRITE_HSET);
    for (uint32_t age = 0; age < clusters->count; age++)
        if (draft_numbers(compaction, new_ages[age], new_ages[clusters->items[age]], error))
            return -1;
    return end_draft(compaction, error);
}

static int draft_departed(struct compaction *compaction, struct error *error)
{
    const struct baseline *baseline = &compaction->plan.baseline;
    begin_draft(compaction, WRITE_HSET);
    for (uint32_t i = 0; i < baseline->departed_ages.count; i++) {
        write_add_text(compaction->write, text_pool_get(&baseline->departed.entries, i));
        write_add_number(compaction->write,
                         compaction->plan.new_ages.items[baseline->departed_ages.items[i]]);
        if (end_item(compaction, error))
            return -1;
    }
    return end_draft(compaction, error);
}

/* A merged id is dropped once no record is left to follow it to. */
static int draft_merged_ids(struct compaction *compaction, struct error *error)
{
    u64_array ids = {0};
    succession_array merged = {0};
    size_t live = 0;
    begin_draft(compaction, WRITE_HSET);
    bool failed =
        successions_load(compaction->store, KEY_MERGED_IDS, &merged, error) ||
        (merged.count && cluster_ids_load(compaction->store, compaction->state->records, &ids, error));
    for (size_t record = 0; record < ids.count; record++)
        if (compaction->plan.fates[record] == FATE_LIVE)
            ids.items[live++] = ids.items[record];
    sort_u64(ids.items, live);
    for (size_t i = 0; !failed && i < merged.count; i++) {
        size_t place = count_below_u64(ids.items, live, merged.items[i].successor);
        if (place == live || ids.items[place] != merged.items[i].successor)
            continue;
        write_add_number(compaction->write, merged.items[i].id);
        write_add_number(compaction->write, merged.items[i].successor);
        failed = end_item(compaction, error);
    }
    array_free(&ids);
    array_free(&merged);
    return failed ? -1 : end_draft(compaction, error);
}

/* There is no default, so that the compiler asks whether a new key holds record numbers. */
static int draft_key(struct compaction *compaction, struct error *error)
{
    switch (compaction->key) {
    case KEY_RECORDS:
    case KEY_CLUSTER_IDS:
        return draft_list(compaction, compaction->state->records, draft_record, error);
    case KEY_BASELINE:
        return draft_baseline(compaction, error);
    case KEY_DEPARTED:
        return draft_departed(compaction, error);
    case KEY_MERGED_IDS:
        return draft_merged_ids(compaction, error);
    case KEY_ORIGINS:
        return draft_origins(compaction, error);
    case KEY_PAIRS:
    case KEY_CANDIDATES:
    case KEY_REJECTED_LINKS:
        return draft_list(compaction, SIZE_MAX, draft_listed_pair, error);
    case KEY_DECISIONS:
        return draft_hash(compaction, draft_decision, error);
    case KEY_AUDIT:
        return draft_audit(compaction, error);
    case KEY_AGES:
        return draft_ages(compaction, error);
    case KEY_ARRIVALS:
        return draft_hash(compaction, draft_arrival, error);
    case KEY_CLUSTERS:
        return draft_clusters(compaction, error);
    case KEY_CPF:
        return draft_hash(compaction, draft_holder, error);
    case KEY_META:
    case KEY_INPUTS:
    case KEY_REJECTS:
    case KEY_REJECT_ARRIVALS:
    case KEY_FORGOTTEN:
    case KEY_CHANGED_IDS:
    case KEY_FREQUENCIES:
    case KEY_MODEL:
    case KEY_OUTBOX:
    case KEY_EVENTS:
    case KEY_CPF_FIGURES:
    case KEY_COUNT:
        break;
    }
    return 0;
}

static int draft_and_swap(struct compaction *compaction, struct error *error)
{
    if (renumbering_plan(&compaction->plan, compaction->store, compaction->state, error))
        return -1;
    for (compaction->key = 0; compaction->key < KEY_COUNT; compaction->key++)
        if (draft_key(compaction, error))
            return -1;
    const struct state *state = compaction->state;
    struct buffer *swap = &compaction->swap;
    const uint32_t *places = compaction->plan.places.items, kept = places[state->records];
    write_number_field(swap, KEY_META, "records", kept);
    state_write_no_snapshots(swap);
    write_number_field(swap, KEY_META, "baseline_records", places[state->baseline_records]);
    write_number_field(swap, KEY_META, DEAD_FIELD, 0);
    write_number_field(swap, KEY_META, DROPPED_FIELD, state->dropped + state->records - kept);
    return writer_commit(compaction->drafts, compaction->epoch, swap, error);
}

static struct store *open_drafts(const struct store *store, struct error *error)
{
    struct store *drafts = store_open(&store->address, store->name, error);
    for (enum key key = 0; drafts && key < KEY_COUNT; key++) {
        if (key == KEY_META)
            continue;
        free(drafts->keys[key]);
        drafts->keys[key] = memory_format(DRAFT_KEY, store->name, key_name(key));
    }
    return drafts;
}

/* Not in a transaction, which a Redis that is out of memory would refuse. */
int compaction_remove_drafts(struct store *store, struct error *error)
{
    struct text_list keys = {0};
    for (enum key key = 0; key < KEY_COUNT; key++)
        array_push(&keys, memory_format(DRAFT_KEY, store->name, key_name(key)));
    int result = reply_discard(connection_command_with(store, (const char *[]){"DEL", NULL},
                                                       (const char *const *)keys.items, keys.count, error));
    text_list_free(&keys);
    return result;
}

int compaction_run(struct store *store, const struct state *state, uint64_t epoch, struct error *error)
{
    struct compaction compaction = {store, open_drafts(store, error), .state = state, .epoch = epoch};
    int result = compaction.drafts ? draft_and_swap(&compaction, error) : -1;
    store_close(compaction.drafts);
    renumbering_free(&compaction.plan);
    buffer_free(&compaction.piece);
    buffer_free(&compaction.row);
    buffer_free(&compaction.swap);
    return result;
}
