#include "tests/support/corpus.h"

#include <math.h>

#include "tests/support/test.h"

/* In [0, 1). */
static double random_fraction(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

static struct ratio random_threshold(struct random *random)
{
    static const uint32_t denominators[] = {2, 3, 5, 7, 10, 20, 100, 1000};
    uint32_t denominator = denominators[random_below(random, COUNT_OF(denominators))];
    return (struct ratio){1 + random_below(random, denominator), denominator};
}

static void flip(uint64_t *set, uint32_t word, bool on)
{
    set[word / 64] = (set[word / 64] & ~((uint64_t)1 << word % 64)) | (uint64_t)on << word % 64;
}

struct corpus *corpus_make(struct random *random)
{
    static struct corpus corpus;
    static const uint32_t lengths[] = {2, 5, 9, 14, 20, 30, 80, 300, 3000};
    uint32_t longest = lengths[random_below(random, COUNT_OF(lengths))],
             shortest = random_below(random, longest);
    double skew = 1 + 3 * random_fraction(random), copies = 0.7 * random_fraction(random);
    corpus.threshold = random_threshold(random);
    corpus.count = 20 + random_below(random, longest > 100 ? 40 : CORPUS_MOST_RECORDS - 20);
    corpus.words = min_u32(longest + 1 + random_below(random, 20 * longest), CORPUS_MOST_WORDS);
    for (uint32_t record = 0; record < corpus.count; record++) {
        uint64_t *set = corpus.sets[record];
        uint32_t to_add = random_below(random, 10) ? shortest + random_below(random, longest - shortest + 1)
                                                   : random_below(random, longest);
        memset(set, 0, sizeof corpus.sets[record]);
        if (record && random_fraction(random) < copies) {
            uint32_t original = random_below(random, record);
            double loss = 0.6 * random_fraction(random) * random_fraction(random);
            for (uint32_t word = 0; word < corpus.words; word++)
                flip(set, word, corpus_has(&corpus, original, word) && random_fraction(random) >= loss);
            to_add = (uint32_t)(to_add * loss * random_below(random, 3));
        }
        for (; to_add; to_add--)
            flip(set, (uint32_t)(pow(random_fraction(random), skew) * corpus.words), true);
    }
    return &corpus;
}

bool corpus_has(const struct corpus *corpus, uint32_t record, uint32_t word)
{
    return corpus->sets[record][word / 64] >> word % 64 & 1;
}

uint32_t corpus_overlap(const struct corpus *corpus, uint32_t a, uint32_t b)
{
    int overlap = 0;
    for (uint32_t i = 0; i * 64 < corpus->words; i++)
        overlap += __builtin_popcountll(corpus->sets[a][i] & corpus->sets[b][i]);
    return (uint32_t)overlap;
}

bool corpus_matches(const struct corpus *corpus, uint32_t a, uint32_t b)
{
    uint64_t both = corpus_overlap(corpus, a, b);
    uint64_t either = corpus_overlap(corpus, a, a) + corpus_overlap(corpus, b, b) - both;
    return both && both * corpus->threshold.denominator >= either * corpus->threshold.numerator;
}

void corpus_append_words(const struct corpus *corpus, uint32_t record, struct buffer *out)
{
    for (uint32_t word = 0; word < corpus->words; word++)
        for (int times = corpus_has(corpus, record, word) ? 1 + ((word + record) % 11 == 0) : 0; times;
             times--)
            buffer_format(out, "w%u ", word);
    buffer_append_byte(out, '\n');
}

void corpus_write(const struct corpus *corpus, uint32_t first, uint32_t end, const char *path)
{
    struct buffer text = {0};
    buffer_append_text(&text, "id,text\n");
    for (uint32_t record = first; record < end; record++) {
        buffer_format(&text, "r%u,", record);
        corpus_append_words(corpus, record, &text);
    }
    write_text(path, buffer_text(&text));
    buffer_free(&text);
}

const char *corpus_pairs(const struct corpus *corpus)
{
    struct buffer pairs = {0};
    for (uint32_t later = 0; later < corpus->count; later++)
        for (uint32_t earlier = 0; earlier < later; earlier++)
            if (corpus_matches(corpus, earlier, later))
                buffer_format(&pairs, "r%u,r%u\n", earlier, later);
    return test_keep_text(&pairs);
}

const char *ids_of_pairs(const char *path)
{
    struct buffer pairs = {0};
    for (const char *line = strchr(read_text(path), '\n') + 1; *line; line = strchr(line, '\n') + 1) {
        buffer_append(&pairs, line, (size_t)(strchr(strchr(line, ',') + 1, ',') - line));
        buffer_append_byte(&pairs, '\n');
    }
    return test_keep_text(&pairs);
}
