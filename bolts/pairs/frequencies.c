#include "bolts/pairs/frequencies.h"

#include "common/base/prefetch.h"
#include "redis/writes.h"

#define TERMS_PER_COMMAND 2048

void frequencies_free(struct frequencies *frequencies)
{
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
    for (uint32_t id = 0; id < frequencies->terms.count; id++)
        if (frequencies->terms.items[id].count >= frequencies->least_stored)
            array_push(&frequencies->urgent, id);
}

static void set_count(struct frequencies *frequencies, struct frequency *term, uint32_t count)
{
    if (frequency_rank(count) != frequency_rank(term->count))
        term->ranked_at = frequencies->moment;
    term->count = count & INT32_MAX;
}

void frequencies_count(struct frequencies *frequencies, const uint32_t *ids, uint32_t count,
                       const char *new_text)
{
    frequencies->moment++;
    for (uint32_t i = 0; i < count; i++) {
        while (ids[i] >= frequencies->terms.count) {
            size_t length = strlen(new_text);
            text_pool_add(&frequencies->text, new_text, length);
            array_push(&frequencies->terms, {0});
            new_text += length + 1;
        }
        struct frequency *term = &frequencies->terms.items[ids[i]];
        set_count(frequencies, term, term->count + 1U);
        if (term->count == frequencies->least_stored) {
            array_push(&frequencies->urgent, ids[i]);
        } else if (term->count > frequencies->least_stored && !term->risen) {
            term->risen = true;
            array_push(&frequencies->risen, ids[i]);
        }
    }
}

void frequencies_prefetch(const struct frequencies *frequencies, const uint32_t *ids, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (ids[i] < frequencies->terms.count)
            prefetch(&frequencies->terms.items[ids[i]]);
}

void frequencies_discount(struct frequencies *frequencies, const uint32_t *ids, uint32_t count)
{
    frequencies->moment++;
    for (uint32_t i = 0; i < count; i++) {
        struct frequency *term = &frequencies->terms.items[ids[i]];
        set_count(frequencies, term, term->count - 1U);
        array_push(&frequencies->urgent, ids[i]);
    }
}

/* One command for the terms that are frequent enough to store (HSET), or for the others (HDEL). */
static void write_command(const struct frequencies *frequencies, enum write_verb verb, const uint32_t *ids,
                          size_t count, struct buffer *writes)
{
    struct write write = write_begin(writes, verb, KEY_FREQUENCIES);
    struct buffer field = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t frequency = frequencies->terms.items[ids[i]].count;
        if ((frequency >= frequencies->least_stored) != (verb == WRITE_HSET))
            continue;
        field.size = 0;
        buffer_append(&field, text_pool_get(&frequencies->text, ids[i]),
                      text_pool_length(&frequencies->text, ids[i]));
        if (frequencies->shard.others)
            buffer_format(&field, " %u", frequencies->shard.index + 1);
        write_add(write, field.bytes, field.size);
        if (verb == WRITE_HSET)
            write_add_number(write, frequency);
    }
    buffer_free(&field);
}

static int write_terms(const struct frequencies *frequencies, u32_array *ids, struct batch *output,
                       struct error *error)
{
    for (size_t done = 0; done < ids->count; done += TERMS_PER_COMMAND) {
        size_t count = min_size(TERMS_PER_COMMAND, ids->count - done);
        if (batch_ship_if_full(output, error))
            return -1;
        write_command(frequencies, WRITE_HSET, ids->items + done, count, &output->parts[PART_WRITES]);
        write_command(frequencies, WRITE_HDEL, ids->items + done, count, &output->parts[PART_WRITES]);
    }
    ids->count = 0;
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
        frequencies->terms.items[frequencies->risen.items[i]].risen = false;
    return write_terms(frequencies, &frequencies->risen, output, error);
}
