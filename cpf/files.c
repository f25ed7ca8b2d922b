#include "cpf/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/containers/buffer.h"
#include "common/text/text.h"
#include "cpf/day.h"

int cpf_file_open_for(struct cpf_file *file, const char *path, const char *dose, struct error *error)
{
    if (cpf_file_open(file, path, error))
        return -1;
    if (file->about.is_delta)
        return error_set(error, STATUS_USAGE,
                         "%s is a delta, not a whole CPF file; `doppel cpf apply FILE %s` adds it to one",
                         path, path);
    if (dose && !file->about.by_dose)
        return error_set(error, STATUS_USAGE,
                         "%s does not tell doses apart; leave out --dose, or build it with --dose", path);
    return 0;
}

int cpf_load_whole_file(const char *path, struct cpf_set *set, struct error *error)
{
    struct cpf_file file;
    int result = cpf_file_open_for(&file, path, NULL, error) ? -1 : cpf_file_load(&file, set, error);
    cpf_file_close(&file);
    return result;
}

static void append_shape(struct buffer *out, const struct cpf_set *set)
{
    if (cpf_set_is_exact(set))
        buffer_append_text(out, "an exact set");
    else
        buffer_format(out, "a Bloom filter of %s bits and %u hashes", text_grouped(set->shape.bits).text,
                      set->shape.hashes);
    if (set->by_dose)
        buffer_append_text(out, " for each dose");
}

int cpf_require_same_shape(const struct cpf_set *a, const char *a_path, const struct cpf_set *b,
                           const char *b_path, struct error *error)
{
    if (a->shape.bits == b->shape.bits && a->shape.hashes == b->shape.hashes && a->by_dose == b->by_dose)
        return 0;
    struct buffer shapes = {0};
    append_shape(&shapes, a);
    buffer_format(&shapes, ", but %s is ", b_path);
    append_shape(&shapes, b);
    error_format(error, STATUS_USAGE, "%s is %s; build both with the same --capacity and other options",
                 a_path, buffer_text(&shapes));
    buffer_free(&shapes);
    return -1;
}

int cpf_require_output(const char *path, bool is_delta, struct error *error)
{
    if (!path || !*path)
        return error_set(error, STATUS_USAGE, "name the file to write with --out FILE");
    struct stat status;
    if (stat(path, &status) || (S_ISREG(status.st_mode) && !status.st_size))
        return 0;
    struct cpf_file file;
    bool same_kind = !cpf_file_open(&file, path, error) && file.about.is_delta == is_delta;
    cpf_file_close(&file);
    if (same_kind)
        return 0;
    return error_set(error, STATUS_USAGE,
                     "--out %s exists and is not a sound %s; remove it, or choose another name", path,
                     is_delta ? "delta" : "CPF file");
}

int cpf_lock_file(const char *path, struct error *error)
{
    for (;;) {
        int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (descriptor < 0)
            return error_system(error, STATUS_USAGE, "cannot read %s", path);
        struct stat locked, named;
        if (flock(descriptor, LOCK_EX) || fstat(descriptor, &locked) || stat(path, &named)) {
            error_format_errno(error, STATUS_FAILED, "cannot lock %s", path);
            close(descriptor);
            return -1;
        }
        /* Another command may have replaced the file while this one waited. The lock counts only if it is on
         * the file that is at `path` now. */
        if (locked.st_ino == named.st_ino && locked.st_dev == named.st_dev)
            return descriptor;
        close(descriptor);
    }
}

static void warn_if_overfull(const struct cpf_set *set, const struct cpf_layer *layer, const char *path)
{
    /* The size is an estimate; a little past the capacity the rate has hardly moved. */
    uint64_t size = cpf_set_layer_size(set, layer), capacity = set->shape.capacity;
    if (cpf_set_is_exact(set) || size <= capacity + capacity / 20 + 2)
        return;
    log_warning(
        "%s%s%s is past its capacity of %s CPFs: %.3g%% of absent CPFs will get \"maybe\", not %.3g%%; "
        "build it again with a larger --capacity",
        path, set->by_dose ? ", dose " : "", layer->dose, text_grouped(capacity).text,
        100 * bloom_rate_for_ones(set->shape, layer->ones),
        100 * bloom_rate_for_keys(set->shape, (double)capacity));
}

int cpf_save_and_announce(struct cpf_set *set, const char *path, struct error *error)
{
    if (cpf_set_save(set, path, error))
        return -1;
    uint64_t size = 0;
    for (uint32_t i = 0; i < set->layer_count; i++) {
        size += cpf_set_layer_size(set, &set->layers[i]);
        warn_if_overfull(set, &set->layers[i], path);
    }
    log_info("%s holds %s%s %s%s, as of %s", path, cpf_set_is_exact(set) ? "" : "about ",
             text_grouped(size).text, set->by_dose ? "dose" : "CPF", size == 1 ? "" : "s",
             day_iso(set->day).text);
    return 0;
}
