/* Checkpoint files: those of a killed command, of other runs, of other releases, and damaged ones.
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define STORED "tests/engine/checkpoint/version1_"
#define VOTES "examples/house_votes84.csv", "--missing", "level", "--json"

static const char stored_learn[] = "strategy=anneal;chains=2;steps=4000;bootstrap=3";
static const char stored_sample[] = "score=bayes;method=chain;chains=2;steps=20000";

static struct stat state_of(const char *path) {
    struct stat file = {0};
    stat(path, &file);
    return file;
}

/* Sends the signal once the command has saved that many times, unless it ends first. */
static void stop_after_saves(const char *const *arguments, const char *path, int saves,
                             int signal) {
    int ends[2];
    require(pipe2(ends, O_NONBLOCK | O_CLOEXEC) == 0);
    struct timespec last = state_of(path).st_mtim;
    pid_t program = start_program(arguments, open("/dev/null", O_WRONLY | O_CLOEXEC), ends[1]);
    close(ends[1]);
    struct pollfd notes = {.fd = ends[0], .events = POLLIN};
    for (char note[256]; saves > 0 && read(ends[0], note, sizeof note) != 0; poll(&notes, 1, 1)) {
        struct timespec now = state_of(path).st_mtim;
        saves -= memcmp(&now, &last, sizeof now) != 0;
        last = now;
    }
    kill(program, signal);
    int status = wait_for_program(program);
    close(ends[0]);
    assert_true(status == 0 || status == 128 + SIGKILL || status == 128 + SIGTERM);
}

static void check_survives(const char *command, const char *option, const char *value, int saves) {
    const char *path = scratch_path("killed.checkpoint");
    const char *arguments[] = {chordata_path(),
                               command,
                               VOTES,
                               "--steps",
                               "200000",
                               option,
                               value,
                               "--checkpoint",
                               path,
                               "--checkpoint-every",
                               "0",
                               NULL};
    unlink(path);
    stop_after_saves(arguments, path, saves, SIGKILL);
    stop_after_saves(arguments, path, 2, SIGTERM);
    stop_after_saves(arguments, path, 2, SIGKILL);
    command_run resumed = run_vector(arguments);
    assert_contains(resumed.err, "Resuming from");
    assert_same_result(resumed.out,
                       run_chordata(command, VOTES, "--steps", "200000", option, value).out);
}

static void a_killed_command_ends_as_an_unbroken_one(void **state) {
    (void)state;
    check_survives("learn", "--chains", "3", 3);
    check_survives("learn", "--bootstrap", "8", 22);
    check_survives("sample", "--chains", "3", 10);
    check_survives("sample", "--max-clique", "4", 40);
}

/* A copy of a stored checkpoint, with `from` replaced by `to` of the same length. */
static const char *altered(const char *stored, const char *from, const char *to) {
    size_t size = (size_t)state_of(stored).st_size;
    char *bytes = malloc(size);
    require(bytes && size > 0 && strlen(from) == strlen(to));
    char *place = memmem(memcpy(bytes, file_text(stored), size), size, from, strlen(from));
    require(place);
    for (size_t i = 0; to[i]; i++) {
        place[i] = to[i];
    }
    const char *path = scratch_bytes("altered.checkpoint", bytes, size);
    free(bytes);
    return path;
}

static chd_status resume(job *j, const char *path, const char *options) {
    char all[1024];
    snprintf(all, sizeof all, "checkpoint=%s;%s", path, options);
    return job_run(j, strstr(options, "method=") ? chd_sample : chd_learn, all);
}

/* The frequency of 2/3 and the changed strength can come only from the stored resamples. */
static void a_stored_search_opens_in_any_release(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    const char *releases[] = {"\"release\":\"1", "\"release\":\"0"};
    for (int i = 0; i < 2; i++) {
        const char *path = altered(altered(STORED "learn.checkpoint", releases[0], releases[i]),
                                   "0.41337287830418529", "0.91337287830418529");
        assert_int_equal(resume(j, path, stored_learn), CHD_OK);
        assert_contains(j->notes, "after 4000 steps");
        assert_string_equal(job_model(j),
                            "[mechanics vectors algebra][algebra analysis statistics]");
        assert_near(job_edge(j, "mechanics", "algebra", "frequency"), 2.0 / 3, 1e-12);
        assert_near(job_edge(j, "mechanics", "vectors", "strength_high"),
                    0.95 * 0.913373 + 0.05 * 0.321454, 1e-6);
    }
    assert_contains(j->notes, "Another release wrote it");
}

static void stored_tallies_count_in_any_release(void **state) {
    job *j = *state;
    job_read(j, "examples/reinis_counts.csv", "counts=Freq");
    const char *stored = STORED "sample.checkpoint";
    double draws = 0;
    for (const char *text = file_text(stored); (text = strstr(text, "\"draws\":")); text++) {
        draws += strtod(text + strlen("\"draws\":"), NULL);
    }
    const char *path = altered(stored, "\"release\":\"1", "\"release\":\"0");
    for (int again = 0; again < 2; again++) {
        assert_int_equal(resume(j, path, stored_sample), CHD_OK);
        assert_true(again != (strstr(j->notes, "graphs and tallies") != NULL));
        assert_in_range(job_number(j, "draws"), draws + 1, 1.3 * draws);
        assert_near(job_number(j, "steps"), 22000, 0);
    }
}

static const char *matrix_file(void) {
    return scratch_file("matrix.csv",
                        ",a,b,c,d,z\na,1\nb,.31,1\nc,.12,.33,1\nd,.14,.15,.36,1\nz,0,0,0,0,1\n");
}

/* A release that changes how it knows some data or option would refuse the runs of an earlier one.
 */
static void stored_runs_of_every_kind_are_recognised(void **state) {
    job *j = *state;
    const struct {
        const char *stored, *data, *reading, *options, *model;
    } runs[] = {
        {STORED "mixed.checkpoint", "examples/reinis_counts.csv",
         "columns=smoke,phys,Freq;type=Freq=gaussian",
         "strategy=tabu;set=tenure=3;chains=1;steps=50;edge-prior=0.1;require=[smoke Freq];"
         "forbid=[smoke phys];start=[smoke Freq]",
         "[smoke Freq][phys]"},
        {STORED "ranked.checkpoint", "examples/reinis_counts.csv",
         "columns=mental,phys,Freq;normal-scores=true", "strategy=forest", "[mental][phys][Freq]"},
        {STORED "gaps.checkpoint", "examples/house_votes84.csv", "columns=Class,V3,V4;missing=em",
         "strategy=forest", "[Class V3][Class V4]"},
        {STORED "matrix.checkpoint", matrix_file(), "matrix=200;covariates=z", "strategy=forest",
         "[a b][b c][c d]"},
        {STORED "weighted.checkpoint", "examples/marks.csv", "weights=algebra;lags=1",
         "strategy=forest", "[mechanics analysis][mechanics statistics][vectors statistics]"}};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        job_read(j, runs[i].data, runs[i].reading);
        const char *path = altered(runs[i].stored, "\"release\":\"1", "\"release\":\"0");
        assert_int_equal(resume(j, path, runs[i].options), CHD_OK);
        assert_contains(j->notes, "Another release wrote it");
        assert_string_equal(job_model(j), runs[i].model);
    }
}

static void other_runs_are_refused(void **state) {
    job *j = *state;
    const char *path = altered(STORED "learn.checkpoint", "{", "{"), *before = file_text(path);
    job_read(j, "examples/marks.csv", "");
    const char *cases[][2] = {
        {"strategy=anneal;chains=2;steps=4000;bootstrap=3;seed=2", "with --seed '1', not '2'"},
        {"strategy=anneal;chains=2;steps=4000;bootstrap=3;score=bic", "--score 'ebec', not 'bic'"},
        {"strategy=anneal;chains=2;steps=4000", "with --bootstrap '3'"},
        {"strategy=anneal;chains=2;steps=4000;bootstrap=3;forbid=[vectors algebra]",
         "without --forbid"},
        {"strategy=anneal;chains=2;steps=4000;bootstrap=3;set=cycle=9", "without --set"},
        {stored_sample, "of the command 'learn'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(j, resume(j, path, cases[i][0]), CHD_ERROR_DATA, cases[i][1]);
    }
    job_read(j, "examples/marks.csv", "exclude=algebra");
    assert_refused(j, resume(j, path, stored_learn), CHD_ERROR_DATA,
                   "of 5 variables and 88 observations, not 4");
    job_read(j, altered("examples/marks.csv", "77,82,67", "77,82,68"), "");
    path = altered(STORED "learn.checkpoint", "{", "{");
    assert_refused(j, resume(j, path, stored_learn), CHD_ERROR_DATA, "in which 'algebra' differs");
    assert_contains(chd_message(j->context), "whose defaults were --missing drop");
    assert_string_equal(file_text(path), before);

    job_read(j, "examples/marks.csv", "");
    assert_int_equal(
        resume(j, path, "strategy=anneal;chains=2;steps=4e3;bootstrap=3;score=ebec;threads=1"),
        CHD_OK);
}

/* Each changed entry is far from the diagonal, or a covariate's. */
static void a_matrix_with_one_other_entry_is_refused(void **state) {
    job *j = *state;
    const char *matrix = matrix_file();
    const char *path = scratch_path("matrix.checkpoint");
    const char *readings[] = {"matrix=200", "matrix=200;covariates=z"};
    const char *changes[][3] = {{".12", ".52", "in which 'a' differs"},
                                {".15", ".55", "in which 'b' differs"},
                                {"z,0,0,0,0,1\n", "z,0,0,.5,0,1", "in which 'c' differs"}};
    for (size_t r = 0; r < sizeof readings / sizeof *readings; r++) {
        unlink(path);
        for (int again = 0; again < 2; again++) {
            job_read(j, matrix, readings[r]);
            assert_int_equal(resume(j, path, "strategy=greedy"), CHD_OK);
        }
        for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
            job_read(j, altered(matrix, changes[i][0], changes[i][1]), readings[r]);
            assert_refused(j, resume(j, path, "strategy=greedy"), CHD_ERROR_DATA, changes[i][2]);
        }
    }
}

static void a_default_is_the_same_run_when_spelt_out(void **state) {
    job *j = *state;
    job_read(j, "examples/reinis_counts.csv", "counts=Freq");
    const char *path = altered(STORED "sample.checkpoint", "{", "{");
    assert_refused(j, resume(j, path, "score=bayes;method=chain;chains=2;steps=20000;top=1"),
                   CHD_ERROR_DATA, "with --top '10', not '1'");
    assert_int_equal(
        resume(j, path, "score=bayes;method=chain;chains=2;steps=20000;top=10;keep=100"), CHD_OK);
}

static void over_all_graphs_a_stated_score_is_another_run(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    const char *path = scratch_path("stated.checkpoint");
    for (int is_stated = 0; is_stated < 2; is_stated++) {
        const char *runs[] = {"method=chain;steps=20000", "method=chain;steps=20000;score=ebec"};
        unlink(path);
        assert_int_equal(resume(j, path, runs[is_stated]), CHD_OK);
        assert_refused(j, resume(j, path, runs[!is_stated]), CHD_ERROR_DATA,
                       is_stated ? "with --score ebec" : "without --score");
        assert_int_equal(resume(j, path, runs[is_stated]), CHD_OK);
    }
}

static void damage_is_refused_and_nothing_is_overwritten(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    const char *stored = STORED "learn.checkpoint";
    const char *cases[][3] = {
        {"\"version\":1", "\"version\":2", "use a newer chordata"},
        {"\"checksum\":4", "\"checksum\":3", "in its inner state"},
        {"}}\n", "}}\r", "in its line ends"},
        {"\"index\":2", "\"index\":3", "in its index"},
        {"\"index\":2", "\"index\":1", "in its index"},
        {"\"edges\":[0,1,0,2,", "\"edges\":[0,1,0,3,", "a resample's graph is not chordal"},
        {"{\"edges\":[0,1", "{\"edges\":[0,5", "in its edges"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(j, resume(j, altered(stored, cases[i][0], cases[i][1]), stored_learn),
                       CHD_ERROR_DATA, cases[i][2]);
    }
    const char *path = altered(altered(stored, "\"release\":\"1", "\"release\":\"0"),
                               "{\"edges\":[0,1,0,2", "{\"edges\":[0,1,0,4");
    assert_refused(j, resume(j, path, stored_learn), CHD_ERROR_DATA,
                   "is damaged: its graph is not chordal");
    for (off_t size = state_of(stored).st_size - 1; size > 0; size /= 3) {
        require(truncate(path, size) == 0);
        assert_refused(j, resume(j, path, stored_learn), CHD_ERROR_DATA, "is damaged");
    }
    path = scratch_file("thesis.txt", "Chapter 1\n");
    assert_refused(j, resume(j, path, stored_learn), CHD_ERROR_DATA, "is not a checkpoint");
    assert_string_equal(file_text(path), "Chapter 1\n");
    assert_refused(j, resume(j, "no/such/folder", stored_learn), CHD_ERROR_IO,
                   "folder does not exist");
    assert_int_equal(resume(j, scratch_file("empty", ""), stored_learn), CHD_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_killed_command_ends_as_an_unbroken_one),
                                       job_test(a_stored_search_opens_in_any_release),
                                       job_test(stored_tallies_count_in_any_release),
                                       job_test(stored_runs_of_every_kind_are_recognised),
                                       job_test(other_runs_are_refused),
                                       job_test(a_matrix_with_one_other_entry_is_refused),
                                       job_test(a_default_is_the_same_run_when_spelt_out),
                                       job_test(over_all_graphs_a_stated_score_is_another_run),
                                       job_test(damage_is_refused_and_nothing_is_overwritten)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
