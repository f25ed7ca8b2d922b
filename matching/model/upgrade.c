#include "matching/model/upgrade.h"

#include <stdbool.h>
#include <string.h>

#include "common/base/numbers.h"

static json_t *member_or(const json_t *object, const char *key, json_t *otherwise)
{
    json_t *value = json_object_get(object, key);
    if (!value)
        return otherwise;
    json_decref(otherwise);
    return json_incref(value);
}

/* Format 1 gave each column a kind in place of a role, and knew one rival: the household, against which only
 * the personal columns weighed. */
static void upgrade_format_1(json_t *root)
{
    const json_t *columns = json_object_get(root, "columns");
    json_t *roles = json_array(), *rivals = json_object();
    for (size_t i = 0; i < json_array_size(columns); i++) {
        json_t *column = json_array_get(columns, i), *name = json_object_get(column, "name");
        json_array_append_new(roles, json_pack("{sO* sO* sO* sO* sO*}", "name", name, "joins", name, "role",
                                               json_object_get(column, "kind"), "scale",
                                               json_object_get(column, "scale"), "decisive",
                                               json_object_get(column, "decisive")));
        if (!json_is_true(json_object_get(column, "personal")))
            continue;
        json_object_set_new(
            column, "against",
            json_pack("{so*}", "relative", json_deep_copy(json_object_get(column, "weights"))));
        json_object_set_new(
            rivals, "relative",
            json_pack("{sO* si}", "prior", json_object_get(root, "household_prior"), "moved", 0));
    }
    json_object_set_new(root, "roles", roles);
    json_object_set_new(root, "rivals", rivals);
    json_object_set_new(root, "moved", json_integer(-100));
}

/* In format 2 all facts shared one list of levels, and some used a level for another purpose than its name
 * says. Each new level takes the weight of the one that stood for it. The reader passes over those that a
 * fact does not have. With `fills`, the levels that could be left out get the weight that that meant. */
static void rename_levels(json_t *levels, bool fills)
{
    static const char *const optional[] = {
        "variant",        "one_part",  "nearly_all_words", "near",       "initial",
        "half_the_words", "few_words", "resembles",        "unheard_of", "best_by_far",
        "best",           "tied",      "best_for_one",     "outdone",    "one_sided"};
    static const char *const renamed[][2] = {
        {"other_century", "variant"},         {"same_year", "two_edits"},     {"years_apart", "some_words"},
        {"same_numbers", "nearly_all_words"}, {"more_numbers", "most_words"}, {"some_numbers", "some_words"},
        {"other_numbers", "few_words"}};
    for (size_t i = 0; i < COUNT_OF(optional) && fills; i++)
        json_object_set_new(levels, optional[i], member_or(levels, optional[i], json_integer(0)));
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (json_object_get(levels, renamed[i][1]))
            json_object_set(levels, renamed[i][0], json_object_get(levels, renamed[i][1]));
}

static bool is_fact(const json_t *column, const char *fact)
{
    const char *own = json_string_value(json_object_get(column, "fact"));
    return own && !strcmp(own, fact);
}

/* Levels that have been split off another. */
static void split_levels(const json_t *column, json_t *levels)
{
    static const char *const split[][3] = {{"model", "other_model", "different"},
                                           {"age", "years_apart", "different"},
                                           {"id", "next", "one_edit"}};
    for (size_t i = 0; i < COUNT_OF(split); i++)
        if (is_fact(column, split[i][0]) && json_object_get(levels, split[i][2]))
            json_object_set(levels, split[i][1], json_object_get(levels, split[i][2]));
}

static void halve_agreements(json_t *levels)
{
    const char *name;
    json_t *weight;
    json_object_foreach(levels, name, weight)
    {
        if (json_number_value(weight) > 0)
            json_object_set_new(levels, name, json_real(json_number_value(weight) / 2));
    }
}

/* Format 2 also halved a name's and a long text's weights against rivals when it used them, if there was a
 * whole text too. Format 3 stores them halved. */
static void upgrade_format_2(json_t *root)
{
    const json_t *columns = json_object_get(root, "columns");
    bool has_whole = false;
    for (size_t i = 0; i < json_array_size(columns); i++)
        has_whole |= is_fact(json_array_get(columns, i), "whole");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        json_t *column = json_array_get(columns, i), *levels;
        const char *name;
        rename_levels(json_object_get(column, "weights"), true);
        split_levels(column, json_object_get(column, "weights"));
        json_object_foreach(json_object_get(column, "limits_given"), name, levels)
            rename_levels(levels, false);
        json_object_foreach(json_object_get(column, "against"), name, levels)
        {
            if (has_whole && (is_fact(column, "name") || is_fact(column, "long_text")))
                halve_agreements(levels);
            rename_levels(levels, false);
            split_levels(column, levels);
        }
    }
}

void model_upgrade(json_t *root, json_int_t format)
{
    if (format < 2)
        upgrade_format_1(root);
    if (format < 3)
        upgrade_format_2(root);
}
