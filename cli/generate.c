#include "cli/commands.h"
#include "datasets/generator.h"

static int run(void *settings, const struct text_list *operands, struct error *error)
{
    (void)operands;
    return generator_write(settings, error);
}

const struct command generate_command = {
    .name = "generate",
    .summary = "write made-up records with known duplicates",
    .description =
        "Writes shuffled CSV in Febrl's format. The ids are the truth: rec-N-org and every rec-N-dup-K\n"
        "are one person.",
    .examples = "doppel generate --originals 900000 --duplicates 100000 --out people.csv\n"
                "doppel generate --duplicates-per-record 9 --changes-per-field 3 --changes-per-record 10\n"
                "doppel generate --profile brazil --seed 7 | doppel run -",
    .options = generator_options,
    .settings_size = sizeof(struct generator_settings),
    .run = run,
};
