#include "matching/model_file.h"

#include <jansson.h>
#include <math.h>

#include "common/base/file.h"

#define MOST_BYTES (256 << 20)
#define MOST_BITS 100

static json_t *bits_to_json(int weight)
{
    return json_real((double)weight / BIT);
}

static json_t *levels_to_json(const int *weights)
{
    json_t *levels = json_object();
    for (int level = 0; level < LEVEL_COUNT; level++)
        if (weights[level] != MODEL_NO_LIMIT)
            json_object_set_new(levels, level_names[level], bits_to_json(weights[level]));
    return levels;
}

static json_t *column_to_json(const struct model *model, const struct schema *schema, uint32_t number)
{
    const struct column_model *column = &model->columns[number];
    json_t *limits = json_object();
    for (size_t i = 0; i < model->dependences.count; i++) {
        const struct dependence *dependence = &model->dependences.items[i];
        if (dependence->column == number)
            json_object_set_new(limits, column_name(schema, dependence->given),
                                levels_to_json(dependence->limits));
    }
    return json_pack("{ss ss so so so sb sb so}", "name", column_name(schema, number), "kind",
                     kind_names[model->kinds[number]], "weights", levels_to_json(column->weights),
                     "usual_rarity", bits_to_json(column->usual_rarity), "scale", bits_to_json(column->scale),
                     "decisive", column->decisive, "personal", column->personal, "limits_given", limits);
}

void model_write(const struct model *model, const struct schema *schema, struct buffer *out)
{
    json_t *columns = json_array(), *counts = json_array();
    for (uint32_t column = 0; column < model->column_count; column++)
        json_array_append_new(columns, column_to_json(model, schema, column));
    for (size_t bin = 0; bin < MODEL_HISTOGRAM_BINS; bin++)
        json_array_append_new(counts, json_integer(model->histogram[bin]));
    json_t *root =
        json_pack("{si sb sI so so so s{si si so}}", "doppel_model", MODEL_FORMAT, "fixed", model->fixed,
                  "records", (json_int_t)model->records, "partners", bits_to_json(model->partners),
                  "household_prior", bits_to_json(model->household_prior), "columns", columns, "histogram",
                  "from", MODEL_HISTOGRAM_FROM, "step", MODEL_HISTOGRAM_STEP, "counts", counts);
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    buffer_format(out, "%s\n", text);
    free(text);
    json_decref(root);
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

static int read_limits(struct model *model, const struct schema *schema, uint32_t column, json_t *all,
                       struct error *error)
{
    const char *given;
    json_t *limits;
    json_object_foreach(all, given, limits)
    {
        struct dependence dependence = {.column = column};
        if (column_find(schema, given, &dependence.given, error))
            return -1;
        for (int level = 0; level < LEVEL_COUNT; level++) {
            dependence.limits[level] = MODEL_NO_LIMIT;
            if (json_object_get(limits, level_names[level]) &&
                read_bits(limits, level_names[level], &dependence.limits[level], error))
                return -1;
        }
        array_push(&model->dependences, dependence);
    }
    return 0;
}

static int read_column(struct model *model, const struct schema *schema, uint32_t number, const json_t *json,
                       struct error *error)
{
    struct column_model *column = &model->columns[number];
    const char *kind = json_string_value(json_object_get(json, "kind"));
    if (kind_parse(kind ? kind : "", &model->kinds[number], error) ||
        read_bits(json, "usual_rarity", &column->usual_rarity, error) ||
        read_bits(json, "scale", &column->scale, error))
        return -1;
    if (column->scale < 0 || column->scale > MODEL_MOST_SCALE * 100)
        return error_set(error, STATUS_USAGE, "\"scale\" must be from 0 to %d", MODEL_MOST_SCALE);
    for (int level = 0; level < LEVEL_COUNT; level++)
        if (read_bits(json_object_get(json, "weights"), level_names[level], &column->weights[level], error))
            return -1;
    column->decisive = json_is_true(json_object_get(json, "decisive"));
    column->personal = json_is_true(json_object_get(json, "personal"));
    model->has_households |= column->personal;
    return read_limits(model, schema, number, json_object_get(json, "limits_given"), error);
}

static int read_columns(struct model *model, const struct schema *schema, const json_t *columns,
                        struct error *error)
{
    bool seen[RECORD_MOST_FIELDS] = {0};
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *json = json_array_get(columns, i);
        const char *name = json_string_value(json_object_get(json, "name"));
        uint32_t column;
        if (column_find(schema, name ? name : "", &column, error))
            return -1;
        if (read_column(model, schema, column, json, error))
            return error_wrap(error, "column \"%s\"", name);
        seen[column] = true;
    }
    for (uint32_t column = 0; column < model->column_count; column++)
        if (!seen[column])
            return error_set(
                error, STATUS_USAGE,
                "it has no column \"%s\"; leave that out with --ignore, or train a model with it",
                column_name(schema, column));
    return 0;
}

static int read_root(struct model *model, const struct schema *schema, const json_t *root,
                     struct error *error)
{
    json_int_t format = json_integer_value(json_object_get(root, "doppel_model"));
    if (format < 1)
        return error_set(error, STATUS_USAGE, "it is not a model; make one with doppel train");
    if (format > MODEL_FORMAT)
        return error_set(error, STATUS_USAGE,
                         "its format is %lld and this doppel reads up to %d; upgrade doppel", format,
                         MODEL_FORMAT);
    model->fixed = json_is_true(json_object_get(root, "fixed"));
    model->records = (uint32_t)json_integer_value(json_object_get(root, "records"));
    const json_t *counts = json_object_get(json_object_get(root, "histogram"), "counts");
    for (size_t bin = 0; bin < MODEL_HISTOGRAM_BINS; bin++)
        model->histogram[bin] = (uint32_t)json_integer_value(json_array_get(counts, bin));
    if (read_bits(root, "partners", &model->partners, error) ||
        read_bits(root, "household_prior", &model->household_prior, error))
        return -1;
    return read_columns(model, schema, json_object_get(root, "columns"), error);
}

static int read_text(struct model *model, const struct schema *schema, struct buffer *text,
                     struct error *error)
{
    json_error_t fault;
    json_t *root = json_loads(buffer_text(text), JSON_REJECT_DUPLICATES, &fault);
    if (!root)
        return error_set(error, STATUS_USAGE, "line %d: %s; a model is JSON, as doppel train writes it",
                         fault.line, fault.text);
    int result = read_root(model, schema, root, error);
    json_decref(root);
    return result;
}

int model_read_file(struct model *model, const struct schema *schema, const char *path, struct error *error)
{
    struct buffer text = {0};
    int result = file_read(path, MOST_BYTES, &text, error);
    if (!result && read_text(model, schema, &text, error))
        result = error_wrap(error, "model %s", path);
    buffer_free(&text);
    return result;
}

int model_read_stored(struct model *model, const struct schema *schema, struct store *store, bool *found,
                      struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(store, KEY_MODEL, MODEL_FIELD, &text, error);
    *found = text.size;
    if (!result && *found && read_text(model, schema, &text, error))
        result = error_wrap(error, "the stored model");
    buffer_free(&text);
    return result;
}
