/* A study is one subcommand. A new one is a file that defines a `study`, and a row in main.c. */
#ifndef CHD_BENCH_KIT_STUDY_H
#define CHD_BENCH_KIT_STUDY_H

#include "bench/kit/basics.h"

typedef struct flag {
    const char *name;
    const char *argument; /* NULL for a switch */
    const char *help;
} flag;

/* A command line, sorted. Flags and options are words NAME=VALUE. */
typedef struct arguments {
    words operands;
    words flags;   /* the study's own */
    words options; /* the library's, already checked */
} arguments;

typedef struct study {
    const char *name, *operands, *help;
    const flag *flags;
    size_t flag_count;
    const char *groups;                 /* of library options that it passes on */
    const char *withheld;               /* one of those that it does not, or NULL */
    int (*run)(const arguments *given); /* returns the exit status */
} study;

extern const study compare_study, targets_study, errors_study, recovery_study, robustness_study,
    density_study, calibration_study, cycles_study, mixing_study, inference_study;

/* Quits on bad usage, and exits after printing the help if that is asked for. */
arguments parse_arguments(const study *chosen, int count, char **vector);

/* Every value of a flag, in order. */
words flag_values(const arguments *given, const char *name);

/* Each quits on a value that is not above 0, and gives `fallback` for an absent flag. */
double flag_number(const arguments *given, const char *name, double fallback);
int flag_count(const arguments *given, const char *name, int fallback);

#endif
