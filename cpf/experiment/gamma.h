/* The gamma distribution: fitting it to a sample, and testing the fit. */
#pragma once

#include <stddef.h>

#define GAMMA_TEST_BINS 10

struct gamma {
    double shape, scale;
};

/* By moments: the mean is shape * scale, and the variance (divided by `count`) is shape * scale^2. */
struct gamma gamma_fit(const double *values, size_t count);

/* The probability of a value up to `x`. */
double gamma_below(struct gamma gamma, double x);
/* The value that has this probability below it. */
double gamma_quantile(struct gamma gamma, double probability);

/* Pearson's chi-square test, on bins that the distribution makes equally likely. */
struct gamma_test {
    double upper_edges[GAMMA_TEST_BINS]; /* the last is infinite */
    unsigned observed[GAMMA_TEST_BINS];
    double expected; /* in each bin */
    unsigned degrees_of_freedom;
    double chi_square, critical_value; /* the fit is rejected, at 5%, if the first is above the second */
    double p_value;
};

/* `fitted` came from the same values, which costs two degrees of freedom. */
struct gamma_test gamma_test_fit(struct gamma fitted, const double *values, size_t count);
