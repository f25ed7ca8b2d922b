#include "matching/search/wide_search.h"

#include "common/base/heartbeat.h"
#include "matching/compare/spelling.h"
#include "matching/search/keyring.h"

/* Members of the smallest blocks that are taken without a look at their names. */
#define UNSIFTED 48
#define UNSIFTED_FOR_EACH_WANTED 4
/* Members that are read of a larger block, to find those with a like name. */
#define SIFTED_FOR_NAME 16384
#define SIFTED_FOR_RESPELLING 1024
#define SIFTED_FOR_UNCOUNTED_RESPELLING 32
/* Namesakes that are compared beyond those wanted, since the record's other values may tell them apart. */
#define SPARE_NAMESAKES 512
#define SPARE_NEAR 64
#define MOST_RESPELT_WORDS 3 /* of each part of the name */
#define LONGEST_RESPELT 24
#define LEAD 8 /* members by which fetching runs ahead */

struct job {
    const struct wide_search *search;
    u32_array *found;
    u32_array name_keys, keys;
    u64_array by_size;
    u64_array respelt; /* a key to read, above the number of members to sift */
};

/* How many more records to take, of each resemblance. */
struct quota {
    uint32_t left[RESEMBLANCE_EQUAL + 1];
};

static struct quota quota_of(const struct wide_search *search)
{
    return (struct quota){
        {[RESEMBLANCE_LOOSE] = search->wanted,
         [RESEMBLANCE_NEAR] = search->wanted + SPARE_NEAR,
         [RESEMBLANCE_EQUAL] = search->wanted + (search->name->is_one_word ? 0 : SPARE_NAMESAKES)}};
}

static void take_if_like(const struct wide_search *search, uint32_t record, struct quota *quota,
                         u32_array *found)
{
    uint32_t *left = &quota->left[asked_name_compare(search->name, record_store_get(search->store, record))];
    if (!*left)
        return;
    --*left;
    array_push(found, record);
}

/* Takes those with a like name among the block's newest `most` members. */
static void sift(const struct job *job, uint32_t key, uint32_t most, struct quota quota)
{
    const struct wide_search *search = job->search;
    uint32_t room[BLOCK_ROOM];
    struct block block = block_table_get(&search->index->blocks, key, room);
    for (uint32_t at = block.count; at-- && most-- && quota.left[RESEMBLANCE_EQUAL];) {
        if (at >= 2 * LEAD) {
            record_store_prefetch_place(search->store, block.members[at - 2 * LEAD]);
            prefetch(record_store_get(search->store, block.members[at - LEAD]));
        }
        if (record_is(search->store, block.members[at], RECORD_HELD))
            take_if_like(search, block.members[at], &quota, job->found);
    }
}

/* Leaves in `by_size` the keys that have members, each below their number, the rarest first. */
static void sort_keys(struct job *job, struct keys keys)
{
    job->by_size.count = 0;
    index_prefetch(job->search->index, keys);
    for (size_t i = 0; i < keys.count; i++) {
        uint32_t room[BLOCK_ROOM];
        uint32_t size = block_table_get(&job->search->index->blocks, keys.items[i], room).count;
        if (size)
            array_push(&job->by_size, (uint64_t)size << 32 | keys.items[i]);
    }
    sort_u64(job->by_size.items, job->by_size.count);
}

/* Returns whether it has taken the whole of the rarest key's block. */
static bool take_rarest(struct job *job, struct keys keys)
{
    uint32_t most = UNSIFTED + UNSIFTED_FOR_EACH_WANTED * job->search->wanted, left = most;
    sort_keys(job, keys);
    for (size_t i = 0; i < job->by_size.count && left; i++) {
        uint32_t room[BLOCK_ROOM];
        struct block block =
            block_table_get(&job->search->index->blocks, (uint32_t)job->by_size.items[i], room);
        for (; block.count && left; left--)
            array_push(job->found, block.members[--block.count]);
    }
    return !job->by_size.count || *job->by_size.items >> 32 <= most;
}

static struct keys keys_of(const struct job *job, const struct cell *cells, u32_array *keys)
{
    const struct model *model = job->search->name->model;
    keys->count = 0;
    keyring_fill(&(struct keyring){&model->facts, &model->words, cells, .keys = keys, .record = NO_RECORD});
    return (struct keys){keys->items, keys->count};
}

/* One word of the name, and where it stands. */
struct site {
    uint32_t fact;
    struct cell word;
    bool is_counted;   /* the counts know the fact's words */
    bool may_be_other; /* it may also be a word of some record's other names, which they do not know */
};

/* The keys that the name gains if the word is spelt so. Each word of a bag has keys of its own. */
static struct keys new_keys_with(struct job *job, const struct site *site, struct cell spelling)
{
    struct cell *cells = job->search->name->cells, asked = cells[site->fact];
    char text[CELL_MOST_BYTES + 1];
    cells[site->fact] = spelling;
    if (site->is_counted) {
        uint32_t before = (uint32_t)(site->word.text - asked.text),
                 after = asked.length - before - site->word.length;
        memcpy(text, asked.text, before);
        memcpy(text + before, spelling.text, spelling.length);
        memcpy(text + before + spelling.length, site->word.text + site->word.length, after);
        cells[site->fact] = (struct cell){text, before + spelling.length + after};
    }
    struct keys all = keys_of(job, cells, &job->keys);
    cells[site->fact] = asked;
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        size_t at = 0;
        while (at < job->name_keys.count && job->name_keys.items[at] != all.items[i])
            at++;
        if (at == job->name_keys.count)
            job->keys.items[count++] = all.items[i];
    }
    return (struct keys){job->keys.items, count};
}

static void try_spelling(struct job *job, const struct site *site, struct cell spelling)
{
    bool is_known =
        site->is_counted && counts_holders(job->search->counts, site->fact, counts_tag(spelling), 0);
    bool is_open = site->may_be_other || !site->is_counted;
    if (!is_known && !is_open)
        return;
    struct keys keys = new_keys_with(job, site, spelling);
    for (size_t i = 0; is_open && i < keys.count; i++)
        array_push(&job->respelt, (uint64_t)keys.items[i] << 32 | SIFTED_FOR_UNCOUNTED_RESPELLING);
    if (!is_known)
        return;
    /* A record with that spelling has all these keys, so the rarest is enough. */
    sort_keys(job, keys);
    if (job->by_size.count)
        array_push(&job->respelt, *job->by_size.items << 32 | SIFTED_FOR_RESPELLING);
}

/* Tries the word with `put` in place of the `cut` letters at `at`. */
static void try_edit(struct job *job, const struct site *site, uint32_t at, uint32_t cut, struct cell put)
{
    char text[LONGEST_RESPELT + 1];
    struct cell word = site->word, spelling = {text, word.length - cut + put.length};
    memcpy(text, word.text, at);
    memcpy(text + at, put.text, put.length);
    memcpy(text + at + put.length, word.text + at + cut, word.length - at - cut);
    if (max_u32(word.length, spelling.length) >= SHORTEST_WITH_TYPO && !cells_identical(word, spelling))
        try_spelling(job, site, spelling);
}

static void respell_word(struct job *job, const struct site *site)
{
    struct cell word = site->word;
    for (uint32_t at = 0; at <= word.length; at++) {
        for (const char *letter = "abcdefghijklmnopqrstuvwxyz"; *letter; letter++)
            for (uint32_t cut = 0; cut <= (at < word.length); cut++)
                try_edit(job, site, at, cut, (struct cell){letter, 1});
        if (at < word.length)
            try_edit(job, site, at, 1, NO_CELL);
        if (at + 1 < word.length)
            try_edit(job, site, at, 2, (struct cell){(char[]){word.text[at + 1], word.text[at]}, 2});
    }
}

static void respell_part(struct job *job, uint32_t fact)
{
    const struct counts *counts = job->search->counts;
    uint32_t others = fact_of_other_names(counts->facts, fact);
    struct site site = {fact, .is_counted = !fact_has(counts->facts, fact, FACT_BAG),
                        .may_be_other = others != NO_FACT && counts_filled(counts, others)};
    struct cell rest = job->search->name->cells[fact];
    for (uint32_t words = 0; rest.length && words < MOST_RESPELT_WORDS; words++) {
        site.word = cell_take_word(&rest);
        /* A bag's longer words have a key for each end, and a typing error spares one of those. */
        bool is_found_anyway =
            !site.is_counted && !site.may_be_other && site.word.length >= 2 * SHORTEST_WITH_TYPO;
        if (site.word.length <= LONGEST_RESPELT && !is_found_anyway)
            respell_word(job, &site);
    }
}

static void take_respelt(struct job *job)
{
    const struct wide_search *search = job->search;
    for (size_t i = 0; i < search->name->parts.count; i++)
        respell_part(job, search->name->parts.items[i]);
    const uint64_t *respelt = job->respelt.items;
    size_t count = job->respelt.count;
    sort_u64(job->respelt.items, count);
    for (size_t i = 0; i < count; i++) {
        block_table_prefetch(&search->index->blocks,
                             (uint32_t)(respelt[min_size(i + LEAD, count - 1)] >> 32));
        if (i + 1 == count || respelt[i + 1] >> 32 != respelt[i] >> 32)
            sift(job, (uint32_t)(respelt[i] >> 32), (uint32_t)respelt[i], quota_of(search));
    }
}

void wide_search_index(const struct wide_search *search, u32_array *found)
{
    struct job job = {search, .found = found};
    struct keys name_keys = keys_of(&job, search->name->cells, &job.name_keys);
    if (search->keys.count > name_keys.count)
        take_rarest(&job, search->keys);
    if (!take_rarest(&job, name_keys))
        sift(&job, (uint32_t)*job.by_size.items, SIFTED_FOR_NAME, quota_of(search));
    if (name_keys.count)
        take_respelt(&job);
    array_free(&job.name_keys);
    array_free(&job.keys);
    array_free(&job.by_size);
    array_free(&job.respelt);
}

void wide_search_scan(const struct wide_search *search, uint32_t first, u32_array *found)
{
    heartbeat();
    struct quota quota = quota_of(search);
    for (uint32_t record = record_store_count(search->store);
         search->name->parts.count && record-- > first && quota.left[RESEMBLANCE_EQUAL];)
        if (record_is(search->store, record, RECORD_HELD))
            take_if_like(search, record, &quota, found);
}
