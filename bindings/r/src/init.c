#include "binding.h"

#include <R_ext/Visibility.h>

/* The cast through void (*)(void) tells the compiler that the change of type is meant. */
#define ROUTINE(name, arguments)                                                                   \
    { #name, (DL_FUNC)(void (*)(void))(name), arguments }

static const R_CallMethodDef routines[] = {
    ROUTINE(input_covariance, 5),
    ROUTINE(input_data, 3),
    ROUTINE(input_model, 2),
    ROUTINE(input_model_file, 2),
    ROUTINE(input_table, 3),
    ROUTINE(members_draw_rows, 2),
    ROUTINE(members_of_result, 2),
    ROUTINE(options_add_edges, 4),
    ROUTINE(options_add_entries, 4),
    ROUTINE(options_add_positions, 4),
    ROUTINE(options_check, 2),
    ROUTINE(options_describe, 1),
    ROUTINE(options_set, 3),
    ROUTINE(outputs_defer, 2),
    ROUTINE(outputs_write, 4),
    ROUTINE(outputs_of_job, 1),
    ROUTINE(session_close, 1),
    ROUTINE(session_count, 0),
    ROUTINE(session_open, 0),
    ROUTINE(session_run, 4),
    {NULL, NULL, 0},
};

attribute_visible void R_init_chordata(DllInfo *library);

void R_init_chordata(DllInfo *library) {
    R_registerRoutines(library, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
    R_forceSymbols(library, TRUE);
    outputs_register(library);
    host_blas_find();
}
