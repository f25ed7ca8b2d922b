#include "bolts/pairs/frequencies.h"

#include "redis/writes.h"

#define TERMS_PER_COMMAND 2048

void frequencies_init(struct frequencies *frequencies, struct shard shard, uint32_t least_stored)
{
    *frequencies = (struct frequencies){.shard = shard, .least_stored = least_stored};
    array_push(&frequencies->tallies, {.count = 0});
    array_push(&frequencies->tallies, {.count = 1});
    while (text_pool_count(&frequencies->text) < SHARED_TALLIES)
        text_pool_add(&frequencies->text, "", 0);
}

void frequencies_free(struct frequencies *frequencies)
{
    array_free(&frequencies->tallies);
    array_free(&frequencies->terms);
    text_pool_free(&frequencies->text);
    array_free(&frequencies->urgent);
    array_free(&frequencies->risen);
}

int frequencies_restore(struct frequencies *frequencies, struct store *store, struct error *error)
{
    uint64_t shards;
    if (store_hash_get_number(store, KEY_META, FREQUENCY_SHARDS_FIELD, &shards, error))
        return -1;
    frequencies->is_resharded = (shards ? shards : 1) != shard_count(frequencies->shard);
    return 0;
}

void frequencies_claim(struct frequencies *frequencies, struct buffer *writes)
{
    if (!frequencies->is_resharded)
        return;
    frequencies->is_resharded = false;
    /* All the shards do this in the same batch, and the committer applies the first one's writes first. */
    if (!frequencies->shard.index) {
        write_begin(writes, WRITE_DEL, KEY_FREQUENCIES);
        write_number_field(writes, KEY_META, FREQUENCY_SHARDS_FIELD, shard_count(frequencies->shard));
    }
    for (uint32_t tally = SHARED_TALLIES; tally < frequencies->tallies.count; tally++)
        if (frequencies->tallies.items[tally].count >= frequencies->least_stored)
            array_push(&frequencies->urgent, tally);
}

/* Returns the tally of a term that comes with its text, and gives the term one of its own if it may be
 * written. */
static uint32_t take_named_term(struct frequencies *frequencies, uint32_t id, const char *text, size_t length)
{
    bool is_new = id == frequencies->terms.count;
    if (is_new)
        array_push(&frequencies->terms, 0);
    uint32_t *tally = &frequencies->terms.items[id];
    if (is_new && frequencies->least_stored > 1) {
        *tally = 1;
    } else if (*tally < SHARED_TALLIES) {
        array_push(&frequencies->tallies, frequencies->tallies.items[*tally]);
        *tally = (uint32_t)frequencies->tallies.count - 1;
        if (frequencies->least_stored != NONE_STORED)
            text_pool_add(&frequencies->text, text, length);
    }
    return *tally;
}

static inline void raise_tally(struct frequencies *frequencies, uint32_t number)
{
    struct tally *tally = &frequencies->tallies.items[number];
    tally->count++;
    if (tally->risen && tally->count != frequencies->least_stored)
        return;
    if (tally->count == frequencies->least_stored) {
        array_push(&frequencies->urgent, number);
    } else if (tally->count > frequencies->least_stored) {
        tally->risen = true;
        array_push(&frequencies->risen, number);
    }
}

bool frequencies_count(struct frequencies *frequencies, const uint32_t *ids, uint32_t count,
                       const char *texts, const char *texts_end)
{
    uint32_t i = 0;
    for (size_t length; i < count && texts < texts_end && *texts; i++, texts += length + 1) {
        if (ids[i] > frequencies->terms.count)
            return false;
        length = strlen(texts);
        uint32_t tally = take_named_term(frequencies, ids[i], texts, length);
        if (tally >= SHARED_TALLIES)
            raise_tally(frequencies, tally);
    }
    for (; i < count; i++) {
        if (ids[i] >= frequencies->terms.count || frequencies->terms.items[ids[i]] < SHARED_TALLIES)
            return false;
        raise_tally(frequencies, frequencies->terms.items[ids[i]]);
    }
    return true;
}

void frequencies_discount(struct frequencies *frequencies, const uint32_t *ids, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *tally = &frequencies->terms.items[ids[i]];
        if (*tally < SHARED_TALLIES) {
            *tally = 0;
            continue;
        }
        frequencies->tallies.items[*tally].count--;
        if (frequencies->least_stored != NONE_STORED)
            array_push(&frequencies->urgent, *tally);
    }
}

/* One command for the terms that are frequent enough to store (HSET), or for the others (HDEL). */
static void write_command(const struct frequencies *frequencies, enum write_verb verb,
                          const uint32_t *tallies, size_t count, struct buffer *writes)
{
    struct write write = write_begin(writes, verb, KEY_FREQUENCIES);
    struct buffer field = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t frequency = frequencies->tallies.items[tallies[i]].count;
        if ((frequency >= frequencies->least_stored) != (verb == WRITE_HSET))
            continue;
        const char *text = text_pool_get(&frequencies->text, tallies[i]);
        if (frequencies->shard.others) {
            field.size = 0;
            buffer_format(&field, "%s %u", text, frequencies->shard.index + 1);
            write_add(write, field.bytes, field.size);
        } else {
            write_add(write, text, text_pool_length(&frequencies->text, tallies[i]));
        }
        if (verb == WRITE_HSET)
            write_add_number(write, frequency);
    }
    buffer_free(&field);
}

static int write_terms(const struct frequencies *frequencies, u32_array *tallies, struct batch *output,
                       struct error *error)
{
    for (size_t done = 0; done < tallies->count; done += TERMS_PER_COMMAND) {
        size_t count = min_size(TERMS_PER_COMMAND, tallies->count - done);
        if (batch_ship_if_full(output, error))
            return -1;
        write_command(frequencies, WRITE_HSET, tallies->items + done, count, &output->parts[PART_WRITES]);
        write_command(frequencies, WRITE_HDEL, tallies->items + done, count, &output->parts[PART_WRITES]);
    }
    tallies->count = 0;
    return 0;
}

int frequencies_write_urgent(struct frequencies *frequencies, struct batch *output, struct error *error)
{
    if (batch_has(output, BATCH_REPLAY))
        frequencies->urgent.count = 0;
    return write_terms(frequencies, &frequencies->urgent, output, error);
}

int frequencies_write_risen(struct frequencies *frequencies, struct batch *output, struct error *error)
{
    for (size_t i = 0; i < frequencies->risen.count; i++)
        frequencies->tallies.items[frequencies->risen.items[i]].risen = false;
    return write_terms(frequencies, &frequencies->risen, output, error);
}
