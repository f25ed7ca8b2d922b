/* The private Redis's data folder, and the ways in which it can fail to give back what was stored.
 *
 * Redis starts empty, without a word, whenever it finds no files that it knows. So doppel keeps a note of its
 * own there, synced.json, of how far each state had come when it was last synced to disk. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include <sys/stat.h>

#include "redis/store.h"

/* The size of Redis's data files. */
uint64_t data_folder_count_bytes(const char *folder);

/* Before Redis starts: refuses data files that it would ignore, and then write over. */
int data_folder_check_files(const char *folder, struct error *error);

/* Once Redis has loaded the folder: refuses if it has less than the folder had. */
int data_folder_check_loaded(const char *folder, const struct redis_address *address, struct error *error);

/* After Redis has given up loading the folder, with `log` as its last words: fails with the cause and the
 * repair, or returns 0 if it knows of none. */
int data_folder_diagnose(const char *folder, const char *log, struct error *error);

/* A persistence_sync that a thread of its own waits for. It starts zeroed. */
struct folder_sync {
    bool is_begun;
    atomic_bool is_done;
    pthread_t thread;
    const char *folder;
    uint64_t batch, records; /* of the state, as it began */
    int result;
    struct error error;
};

int data_folder_begin_sync(struct folder_sync *sync, const char *folder, struct store *store,
                           struct error *error);
/* Waits until it is done, if one has begun, and then notes how far the state `name` had come. */
int data_folder_end_sync(struct folder_sync *sync, const char *name, struct error *error);

/* The last batch of the state `name` that came before a rewrite of the append-only file; 0 if none is known.
 */
int data_folder_note_rewrite(const char *folder, const char *name, uint64_t batch, struct error *error);
uint64_t data_folder_last_rewrite(const char *folder, const char *name);

/* Makes the empty folder `copy` a data folder with all that the server holds at this moment. */
int data_folder_copy(const char *folder, const struct redis_address *address, const char *copy,
                     struct error *error);

/* Whether this is root in another user's folder. If so, it hands any files of root's there to that user, who
 * is described in `owner`. */
bool data_folder_hand_back(const char *folder, struct stat *owner);
