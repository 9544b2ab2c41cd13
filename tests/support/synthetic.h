/* Random samples for the tests of scoring/, and their scores by brute force. */
#ifndef CHD_TESTS_SUPPORT_SYNTHETIC_H
#define CHD_TESTS_SUPPORT_SYNTHETIC_H

#include "base/random.h"
#include "scoring/scorer.h"

enum {
    SYNTHETIC_VARIABLES = 128
};

typedef enum synthetic_weights {
    NO_WEIGHTS,
    WHOLE_WEIGHTS,     /* some 0, some large */
    FRACTIONAL_WEIGHTS /* some 0 */
} synthetic_weights;

/* A test may edit the rows before it calls synthetic_score_with. */
typedef struct synthetic {
    int count;
    size_t rows;
    double *values[SYNTHETIC_VARIABLES];
    uint16_t *codes[SYNTHETIC_VARIABLES];
    chd_variable variables[SYNTHETIC_VARIABLES];
    double *weights;
    chd_random random;

    chd_score_settings settings;
    chd_statistics *statistics;
    chd_scorer *scorer;
    chd_evaluator *evaluator;
} synthetic;

/* Dependent variables, whose numbers of levels (0 for continuous) go round `levels`. */
synthetic *synthetic_new(int count, size_t rows, const int *levels, int period,
                         synthetic_weights weights);
void synthetic_free(synthetic *sample);

/* A score's defaults, without limits on sets. */
chd_score_settings default_settings(const char *name);

/* Makes the statistics, scorer and evaluator afresh. */
void synthetic_score_with(synthetic *sample, chd_score_settings settings);

/* Fills an ascending set of `size` variables. */
void synthetic_draw_set(synthetic *sample, int size, uint16_t *set);

/* f(set) under the sample's settings, straight from docs/methods/scores.md in long double. It
 * shares no code with the library, and knows nothing of singular sets or limits. */
double brute_force_score(const synthetic *sample, const uint16_t *set, int size);

#endif
