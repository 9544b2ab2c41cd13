/* OpenBLAS starts a thread for each core as it is loaded, and each maps 128 MB. Under a limit on
 * memory or on processes that ends the program before main. The command never uses those threads,
 * so it confines itself to one core while its libraries load, and OpenBLAS starts none. */
#ifndef CHD_ENGINE_CLI_BLAS_THREADS_H
#define CHD_ENGINE_CLI_BLAS_THREADS_H

/* Gives the process its cores back. main calls it first. */
void cli_restore_cores(void);

#endif
