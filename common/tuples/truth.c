#include "common/tuples/truth.h"

#define DIGITS "0123456789"
#define SMALL_NUMBER_DIGITS 7
#define SMALL_NUMBERS 10000000

/* The N of rec-N-org or rec-N-dup-K, after any FILE: prefix. Its length is 0 if the id is no such thing. */
static const char *febrl_entity(const char *id, size_t *length)
{
    const char *colon = strrchr(id, ':');
    id = colon ? colon + 1 : id;
    *length = 0;
    if (strncmp(id, "rec-", 4))
        return id;
    const char *number = id + 4, *kind = number + strspn(number, DIGITS);
    if (!strcmp(kind, "-org") ||
        (!strncmp(kind, "-dup-", 5) && kind[5] && !kind[5 + strspn(kind + 5, DIGITS)]))
        *length = (size_t)(kind - number);
    return number;
}

static uint32_t *entry_of_label(struct truth *truth, const char *label, size_t length)
{
    bool is_small_number = length <= SMALL_NUMBER_DIGITS && (*label != '0' || length == 1);
    uint32_t number = 0;
    for (size_t i = 0; is_small_number && i < length; i++) {
        is_small_number = label[i] >= '0' && label[i] <= '9';
        number = 10 * number + (uint32_t)(label[i] - '0');
    }
    if (is_small_number && !truth->by_number)
        truth->by_number = region_zeroed(SMALL_NUMBERS * sizeof *truth->by_number);
    if (is_small_number)
        return &truth->by_number[number];
    number = dictionary_add(&truth->labels, label, length);
    if (number == truth->by_label.count)
        array_push(&truth->by_label, 0);
    return &truth->by_label.items[number];
}

static uint32_t join_entity(struct truth *truth, const char *label, size_t length)
{
    uint32_t *entry = entry_of_label(truth, label, length);
    if (!*entry) {
        array_push(&truth->sizes, 0);
        *entry = (uint32_t)truth->sizes.count;
    }
    truth->true_pairs += truth->sizes.items[*entry - 1]++;
    return *entry - 1;
}

/* Takes back the true pairs that the latest record makes within its own input. */
static void discount_own_input(struct truth *truth, uint32_t entity, uint32_t input)
{
    array_push(&truth->inputs, input);
    if (entity == NO_ENTITY)
        return;
    const uint32_t key[] = {entity, input};
    uint32_t part = dictionary_add(&truth->parts, (const char *)key, sizeof key);
    if (part == truth->part_sizes.count)
        array_push(&truth->part_sizes, 0);
    truth->true_pairs -= truth->part_sizes.items[part]++;
}

void truth_add(struct truth *truth, const struct schema *schema, const struct record *record, uint32_t input)
{
    const char *label = "";
    size_t length = 0;
    if (*record->id && schema->truth != SCHEMA_NONE) {
        label = record->fields[schema->truth];
        length = schema_is_missing(schema, label) ? 0 : strlen(label);
        truth->source = "column";
    } else if (*record->id) {
        label = febrl_entity(record->id, &length);
        truth->has_febrl_ids |= length > 0;
        if (!length && !truth->other_id)
            truth->other_id = memory_format("%s", record->id);
        truth->source = truth->other_id ? NULL : "febrl_ids";
    }
    uint32_t entity = length && truth->source ? join_entity(truth, label, length) : NO_ENTITY;
    array_push(&truth->entities, entity);
    if (truth->across_inputs)
        discount_own_input(truth, entity, input);
}

void truth_free(struct truth *truth)
{
    region_free(truth->by_number, truth->by_number ? SMALL_NUMBERS * sizeof *truth->by_number : 0);
    dictionary_free(&truth->labels);
    array_free(&truth->by_label);
    array_free(&truth->sizes);
    array_free(&truth->entities);
    free(truth->other_id);
    array_free(&truth->inputs);
    dictionary_free(&truth->parts);
    array_free(&truth->part_sizes);
}

const char *truth_stray_id(const struct truth *truth)
{
    return truth->has_febrl_ids ? truth->other_id : NULL;
}

bool truth_counts_pair(const struct truth *truth, uint32_t a, uint32_t b)
{
    return truth->source && truth->entities.items[a] != NO_ENTITY && truth->entities.items[b] != NO_ENTITY &&
           (!truth->across_inputs || truth->inputs.items[a] != truth->inputs.items[b]);
}

void truth_tally_pair(const struct truth *truth, uint32_t a, uint32_t b, struct tally *tally)
{
    if (!truth_counts_pair(truth, a, b))
        return;
    tally->claimed++;
    tally->correct += truth->entities.items[a] == truth->entities.items[b];
}

static struct tally tally_groups(const struct truth *truth, const uint32_t *groups)
{
    uint32_t *sizes = memory_zeroed(truth->entities.count, sizeof *sizes);
    for (size_t record = 0; record < truth->entities.count; record++)
        sizes[groups[record]]++;
    u64_array members = {0};
    for (size_t record = 0; record < truth->entities.count; record++)
        if (truth->entities.items[record] != NO_ENTITY && sizes[groups[record]] > 1)
            array_push(&members, (uint64_t)groups[record] << 32 | truth->entities.items[record]);
    free(sizes);
    sort_u64(members.items, members.count);
    /* `before` counts the pairs that the current member makes with the earlier members of its group. */
    struct tally tally = {0}, before = {0};
    for (size_t i = 1; i < members.count; i++) {
        before.claimed = members.items[i] >> 32 == members.items[i - 1] >> 32 ? before.claimed + 1 : 0;
        before.correct = members.items[i] == members.items[i - 1] ? before.correct + 1 : 0;
        tally.claimed += before.claimed;
        tally.correct += before.correct;
    }
    array_free(&members);
    return tally;
}

static struct tally tally_within_inputs(const struct truth *truth, const uint32_t *clusters)
{
    struct dictionary parts = {0};
    uint32_t *groups = memory_zeroed(truth->inputs.count, sizeof *groups);
    for (size_t record = 0; record < truth->inputs.count; record++) {
        const uint32_t key[] = {clusters[record], truth->inputs.items[record]};
        groups[record] = dictionary_add(&parts, (const char *)key, sizeof key);
    }
    struct tally tally = tally_groups(truth, groups);
    dictionary_free(&parts);
    free(groups);
    return tally;
}

struct tally truth_tally_clusters(const struct truth *truth, const uint32_t *clusters)
{
    if (!truth->source)
        return (struct tally){0};
    struct tally all = tally_groups(truth, clusters);
    struct tally within = truth->across_inputs ? tally_within_inputs(truth, clusters) : (struct tally){0};
    return (struct tally){all.claimed - within.claimed, all.correct - within.correct};
}

static json_t *share(uint64_t part, uint64_t whole)
{
    return whole ? json_real((double)part / (double)whole) : json_null();
}

json_t *truth_quality(const struct truth *truth, struct tally tally)
{
    if (!truth->source)
        return json_null();
    return json_pack("{ss sb so so so sI sI sI}", "truth", truth->source, "across_inputs",
                     truth->across_inputs, "precision", share(tally.correct, tally.claimed), "recall",
                     share(tally.correct, truth->true_pairs), "f1",
                     share(2 * tally.correct, tally.claimed + truth->true_pairs), "claimed_pairs",
                     (json_int_t)tally.claimed, "correct_pairs", (json_int_t)tally.correct, "true_pairs",
                     (json_int_t)truth->true_pairs);
}
