#include "runtime/supervisor/snapshots.h"

#include <dirent.h>
#include <inttypes.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/build.h"
/* New ones are saved once the records have grown by one part in this many. */
#define GROWTH 16
/* Never 0, and small enough for an option. */
#define NUMBER_FROM(bits) ((bits) >> 12 | 1)

static char *path_of(const struct snapshots *snapshots, size_t instance)
{
    return memory_format("%s/%s@%zu.snapshot", snapshots->folder, snapshots->name, instance);
}

static bool is_snapshot_of(const char *file, const char *name)
{
    size_t length = strlen(name);
    return !strncmp(file, name, length) && file[length] == '@' && strstr(file + length, ".snapshot");
}

void snapshots_remove(const struct snapshots *snapshots)
{
    DIR *listing = snapshots->folder ? opendir(snapshots->folder) : NULL;
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (is_snapshot_of(entry->d_name, snapshots->name))
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

/* The spout leaves out the terms of the records that are covered, and for look-ups the records too. So every
 * bolt with memory must have a snapshot, unless it takes only records and answers no look-up. */
static bool suit(const struct topology *topology)
{
    bool has_any = false;
    for (size_t i = 1; i < topology->node_count; i++) {
        const struct bolt_type *type = topology->nodes[i].type;
        has_any |= type->snapshot != NULL;
        if (!type->snapshot && !type->stateless && (type->takes != PART_RECORDS || type->emits != PART_COUNT))
            return false;
    }
    return has_any;
}

/* A snapshot is trusted as the program's own memory is, so root takes none from another user's folder. */
static bool is_own(const char *folder)
{
    struct stat status;
    return folder && !stat(folder, &status) && status.st_uid == geteuid();
}

/* A change of any setting that shapes the memory takes a rebuild, which drops the token. */
static uint64_t seal_of(uint64_t token, const struct state *state)
{
    json_t *columns = schema_to_json(&state->schema);
    char *text = json_dumps(columns, JSON_COMPACT);
    struct buffer all = {0};
    buffer_format(&all, "%" PRIu64 " %s %s", token, this_build, text ? text : "");
    uint64_t seal = NUMBER_FROM(hash_bytes(all.bytes, all.size));
    buffer_free(&all);
    free(text);
    json_decref(columns);
    return seal;
}

static uint64_t seal_of_bolt(uint64_t seal, const char *type, struct shard shard)
{
    uint64_t place = (uint64_t)shard.index << 32 | shard.others;
    return seal ? NUMBER_FROM(mix_u64(seal + place) ^ hash_bytes(type, strlen(type))) : 0;
}

static uint64_t seal_of_instance(uint64_t seal, const struct topology *topology, const struct wiring *wiring,
                                 size_t instance)
{
    return seal_of_bolt(seal, topology->nodes[wiring->instances.items[instance].node].type->name,
                        wiring->instances.items[instance].shard);
}

void snapshots_locate_score(const char *folder, const char *name, const struct state *state,
                            struct snapshot_file *file)
{
    file->seal = seal_of_bolt(seal_of(state->snapshot_token, state), "score", (struct shard){0});
    DIR *listing = state->snapshot_token && is_own(folder) ? opendir(folder) : NULL;
    bool is_found = false;
    for (const struct dirent *entry; listing && !is_found && (entry = readdir(listing));) {
        snprintf(file->path, sizeof file->path, "%s/%s", folder, entry->d_name);
        is_found = is_snapshot_of(entry->d_name, name) && snapshot_is_sealed(file->path, file->seal);
    }
    if (!is_found)
        *file->path = '\0';
    if (listing)
        closedir(listing);
}

static bool are_all_sealed(const struct snapshots *snapshots, const struct topology *topology,
                           const struct wiring *wiring, uint64_t seal)
{
    bool are_sealed = true;
    for (size_t i = 1; are_sealed && i + 1 < wiring->instances.count; i++) {
        char *path = path_of(snapshots, i);
        are_sealed = !topology->nodes[wiring->instances.items[i].node].type->snapshot ||
                     snapshot_is_sealed(path, seal_of_instance(seal, topology, wiring, i));
        free(path);
    }
    return are_sealed;
}

bool snapshots_were_saved(const struct snapshots *snapshots, const struct topology *topology,
                          const struct wiring *wiring)
{
    return snapshots->are_possible && are_all_sealed(snapshots, topology, wiring, snapshots->next_seal);
}

void snapshots_find(struct snapshots *snapshots, const char *folder, const struct topology *topology,
                    const struct wiring *wiring, const struct state *state)
{
    uint64_t random = 0;
    *snapshots = (struct snapshots){folder, topology->name, .are_possible = is_own(folder) && suit(topology)};
    if (!snapshots->are_possible || getrandom(&random, sizeof random, 0) != sizeof random) {
        snapshots->are_possible = false;
        return;
    }
    snapshots->next_token = NUMBER_FROM(random);
    snapshots->next_seal = seal_of(snapshots->next_token, state);
    uint64_t seal = seal_of(state->snapshot_token, state);
    if (!state->snapshot_token || state->snapshot_records > state_built_records(state) ||
        !are_all_sealed(snapshots, topology, wiring, seal)) {
        snapshots_remove(snapshots);
        return;
    }
    snapshots->records = (uint32_t)state->snapshot_records;
    snapshots->seal = seal;
}

void snapshots_describe(const struct snapshots *snapshots, const struct topology *topology,
                        const struct wiring *wiring, size_t instance, bool only_looks_up, json_t *description)
{
    if (!snapshots->are_possible)
        return;
    char *path = path_of(snapshots, instance);
    json_object_set_new(description, "snapshot", json_string_nocheck(path));
    json_object_set_new(
        description, "seal",
        json_sprintf("%" PRIu64, seal_of_instance(snapshots->seal, topology, wiring, instance)));
    json_object_set_new(
        description, "next_seal",
        json_sprintf("%" PRIu64, seal_of_instance(snapshots->next_seal, topology, wiring, instance)));
    json_object_set_new(description, "maps_snapshot", json_string(only_looks_up ? "true" : "false"));
    free(path);
}

bool snapshots_are_due(const struct snapshots *snapshots, uint64_t records, uint64_t least_records)
{
    return snapshots->are_possible && least_records && records >= least_records &&
           records > snapshots->records + snapshots->records / GROWTH;
}
