/* Model files: what is stored still reads, what is written reads back, and damage is named. */
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <zlib.h>

#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static const char stored[] = "tests/engine/model_file/version1.json";
static const char stored_regression[] = "tests/engine/model_file/version1_regression.json";

/* The caller frees the text. */
static char *printed_again(chd_context *context, const char *path) {
    chd_model *model = NULL;
    char *text = NULL;
    require(!chd_model_read(context, path, &model) && !chd_model_text(context, model, &text));
    chd_model_free(model);
    return text;
}

static double number_for(job *j, const char *path, const char *rows, const char *key) {
    chd_model *model = NULL;
    chd_result *result = NULL;
    require(chd_model_read(j->context, path, &model) == CHD_OK);
    require(chd_predict(j->context, model, scratch_file("rows.csv", rows), &result) == CHD_OK);
    double number = chd_result_number(result, key);
    chd_result_free(result);
    chd_model_free(model);
    return number;
}

static double log_normal(double residual, double variance) {
    return -(log(2 * M_PI * variance) + residual * residual / variance) / 2;
}

static void test_version_1_keeps_its_meaning(void **state) {
    job *j = *state;
    require(chd_set(j->context, "predictive", "map") == CHD_OK);
    /* A missing soil is a level. Rain of 7 is the upper bin, and a price of 6 has the score 0.5. */
    double expected =
        log(0.75 / 8 + 0.25 / 16) + log_normal(12 - 11, 4) + log_normal(0.5 + 0.2, 0.95);
    assert_near(number_for(j, stored, "price,yield,rain,soil\n6,12,7,-99\n", "mean_log_likelihood"),
                expected, 1e-12);
    const char *series = "age,site,y\n20,a,7\n34,b,9\n";
    assert_near(number_for(j, stored_regression, series, "mean_log_likelihood"),
                log_normal(9 - 8, 4), 1e-12);
    assert_near(number_for(j, stored_regression, series, "unscored_rows"), 1, 0);
}

/* With the files above these have every member of the format. The means were worked out apart from
 * the library, by brute force from docs/reference/formats.md and docs/methods/models.md. */
static void test_version_1_keeps_every_predictive(void **state) {
    static const char whole[] = "soil,plot,site,rain,yield,price\nclay,a,n,5,9,20\n"
                                "sand,d,s,11,18.5,12\nloam,b,w,8,13,15.5\nclay,c,s,7,12,19\n"
                                "sand,d,w,9,17,14\n";
    static const char odd[] =
        "soil,plot,rain,yield,price\nloam,d,5,9,20\n,d,11,18,12\nsand,,8,13,15\n";
    static const char missing_cells[] = "soil,plot,site,rain\nloam,d,n,\n,d,s,11\nsand,,w,8\n";
    static const struct {
        const char *file, *rows, *predictive;
        double mean;
    } cases[] = {
        {"mixed", whole, "map", -6.870273297340266},
        {"mixed", odd, "half", -8.645626492972523},
        {"mixed", odd, "evu", -8.401996778917495},
        {"mixed", odd, "bdeu", -9.424657808754558},
        {"table", missing_cells, "half", -4.467827754394489},
        {"table", missing_cells, "evu", -4.338292136215371},
        {"table", missing_cells, "evj", -4.179697540066813},
        {"table", missing_cells, "bdeu", -4.973182868223225},
        {"series", whole, "half", -1.9076108715744222},
        {"series", whole, "map", -1.9490569261696324},
        {"matrix", whole, "half", -36.39240035055218},
        {"matrix", whole, "evidence", -24.880690154963894},
    };
    job *j = *state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char path[64];
        snprintf(path, sizeof path, "tests/engine/model_file/version1_%s.json", cases[i].file);
        require(chd_set(j->context, "predictive", cases[i].predictive) == CHD_OK);
        assert_near(number_for(j, path, cases[i].rows, "mean_log_likelihood"), cases[i].mean,
                    1e-10);
    }
}

static void test_numbers_round_trip(void **state) {
    static const char *const cases[][2] = {
        {"examples/marks.csv", ""},
        {"examples/marks.csv", "normal-scores=true"},
        {"examples/marks.csv", "bins=9"},
        {"examples/marks.csv", "covariates=algebra"},
        {"examples/house_votes84.csv", "missing=level;na=x"},
        {"examples/reinis_counts.csv", "weights=Freq;type=discrete"},
        {"examples/cement.csv", "type=x1=discrete"},
    };
    job *j = *state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        job_read(j, cases[i][0], cases[i][1]);
        require(job_learn(j, "steps=2000;top=4") == CHD_OK);
        require(chd_result_write(j->context, j->result, "model", scratch_path("m.json")) == CHD_OK);
        char *again = printed_again(j->context, scratch_path("m.json"));
        assert_string_equal(again, file_text(scratch_path("m.json")));
        free(again);
    }
}

static void expect_refusal(job *j, const char *path, const char *words) {
    chd_model *model = NULL;
    assert_int_equal(chd_model_read(j->context, path, &model), CHD_ERROR_DATA);
    assert_null(model);
    assert_contains(chd_message(j->context), words);
}

static void test_every_truncation_is_refused(void **state) {
    const char *text = file_text(stored);
    require(text);
    for (size_t size = 1; size + 1 < strlen(text); size++) {
        expect_refusal(*state, scratch_bytes("cut.json", text, size), "cut short");
    }
}

static void test_damage_is_named(void **state) {
    static const char *const cases[][3] = {
        {"\"version\": 1", "\"version\": 3", "newer chordata"},
        {"chordata-model", "other", "not a model"},
        {"\"n\": 8", "\"n\": 9", "do not add up to 'n'"},
        {"\"rain\"", "\"soil\"", "variables[1], 'soil' is repeated"},
        {"[5]", "[5,6,7]", "'bins' do not match"},
        {"[1,2,10]", "[1,20,10]", "must rise"},
        {"[2,3,-4]", "[2,3,-40]", "products[0]"},
        {"[2,3,-4]", "", "not in 'products'"},
        {"[0,1,0,1]", "[0,1,0,2]", "cliques[0], 'cells'"},
        {"[0,1,0,1]", "[1,0,0,1]", "rising order"},
        {"[1,3,3,1]", "[2,2,3,1]", "disagree"},
        {"[4,3,1]", "[4,4]", "each cell"},
        {"[[-1,1]]", "[[-1,2]]", "'effects' do not agree"},
        {"0.75", "0.5", "weights"},
        {"[3,1,2]", "[1,2]", "at 'soil'"},
        {"[1,0,2,3]", "[2,1,0,3]", "at 'rain'"},
        {"[1,0,2,3]", "[1,0,3,2]", "at 'yield'"},
        {"[1,0,2,3]", "[1,0,2,2]", "perfect ordering"},
    };
    const char *text = file_text(stored);
    require(text);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *place = strstr(text, cases[i][0]);
        char damaged[2048];
        require(place);
        snprintf(damaged, sizeof damaged, "%.*s%s%s", (int)(place - text), text, cases[i][1],
                 place + strlen(cases[i][0]));
        expect_refusal(*state, scratch_file("bad.json", damaged), cases[i][2]);
    }
    expect_refusal(*state, "examples/marks.csv", "the model comes before the data");
}

/* The largest child's peak is that of the command, as this program starts no other. */
static void test_padding_costs_only_its_text(void **state) {
    static const char *const lists[] = {"\"na\": [", "\"products\": [", "\"cliques\": [",
                                        "\"graphs\": ["};
    enum {
        ITEMS = 2000000
    };
    const char *text = file_text(stored), *path = scratch_path("padded.json.gz");
    require(text);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        const char *place = strstr(text, lists[i]);
        gzFile file = gzopen(path, "wb1");
        require(place && file);
        place += strlen(lists[i]);
        gzwrite(file, text, (unsigned)(place - text));
        for (int item = 0; item < ITEMS; item += 10) {
            gzputs(file, "{},{},{},{},{},{},{},{},{},{},");
        }
        gzputs(file, place);
        require(gzclose(file) == Z_OK);
        assert_contains(run_chordata("predict", path, "--query=soil").err,
                        "not a consistent model");
    }
    struct rusage usage;
    require(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    assert_true(usage.ru_maxrss < 150000); /* in kB; a tree of the text takes 450 MB */
    FILE *file = fopen(path, "a");
    require(file && fputs("more", file) >= 0 && fclose(file) == 0);
    chd_context *context = ((job *)*state)->context;
    assert_int_equal(chd_model_read(context, path, &(chd_model *){NULL}), CHD_ERROR_IO);
    assert_contains(chd_message(context), "other bytes follow");
    require(chd_set(context, "memory", "10M") == CHD_OK);
    assert_int_equal(chd_model_read(context, path, &(chd_model *){NULL}), CHD_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(test_version_1_keeps_its_meaning),
        job_test(test_version_1_keeps_every_predictive),
        job_test(test_numbers_round_trip),
        job_test(test_every_truncation_is_refused),
        job_test(test_damage_is_named),
        job_test(test_padding_costs_only_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
