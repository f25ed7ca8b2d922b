#include "matching/model/json.h"

#include <jansson.h>
#include <strings.h>

#include "matching/model/beliefs.h"

#define MOST_BITS 100
#define LEVEL(level) (1u << (level))
/* Every model has these. A level that a file does not name weighs nothing. */
#define FIRST_LEVELS                                                                                         \
    (LEVEL(LEVEL_EQUAL) | LEVEL(LEVEL_ONE_EDIT) | LEVEL(LEVEL_TWO_EDITS) | LEVEL(LEVEL_CONTAINED) |          \
     LEVEL(LEVEL_MOST_WORDS) | LEVEL(LEVEL_SIMILAR) | LEVEL(LEVEL_SWAPPED) | LEVEL(LEVEL_SOME_WORDS) |       \
     LEVEL(LEVEL_DIFFERENT))

static json_t *bits_to_json(int weight)
{
    return json_real((double)weight / BIT);
}

static json_t *levels_to_json(const level_weights weights, enum fact_kind kind)
{
    json_t *levels = json_object();
    for (int level = 0; level < (kind == FACT_LEAD ? LEVEL_COUNT : LEVEL_BEST_BY_FAR); level++)
        if (weights[level] != MODEL_NO_LIMIT)
            json_object_set_new(levels, level_names[level], bits_to_json(weights[level]));
    return levels;
}

/* The nearest of the four kinds that report.json has always had. */
static const char *plain_kind(enum fact_kind kind)
{
    if (kind == FACT_BIRTH || kind == FACT_DATE)
        return "date";
    if (kind == FACT_SEX || kind == FACT_SUFFIX || kind == FACT_EXACT || kind == FACT_DECISIVE)
        return "exact";
    bool has_digits = (kind >= FACT_PHONE && kind <= FACT_MODEL) || kind == FACT_AGE || kind == FACT_ID ||
                      kind == FACT_NUMBER || kind == FACT_CODE;
    return has_digits ? "code" : "text";
}

static json_t *fact_to_json(const struct model *model, uint32_t number)
{
    const struct fact *fact = &model->facts.list.items[number];
    json_t *limits = json_object(), *against = json_object();
    for (size_t i = 0; i < model->dependences.count; i++) {
        const struct dependence *dependence = &model->dependences.items[i];
        if (dependence->fact == number)
            json_object_set_new(limits, model->facts.list.items[dependence->given].name,
                                levels_to_json(dependence->limits, fact->kind));
    }
    for (enum rival_kind rival = 0; rival < RIVAL_COUNT; rival++)
        if (model->rivals[rival].weights)
            json_object_set_new(against, rival_names[rival],
                                levels_to_json(model->rivals[rival].weights[number], fact->kind));
    return json_pack("{ss ss ss so so so sb sb so so}", "name", fact->name, "fact",
                     fact_kind_names[fact->kind], "kind", plain_kind(fact->kind), "weights",
                     levels_to_json(model->weights[number].weights, fact->kind), "usual_rarity",
                     bits_to_json(model->weights[number].usual_rarity), "scale", bits_to_json(fact->scale),
                     "decisive", !fact->is_part && model->profile.columns[*fact->columns.items].decisive,
                     "personal", fact_is_personal(fact->kind), "limits_given", limits, "against", against);
}

static json_t *role_to_json(const struct profile *profile, uint32_t number)
{
    const struct column *column = &profile->columns[number];
    json_t *fillers = json_array();
    for (size_t i = 0; i < column->fillers.count; i++)
        json_array_append_new(fillers, json_integer(column->fillers.items[i]));
    return json_pack("{ss ss sb sb ss so so sb}", "name", profile_column_name(profile, number), "role",
                     role_names[column->role], "settled", column->settled, "month_first", column->month_first,
                     "joins", profile_column_name(profile, column->joins), "filler_hashes", fillers, "scale",
                     bits_to_json(column->scale), "decisive", column->decisive);
}

void model_write(const struct model *model, struct buffer *out)
{
    json_t *roles = json_array(), *facts = json_array(), *counts = json_array(), *rivals = json_object(),
           *words = json_object();
    for (uint32_t column = 0; column < model->profile.column_count; column++)
        json_array_append_new(roles, role_to_json(&model->profile, column));
    for (uint32_t fact = 0; fact < facts_count(&model->facts); fact++)
        if (facts_kind(&model->facts, fact) != FACT_DECISIVE)
            json_array_append_new(facts, fact_to_json(model, fact));
    for (size_t bin = 0; bin < MODEL_HISTOGRAM_BINS; bin++)
        json_array_append_new(counts, json_integer(model->histogram[bin]));
    for (enum rival_kind kind = 0; kind < RIVAL_COUNT; kind++)
        if (model->rivals[kind].weights)
            json_object_set_new(rivals, rival_names[kind],
                                json_pack("{so so}", "prior", bits_to_json(model->rivals[kind].prior),
                                          "moved", bits_to_json(model->rivals[kind].moved)));
    for (enum word_list list = 0; list < WORD_LIST_COUNT; list++)
        if (model->words.added[list].size)
            json_object_set_new(words, word_list_name(list),
                                json_stringn(model->words.added[list].bytes, model->words.added[list].size));
    const struct rival *relative = &model->rivals[RIVAL_RELATIVE];
    json_t *root = json_pack(
        "{si sb sI sI ss sb so so so so so so so s{si si so}}", "doppel_model", MODEL_FORMAT, "fixed",
        model->fixed, "records", (json_int_t)model->records, "links", (json_int_t)model->links, "entity",
        entity_names[model->profile.entity], "entity_settled", model->profile.entity_settled, "roles", roles,
        "words", words, "partners", bits_to_json(model->partners), "moved", bits_to_json(model->moved),
        "household_prior", bits_to_json(relative->weights ? relative->prior : 0), "rivals", rivals, "columns",
        facts, "histogram", "from", MODEL_HISTOGRAM_FROM, "step", MODEL_HISTOGRAM_STEP, "counts", counts);
    if (model->correction.weights)
        json_object_set_new(root, "correction", correction_to_json(&model->correction, &model->facts));
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    buffer_format(out, "%s\n", text);
    free(text);
    json_decref(root);
}

static const char *text_member(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static int read_bits(const json_t *object, const char *key, int *weight, struct error *error)
{
    const json_t *value = json_object_get(object, key);
    if (!json_is_number(value) || fabs(json_number_value(value)) > MOST_BITS)
        return error_set(error, STATUS_USAGE, "\"%s\" must be a number from -%d to %d", key, MOST_BITS,
                         MOST_BITS);
    *weight = (int)lround(json_number_value(value) * BIT);
    return 0;
}

/* Those that are neither named nor `required` keep their value. */
static int read_levels(const json_t *levels, unsigned required, level_weights weights, struct error *error)
{
    for (int level = 0; level < LEVEL_COUNT; level++)
        if ((required & LEVEL(level) || json_object_get(levels, level_names[level])) &&
            read_bits(levels, level_names[level], &weights[level], error))
            return -1;
    return 0;
}

/* Format 1 has no roles, and gives each column's kind beside its weights. */
static int read_role(struct model *model, uint32_t number, const json_t *json, struct error *error)
{
    struct column *column = &model->profile.columns[number];
    bool has_roles = model->format > 1;
    if (role_parse(text_member(json, has_roles ? "role" : "kind"), has_roles ? ROLE_NONE : ROLE_TEXT,
                   &column->role, error) ||
        read_bits(json, "scale", &column->scale, error) ||
        (has_roles &&
         profile_find_column(&model->profile, text_member(json, "joins"), &column->joins, error)))
        return -1;
    if (column->scale < 0 || column->scale > MOST_SCALE * 100)
        return error_set(error, STATUS_USAGE, "\"scale\" must be from 0 to %d", MOST_SCALE);
    column->settled = json_is_true(json_object_get(json, "settled"));
    column->month_first = json_is_true(json_object_get(json, "month_first"));
    column->decisive = json_is_true(json_object_get(json, "decisive"));
    const json_t *fillers = json_object_get(json, "filler_hashes");
    for (size_t i = 0; i < json_array_size(fillers); i++)
        column_add_filler(column, (uint32_t)json_integer_value(json_array_get(fillers, i)));
    return 0;
}

static int read_roles(struct model *model, const json_t *roles, struct error *error)
{
    struct profile *profile = &model->profile;
    bool seen[RECORD_MOST_FIELDS] = {0};
    for (size_t i = 0; i < json_array_size(roles); i++) {
        const json_t *json = json_array_get(roles, i);
        uint32_t column;
        if (profile_find_column(profile, text_member(json, "name"), &column, error))
            return -1;
        if (read_role(model, column, json, error))
            return error_wrap(error, "column \"%s\"", text_member(json, "name"));
        seen[column] = true;
    }
    for (uint32_t column = 0; column < profile->column_count; column++)
        if (!seen[column])
            return error_set(
                error, STATUS_USAGE,
                "it has no column \"%s\"; leave that out with --ignore, or train a model with it",
                profile_column_name(profile, column));
    return 0;
}

static int find_fact(const struct model *model, const char *name, uint32_t *fact, struct error *error)
{
    for (*fact = 0; *fact < facts_count(&model->facts); ++*fact)
        if (!strcasecmp(model->facts.list.items[*fact].name, name))
            return 0;
    return error_set(error, STATUS_USAGE, "it weighs \"%s\", which its roles do not give; train it again",
                     name);
}

/* Format 1 knows one rival, the household, against which only the personal columns count. */
static int read_rival_weights(struct model *model, uint32_t fact, const json_t *json, struct error *error)
{
    if (model->format == 1 && json_is_true(json_object_get(json, "personal")))
        memcpy(model_add_rival(model, RIVAL_RELATIVE)->weights[fact], model->weights[fact].weights,
               sizeof(level_weights));
    for (enum rival_kind kind = 0; kind < RIVAL_COUNT && model->format > 1; kind++)
        if (model->rivals[kind].weights &&
            read_levels(json_object_get(json_object_get(json, "against"), rival_names[kind]), 0,
                        model->rivals[kind].weights[fact], error))
            return -1;
    return 0;
}

static int read_fact(struct model *model, const json_t *json, struct error *error)
{
    uint32_t fact;
    if (find_fact(model, text_member(json, "name"), &fact, error) ||
        read_bits(json, "usual_rarity", &model->weights[fact].usual_rarity, error) ||
        read_levels(json_object_get(json, "weights"), FIRST_LEVELS, model->weights[fact].weights, error))
        return -1;
    const char *given;
    json_t *limits;
    json_object_foreach(json_object_get(json, "limits_given"), given, limits)
    {
        struct dependence dependence = {.fact = fact};
        for (int level = 0; level < LEVEL_COUNT; level++)
            dependence.limits[level] = MODEL_NO_LIMIT;
        if (find_fact(model, given, &dependence.given, error) ||
            read_levels(limits, 0, dependence.limits, error))
            return -1;
        array_push(&model->dependences, dependence);
    }
    return read_rival_weights(model, fact, json, error);
}

static int read_weights(struct model *model, const json_t *root, struct error *error)
{
    if (read_bits(root, "partners", &model->partners, error) ||
        (model->format > 1 ? read_bits(root, "moved", &model->moved, error)
                           : read_bits(root, "household_prior", &model->rivals[RIVAL_RELATIVE].prior, error)))
        return -1;
    for (enum rival_kind kind = 0; kind < RIVAL_COUNT; kind++) {
        const json_t *rival = json_object_get(json_object_get(root, "rivals"), rival_names[kind]);
        if (rival && (read_bits(rival, "prior", &model_add_rival(model, kind)->prior, error) ||
                      read_bits(rival, "moved", &model->rivals[kind].moved, error)))
            return error_wrap(error, "rival \"%s\"", rival_names[kind]);
    }
    const json_t *facts = json_object_get(root, "columns");
    for (size_t i = 0; i < json_array_size(facts); i++)
        if (read_fact(model, json_array_get(facts, i), error))
            return error_wrap(error, "column \"%s\"", text_member(json_array_get(facts, i), "name"));
    return correction_from_json(&model->correction, &model->facts, json_object_get(root, "correction"),
                                error);
}

static int read_profile(struct model *model, const json_t *root, struct error *error)
{
    json_int_t format = json_integer_value(json_object_get(root, "doppel_model"));
    if (format < 1)
        return error_set(error, STATUS_USAGE, "it is not a model; make one with doppel train");
    if (format > MODEL_FORMAT)
        return error_set(error, STATUS_USAGE,
                         "its format is %lld and this doppel reads up to %d; upgrade doppel", format,
                         MODEL_FORMAT);
    model->format = (uint32_t)format;
    model->fixed = json_is_true(json_object_get(root, "fixed"));
    model->records = (uint64_t)json_integer_value(json_object_get(root, "records"));
    model->links = (uint32_t)json_integer_value(json_object_get(root, "links"));
    const json_t *counts = json_object_get(json_object_get(root, "histogram"), "counts");
    for (size_t bin = 0; bin < MODEL_HISTOGRAM_BINS; bin++)
        model->histogram[bin] = (uint32_t)json_integer_value(json_array_get(counts, bin));
    for (enum entity entity = 0; entity_names[entity]; entity++)
        if (!strcmp(entity_names[entity], text_member(root, "entity")))
            model->profile.entity = entity;
    model->profile.entity_settled = json_is_true(json_object_get(root, "entity_settled"));
    for (enum word_list list = 0; list < WORD_LIST_COUNT; list++)
        words_add(&model->words, list, text_member(json_object_get(root, "words"), word_list_name(list)));
    return read_roles(model, json_object_get(root, format > 1 ? "roles" : "columns"), error);
}

int model_read(struct model *model, const struct buffer *text, profile_adjuster *adjust, const void *context,
               struct error *error)
{
    json_error_t fault;
    json_t *root = json_loadb(text->size ? text->bytes : "", text->size, 0, &fault);
    if (!root)
        return error_set(error, STATUS_USAGE, "line %d: %s; a model is JSON", fault.line, fault.text);
    int result = read_profile(model, root, error);
    if (!result && adjust)
        adjust(&model->profile, context);
    if (!result) {
        model_reset(model);
        result = read_weights(model, root, error);
    }
    json_decref(root);
    return result;
}
