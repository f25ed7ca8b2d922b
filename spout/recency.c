#include "spout/recency.h"

#include <math.h>

#include "spout/named_sources.h"
#include "spout/times.h"

void recency_free(struct recency *recency)
{
    array_free(&recency->times);
    array_free(&recency->votes);
}

static int64_t *votes_of(struct recency *recency, const char *id)
{
    const struct spout_settings *own = named_source_of_id(recency->spout, id);
    size_t place = 0;
    for (const struct spout_settings *source = recency->spout; source != own; source = source->next)
        place++;
    while (recency->votes.count <= place)
        array_push(&recency->votes, 0);
    return &recency->votes.items[place];
}

void recency_add(struct recency *recency, const struct id_table *ids, const struct id_holder *holder,
                 const struct record *record)
{
    if (!recency->read)
        return;
    uint32_t place = id_table_place(ids, holder);
    while (recency->times.count <= place)
        array_push(&recency->times, {0});
    recency->times.items[place] = recency->read(record->fields[recency->field]);
    *votes_of(recency, record->id) += recency->times.items[place].month_first_vote;
}

void recency_remove(struct recency *recency, const struct id_table *ids, const struct id_holder *holder)
{
    if (recency->read)
        *votes_of(recency, id_table_id(ids, holder)) -= recency_of(recency, ids, holder).month_first_vote;
}

struct written_at recency_of(const struct recency *recency, const struct id_table *ids,
                             const struct id_holder *holder)
{
    return recency->times.items[id_table_place(ids, holder)];
}

bool recency_is_before(struct recency *recency, const struct record *record, struct written_at other)
{
    struct written_at given = recency->read(record->fields[recency->field]);
    bool month_first = *votes_of(recency, record->id) + given.month_first_vote > 0;
    double time = month_first ? given.month_first : given.day_first;
    double other_time = month_first ? other.month_first : other.day_first;
    /* A mistyped year would otherwise keep out the row that corrects it, and every later one. */
    bool is_mistyped = times_is_in_the_future(other_time) && !times_is_in_the_future(time);
    return isfinite(time) && time < other_time && !is_mistyped;
}
