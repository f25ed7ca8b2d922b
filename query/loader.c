#include "query/loader.h"

#include "common/tuples/truth.h"
#include "matching/matcher/periods.h"
#include "matching/matcher/snapshot.h"
#include "query/stored_model.h"
#include "redis/decisions.h"
#include "redis/rows.h"

struct fetching {
    const struct schema *schema;
    struct raw_values *out;
};

static int add_row(void *context, const struct record *record, struct error *error)
{
    (void)error;
    const struct fetching *fetching = context;
    raw_values_add(fetching->out, fetching->schema, record);
    return 0;
}

static int fetch_rows(void *store, const struct schema *schema, uint32_t first, uint32_t count,
                      struct raw_values *out, struct error *error)
{
    return rows_each_record(store, schema, first, count, add_row, &(struct fetching){schema, out}, error);
}

int loader_read_model(struct matcher *matcher, struct store *store, const struct overrides *overrides,
                      struct error *error)
{
    bool is_there;
    matcher->rows.fetch = fetch_rows;
    matcher->rows.context = store;
    if (stored_model_find(store, overrides, &matcher->model, &is_there, error))
        return -1;
    return is_there ? matcher_read_rows(matcher, error) : 0;
}

static int keep_pair(void *matcher, const struct match *pair, struct error *error)
{
    (void)error;
    if (matcher_owns(matcher, pair->earlier))
        matcher_keep(matcher, *pair);
    return 0;
}

static int keep_unjudged(void *matcher, const struct match *pair, struct error *error)
{
    return keep_pair(matcher, &(struct match){pair->earlier, pair->later, .kind = MATCH_NONE}, error);
}

/* A state of format 1, which is one with a model of that format, lists only the unjudged pairs among the
 * candidates. Its links are in the lists of results. */
static int read_pairs_of_format_1(struct matcher *matcher, struct store *store, uint32_t records,
                                  struct error *error)
{
    if (rows_each_match(store, KEY_CANDIDATES, records, keep_unjudged, matcher, error) ||
        rows_each_match(store, KEY_PAIRS, records, keep_pair, matcher, error) ||
        rows_each_match(store, KEY_REJECTED_LINKS, records, keep_pair, matcher, error))
        return -1;
    if (!matcher->model.fixed)
        matcher->model.links = matcher->link_count;
    return 0;
}

int loader_read_pairs(struct matcher *matcher, struct store *store, uint32_t records, struct error *error)
{
    graph_free(&matcher->kept);
    matcher->link_count = 0;
    if (matcher->model.former_format == 1)
        return read_pairs_of_format_1(matcher, store, records, error);
    return rows_each_match(store, KEY_CANDIDATES, records, matcher->has_model ? keep_pair : keep_unjudged,
                           matcher, error);
}

static int note_deletion(void *matcher, size_t index, const char *value, size_t length, struct error *error)
{
    (void)value, (void)error;
    if (!length && matcher_has_live(matcher, (uint32_t)index))
        matcher_delete(matcher, (uint32_t)index, NULL);
    return 0;
}

static int read_new_records(struct matcher *matcher, struct store *store, const struct state *state,
                            struct error *error)
{
    for (uint32_t first; (first = record_store_count(&matcher->store)) < state->records;) {
        const struct origin *origin = state_origin_of(state, first);
        bool is_last = origin + 1 == state->origins.items + state->origins.count;
        uint32_t end = (uint32_t)min_size(is_last ? state->records : origin[1].first_record, state->records);
        if (fetch_rows(store, &state->schema, first, min_u32(end - first, 8 * LONGEST_PERIOD),
                       &matcher->rows.recent, error))
            return -1;
        matcher_remember(matcher, origin->input);
        matcher_note_stored(matcher, end);
    }
    return 0;
}

/* Most trainings leave the columns' roles and the large entities as they were, and then the cells and the
 * counts still hold. */
int stored_matcher_change_model(struct stored_matcher *stored, struct store *store, const struct state *state,
                                struct error *error)
{
    struct matcher *matcher = &stored->matcher;
    uint64_t digest = model_digest(&matcher->model);
    model_close(&matcher->model);
    model_open(&matcher->model, &state->schema);
    if (stored_model_read(store, state, &matcher->model, error))
        return -1;
    if (digest != model_digest(&matcher->model))
        return matcher_read_rows(matcher, error);
    matcher_adopt_model(matcher);
    periods_catch_up(matcher);
    return 0;
}

int stored_matcher_refresh(struct stored_matcher *stored, struct store *store, const struct state *state,
                           struct error *error)
{
    struct matcher *matcher = &stored->matcher;
    if (state->dead != stored->dead &&
        store_list_each(store, KEY_RECORDS, 0, record_store_count(&matcher->store), note_deletion, matcher,
                        error))
        return -1;
    stored->dead = state->dead;
    ledger_free(&matcher->decisions);
    return read_new_records(matcher, store, state, error) ||
                   decisions_load(store, (uint32_t)state->records, &matcher->decisions, error)
               ? -1
               : loader_read_pairs(matcher, store, (uint32_t)state->records, error);
}

static int open_with_model(struct matcher *matcher, struct store *store, const struct state *state,
                           uint32_t threads, struct error *error)
{
    matcher_open(matcher, &state->schema,
                 (struct matcher_settings){.threshold = stored_threshold(state),
                                           .across_inputs = truth_is_across_inputs(state->topology),
                                           .dropped_records = state->dropped,
                                           .threads = threads,
                                           .only_compares = true});
    if (loader_read_model(matcher, store, NULL, error))
        return -1;
    stored_model_tell_conversion(&matcher->model);
    return matcher->has_model ? 0 : stored_model_refuse_missing(state, error);
}

static bool load_snapshot(struct matcher *matcher, const struct snapshot_file *file)
{
    struct snapshot snapshot;
    snapshot_begin_loading(&snapshot, file->path, file->seal, false);
    bool failed = matcher_snapshot(matcher, &snapshot, &(struct error){0});
    return snapshot_end(&snapshot) && !failed;
}

struct stored_matcher *stored_matcher_open(struct store *store, const struct state *state,
                                           const struct snapshot_file *snapshot, uint32_t threads,
                                           struct error *error)
{
    struct stored_matcher *stored = memory_zeroed(1, sizeof *stored);
    stored->dead = state->dead;
    int result = open_with_model(&stored->matcher, store, state, threads, error);
    if (!result && snapshot && *snapshot->path && !load_snapshot(&stored->matcher, snapshot)) {
        matcher_close(&stored->matcher);
        result = open_with_model(&stored->matcher, store, state, threads, error);
    }
    if (!result && !stored_matcher_refresh(stored, store, state, error))
        return stored;
    stored_matcher_close(stored);
    return NULL;
}

void stored_matcher_close(struct stored_matcher *stored)
{
    if (stored)
        matcher_close(&stored->matcher);
    free(stored);
}
