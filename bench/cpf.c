/* bench-cpf COUNT SCRATCH_FILE: builds and checks sets of COUNT random CPFs, beside libbloom at the same
 * size.
 *
 * Each contender stores the same CPFs, then is asked for all of them and for as many others. They take turns
 * on runs of CPFs, so a busy machine slows them alike; times are CPU time, without making the CPFs. Fails if
 * an answer is wrong, or if doppel's filter checks less than 3 times as fast as libbloom's. */
#include <bloom.h>
#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/numbers.h"
#include "common/base/permutation.h"
#include "common/text/text.h"
#include "cpf/set_file.h"

#define RUN (1u << 22)
#define BITS_PER_ITEM 10
#define LEAST_RATIO 3
#define MOST_EXACT_BYTES 125000000
#define MOST_CPFS 210000000 /* libbloom counts its bits in an int */
#define DAILY_SHARE 200     /* a day adds 1 CPF in 200, as a million are to 200 million */

enum phase {
    ADD,
    CHECK_STORED,
    CHECK_OTHERS,
    PHASE_COUNT,
};

struct contender {
    const char *name;
    struct bloom *peer; /* libbloom's filter; NULL if the contender is doppel's set */
    struct cpf_set set;
    double seconds[PHASE_COUNT];
    uint64_t found[PHASE_COUNT], bytes;
};

static uint32_t bases[RUN];
static bool found[RUN];

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void draw_cpfs(uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        bases[i] = permutation_apply((struct permutation){1, CPF_BASES}, first + i);
}

static void take_turn(struct contender *contender, enum phase phase, uint32_t count)
{
    double start = cpu_seconds();
    if (contender->peer)
        for (uint32_t i = 0; i < count; i++)
            found[i] = (phase == ADD ? bloom_add : bloom_check)(contender->peer, &bases[i], sizeof *bases);
    else if (phase == ADD)
        cpf_set_add(&contender->set, contender->set.layers, bases, count);
    else
        cpf_set_has(&contender->set, contender->set.layers, bases, count, found);
    contender->seconds[phase] += cpu_seconds() - start;
    for (uint32_t i = 0; i < count; i++)
        contender->found[phase] += found[i];
}

/* Saves the set, and times one question from a cold start of the program's own. */
static int measure_file(struct cpf_set *set, const char *path, uint64_t *bytes, double *seconds,
                        struct error *error)
{
    struct cpf_file file = {0};
    if (cpf_set_save(set, path, error))
        return -1;
    double start = cpu_seconds();
    bool failed =
        cpf_file_open(&file, path, error) || cpf_file_has(&file, file.about.layers, bases[0], found, error);
    *seconds = cpu_seconds() - start;
    *bytes = file.size;
    cpf_file_close(&file);
    unlink(path);
    return failed ? -1 : 0;
}

static int report_files(struct contender *contender, uint32_t count, const char *path, struct error *error)
{
    struct cpf_set delta = {.shape = contender->set.shape};
    uint64_t delta_bytes;
    double seconds, unused;
    draw_cpfs(count, count / DAILY_SHARE);
    cpf_set_add(&delta, cpf_set_layer(&delta, "", error), bases, count / DAILY_SHARE);
    cpf_set_subtract(&delta, &contender->set);
    draw_cpfs(0, 1);
    bool failed = measure_file(&delta, path, &delta_bytes, &unused, error) ||
                  measure_file(&contender->set, path, &contender->bytes, &seconds, error);
    if (!failed)
        printf("%s: %.2f ms to open the file and answer once; a delta of %s CPFs has %s bytes\n",
               contender->name, seconds * 1e3, text_grouped(count / DAILY_SHARE).text,
               text_grouped(delta_bytes).text);
    cpf_set_free(&delta);
    return failed ? -1 : 0;
}

static int report(const struct contender *contenders, uint32_t count, struct error *error)
{
    printf("\n%-14s %13s %16s %9s %16s %16s\n", "", "bytes", "false positives", "M adds/s", "M checks/s: in",
           "not in");
    for (const struct contender *it = contenders; it->name; it++) {
        printf("%-14s %13s %15.3f%% %9.1f %16.1f %16.1f\n", it->name, text_grouped(it->bytes).text,
               100.0 * (double)it->found[CHECK_OTHERS] / count, count / it->seconds[ADD] / 1e6,
               count / it->seconds[CHECK_STORED] / 1e6, count / it->seconds[CHECK_OTHERS] / 1e6);
        if (it->found[CHECK_STORED] != count)
            return error_set(error, STATUS_FAILED, "%s has lost CPFs", it->name);
    }
    const struct contender *peer = &contenders[0], *filter = &contenders[1], *exact = &contenders[2];
    double stored_ratio = peer->seconds[CHECK_STORED] / filter->seconds[CHECK_STORED];
    double others_ratio = peer->seconds[CHECK_OTHERS] / filter->seconds[CHECK_OTHERS];
    printf("\nChecks against libbloom's: %.1f times as fast for stored CPFs, %.1f for others\n", stored_ratio,
           others_ratio);
    if (exact->found[CHECK_OTHERS] || exact->bytes > MOST_EXACT_BYTES)
        return error_set(error, STATUS_FAILED, "the exact set errs, or is too large");
    if (fmin(stored_ratio, others_ratio) < LEAST_RATIO)
        return error_set(error, STATUS_FAILED, "the filter should check %d times as fast as libbloom",
                         LEAST_RATIO);
    return 0;
}

static int compete(struct contender *contenders, uint32_t count, const char *path, struct error *error)
{
    for (enum phase phase = ADD; phase < PHASE_COUNT; phase++) {
        for (uint32_t done = 0; done < count; done += RUN) {
            draw_cpfs(phase == CHECK_OTHERS ? count + done : done, min_u32(RUN, count - done));
            for (struct contender *it = contenders; it->name; it++)
                take_turn(it, phase, min_u32(RUN, count - done));
        }
    }
    for (struct contender *it = contenders; it->name; it++)
        if (!it->peer && report_files(it, count, path, error))
            return -1;
    return report(contenders, count, error);
}

int main(int argc, char **argv)
{
    uint64_t count;
    struct bloom peer;
    if (argc != 3 || !text_to_u64(argv[1], &count) || count < 1000 || count > MOST_CPFS ||
        bloom_init(&peer, (int)count, exp(-BITS_PER_ITEM * M_LN2 * M_LN2))) {
        log_error("usage: bench-cpf COUNT SCRATCH_FILE, with a COUNT from 1000 to %d", MOST_CPFS);
        return STATUS_USAGE;
    }
    struct contender contenders[] = {
        {.name = "libbloom", .peer = &peer, .bytes = (uint64_t)peer.bytes},
        {.name = "doppel filter", .set.shape = {count, (uint64_t)peer.bits, (uint32_t)peer.hashes}},
        {.name = "doppel exact", .set.shape = CPF_SHAPE_EXACT},
        {0},
    };
    printf("%s CPFs; filters of %s bits and %d hashes; libbloom %s\n", text_grouped(count).text,
           text_grouped((uint64_t)peer.bits).text, peer.hashes, bloom_version());
    struct error error = {0};
    bool failed = !cpf_set_layer(&contenders[1].set, "", &error) ||
                  !cpf_set_layer(&contenders[2].set, "", &error) ||
                  compete(contenders, (uint32_t)count, argv[2], &error);
    if (failed)
        log_error("%s", error.message);
    return failed ? STATUS_FAILED : STATUS_DONE;
}
