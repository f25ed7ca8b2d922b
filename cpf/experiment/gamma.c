#include "cpf/experiment/gamma.h"

#include <float.h>
#include <math.h>

#define SIGNIFICANCE 0.05

struct gamma gamma_fit(const double *values, size_t count)
{
    double mean = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += (values[i] - mean) * (values[i] - mean) / (double)count;
    return (struct gamma){.shape = mean * mean / variance, .scale = variance / mean};
}

/* The series e^-z * sum of z^(a+n) / Gamma(a+n+1). Each term comes from logarithms, so none overflows. */
double gamma_below(struct gamma gamma, double x)
{
    double z = x / gamma.scale, sum = 0;
    if (!(z > 0))
        return 0;
    for (unsigned n = 0;; n++) {
        double power = gamma.shape + n, term = exp(power * log(z) - z - lgamma(power + 1));
        sum += term;
        if (power > z && term <= sum * DBL_EPSILON)
            return fmin(sum, 1);
    }
}

double gamma_quantile(struct gamma gamma, double probability)
{
    double low = 0, high = gamma.scale;
    while (gamma_below(gamma, high) < probability)
        high *= 2;
    for (int step = 0; step < 100; step++) {
        double middle = (low + high) / 2;
        *(gamma_below(gamma, middle) < probability ? &low : &high) = middle;
    }
    return high;
}

struct gamma_test gamma_test_fit(struct gamma fitted, const double *values, size_t count)
{
    struct gamma_test test = {.expected = (double)count / GAMMA_TEST_BINS,
                              .degrees_of_freedom = GAMMA_TEST_BINS - 3};
    for (unsigned bin = 0; bin + 1 < GAMMA_TEST_BINS; bin++)
        test.upper_edges[bin] = gamma_quantile(fitted, (bin + 1.0) / GAMMA_TEST_BINS);
    test.upper_edges[GAMMA_TEST_BINS - 1] = INFINITY;
    for (size_t i = 0; i < count; i++) {
        unsigned bin = 0;
        while (values[i] > test.upper_edges[bin])
            bin++;
        test.observed[bin]++;
    }
    for (unsigned bin = 0; bin < GAMMA_TEST_BINS; bin++)
        test.chi_square += pow(test.observed[bin] - test.expected, 2) / test.expected;

    /* Chi-square is itself a gamma distribution. */
    struct gamma chi_square = {.shape = test.degrees_of_freedom / 2.0, .scale = 2};
    test.critical_value = gamma_quantile(chi_square, 1 - SIGNIFICANCE);
    test.p_value = 1 - gamma_below(chi_square, test.chi_square);
    return test;
}
