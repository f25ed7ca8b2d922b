#include "cli/cpf/commands.h"
#include "cli/cpf/gather.h"
#include "cli/cpf/product.h"

struct settings {
    struct product product;
    struct list_settings list;
};

static const struct option options[] = {
    PRODUCT_OPTIONS(struct settings),
    LIST_OPTIONS(struct settings),
    {0},
};

/* A filter too starts as an exact set, which counts the people before the size is chosen, even on a pipe. */
static int run(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    struct gathering gathering = {.set = {.shape = CPF_SHAPE_EXACT, .by_dose = settings->list.dose}};
    struct list_visitor visitor = {.entry = gather_entry, .context = &gathering};
    bool failed = product_check(&settings->product, error);
    for (size_t i = 0; !failed && i < operands->count; i++)
        failed = list_walk_file(operands->items[i], &settings->list, &visitor, error);
    failed = failed || gather_finish(&gathering, error) ||
             product_write(&settings->product, &gathering.set, error);
    cpf_set_free(&gathering.set);
    return failed ? -1 : 0;
}

const struct command cpf_build_command = {
    .name = "build",
    .summary = "make a CPF file from a list",
    .operands = "LIST...",
    .description =
        "A list has a CPF on each line, or is a table with a header; - is standard input. With --dose,\n"
        "the file keeps each dose apart, so that a second dose is not taken for a repeat.",
    .examples = "doppel cpf build vaccinated.txt --out today.cpf --capacity 200000000\n"
                "doppel cpf build vaccinated.csv --dose dose --exact --out today.cpf",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
