#include "tests/support/residuals.h"

#include <gsl/gsl_multifit.h>
#include <gsl/gsl_sf_psi.h>

#include "tests/support/testing.h"

int least_squares_residuals(const double *const *columns, int count, const double *response,
                            size_t rows, double *residuals) {
    size_t width = (size_t)count + 1, rank = 0;
    gsl_matrix *design = gsl_matrix_alloc(rows, width),
               *covariance = gsl_matrix_alloc(width, width);
    gsl_vector *coefficients = gsl_vector_alloc(width);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(rows, width);
    for (size_t i = 0; i < rows * width; i++) {
        design->data[i] = i % width ? columns[i % width - 1][i / width] : 1;
    }
    gsl_vector_const_view y = gsl_vector_const_view_array(response, rows);
    gsl_vector_view left = gsl_vector_view_array(residuals, rows);
    double squares = 0;
    gsl_multifit_linear_tsvd(design, &y.vector, 1e-9, coefficients, covariance, &squares, &rank,
                             work);
    gsl_multifit_linear_residuals(design, &y.vector, coefficients, &left.vector);
    gsl_multifit_linear_free(work);
    gsl_vector_free(coefficients);
    gsl_matrix_free(covariance);
    gsl_matrix_free(design);
    return (int)rank;
}

double regression_score(const double *const *columns, int count, const double *const *responses,
                        int k, size_t rows) {
    double *left = calloc(2 * rows, sizeof *left), sums[3] = {0}, n = (double)rows, digammas = 0;
    require(left && k <= 2);
    int q = 0;
    for (int y = 0; y < k; y++) {
        q = least_squares_residuals(columns, count, responses[y], rows, left + y * rows);
        digammas += gsl_sf_psi((n - q - y) / 2);
    }
    for (size_t row = 0; row < rows; row++) {
        sums[0] += left[row] * left[row];
        sums[1] += left[row] * left[rows + row];
        sums[2] += left[rows + row] * left[rows + row];
    }
    free(left);
    double determinant = k == 1 ? sums[0] : sums[0] * sums[2] - sums[1] * sums[1];
    return -n / 2 * (k * (1 + log(M_PI)) + log(determinant) - digammas) -
           log(log(n)) * (k * (k + 1) / 2.0 + k * q);
}
