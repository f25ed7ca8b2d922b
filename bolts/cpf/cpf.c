/* The cpf bolt: has an earlier record claimed this person, or this person's dose?
 *
 * Leão and Lanzillotti's two queues. A Bloom filter passes most new keys at once. Each "maybe" is then looked
 * up in the exact set in Redis and in the bolt's own changes that are not committed yet, so a verdict is
 * never wrong. A replay takes the same path to rebuild the filter and the claims, and writes nothing. */
#include "bolts/bolts.h"
#include "bolts/cpf/backlog.h"
#include "bolts/cpf/claims.h"
#include "bolts/cpf/recent.h"
#include "bolts/cpf/registry.h"
#include "bolts/cpf/screen.h"
#include "bolts/cpf/settings.h"
#include "bolts/cpf/state.h"
#include "common/tuples/event.h"
#include "redis/ages.h"
#include "redis/rows.h"

enum counter {
    BLOOM_HITS,
    FALSE_POSITIVES,
};

/* A record of the current batch that has a key, once the Bloom filter has seen it. */
struct screened {
    uint32_t record;
    bool maybe;
    double false_positive_rate; /* the filter's, when this key came */
    uint32_t holder;            /* the record that holds its key; set by settle_records */
};

/* An earlier record whose verdict the batch has changed. */
struct reversal {
    uint32_t record, holder; /* `record` is NO_RECORD if the batch has changed it back */
};

struct cpf {
    struct cpf_key_reader reader;
    struct cpf_figures figures;
    struct screen screen;
    struct recent recent;
    struct claims claims;
    bool is_searching; /* for its column, in the values of the backlog */
    struct backlog backlog;
    struct text_pool ids; /* by record number; only if there are events to name them in */

    /* For the current batch only. */
    ARRAY(struct screened) screened;
    struct text_pool keys; /* one for each of `screened` */
    ARRAY(const char *) maybes;
    u32_array stored_holders; /* what Redis answered for each of `maybes` */
    ARRAY(struct reversal) reversals;
    struct text_pool reversed_keys;
    struct record record;
};

static bool is_idle(const struct cpf *cpf)
{
    return cpf->reader.columns.person == SCHEMA_NONE;
}

static int open_cpf(struct bolt *bolt, struct error *error)
{
    struct cpf *cpf = bolt->state = memory_zeroed(1, sizeof *cpf);
    cpf->reader.schema = bolt->context->schema;
    cpf_finder_open(&cpf->backlog.finder, cpf->reader.schema, bolt->context->subjects);
    return cpf_choose_columns(bolt->settings, &cpf->backlog.finder, &cpf->reader.columns, error);
}

static void begin_checking(struct bolt *bolt)
{
    const struct cpf_settings *settings = bolt->settings;
    struct cpf *cpf = bolt->state;
    screen_open(&cpf->screen,
                bloom_shape_of_size(settings->capacity, settings->bits_per_item, (uint32_t)settings->hashes));
    cpf->figures.columns = cpf->reader.columns;
    cpf->figures.capacity = settings->capacity;
}

static int restore(struct bolt *bolt, struct error *error)
{
    struct cpf *cpf = bolt->state;
    const struct bolt_context *context = bolt->context;
    if (cpf_figures_read(context->store, cpf->reader.schema, &cpf->figures, error) ||
        (context->stored_records &&
         cpf_keep_stored_columns(bolt->settings, cpf->reader.schema, cpf->figures.columns,
                                 &cpf->reader.columns, error)))
        return -1;
    const struct cpf_finder *finder = &cpf->backlog.finder;
    cpf->is_searching = is_idle(cpf) && context->stored_records < BACKLOG_MOST_RECORDS &&
                        (finder->by_header.count || finder->candidates.count);
    if (!is_idle(cpf))
        begin_checking(bolt);
    return is_idle(cpf) && !cpf->is_searching ? 0 : ages_load(context->store, &cpf->claims.ages, error);
}

/* Emits the event for the record that the key reader has just read. `holder` is used only for a duplicate. */
static void announce(const struct cpf *cpf, uint32_t record, enum cpf_status status, uint32_t holder,
                     struct batch *output)
{
    const struct cpf_key_reader *reader = &cpf->reader;
    const char *first_id = status == CPF_STATUS_DUPLICATE ? text_pool_get(&cpf->ids, holder) : NULL;
    event_append(&output->parts[PART_EVENTS],
                 json_pack("{ss ss ss ss ss* ss* ss*}", "event", "cpf", "id",
                           text_pool_get(&cpf->ids, record), "cpf", reader->person.bytes, "status",
                           cpf_status_name(status), "first_id", first_id, "reason",
                           *reader->reason ? reader->reason : NULL, "dose",
                           *reader->dose.name ? reader->dose.name : NULL));
}

static void write_holder(struct write write, const char *key, uint32_t holder)
{
    write_add_text(write, key);
    write_add_number(write, holder);
}

static int read_stored_key(void *reader, const struct record *record, struct error *error)
{
    if (cpf_key_read(reader, record) != CPF_STATUS_NEW)
        return error_set(error, STATUS_FAILED, "the state is damaged: record %u has lost its CPF",
                         record->number);
    return 0;
}

/* Finds the key of a record that is being deleted. Unless the record is recent, Redis has it: the deletion
 * takes effect only when this batch commits. */
static int read_key_of(struct bolt *bolt, uint32_t record, struct error *error)
{
    struct cpf *cpf = bolt->state;
    const char *key = recent_find_key(&cpf->recent, record);
    if (!key)
        return rows_each_record(bolt->context->store, cpf->reader.schema, record, 1, read_stored_key,
                                &cpf->reader, error);
    cpf_key_read_back(&cpf->reader, key);
    return 0;
}

/* Notes that an earlier record's verdict has changed, for an event at the end of the batch. An update deletes
 * a record and adds it again, so its key passes to the next oldest record and comes straight back. Those two
 * changes cancel out, and make no event. */
static void note_reversal(struct bolt *bolt, uint32_t record, uint32_t holder, const char *key)
{
    struct cpf *cpf = bolt->state;
    if (!bolt->context->events)
        return;
    for (size_t i = 0; holder != record && i < cpf->reversals.count; i++)
        if (cpf->reversals.items[i].record == record) {
            cpf->reversals.items[i].record = NO_RECORD;
            return;
        }
    array_push(&cpf->reversals, {record, holder});
    text_pool_add(&cpf->reversed_keys, key, strlen(key));
}

/* Emits the events of the records that have gained their key, if `status` is CPF_STATUS_NEW, and otherwise of
 * those that have lost it. */
static void announce_reversals(struct cpf *cpf, enum cpf_status status, struct batch *output)
{
    for (uint32_t i = 0; i < cpf->reversals.count; i++) {
        struct reversal reversal = cpf->reversals.items[i];
        if (reversal.record == NO_RECORD ||
            (reversal.record == reversal.holder) != (status == CPF_STATUS_NEW))
            continue;
        cpf_key_read_back(&cpf->reader, text_pool_get(&cpf->reversed_keys, i));
        announce(cpf, reversal.record, status, reversal.holder, output);
    }
}

static int delete_record(struct bolt *bolt, uint32_t record, struct batch *output, struct error *error)
{
    struct cpf *cpf = bolt->state;
    bool held = claims_is_holder(&cpf->claims, record);
    uint32_t successor = claims_has(&cpf->claims, record) ? claims_remove(&cpf->claims, record) : NO_RECORD;
    if (!held)
        return 0;
    if (read_key_of(bolt, record, error))
        return -1;
    const char *key = cpf->reader.key.bytes;
    recent_set_holder(&cpf->recent, key, successor);
    if (successor == NO_RECORD) {
        write_add_text(write_begin(&output->parts[PART_WRITES], WRITE_HDEL, KEY_CPF), key);
        return 0;
    }
    write_holder(write_begin(&output->parts[PART_WRITES], WRITE_HSET, KEY_CPF), key, successor);
    note_reversal(bolt, successor, successor, key);
    return 0;
}

/* Puts each key through the Bloom filter, then asks Redis about every "maybe" in one round trip. */
static int screen_records(struct bolt *bolt, const struct batch *input, struct error *error)
{
    struct cpf *cpf = bolt->state;
    struct record *record = &cpf->record;
    const struct buffer *key = &cpf->reader.key;
    cpf->screened.count = cpf->maybes.count = 0;
    text_pool_clear(&cpf->keys);
    for (struct record_cursor at = batch_records(input, cpf->reader.schema->names.count);
         record_next(&at, record);) {
        if (bolt->context->events)
            text_pool_add(&cpf->ids, record->id, strlen(record->id));
        if (cpf_key_read(&cpf->reader, record) != CPF_STATUS_NEW)
            continue;
        double rate = screen_false_positive_rate(&cpf->screen);
        text_pool_add(&cpf->keys, key->bytes, key->size);
        /* In a replay the key's holder may be an updated record, which has a later number and has not been
         * replayed yet. The filter then lacks the key, so Redis must be asked all the same. */
        bool maybe = screen_may_have(&cpf->screen, key->bytes, key->size) ||
                     (batch_has(input, BATCH_REPLAY) && record->number < cpf->claims.ages.by_record.count);
        array_push(&cpf->screened, (struct screened){record->number, maybe, rate, NO_RECORD});
    }
    for (uint32_t i = 0; i < cpf->screened.count; i++)
        if (cpf->screened.items[i].maybe)
            array_push(&cpf->maybes, text_pool_get(&cpf->keys, i));
    return cpf_holders_read(bolt->context->store, cpf->maybes.items, cpf->maybes.count,
                            array_reserve(&cpf->stored_holders, cpf->maybes.count), error);
}

static void count_verdict(struct bolt *bolt, const struct screened *screened, bool is_repeat)
{
    struct cpf_figures *figures = &((struct cpf *)bolt->state)->figures;
    figures->surely_new += !screened->maybe;
    figures->confirmed_repeats += is_repeat;
    figures->false_positives += screened->maybe && !is_repeat;
    figures->predicted_false_positives += is_repeat ? 0 : screened->false_positive_rate;
    bolt->counters[BLOOM_HITS] += screened->maybe;
    bolt->counters[FALSE_POSITIVES] += screened->maybe && !is_repeat;
}

/* Gives each screened record its verdict. */
static int settle_records(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct cpf *cpf = bolt->state;
    const uint32_t *stored_holder = cpf->stored_holders.items;
    bool is_replay = batch_has(output, BATCH_REPLAY);
    struct write write =
        is_replay ? (struct write){0} : write_begin(&output->parts[PART_WRITES], WRITE_HSET, KEY_CPF);
    for (uint32_t i = 0; i < cpf->screened.count; i++) {
        struct screened *screened = &cpf->screened.items[i];
        const char *key = text_pool_get(&cpf->keys, i);
        uint32_t record = screened->record, holder = NO_RECORD;
        if (screened->maybe) {
            holder = *stored_holder++;
            recent_find_holder(&cpf->recent, key, &holder);
        }
        holder = holder == NO_RECORD ? record : holder;
        if (is_replay && holder > record && ages_is_older(&cpf->claims.ages, holder, record) &&
            !claims_has(&cpf->claims, holder))
            claims_add(&cpf->claims, holder, holder);
        if (holder != record && !claims_is_holder(&cpf->claims, holder))
            return error_set(error, STATUS_FAILED,
                             "the state is damaged: record %u cannot hold the CPF of record %u", holder,
                             record);
        screened->holder =
            claims_has(&cpf->claims, record) ? record : claims_add(&cpf->claims, record, holder);
        if (is_replay)
            continue;
        recent_add_record(&cpf->recent, record, key, screened->holder);
        count_verdict(bolt, screened, holder != record);
        if (screened->holder == record)
            write_holder(write, key, record);
        if (screened->holder != holder)
            note_reversal(bolt, holder, record, key);
    }
    return 0;
}

static void announce_records(struct cpf *cpf, const struct batch *input, struct batch *output)
{
    const struct screened *screened = cpf->screened.items;
    struct record *record = &cpf->record;
    for (struct record_cursor at = batch_records(input, cpf->reader.schema->names.count);
         record_next(&at, record);) {
        if (!*record->id)
            continue; /* deleted while it was in the backlog */
        enum cpf_status status = cpf_key_read(&cpf->reader, record);
        uint32_t holder = status == CPF_STATUS_NEW ? screened++->holder : record->number;
        announce(cpf, record->number, holder == record->number ? status : CPF_STATUS_DUPLICATE, holder,
                 output);
    }
}

static int check_batch(struct bolt *bolt, const struct batch *input, struct batch *output,
                       struct error *error)
{
    struct cpf *cpf = bolt->state;
    bool is_replay = batch_has(input, BATCH_REPLAY);
    cpf->reversals.count = 0;
    text_pool_clear(&cpf->reversed_keys);
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DELETIONS, uint32_t); i++)
        if (delete_record(bolt, BATCH_ITEMS(input, PART_DELETIONS, uint32_t)[i], output, error))
            return -1;
    if (screen_records(bolt, input, error) || settle_records(bolt, output, error))
        return -1;
    announce_reversals(cpf, CPF_STATUS_NEW, output);
    if (is_replay || !input->header.record_count)
        return 0;
    cpf->figures.filters = cpf->screen.filters.count;
    cpf_figures_write(&cpf->figures, &output->parts[PART_WRITES]);
    if (bolt->context->events)
        announce_records(cpf, input, output);
    announce_reversals(cpf, CPF_STATUS_DUPLICATE, output);
    return 0;
}

/* Holds the batch. If the values have said all that they will, or the input ends or goes quiet, it takes the
 * column that they point to, and checks the whole backlog. That waits for the end of a replay, in which
 * nothing can be written. */
static int search(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct cpf *cpf = bolt->state;
    struct backlog *backlog = &cpf->backlog;
    backlog_take(backlog, input);
    if (batch_has(input, BATCH_REPLAY) ||
        !(backlog_is_full(backlog) || batch_has(input, BATCH_QUIET) || batch_has(input, BATCH_END)))
        return 0;
    cpf->reader.columns.person = backlog->finder.by_header.count ? backlog->finder.by_header.items[0]
                                                                 : cpf_finder_sure_choice(&backlog->finder);
    if (is_idle(cpf) && !backlog_is_full(backlog))
        return 0;
    int result = 0;
    if (!is_idle(cpf)) {
        struct batch held = backlog_as_batch(backlog);
        begin_checking(bolt);
        result = check_batch(bolt, &held, output, error);
        batch_free(&held);
    }
    cpf->is_searching = false;
    backlog_free(backlog);
    return result;
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct cpf *cpf = bolt->state;
    if ((is_idle(cpf) && !cpf->is_searching) || batch_has(input, BATCH_QUERY))
        return 0;
    if (!batch_has(input, BATCH_REPLAY))
        recent_begin_batch(&cpf->recent, &input->header);
    ages_take_batch(&cpf->claims.ages, input);
    return cpf->is_searching ? search(bolt, input, output, error) : check_batch(bolt, input, output, error);
}

static void close_cpf(struct bolt *bolt)
{
    struct cpf *cpf = bolt->state;
    cpf_key_reader_free(&cpf->reader);
    screen_free(&cpf->screen);
    recent_free(&cpf->recent);
    claims_free(&cpf->claims);
    backlog_free(&cpf->backlog);
    array_free(&cpf->reversals);
    text_pool_free(&cpf->reversed_keys);
    text_pool_free(&cpf->ids);
    array_free(&cpf->screened);
    text_pool_free(&cpf->keys);
    array_free(&cpf->maybes);
    array_free(&cpf->stored_holders);
    free(cpf);
}

const struct bolt_type cpf_bolt = {
    .name = "cpf",
    .summary = "finds repeated CPFs, or repeated doses, with a Bloom filter and an exact set",
    .takes = PART_RECORDS,
    .emits = PART_COUNT,
    .also_takes = PART_BIT(PART_DELETIONS) | PART_BIT(PART_AGES),
    .commits = true,
    .traits = BOLT_GIVES_VERDICTS | BOLT_VETS_SETTINGS,
    .options = cpf_options,
    .settings_size = sizeof(struct cpf_settings),
    .counters = {[BLOOM_HITS] = "bloom_hits", [FALSE_POSITIVES] = "false_positives"},
    .open = open_cpf,
    .restore = restore,
    .execute = execute,
    .close = close_cpf,
    .list_verdicts = registry_list_verdicts,
};
