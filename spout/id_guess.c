#include "spout/id_guess.h"

#include "common/base/log.h"
#include "common/base/numbers.h"
#include "spout/columns.h"
#include "spout/layout.h"
#include "spout/preview.h"

/* What systems call the key of a row, the likeliest first. A tax id or a national id is left out: it belongs
 * to the person, and so is evidence. */
static const char *const names[] = {
    "row_id",     "uuid",      "guid",      "contact_id",  "lead_id",    "subscriber_id", "customer_id",
    "cust_id",    "client_id", "user_id",   "member_id",   "person_id",  "patient_id",    "employee_id",
    "student_id", "donor_id",  "vendor_id", "supplier_id", "account_id", "company_id",    "product_id",
};

struct uniqueness {
    uint32_t column;
    struct dictionary values;
};

static int stop_at_repeat(void *context, const struct row *row, struct error *error)
{
    (void)error;
    struct uniqueness *uniqueness = context;
    if (row->problem)
        return 0;
    const char *value = row_cell(row, uniqueness->column);
    uint32_t earlier = dictionary_count(&uniqueness->values);
    return !*value || dictionary_add(&uniqueness->values, value, strlen(value)) < earlier;
}

static bool is_of(const struct spout_settings *source, const struct input *input)
{
    return input->source == source && !input->is_reference;
}

/* Whether a pipe has ended by now is a matter of chance, unless it was waited for. */
static bool can_see_all(const struct input *input)
{
    return preview_is_whole(input) && (!input->spool || input_is_full(input));
}

/* Returns the name as the first input spells it, if the column is fit for the id. */
static char *try_name(const char *name, const struct spout_settings *source, const struct input *inputs,
                      size_t count)
{
    struct uniqueness uniqueness = {0};
    char *first = NULL;
    bool fits = true;
    for (size_t i = 0; fits && i < count; i++) {
        const struct input *input = &inputs[i];
        if (!is_of(source, input))
            continue;
        const char *settings = input->context.settings->topology_text;
        char *spelt = layout_find_column(input, name, &uniqueness.column);
        /* The spout will meet any fault in the file too, and report it. */
        fits = spelt && !(settings && strcasestr(settings, spelt)) && can_see_all(input) &&
               !preview_each_row(input, stop_at_repeat, &uniqueness, &(struct error){0});
        if (first)
            free(spelt);
        else
            first = spelt;
    }
    if (!fits || !dictionary_count(&uniqueness.values)) {
        free(first);
        first = NULL;
    }
    dictionary_free(&uniqueness.values);
    return first;
}

/* Row numbers get their file's name before them. A column's values do not, so any that the reference list has
 * too, today or later, would have its row rejected. */
static bool shares_ids_with_reference(const struct spout_settings *source, const struct input *inputs,
                                      size_t count)
{
    return count && inputs->is_reference && !source->name && !source->prefix_ids;
}

char *id_guess(const struct spout_settings *source, const struct input *inputs, size_t count)
{
    char *found = NULL;
    for (size_t i = 0; !found && i < count; i++)
        for (const char *const *name = columns_usual_ids; !found && is_of(source, &inputs[i]) && *name;
             name++)
            found = layout_find_column(&inputs[i], *name, &(uint32_t){0});
    if (found && source->name)
        return found;
    if (found) { /* layout.h finds it, and lets each input without a source have another */
        free(found);
        return NULL;
    }
    if (shares_ids_with_reference(source, inputs, count))
        return NULL;
    for (size_t i = 0; !found && i < COUNT_OF(names); i++)
        found = try_name(names[i], source, inputs, count);
    if (found)
        log_info("\"%s\" is taken for the id, since no two rows share it (--id names another)", found);
    return found;
}
