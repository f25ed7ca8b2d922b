#include "bolts/cpf/state.h"

#include <stdio.h>

#include "common/base/numbers.h"
#include "redis/writes.h"

enum figure {
    PERSON_FIELD,
    DOSE_FIELD,
    OPAQUE,
    SURELY_NEW,
    CONFIRMED_REPEATS,
    FALSE_POSITIVES,
    PREDICTED_FALSE_POSITIVES,
    CAPACITY,
    FILTERS,
    FIGURE_COUNT,
};

static const char *const names[FIGURE_COUNT] = {
    "person_field",
    "dose_field",
    "opaque",
    "surely_new",
    "confirmed_repeats",
    "false_positives",
    "predicted_false_positives",
    "capacity",
    "filters",
};

/* A double holds each of them exactly, and 17 digits bring it back unchanged. */
void cpf_figures_write(const struct cpf_figures *figures, struct buffer *writes)
{
    const double values[FIGURE_COUNT] = {
        [PERSON_FIELD] = figures->columns.person,
        [DOSE_FIELD] = figures->columns.dose,
        [OPAQUE] = figures->columns.opaque,
        [SURELY_NEW] = (double)figures->surely_new,
        [CONFIRMED_REPEATS] = (double)figures->confirmed_repeats,
        [FALSE_POSITIVES] = (double)figures->false_positives,
        [PREDICTED_FALSE_POSITIVES] = figures->predicted_false_positives,
        [CAPACITY] = (double)figures->capacity,
        [FILTERS] = (double)figures->filters,
    };
    struct write write = write_begin(writes, WRITE_HSET, KEY_CPF_FIGURES);
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        char text[32];
        snprintf(text, sizeof text, "%.17g", values[i]);
        write_add_text(write, names[i]);
        write_add_text(write, text);
    }
}

static int refuse_figure(size_t index, struct error *error)
{
    return error_set(error, STATUS_FAILED, "the state's %s is damaged at %s", key_name(KEY_CPF_FIGURES),
                     names[index]);
}

static int take_figure(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    (void)length;
    double *values = context;
    if (value)
        values[index] = strtod(value, NULL);
    if (values[index] >= 0 && values[index] <= 0x1p53)
        return 0;
    return refuse_figure(index, error);
}

int cpf_figures_read(struct store *store, const struct schema *schema, struct cpf_figures *figures,
                     struct error *error)
{
    double values[FIGURE_COUNT] = {[PERSON_FIELD] = SCHEMA_NONE, [DOSE_FIELD] = SCHEMA_NONE};
    if (store_hash_get_many(store, KEY_CPF_FIGURES, names, FIGURE_COUNT, take_figure, values, error))
        return -1;
    for (size_t i = PERSON_FIELD; i <= DOSE_FIELD; i++)
        if (values[i] != SCHEMA_NONE && values[i] >= (double)schema->names.count)
            return refuse_figure(i, error);
    *figures = (struct cpf_figures){
        .columns = {(uint32_t)values[PERSON_FIELD], (uint32_t)values[DOSE_FIELD], values[OPAQUE] != 0},
        .surely_new = (uint64_t)values[SURELY_NEW],
        .confirmed_repeats = (uint64_t)values[CONFIRMED_REPEATS],
        .false_positives = (uint64_t)values[FALSE_POSITIVES],
        .predicted_false_positives = values[PREDICTED_FALSE_POSITIVES],
        .capacity = (uint64_t)values[CAPACITY],
        .filters = (uint64_t)values[FILTERS],
    };
    return 0;
}

int cpf_figures_require(struct store *store, const struct schema *schema, struct cpf_figures *figures,
                        struct error *error)
{
    if (cpf_figures_read(store, schema, figures, error))
        return -1;
    if (figures->columns.person == SCHEMA_NONE)
        return error_set(error, STATUS_USAGE,
                         "that state has no CPFs; it needs records with a column of CPFs, which --cpf can "
                         "name, and a topology with a cpf bolt");
    return 0;
}

static int take_holder(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    (void)length;
    uint64_t number = NO_RECORD;
    if (value && (!text_to_u64(value, &number) || number > RECORD_MOST_NUMBER))
        return error_set(error, STATUS_FAILED, "the state's %s is damaged: a value is not a record's number",
                         key_name(KEY_CPF));
    ((uint32_t *)context)[index] = (uint32_t)number;
    return 0;
}

int cpf_holders_read(struct store *store, const char *const *keys, size_t count, uint32_t *holders,
                     struct error *error)
{
    return store_hash_get_many(store, KEY_CPF, keys, count, take_holder, holders, error);
}

struct walk {
    cpf_holder_visitor *visit;
    void *context;
};

static int visit_holder(void *context, const char *key, const char *value, struct error *error)
{
    const struct walk *walk = context;
    uint32_t holder;
    return take_holder(&holder, 0, value, 0, error) ? -1 : walk->visit(walk->context, key, holder, error);
}

int cpf_holders_each(struct store *store, cpf_holder_visitor *visit, void *context, struct error *error)
{
    return store_hash_each(store, KEY_CPF, visit_holder, &(struct walk){visit, context}, error);
}
