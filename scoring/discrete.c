#include "scoring/discrete.h"

#include <stdlib.h>

#include "scoring/sample.h"

chd_status chd_discrete_init(chd_discrete *discrete, const chd_scorer *scorer) {
    const chd_statistics *statistics = scorer->statistics;
    discrete->scorer = scorer;
    chd_status status = chd_term_store_init(&discrete->terms, scorer);
    if (status == CHD_OK) {
        status = chd_partition_init(&discrete->partition, statistics);
    }
    if (status != CHD_OK || !statistics->planes.words) {
        return status;
    }
    discrete->whole_counts = malloc(statistics->rows * sizeof *discrete->whole_counts);
    if (!discrete->whole_counts) {
        return CHD_ERROR_MEMORY;
    }
    return chd_counter_init(&discrete->counter, statistics, chd_available_kernels(0));
}

void chd_discrete_release(chd_discrete *discrete) {
    chd_term_store_release(&discrete->terms);
    chd_partition_release(&discrete->partition);
    chd_counter_release(&discrete->counter);
    free(discrete->whole_counts);
}

static bool is_tabulated(const chd_discrete *discrete, const chd_formula *formula) {
    return discrete->whole_counts && formula == discrete->scorer->formula;
}

double chd_table_fit(chd_discrete *discrete, const chd_formula *formula, const double *counts,
                     size_t occupied, double cells) {
    const chd_scorer *scorer = discrete->scorer;
    if (is_tabulated(discrete, formula)) {
        for (size_t i = 0; i < occupied; i++) {
            discrete->whole_counts[i] = (uint32_t)(scorer->statistics->planes.parts * counts[i]);
        }
        return chd_fit_of_counts(&discrete->terms, cells, discrete->whole_counts, occupied);
    }
    double lambda = chd_prior_count(scorer, cells);
    chd_discrete_terms terms = formula == scorer->formula
                                   ? chd_terms_for(&discrete->terms, cells)->coefficients
                                   : formula->discrete(scorer->statistics->n, cells, lambda);
    double sum = 0;
    for (size_t i = 0; i < occupied; i++) {
        sum += formula->cell(counts[i], lambda) - terms.empty_cell;
    }
    return terms.constant + terms.per_cell_sum * sum;
}

/* Gives the partition the counts that chd_partition_count would have, in another order. */
static void list_occupied(chd_discrete *discrete, size_t counted) {
    chd_partition *partition = &discrete->partition;
    partition->occupied = 0;
    for (const uint32_t *count = discrete->counter.counts; counted-- > 0; count++) {
        if (*count) {
            partition->counts[partition->occupied++] =
                *count / discrete->scorer->statistics->planes.parts;
        }
    }
}

double chd_discrete_fit(chd_discrete *discrete, const chd_formula *formula, const uint16_t *set,
                        int size, double cells) {
    size_t counted = discrete->whole_counts ? chd_count_cells(&discrete->counter, set, size) : 0;
    if (counted && is_tabulated(discrete, formula)) {
        return chd_fit_of_counts(&discrete->terms, cells, discrete->counter.counts, counted);
    }
    if (counted) {
        list_occupied(discrete, counted);
    } else {
        chd_partition_count(&discrete->partition, set, size);
    }
    return chd_table_fit(discrete, formula, discrete->partition.counts,
                         discrete->partition.occupied, cells);
}
