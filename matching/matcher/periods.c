#include "matching/matcher/periods.h"

#define SMALL_PART 64

static uint32_t period_length(const struct matcher *matcher)
{
    uint64_t length = ((uint64_t)1 << floor_log2(matcher_arrivals(matcher) | 1)) / SMALL_PART;
    return (uint32_t)min_size(max_size(length, 1), LONGEST_PERIOD);
}

static uint32_t place_in_period(const struct matcher *matcher)
{
    return (uint32_t)matcher_arrivals(matcher) & (period_length(matcher) - 1);
}

bool periods_at_start(const struct matcher *matcher)
{
    return !place_in_period(matcher);
}

/* How many live records the counts should leave out. */
static uint32_t lag_of(const struct matcher *matcher)
{
    uint64_t arrivals = matcher_arrivals(matcher),
             trained_at = matcher->model.fixed ? 0 : matcher->model.records;
    return (uint32_t)min_size(min_u32(place_in_period(matcher), matcher->store.live_count / SMALL_PART),
                              arrivals - min_size(trained_at, arrivals));
}

uint32_t periods_room(const struct matcher *matcher)
{
    return min_u32(period_length(matcher) - place_in_period(matcher),
                   matcher->store.live_count / SMALL_PART - lag_of(matcher) + 1);
}

void periods_set_standard(struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    matcher->standard =
        standard_of(model, &matcher->counts, priors_of_stored(model, counts_population(&matcher->counts)),
                    matcher->settings.threshold);
    for (uint32_t thread = 0; thread < thread_pool_size(matcher->pool); thread++)
        prefilter_set(&matcher->workspaces[thread]->prefilter, &matcher->standard);
}

/* Counts on until the counts stand for so many live records. */
static void count_up_to(struct matcher *matcher, uint32_t wanted)
{
    struct record_store *store = &matcher->store;
    uint32_t live = matcher->counts.live;
    while (live < wanted) {
        uint32_t numbers[LONGEST_PERIOD];
        packed_record records[LONGEST_PERIOD];
        bool are_copies[LONGEST_PERIOD];
        size_t count = 0;
        for (; live < wanted && count < LONGEST_PERIOD; matcher->counted_end++) {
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
    uint32_t wanted = matcher->store.live_count - lag_of(matcher);
    if (!matcher->has_model || matcher->counts.live == wanted)
        return;
    for (; matcher->counts.live > wanted; matcher->counted_end--)
        periods_uncount(matcher, matcher->counted_end - 1);
    count_up_to(matcher, wanted);
}

void periods_count_all(struct matcher *matcher)
{
    count_up_to(matcher, matcher->store.live_count);
}

void periods_uncount(struct matcher *matcher, uint32_t record)
{
    if (record >= matcher->counted_end || !record_is(&matcher->store, record, RECORD_LIVE))
        return;
    if (record_is(&matcher->store, record, RECORD_COUNTED))
        counts_remove(&matcher->counts, record_store_get(&matcher->store, record));
    record_unmark(&matcher->store, record, RECORD_COUNTED | RECORD_COPY);
    counts_set_live(&matcher->counts, matcher->counts.live - 1);
    periods_set_standard(matcher);
}
