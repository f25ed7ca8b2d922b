#include <inttypes.h>

#include "cli/cpf/commands.h"
#include "cpf/day.h"
#include "cpf/set_file.h"

static void print_layer(const struct cpf_set *set, const struct cpf_layer *layer)
{
    char dose[4 * DOSE_NAME_BYTES];
    if (set->by_dose)
        printf("dose %s: ", text_printable(layer->dose, dose, sizeof dose));
    else
        printf("content: ");
    if (cpf_set_is_exact(set))
        printf("%s CPFs\n", text_grouped(layer->ones).text);
    else if (set->is_delta)
        printf("%s bits\n", text_grouped(layer->ones).text);
    else
        printf("about %s CPFs, %.3g%% false positives\n", text_grouped(cpf_set_layer_size(set, layer)).text,
               100 * bloom_rate_for_ones(set->shape, layer->ones));
}

static void print_file(const struct cpf_file *file)
{
    const struct cpf_set *set = &file->about;
    printf("kind: %s%s%s\n", set->is_delta ? "delta, " : "",
           cpf_set_is_exact(set) ? "exact set" : "Bloom filter", set->by_dose ? ", by dose" : "");
    printf("date: %s\nbytes: %s\n", day_iso(set->day).text, text_grouped(file->size).text);
    if (set->is_delta)
        printf("from edition: %016" PRIx64 "\n", set->editions.items[0]);
    printf("edition: %016" PRIx64 "\n", cpf_set_edition(set));
    if (!cpf_set_is_exact(set)) {
        printf("capacity: %s CPFs, at %.3g%% false positives\n", text_grouped(set->shape.capacity).text,
               100 * bloom_rate_for_keys(set->shape, (double)set->shape.capacity));
        printf("bits: %s\nhashes: %u\n", text_grouped(set->shape.bits).text, set->shape.hashes);
    }
    for (uint32_t i = 0; i < set->layer_count; i++)
        print_layer(set, &set->layers[i]);
    if (!set->layer_count)
        puts("content: nothing");
}

static int run(void *settings, const struct text_list *operands, struct error *error)
{
    (void)settings;
    struct cpf_file file;
    int result = cpf_file_open(&file, operands->items[0], error) ? -1 : cpf_file_verify(&file, error);
    if (!result)
        print_file(&file);
    cpf_file_close(&file);
    return result;
}

const struct command cpf_info_command = {
    .name = "info",
    .summary = "check every byte of a file or a delta, and describe it",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
