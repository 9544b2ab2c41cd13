/* The public calls, each with every one of its allocations failing in turn. */
#include <stdio.h>

#include "base/random.h"
#include "engine/context.h"
#include "engine/options.h"
#include "scoring/scorer.h"
#include "tests/support/allocations.h"
#include "tests/support/scratch.h"
#include "tests/support/sweep.h"
#include "tests/support/testing.h"

static chd_status set_option(void) {
    return chd_set(held.context, held.name, held.value);
}

static json_t *take_option(void) {
    json_t *value = json_incref(json_object_get(held.context->options, held.name));
    require(chd_set(held.context, held.name, NULL) == CHD_OK);
    return value;
}

static chd_status read_data(void) {
    return chd_data_read(held.context, held.value, &held.data);
}

static chd_status run_job(void) {
    return held.job(held.context, held.data, &held.result);
}

static chd_status make_text(void) {
    return chd_result_text(held.context, held.result, held.name, &held.text);
}

static chd_status write_file(void) {
    return chd_result_write(held.context, held.result, held.name, held.value);
}

static chd_status write_text(void) {
    return chd_write_text(held.context, "100% text", held.value, true);
}

/* Options are written "name=value;name=value", and replace all before them. */
static void set(const char *options) {
    chd_context_free(held.context);
    require((held.context = chd_context_new()));
    char copy[512], *rest = copy, *value = NULL;
    snprintf(copy, sizeof copy, "threads=1;%s", options);
    while ((value = strsep(&rest, ";")) && *value) {
        const char *name = strsep(&value, "=");
        require(chd_set(held.context, name, value) == CHD_OK);
    }
    held.name = options;
    held.value = "";
}

static void load(const char *path, const char *options) {
    json_decref(take_result());
    set(options);
    held.value = path;
    sweep(read_data, take_data);
}

/* Also sweeps the outputs, which have spaces between. */
static void run(data_job *job, const char *options, const char *outputs) {
    set(options);
    held.job = job;
    sweep(run_job, take_result);
    char copy[256], *rest = copy;
    snprintf(copy, sizeof copy, "%s", outputs);
    while ((held.name = strsep(&rest, " ")) && *held.name) {
        sweep(make_text, take_text);
    }
    held.name = options;
}

/* Gaussian x, y and z, and discrete a and b; `missing` stands in a few cells. */
static const char *mixed_file(const char *missing) {
    chd_random random = chd_random_stream(3, 0);
    const char *path = scratch_path("mixed.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fputs("x,y,z,a,b\n", file);
    for (int i = 0; i < 40; i++) {
        double x = chd_random_unit(&random) + i % 2, y = x + chd_random_unit(&random);
        fprintf(file, "%.3f,%.3f,", x, y);
        if (missing && i % 13 == 5) {
            fprintf(file, "%s,%c,%s\n", missing, 'p' + i % 2, missing);
        } else {
            fprintf(file, "%.3f,%c,%c\n", y + chd_random_unit(&random), 'p' + i % 2,
                    'u' + (i % 7 ? i % 2 : 2));
        }
    }
    require(fclose(file) == 0);
    return path;
}

/* Whole numbers that are looked over for identifiers, and past the start of a stream. */
static const char *whole_numbers_file(void) {
    const char *path = scratch_path("whole.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fputs("n,x\n", file);
    for (int i = 0; i < 520; i++) {
        fprintf(file, "%d,%d\n", i * 37 % 520, i < 300 ? i % 3 : i % 20);
    }
    require(fclose(file) == 0);
    return path;
}

static chd_status add_edge(void) {
    return chd_add_edge(held.context, held.name, "x", "y");
}

static void setting_options(void **state) {
    (void)state;
    size_t blocks = blocks_in_use();
    for (size_t n = 1; !held.context; n++) {
        assert_int_equal(blocks_in_use(), blocks);
        fail_allocation(n);
        held.context = chd_context_new();
        assert_true(!held.context == stop_failing());
    }
    static const char *const options[][2] = {{"cost", "2"}, {"na", "-9"}, {"phi", "0.5"}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        held.name = options[i][0];
        held.value = options[i][1];
        sweep(set_option, take_option);
    }
    held.name = "require";
    sweep(add_edge, take_option);
}

static void reading_files(void **state) {
    (void)state;
    static const char *const options[] = {
        "na=-9;type=a,b=discrete;exclude=z",     "bins=3;missing=level",
        "normal-scores=true;weights=x",          "encoding=latin1;type=discrete",
        "streaming=on;columns=x,y;covariates=z", "lags=auto;columns=x,y;covariates=a"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        load(mixed_file("NA"), options[i]);
    }
    load(whole_numbers_file(), "streaming=on");
    load(scratch_file("a.csv", "A title\n\"\";\"p\"\"\";q\n1;1,5;3\n2;2;4\n3;7;9\n4;1;2\n"), "");
    load(scratch_file("a.csv", "p,1,2,4,8,3\nq,2,4,8,16,6\nr,u,w,u,v,v\n"), "transpose=true");
    load(scratch_file("a.csv", ",p,q,r\np,1\nq,.5,1\nr,.2,.3,1\n"), "matrix=50;covariates=r");
    run(chd_learn, "decomposable=true;covariates=r", "summary model");
}

static chd_status make_table(void) {
    static const double numbers[] = {1, 2.5, NAN, 4, 3, 9};
    static const char *const labels[] = {"u", "v", "u", NULL, "v", "u"};
    chd_status status = chd_table_new(held.context, 6, &held.table);
    status = status ? status : chd_table_add_numbers(held.context, held.table, "x", numbers);
    status = status ? status : chd_table_add_labels(held.context, held.table, "b", labels);
    status = status ? status : chd_table_set_source(held.context, held.table, "a survey");
    status = status ? status
                    : chd_table_add_factor(held.context, held.table, "f",
                                           (int[sizeof numbers / sizeof *numbers]){1, 0, 1},
                                           (const char *[]){"low", "high"}, 2, true);
    if (status) {
        json_decref(take_table());
    }
    return status;
}

static chd_status make_data(void) {
    return chd_data_new(held.context, held.table, &held.data);
}

static chd_status make_data_of_covariance(void) {
    return chd_data_from_covariance(held.context, 2, NULL, (double[]){2, 1, 1, 3}, 20, &held.data);
}

static void learning(void **state) {
    (void)state;
    load(mixed_file(NULL), "exclude=a,b");
    run(chd_learn, "top=3",
        "summary json edges nodes dot tree-dot positions graphml adjacency "
        "precision partial-correlations model");
    held.name = "model";
    held.value = scratch_path("saved.json");
    sweep(write_file, take_file);
    sweep(write_text, take_file);
    run(chd_learn, "factors=1;strategy=forest", "summary loadings model");
    load(mixed_file(NULL), "");
    run(chd_learn, "strategy=anneal;steps=600;chains=2;threads=2;top=2", "trace nodes");
    run(chd_learn, "strategy=tempering;steps=300;chains=2;start=[x y]", "");
    run(chd_learn, "strategy=tabu;steps=100;require=[x y][y z][z a][a x];forbid=[b z]", "");
    run(chd_learn, "strategy=greedy;score=bayes;around=x;layout=circle", "dot plot report");
    run(chd_learn, "strategy=forest;community=x;sparse=on", "dot adjacency");
    load("examples/reinis_counts.csv", "counts=Freq;columns=smoke,mental,phys,systol");
    run(chd_learn, "strategy=forest;score=qnml", "summary");
}

static chd_status run_afresh(void) {
    chd_status status = run_job();
    remove(chd_option_text(held.context, "checkpoint"));
    return status;
}

/* Once while the checkpoint is written, and once while it is resumed from. */
static void run_with_checkpoint(data_job *job, const char *budget) {
    const char *path = scratch_path("saved");
    char options[256];
    snprintf(options, sizeof options, "%s;chains=2;checkpoint=%s", budget, path);
    set(options);
    held.job = job;
    sweep(run_afresh, take_result);
    json_decref(take_result());
    require(run_job() == CHD_OK);
    sweep(run_job, take_result);
    require(remove(path) == 0);
}

static void checkpoints(void **state) {
    (void)state;
    load(mixed_file(NULL), "exclude=a,b");
    run_with_checkpoint(chd_learn, "strategy=anneal;steps=200");
    run_with_checkpoint(chd_sample, "method=chain;steps=60");
}

static void general_graphs(void **state) {
    (void)state;
    load(scratch_file("a.csv", ",p,q,r,s\np,1\nq,.5,1\nr,.4,.5,1\ns,.5,.4,.5,1\n"), "matrix=500");
    run(chd_learn, "score=bic;steps=600;threads=1", "model");
}

static chd_status check_picture(void) {
    return chd_check_output_data(held.context, "dot", held.data);
}

static void scoring(void **state) {
    (void)state;
    load(mixed_file(NULL), "");
    run(chd_score, "graph=[x y][y z][z a][a x];triangulate=true", "summary");
    run(chd_score, "naive-bayes=a;labels=\xff", "");
    char options[256];
    snprintf(options, sizeof options, "graph=%s;groups=%s;layout-from=%s",
             scratch_file("e.csv", "from,to\nx,y\n"), scratch_file("g.csv", "x,one\ny,two\n"),
             scratch_file("p.csv", "variable,x,y\nx,0,0\ny,1,1\nz,2,0\na,3,1\nb,4,0\n"));
    run(chd_score, options, "dot graphml plot");
    sweep(check_picture, take_text);
}

static void filling_missing_values(void **state) {
    (void)state;
    load(mixed_file(""), "missing=em;columns=y,z");
    run(chd_score, "missing=em;graph=[y z]", "summary model");
    load(mixed_file(""), "columns=y,z;covariates=a");
    run(chd_learn, "covariates=a;steps=200", "");
    load(mixed_file(""), "columns=y,z");
    run(chd_sample, "", "summary");
    run(chd_cluster, "max-groups=1", "");
    load(mixed_file(""), "missing=em;columns=a,b");
    run(chd_learn, "missing=em;strategy=forest", "");
    load(mixed_file(""), "columns=z,a");
    run(chd_score, "graph=[z a]", "");
}

static void sampling(void **state) {
    (void)state;
    load(mixed_file(NULL), "exclude=a,b");
    run(chd_sample, "method=exact;keep=3",
        "summary edges nodes model graphs adjacency dot heat-map");
    run(chd_sample, "method=chain;steps=400;chains=2;keep=3", "summary trace trace-plot");
}

static void resampling(void **state) {
    (void)state;
    load(mixed_file(NULL), "columns=x,y;normal-scores=true");
    run(chd_learn, "bootstrap=2;strategy=greedy", "summary differences stability edges model");
    run(chd_cross_validate, "folds=2;scores=bic;strategy=forest;target=x", "summary");
    load(mixed_file(NULL), "columns=x,y;by=a;paired=b");
    run(chd_compare, "permutations=1;strategy=forest;decomposable=true", "summary node-tests");
}

static const char *simulated_file(const char *options) {
    const char *path = scratch_path("simulated.csv");
    chd_result *result = NULL;
    set(options);
    require(chd_simulate(held.context, &result) == CHD_OK);
    require(chd_result_write(held.context, result, "data", path) == CHD_OK);
    chd_result_free(result);
    return path;
}

static void regressing_and_clustering(void **state) {
    (void)state;
    load(mixed_file(NULL), "response=y;covariates=a");
    run(chd_regress, "response=y;covariates=a;top=2", "summary coefficients");
    load(mixed_file(NULL), "columns=x,y;lags=1");
    run(chd_learn, "decomposable=true;lags=1", "summary model");
    load(mixed_file(NULL), "columns=x,a;weights=y");
    run(chd_cluster, "max-groups=2;steps=100;chains=2", "summary assignments plot");
    load(simulated_file("variables=32;rows=40"), "response=X1");
    run(chd_regress, "response=X1;steps=20;chains=2;max-predictors=1", "");
}

static chd_status make_model(void) {
    return chd_model_new(held.context, held.result, &held.model);
}

static chd_status read_model(void) {
    return chd_model_read(held.context, held.value, &held.model);
}

static chd_status predict_file(chd_context *context, const chd_data *data, chd_result **result) {
    (void)data;
    static const char *path;
    path = path ? path : scratch_path("mixed.csv");
    return chd_predict(context, held.model, path, result);
}

static chd_status predict_table(chd_context *context, const chd_data *data, chd_result **result) {
    (void)data;
    return chd_predict_table(context, held.model, held.table, result);
}

static chd_status query(chd_context *context, const chd_data *data, chd_result **result) {
    (void)data;
    return chd_query(context, held.model, result);
}

static chd_status simulate(chd_context *context, const chd_data *data, chd_result **result) {
    (void)data;
    return held.model ? chd_simulate_model(context, held.model, result)
                      : chd_simulate(context, result);
}

static void save_and_load_model(void) {
    sweep(make_model, take_model);
    held.value = scratch_path("model.json");
    require(chd_result_write(held.context, held.result, "model", held.value) == CHD_OK);
    sweep(read_model, take_model);
}

static void using_models(void **state) {
    (void)state;
    load(mixed_file("-9"), "na=-9;missing=drop;exclude=y");
    run(chd_learn, "na=-9;missing=drop;top=2", "");
    save_and_load_model();
    run(predict_file,
        "target=a;predictive=evu;predictions=/dev/null;filled=/dev/null;gaps=/dev/null", "summary");
    run(query, "query=x,b;given=a=p;predictive=map", "summary");
    run(simulate, "rows=3", "data");
    load(mixed_file(NULL), "columns=x,y;covariates=a;normal-scores=true");
    run(chd_learn, "decomposable=true;covariates=a", "");
    save_and_load_model();
    run(predict_file, "target=x", "");
    load(scratch_file("a.csv", ",p,q,r,s\np,1\nq,.5,1\nr,.4,.5,1\ns,.5,.4,.5,1\n"), "matrix=500");
    run(chd_score, "graph=[p q][q r][r s][s p]", "");
    save_and_load_model();
    run(query, "query=p;given=r=1", "");
}

static void ratings(void **state) {
    (void)state;
    const char *path = scratch_path("mixed.csv"); /* which predict_file reads */
    FILE *file = fopen(path, "w");
    require(file);
    fputs("a,b,c,x,y\n", file);
    for (int i = 0; i < 40; i++) {
        int level = i * i % 7 % 3;
        fprintf(file, "%s,%d,%d,%.2f,%d\n", (const char *[]){"low", "mid", "high"}[level],
                level > 0, i * i % 11 > 3, sin(i * i), i * i % 13 > 3);
    }
    require(fclose(file) == 0);
    load(path, "exclude=a");
    load(path, "exclude=a,x");
    load(path, "columns=a,b;covariates=c;levels=c=1,0;type=b=binary");
    run(chd_learn, "covariates=c;strategy=forest", "summary");
    save_and_load_model();
    run(predict_file, "target=a;predictions=/dev/null", "summary");
}

static void tables_in_memory(void **state) {
    (void)state;
    set("");
    sweep(make_data_of_covariance, take_data);
    set("na=9;na=x,f=7,8");
    sweep(make_table, take_table);
    sweep(make_data, take_data);
    run(chd_score, "graph=[]", "");
    sweep(make_model, take_model);
    run(predict_table, "target=b", "json");
}

/* Below the public calls, which would make an allocation for each of these variables. */
static chd_status score_wide_data(void) {
    static chd_variable variables[4100];
    static const double values[] = {1, 4, 2, 8, 5};
    for (size_t v = 0; v < CHD_COUNT_OF(variables); v++) {
        variables[v].values = values;
    }
    chd_score_settings settings = {"bic", .cost = NAN, .ess = NAN, .phi = NAN,
                                   .edge_probability = NAN};
    chd_statistics *statistics = NULL;
    chd_scorer *scorer = NULL;
    chd_evaluator *evaluator = NULL;
    chd_status status = chd_statistics_from_rows(variables, CHD_COUNT_OF(variables),
                                                 CHD_COUNT_OF(values), NULL, &statistics);
    assert_true(status || chd_statistics_are_wide(statistics));
    status = status ? status : chd_scorer_new(statistics, &settings, &scorer);
    status = status ? status : chd_evaluator_new(scorer, 3, &evaluator);
    chd_evaluator_free(evaluator);
    chd_scorer_free(scorer);
    chd_statistics_free(statistics);
    return chd_finish(&held.context->reporter, status);
}

static void wide_data(void **state) {
    (void)state;
    set("");
    sweep(score_wide_data, take_text);
}

static bool draw(void *user) {
    (void)user;
    return true;
}

static double log_density(void *user) {
    (void)user;
    return -1;
}

static chd_status monte_carlo(chd_context *context, const chd_data *data, chd_result **result) {
    (void)data;
    require(chd_set(context, "threads", NULL) == CHD_OK);
    return chd_monte_carlo(context, draw, draw, log_density, NULL, 10, 1, result);
}

static void simulating(void **state) {
    (void)state;
    run(simulate, "variables=5;rows=3", "data edges summary");
    run(simulate, "variables=5;rows=3;levels=2", "data");
    run(simulate, "variables=6;rows=3;shape=random;degree=2", "data");
    run(simulate, "variables=4;rows=1;shape=cycle;wishart=true", "");
    run(simulate, "variables=4;rows=1;shape=scale-free;levels=2", "");
    run(monte_carlo, "", "json");
}

int main(void) {
    watch_jansson();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(setting_options, end_sweeps),
        cmocka_unit_test_teardown(reading_files, end_sweeps),
        cmocka_unit_test_teardown(tables_in_memory, end_sweeps),
        cmocka_unit_test_teardown(learning, end_sweeps),
        cmocka_unit_test_teardown(checkpoints, end_sweeps),
        cmocka_unit_test_teardown(general_graphs, end_sweeps),
        cmocka_unit_test_teardown(scoring, end_sweeps),
        cmocka_unit_test_teardown(filling_missing_values, end_sweeps),
        cmocka_unit_test_teardown(sampling, end_sweeps),
        cmocka_unit_test_teardown(resampling, end_sweeps),
        cmocka_unit_test_teardown(regressing_and_clustering, end_sweeps),
        cmocka_unit_test_teardown(using_models, end_sweeps),
        cmocka_unit_test_teardown(ratings, end_sweeps),
        cmocka_unit_test_teardown(simulating, end_sweeps),
        cmocka_unit_test_teardown(wide_data, end_sweeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
