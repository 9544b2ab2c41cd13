/* OpenBLAS divides its work by the number of cores, and its rounding follows the division. Between
 * these two calls it runs on the calling thread alone. They nest, any threads may call them, and
 * the last to end restores the host program's setting. Every call in dense.h makes them; a loop of
 * small calls is quicker inside one pair.
 *
 * Compiled with CHD_GENERIC_BLAS, for any other BLAS, all three functions here do nothing. */
#ifndef CHD_BASE_LINALG_BLAS_H
#define CHD_BASE_LINALG_BLAS_H

#include "chordata.h"

void chd_serial_blas_begin(void);
void chd_serial_blas_end(void);

/* OpenBLAS maps a large buffer for each thread that is inside it, keeps it for later calls, and
 * retries for ever if it cannot. So this comes before a job's first call: it has the first buffer
 * mapped, or fails with CHD_ERROR_MEMORY. If the address space is capped, threads take turns
 * between the calls above, so that no second buffer is needed. */
chd_status chd_reserve_blas(void);

#endif
