/* Leão and Lanzillotti's experiment: the false-positive rates of Bloom filters of 1 to 7 hashes and 1 to 10
 * bits for each CPF of a population. */
#pragma once

#include "cpf/bloom.h"

#define EXPERIMENT_HASHES 7
#define EXPERIMENT_BITS 10
#define EXPERIMENT_CELLS ((size_t)EXPERIMENT_HASHES * EXPERIMENT_BITS)

enum experiment_hash {
    EXPERIMENT_MURMUR3,
    EXPERIMENT_XXHASH,
};

struct experiment {
    uint32_t population; /* what the filters are sized for */
    uint32_t stored;     /* how many CPFs go in; as many others are then looked up */
    uint64_t seed;
    enum experiment_hash hash;
};

/* A row for each number of hashes, as in the paper's Table 3. */
struct experiment_table {
    double measured[EXPERIMENT_CELLS], theory[EXPERIMENT_CELLS];
    /* How far the table is from theory: the root mean square of the cells' differences, each measured in its
     * own binomial standard error. */
    double distance;
};

struct experiment_table experiment_run(struct experiment experiment);
