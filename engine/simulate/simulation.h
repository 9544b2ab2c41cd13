/* The body of a result of chd_simulate. It holds the model but no rows: those are drawn again, from
 * the same random stream, each time they are written. */
#ifndef CHD_ENGINE_SIMULATE_SIMULATION_H
#define CHD_ENGINE_SIMULATE_SIMULATION_H

#include "engine/result.h"
#include "model/simulate/truth.h"

/* Column c is named by this format and c + 1. */
#define CHD_SIMULATED_NAME "X%d"

/* Owns its truth and array. */
typedef struct chd_simulation {
    chd_truth truth;   /* its edges are sorted, and join columns, not vertices */
    int *vertex_at;    /* by column */
    const char *shape; /* static */
    bool chordal;
    int largest_clique; /* if chordal */
    uint64_t rows;
    chd_random row_stream;
} chd_simulation;

chd_writer chd_write_simulated_rows, chd_write_simulated_edges, chd_write_simulated_summary;

#endif
