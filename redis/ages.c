#include "redis/ages.h"

#include "common/tuples/record.h"
#include "redis/writes.h"

void ages_write(struct buffer *writes, struct aged_record aged)
{
    struct write write = write_begin(writes, WRITE_HSET, KEY_AGES);
    write_add_number(write, aged.record);
    write_add_number(write, aged.age);
}

void ages_write_deletion(struct buffer *writes, uint32_t record)
{
    write_add_number(write_begin(writes, WRITE_HDEL, KEY_AGES), record);
}

static int load_age(void *ages, const char *field, const char *value, struct error *error)
{
    uint64_t record, age;
    if (!text_to_u64(field, &record) || !text_to_u64(value, &age) || age > RECORD_MOST_NUMBER ||
        record > RECORD_MOST_NUMBER)
        return error_set(error, STATUS_FAILED, "the stored age of record %s is damaged", field);
    ages_set(ages, (struct aged_record){(uint32_t)record, (uint32_t)age});
    return 0;
}

int ages_load(struct store *store, struct ages *ages, struct error *error)
{
    return store_hash_each(store, KEY_AGES, load_age, ages, error);
}
