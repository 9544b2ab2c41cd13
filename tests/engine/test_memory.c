/* --memory: its sizes, its refusals, and that a tight limit changes no result. */
#include <stdio.h>

#include "engine/memory.h"
#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static void sizes_are_read_as_people_type_them(void **state) {
    job *j = *state;
    const struct {
        const char *text;
        double bytes;
    } sizes[] = {{"750", 750e6},   {"750M", 750e6},      {"750 MB", 750e6}, {"2g", 2e9},
                 {"1.5GB", 1.5e9}, {"2GiB", 2147483648}, {"1T", 1e12}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        assert_int_equal(chd_set(j->context, "memory", sizes[i].text), CHD_OK);
        assert_near(chd_option_memory(j->context).limit, sizes[i].bytes, 0);
    }
    const char *wrong[] = {"", "G", "-1G", "0", "500K", "1,5G", "1.2.3G", "2 gigs", "50%"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_int_equal(chd_set(j->context, "memory", wrong[i]), CHD_ERROR_OPTION);
        assert_contains(chd_message(j->context), "such as 750M or 2G");
    }
}

static long megabytes_asked_for(const job *j) {
    const char *words = strstr(chd_message(j->context), "needs about ");
    require(words);
    return strtol(words + strlen("needs about "), NULL, 10);
}

static chd_status run_within(job *j,
                             chd_status task(chd_context *, const chd_data *, chd_result **),
                             const char *options, long megabytes) {
    char all[128];
    snprintf(all, sizeof all, "%s;memory=%ld", options, megabytes);
    return job_run(j, task, all);
}

static void a_refusal_names_the_least_size_that_is_accepted(void **state) {
    job *j = *state;
    job_read(j, "examples/house_votes84.csv", "");
    const struct {
        chd_status (*task)(chd_context *, const chd_data *, chd_result **);
        const char *options, *key;
    } jobs[] = {{chd_learn, "steps=20000", "score"},
                {chd_learn, "strategy=greedy;bootstrap=3", "score"},
                {chd_score, "naive-bayes=Class", "score"},
                {chd_sample, "steps=20000", "score"},
                {chd_cross_validate, "strategy=forest;folds=2;scores=bic", "folds"}};
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        require(!job_run(j, jobs[i].task, jobs[i].options));
        double unbounded = job_number(j, jobs[i].key);
        assert_refused(j, run_within(j, jobs[i].task, jobs[i].options, 1), CHD_ERROR_LIMIT,
                       "but --memory is 1 MB; raise it");
        long needed = megabytes_asked_for(j);
        assert_int_equal(run_within(j, jobs[i].task, jobs[i].options, needed - 1), CHD_ERROR_LIMIT);
        assert_int_equal(run_within(j, jobs[i].task, jobs[i].options, needed), CHD_OK);
        assert_near(job_number(j, jobs[i].key), unbounded, 0);
    }
}

/* Each row stands for many, so the caches would take 128 MB if they might. */
static void smaller_caches_give_the_same_graph(void **state) {
    job *j = *state;
    FILE *file = fopen(scratch_path("heavy.csv"), "w");
    require(file);
    fputs("a,b,c,d,e,f,g,h,i,j,k,l,count\n", file);
    for (unsigned row = 0; row < 4096; row++) {
        for (int v = 0; v < 12; v++) {
            fputs(row >> v & 1 ? "yes," : "no,", file);
        }
        fprintf(file, "%d\n", 100 + 20 * __builtin_popcount((row ^ row >> 1) & (row ^ row >> 3)));
    }
    require(fclose(file) == 0);
    job_read(j, scratch_path("heavy.csv"), "counts=count");
    const char *options = "strategy=anneal;steps=30000;threads=1";
    require(!job_learn(j, options));
    double score = job_number(j, "score");
    assert_int_equal(run_within(j, chd_learn, options, 1), CHD_ERROR_LIMIT);
    long needed = megabytes_asked_for(j);
    assert_in_range(needed, 30, 64);
    assert_int_equal(run_within(j, chd_learn, options, needed), CHD_OK);
    assert_near(job_number(j, "score"), score, 0);
}

static void a_refused_command_writes_nothing(void **state) {
    (void)state;
    const char *edges = scratch_path("edges.csv");
    command_run run = run_chordata("learn", "examples/marks.csv", "--memory=5M", "--edges", edges);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "MB of memory, but --memory is 5 MB");
    assert_null(file_text(edges));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(sizes_are_read_as_people_type_them),
        job_test(a_refusal_names_the_least_size_that_is_accepted),
        job_test(smaller_caches_give_the_same_graph),
        cmocka_unit_test(a_refused_command_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
