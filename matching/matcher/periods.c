#include "matching/matcher/periods.h"

void periods_set_standard(struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    matcher->standard =
        standard_of(model, &matcher->counts, priors_of_stored(model, counts_population(&matcher->counts)),
                    matcher->settings.threshold);
    for (uint32_t thread = 0; thread < thread_pool_size(matcher->pool); thread++)
        prefilter_set(&matcher->workspaces[thread]->prefilter, &matcher->standard);
}

static void count_up_to(struct matcher *matcher, uint32_t end)
{
    struct record_store *store = &matcher->store;
    uint32_t live = matcher->counts.live;
    while (matcher->counted_end < end) {
        uint32_t numbers[LONGEST_PERIOD];
        packed_record records[LONGEST_PERIOD];
        bool are_copies[LONGEST_PERIOD];
        size_t count = 0;
        for (; matcher->counted_end < end && count < LONGEST_PERIOD; matcher->counted_end++) {
            uint32_t record = matcher->counted_end;
            live += record_is(store, record, RECORD_LIVE);
            if (record_is(store, record, RECORD_HELD) && matcher_counts(matcher, record)) {
                numbers[count] = record;
                records[count++] = record_store_get(store, record);
            }
        }
        counts_add(&matcher->counts, records, count, are_copies, matcher->pool);
        for (size_t i = 0; i < count; i++)
            record_mark(store, numbers[i], RECORD_COUNTED | (are_copies[i] ? RECORD_COPY : 0));
    }
    counts_set_live(&matcher->counts, live);
    periods_set_standard(matcher);
}

void periods_catch_up(struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    uint64_t count = record_store_count(&matcher->store), dropped = matcher->settings.dropped_records;
    uint64_t trained_at = model->fixed || model->records < dropped ? 0 : model->records - dropped;
    uint32_t end = (uint32_t)min_size(count, max_size(period_start((uint32_t)count), trained_at));
    if (matcher->has_model && end > matcher->counted_end)
        count_up_to(matcher, end);
}

void periods_count_all(struct matcher *matcher)
{
    count_up_to(matcher, record_store_count(&matcher->store));
}

void periods_uncount(struct matcher *matcher, uint32_t record)
{
    if (record >= matcher->counted_end || !record_is(&matcher->store, record, RECORD_LIVE))
        return;
    if (record_is(&matcher->store, record, RECORD_COUNTED))
        counts_remove(&matcher->counts, record_store_get(&matcher->store, record));
    counts_set_live(&matcher->counts, matcher->counts.live - 1);
    periods_set_standard(matcher);
}
