/* The whole topology, as real processes, against brute force. */
#include "tests/support/corpus.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

/* Any of the filters, in any parallelism and grouping, with any batch and queue sizes and number of shards.
 */
static void write_random_topology(struct random *random, struct ratio threshold)
{
    static const char *const filters[] = {"length", "prefix", "suffix"};
    static const char *const groupings[] = {"shuffle", "fields", "{type: FIELDS, args: [earlier]}",
                                            "{type: fields, args: [later, earlier]}"};
    static const unsigned batch_sizes[] = {1, 3, 33, 2048}, queue_sizes[] = {1 << 14, 1 << 18, 1 << 23};
    struct buffer bolts = {0}, streams = {0};
    const char *last = "pairs";
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (!random_below(random, 4))
            continue;
        buffer_format(&bolts, "  - {id: %s, type: %s, parallelism: %u}\n", filters[i], filters[i],
                      1 + random_below(random, 3));
        buffer_format(&streams, "  - {from: %s, to: %s, grouping: %s}\n", last, filters[i],
                      groupings[random_below(random, COUNT_OF(groupings))]);
        last = filters[i];
    }
    unsigned batch_size = batch_sizes[random_below(random, COUNT_OF(batch_sizes))];
    unsigned queue_bytes = queue_sizes[random_below(random, COUNT_OF(queue_sizes))];
    unsigned shards = random_below(random, 2) ? 1 : 2 + random_below(random, 3);
    write_text(
        "random.yaml",
        test_format(
            "name: random\nconfig: {threshold: %u/%u, batch_size: %u, queue_bytes: %u, shards: %u}\n"
            "spouts: [{id: spout, type: file}]\n"
            "bolts:\n  - {id: blocking, type: blocking}\n  - {id: pairs, type: pairs, signature: %s}\n%s"
            "streams:\n  - {from: spout, to: blocking}\n  - {from: blocking, to: pairs}\n%s",
            (unsigned)threshold.numerator, (unsigned)threshold.denominator, batch_size, queue_bytes, shards,
            random_below(random, 2) ? "true" : "false", test_keep_text(&bolts), test_keep_text(&streams)));
}

TEST_EACH(any_graph_gives_the_pairs_of_brute_force_in_order, 60)
{
    struct random random = {1000 + (uint64_t)_i};
    const struct corpus *corpus = corpus_make(&random);
    corpus_write(corpus, 0, corpus->count, "in.csv");
    write_random_topology(&random, corpus->threshold);
    doppel_ok("run", "in.csv", "--topology", "random.yaml");
    assert_same_lines(ids_of_pairs("out/pairs.csv"), corpus_pairs(corpus));
}

TEST_EACH(runs_that_add_to_a_state_give_the_pairs_of_one_run, 10)
{
    struct random random = {2000 + (uint64_t)_i};
    const struct corpus *corpus = corpus_make(&random);
    for (uint32_t part = 0; part < 3; part++) {
        const char *path = test_format("part%u.csv", part);
        corpus_write(corpus, corpus->count * part / 3, corpus->count * (part + 1) / 3, path);
        write_random_topology(&random, corpus->threshold);
        doppel_ok("run", path, "--topology", "random.yaml", "--state", "state");
    }
    assert_same_lines(ids_of_pairs("out/pairs.csv"), corpus_pairs(corpus));
}
