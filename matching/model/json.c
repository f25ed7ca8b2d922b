#include "matching/model/json.h"

#include <jansson.h>
#include <strings.h>

#include "common/base/json_members.h"
#include "matching/facts/catalogue.h"
#include "matching/facts/rivals.h"
#include "matching/model/upgrade.h"

#define MOST_BITS 100

static json_t *bits_to_json(int weight)
{
    return json_real((double)weight / BIT);
}

/* A level's weight is `step` places after the one before. Of a dependence's limits, it leaves out those that
 * limit nothing. */
static json_t *levels_to_json(const struct fact_type *type, const int16_t *weights, size_t step)
{
    json_t *levels = json_object();
    for (unsigned level = 0; level < type->level_count; level++)
        if (step == RIVAL_SLOTS || weights[level] != MODEL_NO_LIMIT)
            json_object_set_new(levels, type->levels[level].name, bits_to_json(weights[level * step]));
    return levels;
}

static int16_t *weights_against(const struct model *model, uint32_t fact, enum rival rival)
{
    return (int16_t *)model->of_fact[fact].weights + rival;
}

static json_t *fact_to_json(const struct model *model, uint32_t number)
{
    const struct fact *fact = &model->facts.list.items[number];
    json_t *limits = json_object(), *against = json_object();
    for (size_t i = 0; i < model->dependences.count; i++) {
        const struct dependence *dependence = &model->dependences.items[i];
        if (dependence->fact == number)
            json_object_set_new(limits, model->facts.list.items[dependence->given].name,
                                levels_to_json(fact->type, dependence->limits, 1));
    }
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
        if (rival != RIVAL_STRANGER && model_has_rival(model, rival))
            json_object_set_new(
                against, rival_types[rival].name,
                levels_to_json(fact->type, weights_against(model, number, rival), RIVAL_SLOTS));
    return json_pack("{ss ss so so so sb so so}", "name", fact->name, "fact", fact->type->name, "weights",
                     levels_to_json(fact->type, weights_against(model, number, RIVAL_STRANGER), RIVAL_SLOTS),
                     "usual_rarity", bits_to_json(model->of_fact[number].usual_rarity), "scale",
                     bits_to_json(fact->scale), "decisive",
                     !fact->is_part && model->profile.columns[*fact->columns.items].decisive, "limits_given",
                     limits, "against", against);
}

static json_t *role_to_json(const struct profile *profile, uint32_t number)
{
    const struct column *column = &profile->columns[number];
    json_t *fillers = json_array();
    for (size_t i = 0; i < column->fillers.count; i++)
        json_array_append_new(fillers, json_integer(column->fillers.items[i]));
    json_t *rules = column->joined_rules ? json_array() : NULL;
    for (uint32_t rule = 0; rule < MOST_JOINED_RULES; rule++)
        if (column->joined_rules >> rule & 1)
            json_array_append_new(rules, json_integer(rule));
    return json_pack("{ss ss ss ss sb sb sb ss so so sb so*}", "name", profile_column_name(profile, number),
                     "role", column->role->name, "subject", subject_names[column->subject], "grounds",
                     grounds_names[column->grounds], "doubted", column->is_doubted, "settled",
                     column->settled, "month_first", column->month_first, "joins",
                     profile_column_name(profile, column->joins), "filler_hashes", fillers, "scale",
                     bits_to_json(column->scale), "decisive", column->decisive, "joined_rules", rules);
}

static json_t *trial_to_json(struct doubt_trial trial)
{
    return trial.records ? json_pack("{sI sI sI}", "records", (json_int_t)trial.records, "matched",
                                     (json_int_t)trial.matched, "confirmed", (json_int_t)trial.confirmed)
                         : NULL;
}

json_t *model_to_json(const struct model *model)
{
    json_t *columns = json_array(), *facts = json_array(), *counts = json_array(), *rivals = json_object(),
           *words = json_object();
    for (uint32_t column = 0; column < model->profile.column_count; column++)
        json_array_append_new(columns, role_to_json(&model->profile, column));
    for (uint32_t fact = 0; fact < facts_count(&model->facts); fact++)
        if (!fact_has(&model->facts, fact, FACT_DECIDES))
            json_array_append_new(facts, fact_to_json(model, fact));
    for (size_t bin = 0; bin < MODEL_HISTOGRAM_BINS; bin++)
        json_array_append_new(counts, json_integer(model->histogram[bin]));
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
        if (rival != RIVAL_STRANGER && model_has_rival(model, rival))
            json_object_set_new(rivals, rival_types[rival].name,
                                json_pack("{so so}", "prior", bits_to_json(model->priors[rival]), "moved",
                                          bits_to_json(model->moved[rival])));
    for (enum word_list list = 0; list < WORD_LIST_COUNT; list++)
        if (model->words.added[list].size)
            json_object_set_new(words, word_list_name(list),
                                json_stringn(model->words.added[list].bytes, model->words.added[list].size));
    return json_pack(
        "{si sb sI sI sI sf ss sb so so so so so so s{si si so} so* so*}", "doppel_model", MODEL_FORMAT,
        "fixed", model->fixed, "records", (json_int_t)model->records, "links", (json_int_t)model->links,
        "rounds", (json_int_t)model->rounds, "likelihood", round(model->likelihood * 1000) / 1000, "entity",
        entity_names[model->profile.entity], "entity_settled", model->profile.entity_settled, "roles",
        columns, "words", words, "partners", bits_to_json(model->priors[RIVAL_STRANGER]), "moved",
        bits_to_json(model->moved[RIVAL_STRANGER]), "rivals", rivals, "columns", facts, "histogram", "from",
        MODEL_HISTOGRAM_FROM, "step", MODEL_HISTOGRAM_STEP, "counts", counts, "correction",
        correction_to_json(&model->correction, &model->facts), "trial", trial_to_json(model->trial));
}

/* Takes over `root`. */
static void write_json(json_t *root, struct buffer *out)
{
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    buffer_format(out, "%s\n", text);
    free(text);
    json_decref(root);
}

void model_write(const struct model *model, struct buffer *out)
{
    write_json(model_to_json(model), out);
}

void model_write_for_state(const struct model *model, struct buffer *out)
{
    const struct facts *facts = &model->facts;
    const uint32_t *tag = model->large_entities.tags.items;
    json_t *root = model_to_json(model), *entities = json_array();
    for (uint32_t entity = 0; entity < large_entities_count(&model->large_entities, facts); entity++) {
        json_t *tags = json_object();
        for (uint32_t fact = 0; fact < facts_count(facts); fact++, tag++)
            if (*tag)
                json_object_set_new(tags, facts->list.items[fact].name, json_integer(*tag));
        json_array_append_new(entities, tags);
    }
    json_object_set_new(root, "large_entities", entities);
    write_json(root, out);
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

/* Unless all are `required`, those that are not named keep their value. */
static int read_levels(const json_t *levels, const struct fact_type *type, bool required, int16_t *weights,
                       size_t step, struct error *error)
{
    for (unsigned level = 0; level < type->level_count; level++) {
        int weight = weights[level * step];
        if ((required || json_object_get(levels, type->levels[level].name)) &&
            read_bits(levels, type->levels[level].name, &weight, error))
            return -1;
        weights[level * step] = (int16_t)weight;
    }
    return 0;
}

static int read_role(struct model *model, uint32_t number, const json_t *json, struct error *error)
{
    struct column *column = &model->profile.columns[number];
    if (role_parse(text_in(json, "role"), &column->role, error) ||
        read_bits(json, "scale", &column->scale, error) ||
        profile_find_column(&model->profile, text_in(json, "joins"), &column->joins, error))
        return -1;
    if (column->scale < 0 || column->scale > MOST_SCALE * 100)
        return error_set(error, STATUS_USAGE, "\"scale\" must be from 0 to %d", MOST_SCALE);
    if (json_object_get(json, "subject") &&
        column_subject_parse(text_in(json, "subject"), &column->subject, error))
        return -1;
    column->grounds = GROUNDS_COUNT - 1;
    while (column->grounds && strcmp(grounds_names[column->grounds], text_in(json, "grounds")))
        column->grounds--;
    column->is_doubted = json_is_true(json_object_get(json, "doubted"));
    column->settled = json_is_true(json_object_get(json, "settled"));
    column->month_first = json_is_true(json_object_get(json, "month_first"));
    column->decisive = json_is_true(json_object_get(json, "decisive"));
    const json_t *rules = json_object_get(json, "joined_rules");
    for (size_t i = 0; i < json_array_size(rules); i++) {
        uint64_t rule = (uint64_t)json_integer_value(json_array_get(rules, i));
        if (rule >= MOST_JOINED_RULES)
            return error_set(error, STATUS_USAGE, "\"joined_rules\" must be from 0 to %d",
                             MOST_JOINED_RULES - 1);
        column->joined_rules |= 1u << rule;
    }
    const json_t *fillers = json_object_get(json, "filler_hashes");
    for (size_t i = 0; i < json_array_size(fillers); i++)
        column_add_filler(column, (uint32_t)json_integer_value(json_array_get(fillers, i)));
    return 0;
}

static int read_roles(struct model *model, const json_t *columns, enum model_source source,
                      struct error *error)
{
    struct profile *profile = &model->profile;
    bool seen[RECORD_MOST_FIELDS] = {0};
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *json = json_array_get(columns, i);
        uint32_t column;
        if (profile_find_column(profile, text_in(json, "name"), &column, error))
            return -1;
        if (read_role(model, column, json, error))
            return error_wrap(error, "column \"%s\"", text_in(json, "name"));
        seen[column] = true;
    }
    for (uint32_t column = 0; column < profile->column_count; column++)
        if (!seen[column] && source == MODEL_FROM_STATE)
            profile->columns[column].role = &none_role;
        else if (!seen[column])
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

static int read_fact(struct model *model, const json_t *json, struct error *error)
{
    uint32_t fact;
    if (find_fact(model, text_in(json, "name"), &fact, error) ||
        read_bits(json, "usual_rarity", &model->of_fact[fact].usual_rarity, error))
        return -1;
    const struct fact_type *type = facts_type(&model->facts, fact);
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++) {
        const json_t *levels = rival == RIVAL_STRANGER ? json_object_get(json, "weights")
                                                       : json_object_get(json_object_get(json, "against"),
                                                                         rival_types[rival].name);
        if (model_has_rival(model, rival) &&
            read_levels(levels, type, rival == RIVAL_STRANGER, weights_against(model, fact, rival),
                        RIVAL_SLOTS, error))
            return -1;
    }
    const char *given;
    json_t *limits;
    json_object_foreach(json_object_get(json, "limits_given"), given, limits)
    {
        struct dependence dependence = {.fact = fact};
        for (unsigned level = 0; level < LEVEL_SLOTS; level++)
            dependence.limits[level] = MODEL_NO_LIMIT;
        if (find_fact(model, given, &dependence.given, error) ||
            read_levels(limits, type, false, dependence.limits, 1, error))
            return -1;
        array_push(&model->dependences, dependence);
    }
    return 0;
}

static int read_weights(struct model *model, const json_t *root, struct error *error)
{
    if (read_bits(root, "partners", &model->priors[RIVAL_STRANGER], error) ||
        read_bits(root, "moved", &model->moved[RIVAL_STRANGER], error))
        return -1;
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++) {
        const json_t *json = json_object_get(json_object_get(root, "rivals"), rival_types[rival].name);
        if (!json || rival == RIVAL_STRANGER)
            continue;
        model->rivals |= 1u << rival;
        if (read_bits(json, "prior", &model->priors[rival], error) ||
            read_bits(json, "moved", &model->moved[rival], error))
            return error_wrap(error, "rival \"%s\"", rival_types[rival].name);
    }
    const json_t *facts = json_object_get(root, "columns");
    for (size_t i = 0; i < json_array_size(facts); i++)
        if (read_fact(model, json_array_get(facts, i), error))
            return error_wrap(error, "column \"%s\"", text_in(json_array_get(facts, i), "name"));
    return correction_from_json(&model->correction, &model->facts, json_object_get(root, "correction"),
                                error);
}

static void read_large_entities(struct model *model, const json_t *entities)
{
    const struct facts *facts = &model->facts;
    for (size_t i = 0; i < min_size(json_array_size(entities), MOST_LARGE_ENTITIES); i++) {
        uint32_t tags[MOST_FACTS];
        for (uint32_t fact = 0; fact < facts_count(facts); fact++)
            tags[fact] = (uint32_t)count_in(json_array_get(entities, i), facts->list.items[fact].name);
        large_entities_add(&model->large_entities, facts, tags);
    }
}

static int read_profile(struct model *model, json_t *root, enum model_source source, struct error *error)
{
    json_int_t format = json_integer_value(json_object_get(root, "doppel_model"));
    if (format < 1)
        return error_set(error, STATUS_USAGE, "it is not a model; make one with doppel train");
    if (format > MODEL_FORMAT)
        return error_set(error, STATUS_USAGE,
                         "its format is %lld and this doppel reads up to %d; upgrade doppel", format,
                         MODEL_FORMAT);
    model_upgrade(root, format);
    model->former_format = format < MODEL_FORMAT ? (uint32_t)format : 0;
    model->rounds = (uint32_t)json_integer_value(json_object_get(root, "rounds"));
    model->likelihood = json_number_value(json_object_get(root, "likelihood"));
    model->fixed = json_is_true(json_object_get(root, "fixed"));
    model->records = (uint64_t)json_integer_value(json_object_get(root, "records"));
    model->links = (uint32_t)json_integer_value(json_object_get(root, "links"));
    const json_t *trial = json_object_get(root, "trial");
    model->trial =
        (struct doubt_trial){(uint32_t)count_in(trial, "records"), (uint32_t)count_in(trial, "matched"),
                             (uint32_t)count_in(trial, "confirmed")};
    const json_t *counts = json_object_get(json_object_get(root, "histogram"), "counts");
    for (size_t bin = 0; bin < MODEL_HISTOGRAM_BINS; bin++)
        model->histogram[bin] = (uint32_t)json_integer_value(json_array_get(counts, bin));
    for (enum entity entity = 0; entity_names[entity]; entity++)
        if (!strcmp(entity_names[entity], text_in(root, "entity")))
            model->profile.entity = entity;
    model->profile.entity_settled = json_is_true(json_object_get(root, "entity_settled"));
    for (enum word_list list = 0; list < WORD_LIST_COUNT; list++)
        words_add(&model->words, list, text_in(json_object_get(root, "words"), word_list_name(list)));
    return read_roles(model, json_object_get(root, "roles"), source, error);
}

int model_read(struct model *model, const char *text, enum model_source source,
               const struct overrides *overrides, struct error *error)
{
    json_error_t fault;
    json_t *root = json_loads(text, 0, &fault);
    if (!root && source == MODEL_FROM_STATE)
        return error_set(error, STATUS_USAGE, "it is damaged at line %d; doppel rebuild learns a new one",
                         fault.line);
    if (!root)
        return error_set(error, STATUS_USAGE, "line %d: %s; a model is JSON", fault.line, fault.text);
    int result = read_profile(model, root, source, error);
    if (!result && overrides)
        result = overrides_apply(overrides, &model->profile, error);
    if (!result) {
        model_reset(model);
        read_large_entities(model, json_object_get(root, "large_entities"));
        result = read_weights(model, root, error);
    }
    json_decref(root);
    return result;
}
