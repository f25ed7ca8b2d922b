#include "cli/cpf/commands.h"
#include "cli/cpf/gather.h"
#include "cli/cpf/product.h"
#include "cli/stored.h"
#include "redis/cpf_state.h"

struct settings {
    struct stored_flags stored;
    struct product product;
};

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    PRODUCT_OPTIONS(struct settings),
    {0},
};

struct export
{
    struct cpf_key_reader reader;
    struct gathering gathering;
};

static int export_key(void *context, const char *key, uint32_t holder, struct error *error)
{
    (void)holder;
    struct export *export = context;
    cpf_key_read_back(&export->reader, key);
    struct list_entry entry = {.text = export->reader.person.bytes, .dose = export->reader.dose.name};
    entry.reading = cpf_parse(entry.text, export->reader.person.size, &entry.base);
    return gather_entry(&export->gathering, &entry, error);
}

static int export_state(struct stored *stored, const struct product *product, struct error *error)
{
    struct cpf_figures figures;
    if (cpf_figures_require(stored->store, &stored->state.schema, &figures, error))
        return -1;
    if (figures.columns.opaque)
        return error_set(error, STATUS_USAGE,
                         "that state knows people by \"%s\", not by CPF; a CPF file holds only CPFs",
                         stored->state.schema.names.items[figures.columns.person]);
    struct export export = {
        .reader.columns = figures.columns,
        .gathering.set = {.shape = CPF_SHAPE_EXACT, .by_dose = figures.columns.dose != SCHEMA_NONE}};
    bool failed = cpf_holders_each(stored->store, export_key, &export, error) ||
                  gather_finish(&export.gathering, error) ||
                  product_write(product, &export.gathering.set, error);
    cpf_key_reader_free(&export.reader);
    cpf_set_free(&export.gathering.set);
    return failed ? -1 : 0;
}

static int run(void *given, const struct text_list *operands, struct error *error)
{
    (void)operands;
    const struct settings *settings = given;
    if (product_check(&settings->product, error))
        return -1;
    struct stored stored;
    int result = stored_open(&stored, &settings->stored, error)
                     ? -1
                     : export_state(&stored, &settings->product, error);
    stored_close(&stored);
    return result;
}

const struct command cpf_export_command = {
    .name = "export",
    .summary = "make a CPF file from a topology's state",
    .description = "The topology may be running. If it goes by dose, so does the file.",
    .examples = "doppel cpf export --state registry --exact --out today.cpf",
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
