#include "cpf/build.h"

#include "cpf/bits.h"
#include "cpf/day.h"
#include "cpf/files.h"
#include "cpf/gather.h"

#define PAPER_BITS_PER_ITEM 10
#define LEAST_DEFAULT_CAPACITY 1000

static int choose_shape(const struct cpf_recipe *recipe, uint64_t capacity, struct bloom_shape *shape,
                        struct error *error)
{
    uint32_t hashes = (uint32_t)recipe->hashes;
    double bits_per_item = recipe->bits_per_item > 0 ? recipe->bits_per_item : PAPER_BITS_PER_ITEM;
    *shape = recipe->error_rate > 0 ? bloom_shape_of_rate(capacity, recipe->error_rate, hashes)
                                    : bloom_shape_of_size(capacity, bits_per_item, hashes);
    if (shape->bits > CPF_SET_MOST_BITS)
        return error_set(
            error, STATUS_USAGE,
            "that filter would take %s bytes, past the limit of %s; --exact never errs, and takes "
            "about 125 MB at most",
            text_grouped(shape->bits / 8).text, text_grouped(CPF_SET_MOST_BITS / 8).text);
    return 0;
}

int cpf_recipe_check(const struct cpf_recipe *recipe, struct error *error)
{
    if (recipe->exact && (recipe->bits_per_item > 0 || recipe->error_rate > 0 || recipe->hashes))
        return error_set(
            error, STATUS_USAGE,
            "--bits-per-item, --error-rate and --hashes size a Bloom filter; leave them out with --exact");
    if (recipe->bits_per_item > 0 && recipe->error_rate > 0)
        return error_set(error, STATUS_USAGE,
                         "--bits-per-item and --error-rate both set the size; give one of them");
    uint32_t day;
    struct bloom_shape shape;
    if (day_parse(recipe->date, &day, error) || choose_shape(recipe, recipe->capacity, &shape, error))
        return -1;
    return cpf_require_output(recipe->out, false, error);
}

static uint64_t default_capacity(const struct cpf_set *exact)
{
    uint64_t most = LEAST_DEFAULT_CAPACITY;
    for (uint32_t i = 0; i < exact->layer_count; i++) {
        uint64_t size = bits_count(exact->layers[i].bits, cpf_set_layer_bytes(exact));
        most = size > most ? size : most;
    }
    return most;
}

int cpf_build_from_set(const struct cpf_recipe *recipe, struct cpf_set *exact, struct error *error)
{
    if (day_parse(recipe->date, &exact->day, error))
        return -1;
    if (recipe->exact)
        return cpf_save_and_announce(exact, recipe->out, error);
    struct cpf_set filter = {.by_dose = exact->by_dose, .day = exact->day};
    uint64_t capacity = recipe->capacity ? recipe->capacity : default_capacity(exact);
    bool failed = choose_shape(recipe, capacity, &filter.shape, error) ||
                  cpf_set_add_exact(&filter, exact, error) ||
                  cpf_save_and_announce(&filter, recipe->out, error);
    cpf_set_free(&filter);
    return failed ? -1 : 0;
}

int cpf_build_from_lists(const struct cpf_recipe *recipe, const struct text_list *paths,
                         const struct list_settings *settings, struct error *error)
{
    struct gathering gathering = {.set = {.shape = CPF_SHAPE_EXACT, .by_dose = settings->dose}};
    struct list_visitor visitor = {.entry = gather_entry, .context = &gathering};
    bool failed = cpf_recipe_check(recipe, error);
    for (size_t i = 0; !failed && i < paths->count; i++)
        failed = list_walk_file(paths->items[i], settings, &visitor, error);
    failed = failed || gather_finish(&gathering, error) || cpf_build_from_set(recipe, &gathering.set, error);
    cpf_set_free(&gathering.set);
    return failed ? -1 : 0;
}
