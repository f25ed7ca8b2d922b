#include "matching/matcher/matcher.h"

#include "common/base/prefetch.h"
#include "matching/matcher/judge.h"

void matcher_open(struct matcher *matcher, const struct schema *schema, struct matcher_settings settings)
{
    *matcher = (struct matcher){.settings = settings, .novel_from = NO_RECORD};
    for (uint32_t column = 0; column < schema->evidence.count; column++)
        array_push(&matcher->unseen, column);
    model_open(&matcher->model, schema);
}

static void drop_cells(struct matcher *matcher)
{
    index_close(&matcher->index);
    records_close(&matcher->records);
    reading_close(&matcher->reading);
}

void matcher_close(struct matcher *matcher)
{
    drop_cells(matcher);
    model_close(&matcher->model);
    rows_free(&matcher->rows);
    graph_free(&matcher->kept);
    ledger_free(&matcher->decisions);
    array_free(&matcher->unseen);
    array_free(&matcher->announced);
    array_free(&matcher->others);
    array_free(&matcher->in_hand);
}

static void rescale(struct matcher *matcher)
{
    const struct rows *rows = &matcher->rows;
    matcher->records.scale = rows->held_count ? (double)rows->live_count / rows->held_count : 1;
}

/* Gives the next record its cells. Returns whether it is there. */
static bool read_row(struct matcher *matcher, uint32_t record)
{
    const char *values[RECORD_MOST_FIELDS];
    struct cell cells[MOST_FACTS];
    bool is_there = rows_have(&matcher->rows, record);
    if (is_there) {
        rows_get(&matcher->rows, record, values, matcher->model.profile.column_count);
        reading_read(&matcher->reading, values, cells);
    }
    records_add(&matcher->records, is_there ? cells : NULL);
    rescale(matcher);
    return is_there;
}

/* Counts the record that has just been read, and indexes it if it is this shard's. Each of the two tasks
 * works while the other waits for memory. */
static void count_and_index(struct matcher *matcher, uint32_t record)
{
    bool is_own = matcher_owns(matcher, record);
    if (is_own)
        index_prepare(&matcher->index, record);
    records_count_last(&matcher->records);
    if (is_own)
        index_add(&matcher->index, record);
}

void matcher_read_rows(struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    drop_cells(matcher);
    reading_open(&matcher->reading, &model->profile, &model->facts, &model->words);
    records_open(&matcher->records, &model->facts);
    index_open(&matcher->index, &matcher->records, &matcher->rows, &model->words);
    matcher->has_model = true;
    for (uint32_t record = 0; record < rows_count(&matcher->rows); record++)
        if (read_row(matcher, record))
            count_and_index(matcher, record);
}

/* `is_unlearnt` says that the record came after the last lesson. */
static void note_first_values(struct matcher *matcher, const struct record *record, bool is_unlearnt)
{
    const struct schema *schema = matcher->model.profile.schema;
    u32_array *unseen = &matcher->unseen;
    for (size_t i = unseen->count; i--;) {
        if (schema_is_missing(schema, record->fields[schema->evidence.items[unseen->items[i]]]))
            continue;
        unseen->items[i] = unseen->items[--unseen->count];
        if (matcher->has_model && !matcher->model.fixed && is_unlearnt)
            matcher->novel_from = min_u32(matcher->novel_from, record->number);
    }
}

static void release(struct matcher *matcher, uint32_t record)
{
    if (!rows_have(&matcher->rows, record) || matcher_needs(matcher, record))
        return;
    rows_let_go(&matcher->rows, record);
    if (record < records_count(&matcher->records))
        records_delete(&matcher->records, record);
    rescale(matcher);
}

void matcher_release_all(struct matcher *matcher)
{
    for (uint32_t record = rows_count(&matcher->rows); matcher->settings.shard.others && record--;)
        release(matcher, record);
}

static void file_row(struct matcher *matcher, uint32_t record)
{
    if (matcher->has_model && read_row(matcher, record) && matcher_needs(matcher, record))
        count_and_index(matcher, record);
}

void matcher_remember(struct matcher *matcher, const struct record *record, uint32_t input)
{
    note_first_values(matcher, record,
                      matcher->settings.dropped_records + record->number >= matcher->model.records);
    rows_add(&matcher->rows, matcher->model.profile.schema, record, input);
    release(matcher, record->number);
    file_row(matcher, record->number);
}

void matcher_expect(const struct matcher *matcher, uint32_t candidate)
{
    if (candidate >= records_count(&matcher->records))
        return;
    records_prefetch_place(&matcher->records, candidate);
    prefetch(&matcher->rows.inputs.items[candidate]);
    if (candidate < matcher->kept.newest.count)
        prefetch(&matcher->kept.newest.items[candidate]);
}

static void prefetch_candidates(const struct matcher *matcher, const u32_array *candidates)
{
    for (size_t i = 0; i < candidates->count && matcher->has_model; i++) {
        matcher_expect(matcher, candidates->items[i]);
        records_prefetch(&matcher->records, candidates->items[i]);
    }
}

/* Adds the record's pairs to the kept ones, not yet judged, since each one's lead depends on the rest. */
static void keep_candidates(struct matcher *matcher, uint32_t record, const u32_array *candidates,
                            bool across_inputs)
{
    u32_array *others = &matcher->others;
    others->count = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (rows_have(&matcher->rows, candidates->items[i]))
            array_push(others, candidates->items[i]);
    if (matcher->has_model)
        index_search(&matcher->index, record, across_inputs, others);
    sort_u32(others->items, others->count);
    others->count = unique_u32(others->items, others->count);
    prefetch_candidates(matcher, others);
    for (size_t i = 0; i < others->count; i++)
        judge_consider(matcher, others->items[i], record);
}

/* Judges the kept pairs from `first` on, and moves to `in_hand` those that are worth keeping. */
static void judge_candidates(struct matcher *matcher, const struct model *model, size_t first, bool keeps_all)
{
    matcher->in_hand.count = matcher->glance.record = 0;
    for (size_t i = first; i < matcher->kept.edges.count; i++) {
        struct match pair = matcher->kept.edges.items[i].match;
        if (judge_pair(matcher, model, &pair) || keeps_all)
            array_push(&matcher->in_hand, pair);
    }
    graph_truncate(&matcher->kept, first);
}

static void say_kept(const struct matcher *matcher, size_t first, struct buffer *said)
{
    for (size_t i = first; i < matcher->kept.edges.count; i++)
        if (matcher->kept.edges.items[i].match.kind != MATCH_NONE)
            buffer_append(said, &matcher->kept.edges.items[i].match, sizeof(struct match));
}

void matcher_add(struct matcher *matcher, const struct record *record, uint32_t input,
                 const u32_array *candidates, struct buffer *said)
{
    size_t first = matcher->kept.edges.count;
    prefetch_candidates(matcher, candidates);
    note_first_values(matcher, record, true);
    rows_add(&matcher->rows, matcher->model.profile.schema, record, input);
    if (matcher->settings.shard.index && record->number < matcher->settings.warm_up)
        release(matcher, record->number); /* it has nothing to be compared with here */
    file_row(matcher, record->number);
    if (!rows_have(&matcher->rows, record->number))
        return;
    keep_candidates(matcher, record->number, candidates, matcher->settings.across_inputs);
    if (!matcher->has_model)
        return;
    /* An early model knows too little to say which pairs are hopeless. */
    judge_candidates(matcher, &matcher->model, first,
                     !matcher->model.fixed && matcher_arrivals(matcher) <= matcher->settings.warm_up);
    for (size_t i = 0; i < matcher->in_hand.count; i++)
        matcher_keep(matcher, matcher->in_hand.items[i]);
    judge_partners(matcher, record->number);
    say_kept(matcher, first, said);
    release(matcher, record->number);
}

void matcher_look_up(struct matcher *matcher, const struct record *record, const u32_array *candidates,
                     struct buffer *said)
{
    /* Someone who asks for a record expects it to be there, however few duplicates the state has. */
    struct model hopeful = matcher->model;
    hopeful.partners = hopeful.partners > 0 ? hopeful.partners : 0;
    for (struct rival *rival = hopeful.rivals; rival < hopeful.rivals + RIVAL_COUNT; rival++)
        rival->prior = rival->prior > 0 ? rival->prior : 0;

    size_t first = matcher->kept.edges.count;
    uint32_t number = rows_count(&matcher->rows);
    rows_add(&matcher->rows, matcher->model.profile.schema, record, matcher->rows.last_input);
    if (read_row(matcher, number)) {
        records_count_last(&matcher->records);
        keep_candidates(matcher, number, candidates, false);
    }
    judge_candidates(matcher, &hopeful, first, false);
    for (size_t i = 0; i < matcher->in_hand.count; i++) {
        matcher->in_hand.items[i].later = record->number;
        if (matcher->in_hand.items[i].kind == MATCH_LINK)
            buffer_append(said, &matcher->in_hand.items[i], sizeof(struct match));
    }
    records_take_back(&matcher->records);
    rows_take_back(&matcher->rows);
    rescale(matcher);
}

void matcher_delete(struct matcher *matcher, uint32_t record, struct buffer *said)
{
    bool has_cells = matcher->has_model && rows_have(&matcher->rows, record);
    rows_delete(&matcher->rows, record);
    rescale(matcher);
    if (!has_cells)
        return;
    size_t first = matcher->kept.edges.count;
    if (matcher_owns(matcher, record))
        index_remove(&matcher->index, record);
    records_delete(&matcher->records, record);
    judge_survivors(matcher, record);
    say_kept(matcher, first, said);
}
