#include "cli/cpf/product.h"

#include "cli/cpf/files.h"
#include "common/text/text.h"
#include "cpf/bits.h"
#include "cpf/day.h"

#define PAPER_BITS_PER_ITEM 10
#define LEAST_DEFAULT_CAPACITY 1000

static int choose_shape(const struct product *product, uint64_t capacity, struct bloom_shape *shape,
                        struct error *error)
{
    uint32_t hashes = (uint32_t)product->hashes;
    double bits_per_item = product->bits_per_item > 0 ? product->bits_per_item : PAPER_BITS_PER_ITEM;
    *shape = product->error_rate > 0 ? bloom_shape_of_rate(capacity, product->error_rate, hashes)
                                     : bloom_shape_of_size(capacity, bits_per_item, hashes);
    if (shape->bits > CPF_SET_MOST_BITS)
        return error_set(
            error, STATUS_USAGE,
            "that filter would take %s bytes, past the limit of %s; --exact never errs, and takes "
            "about 125 MB at most",
            text_grouped(shape->bits / 8).text, text_grouped(CPF_SET_MOST_BITS / 8).text);
    return 0;
}

int product_check(const struct product *product, struct error *error)
{
    if (product->exact && (product->bits_per_item > 0 || product->error_rate > 0 || product->hashes))
        return error_set(
            error, STATUS_USAGE,
            "--bits-per-item, --error-rate and --hashes size a Bloom filter; leave them out with --exact");
    if (product->bits_per_item > 0 && product->error_rate > 0)
        return error_set(error, STATUS_USAGE,
                         "--bits-per-item and --error-rate both set the size; give one of them");
    uint32_t day;
    struct bloom_shape shape;
    if (day_parse(product->date, &day, error) || choose_shape(product, product->capacity, &shape, error))
        return -1;
    return require_output(product->out, false, error);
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

int product_write(const struct product *product, struct cpf_set *exact, struct error *error)
{
    if (day_parse(product->date, &exact->day, error))
        return -1;
    if (product->exact)
        return save_and_tell(exact, product->out, error);
    struct cpf_set filter = {.by_dose = exact->by_dose, .day = exact->day};
    uint64_t capacity = product->capacity ? product->capacity : default_capacity(exact);
    bool failed = choose_shape(product, capacity, &filter.shape, error) ||
                  cpf_set_add_exact(&filter, exact, error) || save_and_tell(&filter, product->out, error);
    cpf_set_free(&filter);
    return failed ? -1 : 0;
}
