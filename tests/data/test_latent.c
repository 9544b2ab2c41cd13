/* Polychoric and polyserial correlations, and the matrix that the scores get. */
#include <gsl/gsl_cdf.h>

#include "base/linalg/dense.h"
#include "base/random.h"
#include "base/text.h"
#include "data/latent.h"
#include "data/polychoric.h"
#include "tests/support/reading.h"

/* In R, with i <- 1:400 and u <- function(a) qnorm((i * a) %% 1), column a is
 * findInterval(0.8 * u(sqrt(2)) + 0.6 * u(sqrt(3)), c(-1, 0, 0.5, 1.2)), and so on. */
static double quasi_normal(int row, double prime) {
    return gsl_cdf_ugaussian_Pinv(fmod(row * sqrt(prime), 1));
}

static const chd_data *items(bool has_missing, const char *options) {
    chd_text text = {0};
    chd_text_add_string(&text, "a,b,c,d,e,count\n");
    for (int i = 1; i <= 400; i++) {
        double f = quasi_normal(i, 2), a = 0.8 * f + 0.6 * quasi_normal(i, 3);
        double b = 0.6 * f + 0.8 * quasi_normal(i, 5), c = -0.7 * f + 0.7 * quasi_normal(i, 7);
        chd_text_add(
            &text, "%s,%d,%s,%d,%.12f,%d\n",
            has_missing && i % 5 == 0
                ? "NA"
                : CHD_FORMAT("%d", (a > -1) + (a > 0) + (a > 0.5) + (a > 1.2)),
            (b > 0.3) + (b > 1), has_missing && i % 7 == 0 ? "NA" : CHD_FORMAT("%d", c > 0.4),
            0.9 * f + 0.4 * quasi_normal(i, 11) > -0.2, 0.5 * f + quasi_normal(i, 13), 1 + i % 3);
    }
    const reading *result = reading_of_text(
        text.bytes, CHD_FORMAT("type=a,b=ordinal type=c,d=binary type=e=gaussian %s", options));
    chd_text_close(&text);
    require(result->data);
    return result->data;
}

static chd_latent *latent_of(const chd_data *data) {
    chd_latent *latent = NULL;
    require(chd_is_latent(data) && chd_latent_new(&(chd_reporter){0}, data, &latent) == CHD_OK);
    return latent;
}

/* `expected` is the upper triangle, column by column. */
static void assert_correlations(const chd_data *data, const double *expected) {
    chd_latent *latent = latent_of(data);
    const double *matrix = latent->view.covariance;
    for (size_t v = 0; v < 5; v++) {
        for (size_t u = 0; u < v; u++) {
            assert_near(matrix[u * 5 + v] / sqrt(matrix[u * 6] * matrix[v * 6]), *expected++,
                        v < 4 ? 5e-5 : 1.5e-3);
        }
    }
    chd_latent_free(latent);
}

/* Each list is from lavCor(d, ordered = c("a", "b", "c", "d")) of lavaan 0.6.14: as it is, with
 * missing = "pairwise", and with each row repeated by its count. */
static void correlations_agree_with_lavaan(void **state) {
    (void)state;
    assert_correlations(items(false, "exclude=count"),
                        (double[]){0.51414, -0.57945, -0.43776, 0.69658, 0.53897, -0.66990, 0.37927,
                                   0.27005, -0.36805, 0.43987});
    assert_correlations(items(true, "exclude=count missing=em"),
                        (double[]){0.53613, -0.58928, -0.43347, 0.68838, 0.53897, -0.66732, 0.38132,
                                   0.27005, -0.36581, 0.43987});
    assert_correlations(items(false, "counts=count"),
                        (double[]){0.49672, -0.57377, -0.44101, 0.68097, 0.56483, -0.67454, 0.38697,
                                   0.25515, -0.37690, 0.45017});
}

/* Sheppard: with both thresholds at 0, the levels agree with probability 1/2 + asin(ρ) / π. */
static void median_splits_follow_sheppards_formula(void **state) {
    (void)state;
    static const double correlations[] = {-0.995, -0.9, -0.3, 0, 0.01, 0.5, 0.95, 0.998};
    chd_cuts median = {2, (double[]){0}};
    for (size_t k = 0; k < sizeof correlations / sizeof *correlations; k++) {
        double same = 1000 * (0.5 + asin(correlations[k]) / M_PI), other = 1000 - same;
        chd_latent_correlation pair =
            chd_polychoric((double[]){same, other, other, same}, 2, median, median);
        assert_near(pair.correlation, correlations[k], 1e-6);
        assert_near(pair.deviance, 4 * (same * log(same / 500) + other * log(other / 500)), 1e-3);
    }
}

/* lavCor gives 0.9097644 for this table too. */
static void an_empty_cell_does_not_give_a_perfect_correlation(void **state) {
    (void)state;
    chd_cuts rows = {2, (double[]){gsl_cdf_ugaussian_Pinv(0.4)}};
    chd_cuts columns = {2, (double[]){gsl_cdf_ugaussian_Pinv(0.65)}};
    assert_near(chd_polychoric((double[]){40, 0, 25, 35}, 2, rows, columns).correlation, 0.9097644,
                1e-5);
}

static void the_matrix_is_positive_definite_with_more_columns_than_rows(void **state) {
    (void)state;
    enum {
        COUNT = 60
    };
    chd_random random = chd_random_stream(1, 0);
    chd_text text = {0};
    for (int i = 0; i < 40; i++) {
        int shared = chd_random_below(&random, 3);
        for (int v = 0; v < COUNT; v++) {
            int level =
                v < 2 || chd_random_below(&random, 2) ? shared : chd_random_below(&random, 3);
            chd_text_add(&text, "%s%c",
                         chd_random_below(&random, 5) ? CHD_FORMAT("%d", level) : "NA",
                         v + 1 < COUNT ? ',' : '\n');
        }
    }
    const reading *result = reading_of_text(text.bytes, "no-header=true type=ordinal missing=em");
    chd_text_close(&text);
    require(result->data && result->data->count == COUNT);
    chd_latent *latent = latent_of(result->data);
    assert_true(latent->view.n > 10 && latent->view.n < 40);
    assert_int_equal(chd_cholesky(COUNT, latent->view.covariance), 0);
    for (size_t v = 0; v < COUNT; v++) {
        assert_true(latent->view.covariance[v * COUNT + v] > 0.3); /* the residual deviation */
    }
    chd_latent_free(latent);
}

/* The scores take n ρ² for a χ² with one degree of freedom. Over 435 pairs its mean is 1 ± 0.07. */
static void missing_values_add_no_evidence_between_independent_ratings(void **state) {
    (void)state;
    enum {
        COUNT = 30
    };
    for (int percent = 0; percent <= 80; percent += 20) {
        chd_random random = chd_random_stream(2, (uint64_t)percent);
        chd_text text = {0};
        for (int cell = 1; cell <= 1000 * COUNT; cell++) {
            int level = chd_random_below(&random, 3);
            level += chd_random_below(&random, 3);
            bool is_missing = chd_random_below(&random, 100) < percent;
            chd_text_add(&text, "%s%c", is_missing ? "NA" : CHD_FORMAT("%d", level),
                         cell % COUNT ? ',' : '\n');
        }
        const reading *result = reading_of_text(text.bytes, "no-header=true type=ordinal");
        chd_text_close(&text);
        require(result->data && result->data->count == COUNT);
        chd_latent *latent = latent_of(result->data);
        double sum = 0;
        for (size_t u = 0; u < COUNT; u++) {
            for (size_t v = 0; v < u; v++) {
                sum += latent->view.n * pow(latent->view.covariance[u * COUNT + v], 2);
            }
        }
        assert_true(sum / (COUNT * (COUNT - 1) / 2.0) < 1.25);
        chd_latent_free(latent);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correlations_agree_with_lavaan),
        cmocka_unit_test(median_splits_follow_sheppards_formula),
        cmocka_unit_test(an_empty_cell_does_not_give_a_perfect_correlation),
        cmocka_unit_test(the_matrix_is_positive_definite_with_more_columns_than_rows),
        cmocka_unit_test(missing_values_add_no_evidence_between_independent_ratings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
