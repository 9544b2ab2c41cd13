#ifndef CHD_BASE_PROCESSORS_H
#define CHD_BASE_PROCESSORS_H

/* How many processors this thread may run on, which a batch system or taskset may have limited. */
int chd_processor_count(void);

#endif
