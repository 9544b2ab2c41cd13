/* Classic data sets against their published models. */
#include <stdio.h>

#include "tests/support/job.h"
#include "tests/support/testing.h"

static const char butterfly[] = "[mechanics vectors algebra][algebra analysis statistics]";

/* Whittaker (1990), Graphical Models in Applied Multivariate Statistics. */
static void marks_give_the_butterfly_and_its_deviance(void **state) {
    job *j = *state;
    const struct {
        const char *options;
        double score;
    } cases[] = {{"score=bic", -1720.1356}, {"score=bec", -1720.1521}, {"score=bayes", -1704.3886}};
    job_read(j, "examples/marks.csv", "");
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(job_learn(j, cases[i].options), CHD_OK);
        assert_string_equal(job_model(j), butterfly);
        assert_near(job_number(j, "score"), cases[i].score, 5e-5);
        assert_near(job_number(j, "deviance"), 0.8957, 5e-5);
        assert_near(job_number(j, "deviance_df"), 4, 0);
        assert_near(job_number(j, "parameters"), 11, 0);
        assert_string_equal(j->notes, "");
    }
    /* With 4 degrees of freedom the upper tail is (1 + x/2) exp(−x/2). */
    double half = job_number(j, "deviance") / 2;
    assert_near(job_number(j, "deviance_p"), (1 + half) * exp(-half), 1e-12);
}

/* The vignette of the R package bayesloglin. */
static const struct {
    const char *model;
    double score, probability;
} reinis[] = {
    {"[smoke phys protein][mental phys][systol protein][family]", -6732.4593, 0.2489},
    {"[smoke phys protein][smoke systol protein][mental phys][family]", -6733.3316, 0.1040},
    {"[smoke phys protein][smoke systol][mental phys][family]", -6733.3568, 0.1014},
    {"[smoke phys][mental phys][mental protein][systol protein][family]", -6733.8850, 0.0598},
    {"[smoke phys protein][mental phys][mental family][systol protein]", -6734.0401, 0.0512},
};

static void reinis_models_have_their_published_scores(void **state) {
    job *j = *state;
    job_read(j, "examples/reinis_counts.csv", "counts=Freq");
    for (size_t i = 0; i < 5; i++) {
        char options[128];
        snprintf(options, sizeof options, "score=bayes;graph=%s", reinis[i].model);
        assert_int_equal(job_score(j, options), CHD_OK);
        assert_near(job_number(j, "score"), reinis[i].score, 5e-5);
        assert_near(job_number(j, "n"), 1841, 0);
    }
}

static void reinis_gives_the_published_five_best_and_their_probabilities(void **state) {
    job *j = *state;
    job_read(j, "examples/reinis_counts.csv", "counts=Freq");
    assert_int_equal(job_learn(j, "score=bayes;top=5"), CHD_OK);
    assert_int_equal(chd_result_length(j->result, "graphs"), 5);
    assert_near(job_number(j, "shares_exact"), 1, 0);
    for (size_t i = 0; i < 5; i++) {
        assert_near(chd_result_item_number(j->result, "graphs", i, "score"), reinis[i].score, 5e-5);
        assert_near(chd_result_item_number(j->result, "graphs", i, "share"), reinis[i].probability,
                    5e-5);
    }
    /* [ace][bc][de][f] has 7 + 2 + 2 + 1 of the table's 63 parameters. */
    assert_near(job_number(j, "deviance_df"), 63 - 12, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(marks_give_the_butterfly_and_its_deviance),
        job_test(reinis_models_have_their_published_scores),
        job_test(reinis_gives_the_published_five_best_and_their_probabilities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
