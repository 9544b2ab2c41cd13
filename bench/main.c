/* chordata-bench: comparisons and studies, on the public header alone. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/kit/process.h"
#include "bench/kit/study.h"
#include "chordata.h"

static const study *const studies[] = {
    &compare_study, &targets_study,     &errors_study, &recovery_study, &robustness_study,
    &density_study, &calibration_study, &cycles_study, &mixing_study,   &inference_study};

static void print_help(FILE *stream) {
    fputs("chordata-bench compares searches, and runs chordata's benchmarks and studies.\n\n"
          "Usage: chordata-bench STUDY [OPTION]...\n\nStudies:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(studies); i++) {
        fprintf(stream, "  %-12s %s\n", studies[i]->name, studies[i]->help);
    }
    fputs("\nchordata-bench STUDY --help lists a study's options.\n", stream);
}

static int dispatch(int count, char **vector) {
    if (count < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (same(vector[1], "--help") || same(vector[1], "-h") || same(vector[1], "help")) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (same(vector[1], "--version")) {
        printf("chordata-bench %s\n", chd_version());
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(studies); i++) {
        if (same(vector[1], studies[i]->name)) {
            arguments given = parse_arguments(studies[i], count - 2, vector + 2);
            catch_interrupts();
            return studies[i]->run(&given);
        }
    }
    quit(EXIT_USAGE, "there is no study '%s'; see chordata-bench --help", vector[1]);
}

int main(int count, char **vector) {
    int status = dispatch(count, vector);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        quit(EXIT_FAILURE, "cannot write to standard output: %s", strerror(errno));
    }
    if (interrupted()) {
        quit(EXIT_FAILURE, "interrupted; only the runs that had ended were reported");
    }
    return status;
}
