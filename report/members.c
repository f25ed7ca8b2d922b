#include "report/members.h"

#include "redis/rows.h"

/* A record that is kept until the last record of its cluster has been read. */
struct waiting {
    size_t start;      /* of its packed fields */
    uint32_t previous; /* the cluster's record before it: its place in `waiting` plus one, or 0 */
    uint32_t number, place;
};

struct walk {
    const struct results *results;
    cluster_visitor *visit;
    void *context;
    struct buffer packed;
    ARRAY(struct waiting) waiting;
    uint32_t *newest; /* each cluster's last waiting record, numbered as `previous` is */
    /* For the cluster in hand. */
    u64_array by_age;
    ARRAY(struct member) members;
    ARRAY(const char *) fields;
};

static struct member member_of(const struct results *results, uint32_t record, const char *const *fields)
{
    const struct origin *origin = state_origin_of(results->state, record);
    return (struct member){record, results_id(results, record), fields, origin->input_name,
                           origin->is_reference};
}

static void visit_waiting(struct walk *walk, uint32_t cluster)
{
    const struct waiting *waiting = walk->waiting.items;
    walk->by_age.count = 0;
    for (uint32_t at = walk->newest[cluster]; at; at = waiting[at - 1].previous)
        array_push(&walk->by_age,
                   (uint64_t)ages_of(&walk->results->ages, waiting[at - 1].number) << 32 | (at - 1));
    size_t count = walk->by_age.count, field_count = walk->results->state->schema.names.count;
    sort_u64(walk->by_age.items, count);
    struct member *members = array_reserve(&walk->members, count);
    const char **fields = array_reserve(&walk->fields, count * field_count);
    for (size_t i = 0; i < count; i++) {
        const struct waiting *record = &waiting[(uint32_t)walk->by_age.items[i]];
        members[i] = member_of(walk->results, record->number, fields);
        const char *text = walk->packed.bytes + record->start;
        for (size_t field = 0; field < field_count; field++, text += strlen(text) + 1)
            *fields++ = text;
    }
    walk->visit(walk->context, members, count);
}

static int take_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct walk *walk = context;
    const struct results *results = walk->results;
    if (!results_lists(results, record->number))
        return 0;
    uint32_t cluster = results->oldest.items[record->number], previous = walk->newest[cluster];
    if (results->sizes.items[cluster] == 1) {
        struct member alone = member_of(results, record->number, record->fields);
        walk->visit(walk->context, &alone, 1);
        return 0;
    }
    uint32_t place = previous ? walk->waiting.items[previous - 1].place + 1 : 0;
    array_push(&walk->waiting, (struct waiting){walk->packed.size, previous, record->number, place});
    walk->newest[cluster] = (uint32_t)walk->waiting.count;
    for (size_t field = 0; field < results->state->schema.names.count; field++)
        buffer_append(&walk->packed, record->fields[field], strlen(record->fields[field]) + 1);
    if (place + 1 == results->sizes.items[cluster])
        visit_waiting(walk, cluster);
    return 0;
}

int members_each_cluster(const struct results *results, cluster_visitor *visit, void *context,
                         struct error *error)
{
    const struct state *state = results->state;
    struct walk walk = {results, visit, context,
                        .newest = memory_zeroed(state->records + 1, sizeof *walk.newest)};
    int result =
        rows_each_record(results->store, &state->schema, 0, state->records, take_record, &walk, error);
    free(walk.newest);
    buffer_free(&walk.packed);
    array_free(&walk.waiting);
    array_free(&walk.by_age);
    array_free(&walk.members);
    array_free(&walk.fields);
    return result;
}
