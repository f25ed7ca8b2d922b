#include "spout/forgotten.h"

#include <endian.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include "redis/writes.h"

#define KEY_FIELD "forgotten_key"
#define RECORDS_FIELD "forgotten_records"
#define ID_FORM "id"
#define UPDATE_FORM "update"
#define TEXT_FORM "text"
#define NEAR_FORM "near"
#define DELETED_FORM "deleted "
#define FEWEST_NEAR_FIELDS 3 /* filled ones, for all but one of them to tell a person */
#define HASH_BYTES 16        /* as many as the key has */

struct hex {
    char text[2 * HASH_BYTES + 1];
};

static struct hex to_hex(const unsigned char bytes[HASH_BYTES])
{
    struct hex hex;
    OPENSSL_buf2hexstr_ex(hex.text, sizeof hex.text, NULL, bytes, HASH_BYTES, '\0');
    return hex;
}

static int open_hasher(struct forgotten *forgotten, struct error *error)
{
    EVP_MAC *siphash = EVP_MAC_fetch(NULL, "SIPHASH", NULL);
    forgotten->hasher = siphash ? EVP_MAC_CTX_new(siphash) : NULL;
    EVP_MAC_free(siphash);
    return forgotten->hasher ? 0
                             : error_set(error, STATUS_FAILED,
                                         "OpenSSL offers no SipHash, which keeps forgotten rows out; turn on "
                                         "its default provider");
}

static void begin_hash(const struct forgotten *forgotten)
{
    EVP_MAC_init(forgotten->hasher, forgotten->key, sizeof forgotten->key, NULL);
}

static struct hex end_hash(const struct forgotten *forgotten)
{
    unsigned char hash[HASH_BYTES] = {0};
    EVP_MAC_final(forgotten->hasher, hash, &(size_t){0}, sizeof hash);
    return to_hex(hash);
}

static struct hex hash_record(const struct forgotten *forgotten, const struct record_form *form,
                              const struct record *record)
{
    begin_hash(forgotten);
    for (size_t i = 0; i <= form->fields.count; i++) {
        const char *cell = i ? record->fields[form->fields.items[i - 1]] : form->has_id ? record->id : "";
        EVP_MAC_update(forgotten->hasher, (const unsigned char *)cell, strlen(cell) + 1);
    }
    return end_hash(forgotten);
}

static struct hex hash_id(const struct forgotten *forgotten, const char *id)
{
    begin_hash(forgotten);
    EVP_MAC_update(forgotten->hasher, (const unsigned char *)id, strlen(id) + 1);
    return end_hash(forgotten);
}

static struct hex hash_text(const struct forgotten *forgotten, uint64_t text_hash)
{
    uint64_t bytes = htole64(text_hash);
    begin_hash(forgotten);
    EVP_MAC_update(forgotten->hasher, (const unsigned char *)&bytes, sizeof bytes);
    return end_hash(forgotten);
}

/* NULL if it names a field that the schema lacks. */
static const struct record_form *find_form(struct forgotten *forgotten, const struct schema *schema,
                                           const char *name)
{
    uint32_t number = dictionary_add(&forgotten->form_names, name, strlen(name));
    if (number < forgotten->forms.count)
        return &forgotten->forms.items[number];
    struct record_form *form = array_extend(&forgotten->forms, 1);
    bool is_near = !strncmp(name, NEAR_FORM, strlen(NEAR_FORM));
    *form = (struct record_form){.has_id = is_near || !strncmp(name, "id", strlen("id")), .is_near = is_near};
    for (const char *space = name; (space = strchr(space, ' ')); space++) {
        uint64_t field = strtoull(space, NULL, 10);
        if (field >= schema->names.count)
            return NULL;
        array_push(&form->fields, (uint32_t)field);
    }
    return form;
}

static struct hash_ban read_ban(const char *form)
{
    if (strncmp(form, DELETED_FORM, strlen(DELETED_FORM)))
        return (struct hash_ban){.ban = strcmp(form, UPDATE_FORM) ? BAN_ALL : BAN_UPDATES};
    char *rest;
    double day_first = strtod(form + strlen(DELETED_FORM), &rest);
    return (struct hash_ban){BAN_OLDER, {day_first, .month_first = strtod(rest, NULL)}};
}

static enum ban hold(struct forgotten *forgotten, const char *hash, const char *form)
{
    uint32_t number = dictionary_add(&forgotten->hashes, hash, strlen(hash));
    if (number == forgotten->bans.count)
        array_push(&forgotten->bans, {0});
    enum ban ban = (forgotten->bans.items[number] = read_ban(form)).ban;
    forgotten->has_ids |= !strcmp(form, ID_FORM) || ban != BAN_ALL;
    forgotten->has_texts |= !strcmp(form, TEXT_FORM);
    return ban;
}

static int refuse_damaged(struct error *error)
{
    return error_set(error, STATUS_FAILED,
                     "the state is damaged: its forgotten rows cannot be read; restore it from a backup");
}

struct loading {
    struct forgotten *forgotten;
    const struct schema *schema;
};

static int load_hash(void *context, const char *hash, const char *form, struct error *error)
{
    const struct loading *loading = context;
    bool has_fields = hold(loading->forgotten, hash, form) == BAN_ALL && strchr(form, ' ');
    return !has_fields || find_form(loading->forgotten, loading->schema, form) ? 0 : refuse_damaged(error);
}

int forgotten_load(struct forgotten *forgotten, const struct schema *schema, struct store *store,
                   struct error *error)
{
    struct buffer key = {0};
    int result = store_hash_get(store, KEY_META, KEY_FIELD, &key, error);
    if (!result && key.size)
        result = OPENSSL_hexstr2buf_ex(forgotten->key, sizeof forgotten->key, NULL, buffer_text(&key), '\0')
                     ? open_hasher(forgotten, error)
                     : refuse_damaged(error);
    buffer_free(&key);
    if (result || !forgotten->hasher)
        return result;
    if (store_hash_get_number(store, KEY_META, RECORDS_FIELD, &forgotten->records, error))
        return -1;
    return store_hash_each(store, KEY_FORGOTTEN, load_hash, &(struct loading){forgotten, schema}, error);
}

void forgotten_free(struct forgotten *forgotten)
{
    EVP_MAC_CTX_free(forgotten->hasher);
    dictionary_free(&forgotten->hashes);
    array_free(&forgotten->bans);
    dictionary_free(&forgotten->form_names);
    for (size_t i = 0; i < forgotten->forms.count; i++)
        array_free(&forgotten->forms.items[i].fields);
    array_free(&forgotten->forms);
}

int forgotten_prepare(struct forgotten *forgotten, struct error *error)
{
    if (forgotten->hasher)
        return 0;
    if (RAND_bytes(forgotten->key, sizeof forgotten->key) != 1)
        return error_set(error, STATUS_FAILED, "the system gives no random bytes");
    forgotten->is_key_new = true;
    return open_hasher(forgotten, error);
}

static void add(struct forgotten *forgotten, struct hex hash, const char *form, struct buffer *writes)
{
    if (forgotten->is_key_new)
        write_field(writes, KEY_META, KEY_FIELD, to_hex(forgotten->key).text);
    forgotten->is_key_new = false;
    hold(forgotten, hash.text, form);
    write_field(writes, KEY_FORGOTTEN, hash.text, form);
}

/* Hashes the record's evidence, without the field `left_out`. */
static void add_form(struct forgotten *forgotten, const struct schema *schema, const struct record *record,
                     const char *kind, uint32_t left_out, struct buffer *writes)
{
    struct buffer name = {0};
    buffer_append_text(&name, kind);
    for (size_t i = 0; i < schema->evidence.count; i++)
        if (schema->evidence.items[i] != left_out)
            buffer_format(&name, " %u", schema->evidence.items[i]);
    const struct record_form *form = find_form(forgotten, schema, buffer_text(&name));
    if (form)
        add(forgotten, hash_record(forgotten, form, record), buffer_text(&name), writes);
    buffer_free(&name);
}

void forgotten_add_record(struct forgotten *forgotten, const struct schema *schema,
                          const struct record *record, bool has_lasting_id, struct buffer *writes)
{
    add_form(forgotten, schema, record, has_lasting_id ? "id" : "any", SCHEMA_NONE, writes);
    if (!has_lasting_id || forgotten_ban_on_id(forgotten, record->id) != BAN_UPDATES)
        return;
    size_t filled = 0;
    for (size_t i = 0; i < schema->evidence.count; i++)
        filled += *record->fields[schema->evidence.items[i]] != '\0';
    for (size_t i = 0; i < schema->evidence.count; i++) {
        uint32_t field = schema->evidence.items[i];
        if (filled + !*record->fields[field] >= FEWEST_NEAR_FIELDS)
            add_form(forgotten, schema, record, NEAR_FORM, field, writes);
    }
}

void forgotten_add_id(struct forgotten *forgotten, const char *id, enum ban ban, struct buffer *writes)
{
    add(forgotten, hash_id(forgotten, id), ban == BAN_ALL ? ID_FORM : UPDATE_FORM, writes);
}

void forgotten_add_deletion(struct forgotten *forgotten, const char *id, struct written_at time,
                            struct buffer *writes)
{
    if (forgotten_ban_on_id(forgotten, id) > BAN_OLDER)
        return;
    char *form = memory_format(DELETED_FORM "%.17g %.17g", time.day_first, time.month_first);
    add(forgotten, hash_id(forgotten, id), form, writes);
    free(form);
}

void forgotten_count_records(struct forgotten *forgotten, size_t more, struct buffer *writes)
{
    write_number_field(writes, KEY_META, RECORDS_FIELD, forgotten->records += more);
}

void forgotten_add_text(struct forgotten *forgotten, uint64_t text_hash, struct buffer *writes)
{
    add(forgotten, hash_text(forgotten, text_hash), TEXT_FORM, writes);
}

static bool keeps_out(struct forgotten *forgotten, struct hex hash, struct buffer *take_back)
{
    uint32_t number = dictionary_find(&forgotten->hashes, hash.text, strlen(hash.text));
    if (number == DICTIONARY_ABSENT || forgotten->bans.items[number].ban == BAN_NONE)
        return false;
    if (take_back) {
        forgotten->bans.items[number].ban = BAN_NONE;
        write_add_text(write_begin(take_back, WRITE_HDEL, KEY_FORGOTTEN), hash.text);
    }
    return !take_back;
}

bool forgotten_has_record(struct forgotten *forgotten, const struct record *record, bool has_lasting_id,
                          struct buffer *take_back)
{
    bool may_be_near = forgotten_ban_on_id(forgotten, record->id) == BAN_UPDATES;
    for (size_t i = 0; i < forgotten->forms.count; i++) {
        const struct record_form *form = &forgotten->forms.items[i];
        if (form->has_id == has_lasting_id && (may_be_near || !form->is_near) &&
            keeps_out(forgotten, hash_record(forgotten, form, record), take_back))
            return true;
    }
    return false;
}

bool forgotten_has_text(struct forgotten *forgotten, uint64_t text_hash, struct buffer *take_back)
{
    return forgotten->has_texts && keeps_out(forgotten, hash_text(forgotten, text_hash), take_back);
}

static struct hash_ban find_id(const struct forgotten *forgotten, const char *id)
{
    if (!forgotten->has_ids)
        return (struct hash_ban){0};
    struct hex hash = hash_id(forgotten, id);
    uint32_t number = dictionary_find(&forgotten->hashes, hash.text, strlen(hash.text));
    return number == DICTIONARY_ABSENT ? (struct hash_ban){0} : forgotten->bans.items[number];
}

enum ban forgotten_ban_on_id(const struct forgotten *forgotten, const char *id)
{
    return find_id(forgotten, id).ban;
}

bool forgotten_find_deletion(const struct forgotten *forgotten, const char *id, struct written_at *time)
{
    struct hash_ban found = find_id(forgotten, id);
    if (found.ban == BAN_OLDER)
        *time = found.deleted;
    return found.ban == BAN_OLDER;
}

void forgotten_release_id(struct forgotten *forgotten, const char *id, struct buffer *writes)
{
    if (forgotten->has_ids)
        keeps_out(forgotten, hash_id(forgotten, id), writes);
}
