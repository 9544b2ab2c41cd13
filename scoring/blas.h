/* OpenBLAS divides its work by the number of cores, and its rounding follows the division. Between
 * these two calls it runs on the calling thread alone. They nest, any threads may call them, and
 * the last to end restores the host program's setting. */
#ifndef CHD_SCORING_BLAS_H
#define CHD_SCORING_BLAS_H

void chd_serial_blas_begin(void);
void chd_serial_blas_end(void);

#endif
