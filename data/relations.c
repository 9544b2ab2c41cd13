/* Linear relations with any coefficients, by the pivoted Cholesky factor of the correlations.
 *
 * Among as many variables as rows some relation always holds, and the cost grows with the square of
 * their number. So wide data are taken in overlapping blocks of neighbouring columns. */
#include "data/relations.h"

#include <stdlib.h>

#include "base/linalg/dense.h"
#include "data/checks.h"

enum {
    MIN_ROWS = 5,   /* with fewer, columns agree by chance */
    SPARE_ROWS = 8, /* beyond a block's size, so that no relation holds by chance */
    MIN_ROUNDED_ROWS = 2 * SPARE_ROWS, /* with fewer, one may hold by chance up to rounding */
    WIDEST_WHOLE = 512,
    WIDEST_BLOCK = 64,
    CHUNK_ROWS = 256,
    FEW_PARTNERS = 10,
    MAX_PASSES = 16 /* over a block whose relations share variables */
};

/* Matrices are column-major. */
typedef struct block {
    int size, *variables, *pivots, *set;
    double *factor, *scratch;
    size_t chunks; /* of rows so far, in all blocks */
    bool has_more; /* a relation was passed over, since one of its variables had been left out */
} block;

/* The margins allow for weights, and for the partners alone leaving more than the whole block. */
void chd_record_residual(chd_relations *relations, int variable, double proportion) {
    relations->last_rounding = fmin(100 * proportion, 2 * relations->tolerances[variable]);
}

/* The last decimal place that any of the values fills, or 0 if that is below `finest`. */
static double recording_step(const double *values, size_t count, double finest) {
    double scale = 1;
    for (size_t i = 0; i < count && scale * finest <= 1; i++) {
        scale = chd_refine_scale(scale, values[i]);
    }
    return scale * finest <= 1 ? 1 / scale : 0;
}

/* Rounding to a step h adds h² / 12 to a variable's variance, or up to h / 2 to an entry of a
 * matrix. Twenty times that covers a relation among about ten variables. */
static double tolerance_of(const chd_relations *relations, int j) {
    const chd_data *data = relations->data;
    double squares = relations->norms[j] * relations->norms[j], proportion = 0;
    double rows = data->covariance ? data->n : (double)data->rows;
    if (data->covariance && !relations->summaries) {
        const double *row = data->covariance + (size_t)j * data->count;
        proportion = 10 *
                     recording_step(row, (size_t)data->count, CHD_EXACT_PROPORTION * squares / 10) /
                     squares;
    } else if (rows >= MIN_ROUNDED_ROWS) {
        double unit = sqrt(0.6 * squares / rows);
        double step = relations->summaries ? 1 / relations->summaries[j].scale
                                           : recording_step(data->columns[j].values, data->rows,
                                                            sqrt(CHD_EXACT_PROPORTION) * unit);
        proportion = step / unit * step / unit;
    }
    return fmin(fmax(proportion, CHD_EXACT_PROPORTION), CHD_ROUNDED_PROPORTION);
}

static void measure(chd_relations *relations, int j) {
    const chd_data *data = relations->data;
    const double *values = data->columns[j].values;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < data->rows; i++) {
        sum += values[i] - values[0];
    }
    double mean = values[0] + sum / (double)data->rows;
    for (size_t i = 0; i < data->rows; i++) {
        squares += (values[i] - mean) * (values[i] - mean);
    }
    relations->means[j] = mean;
    relations->norms[j] = sqrt(squares);
}

/* In this unit, a variable's tolerance is a sum of squares of 1. */
static double unit_of(const chd_relations *relations, int j) {
    return relations->norms[j] * sqrt(relations->tolerances[j]);
}

/* Fills the upper triangle with products in those units. Positive weights change no exact relation,
 * so they play no part. */
static chd_status correlate(const chd_relations *relations, block *part) {
    const chd_data *data = relations->data;
    int size = part->size;
    for (int a = 0; data->covariance && a < size; a++) {
        for (int b = 0; b <= a; b++) {
            int u = part->variables[a], v = part->variables[b];
            part->factor[a * size + b] =
                chd_held_product(data, u, v) / unit_of(relations, u) / unit_of(relations, v);
        }
    }
    chd_status status = CHD_OK;
    for (size_t start = 0; start < data->rows && !status; start += CHUNK_ROWS) {
        status =
            chd_poll_preparation(relations->reporter, part->chunks++, (size_t)CHUNK_ROWS * size);
        int rows = data->rows - start < CHUNK_ROWS ? (int)(data->rows - start) : CHUNK_ROWS;
        for (int a = 0; a < size; a++) {
            int u = part->variables[a];
            const double *values = data->columns[u].values + start;
            double mean = relations->means[u], scale = 1 / unit_of(relations, u);
            for (int i = 0; i < rows; i++) {
                part->scratch[a * rows + i] = (values[i] - mean) * scale;
            }
        }
        chd_row_products(size, rows, part->scratch, rows, start > 0, part->factor);
    }
    return status;
}

static int variable_at(const block *part, int column) {
    return part->variables[part->pivots[column] - 1];
}

/* With the factor [U V] of rank r, a column past r has the coefficients U⁻¹v on the first r.
 * Returns how many variables it put in the block's `set`, with the size of each one's term in
 * `scratch`, and the proportion of variance they leave. */
static size_t find_partners(const double *tolerances, block *part, int rank, int column,
                            double *residual) {
    double *coefficients = part->factor + column * part->size;
    double tolerance = tolerances[variable_at(part, column)];
    *residual = fabs(1 - tolerance * chd_dot(rank, coefficients, coefficients));
    chd_back_substitute(rank, part->factor, part->size, coefficients);
    size_t count = 0;
    for (int k = 0; k < rank; k++) {
        double standardised = coefficients[k] * sqrt(tolerance / tolerances[variable_at(part, k)]);
        if (fabs(standardised) > 1e-6 + 5 * sqrt(*residual)) {
            part->scratch[count] = fabs(standardised);
            part->set[count++] = variable_at(part, k);
        }
    }
    part->scratch[count] = 1;
    part->set[count] = variable_at(part, column);
    return count + 1;
}

/* A total varies more than any of its terms, wherever it stands. Where no term stands out, the
 * derived column is taken to be the last. */
static int choose_derived(const block *part, size_t count) {
    size_t largest = 0;
    int last = 0;
    for (size_t k = 0; k < count; k++) {
        largest = part->scratch[k] > part->scratch[largest] ? k : largest;
        last = part->set[k] > last ? part->set[k] : last;
    }
    for (size_t k = 0; k < count; k++) {
        if (k != largest && 1.25 * part->scratch[k] > part->scratch[largest]) {
            return last;
        }
    }
    return part->set[largest];
}

static bool has_left_out(const chd_relations *relations, const int *variables, size_t count) {
    bool has_one = false;
    for (size_t k = 0; k < count; k++) {
        has_one = has_one || relations->work->profiles[variables[k]].verdict;
    }
    return has_one;
}

static chd_status search_block(chd_relations *relations, block *part) {
    int size = part->size;
    chd_status status = correlate(relations, part);
    if (status) {
        return status;
    }
    int rank = chd_pivoted_cholesky(size, part->factor, 1, part->pivots, part->scratch);
    for (int column = rank; column < size && rank > 0; column++) {
        double residual = 0;
        size_t count = find_partners(relations->tolerances, part, rank, column, &residual);
        /* Several relations among all of the block mean only that its rows repeat. */
        bool is_telling = count <= FEW_PARTNERS + 1 || (int)count <= rank || rank + 1 == size;
        if (has_left_out(relations, part->set, count)) {
            part->has_more = true;
        } else if (count > 1 && is_telling) {
            chd_record_residual(relations, variable_at(part, column), residual);
            chd_add_relation(relations, part->set, count, choose_derived(part, count));
        }
    }
    return CHD_OK;
}

static chd_status search_blocks(chd_relations *relations, int width) {
    const chd_data *data = relations->data;
    int *indices = calloc(3 * (size_t)width, sizeof *indices);
    double *numbers = calloc((size_t)width * (width + CHUNK_ROWS), sizeof *numbers);
    chd_status status = indices && numbers ? chd_reserve_blas() : CHD_ERROR_MEMORY;
    chd_serial_blas_begin();
    size_t chunks = 0;
    for (int first = 0, j = 0, passes = 0; j < data->count && !status;) {
        block part = {
            0,      indices, indices + width, indices + 2 * width, numbers, numbers + width * width,
            chunks, false};
        for (j = first; j < data->count && part.size < width; j++) {
            if (!data->columns[j].codes && !relations->is_explained[j]) {
                part.variables[part.size++] = j;
            }
        }
        if (part.size > 1) {
            status = search_block(relations, &part);
            chunks = part.chunks;
        }
        if (part.has_more && ++passes < MAX_PASSES) {
            j = first;
            continue;
        }
        passes = 0;
        first = part.variables[part.size / 2];
        j = part.size < width || j == data->count ? data->count : first;
    }
    chd_serial_blas_end();
    free(indices);
    free(numbers);
    return status;
}

chd_status chd_find_relations(chd_relations *relations) {
    const chd_data *data = relations->data;
    double rows = data->covariance ? data->n : (double)data->rows;
    if (rows < MIN_ROWS) {
        return CHD_OK;
    }
    int continuous = 0;
    for (int j = 0; j < data->count; j++) {
        if (data->columns[j].codes) {
            continue;
        }
        chd_status status = chd_poll_preparation(relations->reporter, j, 4 * data->rows);
        if (status) {
            return status;
        }
        if (data->covariance) {
            relations->norms[j] = sqrt(chd_held_product(data, j, j));
        } else {
            measure(relations, j);
        }
        /* Among the complete rows it may be constant. */
        relations->is_explained[j] |= !(relations->norms[j] > 0);
        relations->tolerances[j] = tolerance_of(relations, j);
        continuous++;
    }
    double widest = fmin(fmax(rows - SPARE_ROWS, floor(rows / 2) + 1), WIDEST_WHOLE);
    bool is_whole = continuous <= widest;
    chd_status status = data->layout == CHD_LAYOUT_MATRIX
                            ? CHD_OK
                            : chd_find_copies(relations, !is_whole && !relations->is_repeated);
    if (!status && continuous > 1 && !relations->is_repeated) {
        /* One more than all, so that the block is seen to be the last. */
        status =
            search_blocks(relations, is_whole ? continuous + 1 : (int)fmin(widest, WIDEST_BLOCK));
    }
    return status;
}

chd_status chd_relations_init(chd_relations *relations, int count) {
    relations->means = calloc((size_t)count, sizeof *relations->means);
    relations->norms = calloc((size_t)count, sizeof *relations->norms);
    relations->tolerances = calloc((size_t)count, sizeof *relations->tolerances);
    relations->is_explained = calloc((size_t)count, sizeof *relations->is_explained);
    return relations->means && relations->norms && relations->tolerances && relations->is_explained
               ? CHD_OK
               : CHD_ERROR_MEMORY;
}

void chd_relations_clear(chd_relations *relations) {
    free(relations->means);
    free(relations->norms);
    free(relations->tolerances);
    free(relations->is_explained);
}
