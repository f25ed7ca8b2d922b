#include "redis/renumbering.h"

#include "redis/ages.h"
#include "redis/decisions.h"

static int refuse_damaged(enum key key, struct error *error)
{
    return error_set(
        error, STATUS_FAILED,
        "the state is damaged: its %s and its count of records do not fit; restore it from a backup",
        key_name(key));
}

static int note_fate(void *plan, size_t number, const char *row, size_t length, struct error *error)
{
    (void)row, (void)error;
    ((struct renumbering *)plan)->fates[number] = length ? FATE_LIVE : FATE_DROPPED;
    return 0;
}

static void spare(struct renumbering *plan, uint32_t number)
{
    if (plan->fates[number] == FATE_DROPPED)
        plan->fates[number] = FATE_SPARED;
}

static int spare_inputs(struct renumbering *plan, const struct state *state, struct error *error)
{
    for (size_t i = 0; i < state->origins.count; i++)
        if (state->origins.items[i].input >= state->inputs ||
            state->origins.items[i].first_record >= state->records)
            return refuse_damaged(KEY_ORIGINS, error);
    bool *has_number = memory_zeroed(state->inputs + 1, sizeof *has_number);
    for (uint32_t number = 0; number < state->records; number++)
        has_number[state_origin_of(state, number)->input] |= plan->fates[number] != FATE_DROPPED;
    for (size_t i = state->origins.count; i--;) {
        const struct origin *origin = &state->origins.items[i];
        if (!has_number[origin->input])
            spare(plan, origin->first_record);
        has_number[origin->input] = true;
    }
    free(has_number);
    return 0;
}

static int spare_audited(struct renumbering *plan, const struct state *state, struct error *error)
{
    if (plan->audit.records > state->records)
        return refuse_damaged(KEY_AUDIT, error);
    for (size_t i = 0; i < plan->audit.draws.count; i++) {
        spare(plan, plan->audit.draws.items[i].earlier);
        spare(plan, plan->audit.draws.items[i].later);
    }
    return 0;
}

/* Leaves 1 in `new_ages` for each age that stays, and 0 for the rest. */
static int mark_ages(struct renumbering *plan, const struct state *state, struct error *error)
{
    const struct baseline *baseline = &plan->baseline;
    uint32_t *stays = array_extend(&plan->new_ages, state->records);
    memset(stays, 0, state->records * sizeof *stays);
    for (uint32_t number = 0; number < state->records; number++) {
        if (ages_of(&plan->ages, number) >= state->records)
            return refuse_damaged(KEY_AGES, error);
        stays[ages_of(&plan->ages, number)] |= plan->fates[number] == FATE_LIVE;
    }
    for (uint32_t age = 0; age < baseline->clusters.count; age++)
        if (baseline->clusters.items[age] != age)
            stays[age] = stays[baseline->clusters.items[age]] = 1;
    for (size_t i = 0; i < baseline->departed_ages.count; i++)
        stays[baseline->departed_ages.items[i]] = 1;
    return 0;
}

static void spare_for_baseline(struct renumbering *plan, uint32_t boundary)
{
    int64_t lacking = 0;
    for (uint32_t i = 0; i < boundary; i++)
        lacking += (int64_t)plan->new_ages.items[i] - (plan->fates[i] != FATE_DROPPED);
    for (uint32_t number = 0; lacking > 0; number++) {
        lacking -= plan->fates[number] == FATE_DROPPED;
        spare(plan, number);
    }
}

/* An age is often a number that is dropped, so the ages are counted off by themselves. */
static void count_off(struct renumbering *plan, const struct state *state)
{
    uint32_t kept = 0, next_age = 0;
    for (uint32_t i = 0; i < state->records; i++) {
        if (i == state->baseline_records)
            next_age = kept;
        array_push(&plan->places, kept);
        kept += plan->fates[i] != FATE_DROPPED;
        uint32_t stays = plan->new_ages.items[i];
        plan->new_ages.items[i] = next_age;
        next_age += stays;
    }
    array_push(&plan->places, kept);
}

int renumbering_plan(struct renumbering *plan, struct store *store, const struct state *state,
                     struct error *error)
{
    plan->fates = memory_zeroed(state->records, sizeof *plan->fates);
    if (store_list_each(store, KEY_RECORDS, 0, state->records, note_fate, plan, error) ||
        ages_load(store, &plan->ages, error) || baseline_load(store, state, &plan->baseline, error) ||
        decisions_load_audit(store, &plan->audit, error) || spare_audited(plan, state, error) ||
        spare_inputs(plan, state, error) || mark_ages(plan, state, error))
        return -1;
    spare_for_baseline(plan, (uint32_t)state->baseline_records);
    count_off(plan, state);
    return 0;
}

void renumbering_free(struct renumbering *plan)
{
    free(plan->fates);
    array_free(&plan->places);
    array_free(&plan->new_ages);
    ages_free(&plan->ages);
    baseline_free(&plan->baseline);
    audit_free(&plan->audit);
}
