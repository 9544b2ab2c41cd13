/* Jobs shared through chd_on_gather, with threads standing in for the processes. */
#include <pthread.h>
#include <unistd.h>

#include "chordata.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    RANKS = 3
};

typedef struct meeting {
    pthread_barrier_t barrier;
    const void *parts[RANKS]; /* NULL once that member has left */
} meeting;

typedef struct member {
    meeting *all;
    int rank;
    const char *const *options; /* names and values in turn */
    chd_status (*task)(chd_context *, const chd_data *, chd_result **);
    const char *path; /* NULL for the votes */
    bool is_alone, interrupts;
    int meetings_left; /* if positive, it leaves at that gathering */
    chd_context *context;
    chd_status status;
    char *json;
} member;

static bool gather(void *user, const void *own, size_t size, void *whole) {
    member *self = user;
    meeting *all = self->all;
    if (self->is_alone) {
        return false;
    }
    all->parts[self->rank] = --self->meetings_left == 0 ? NULL : own;
    pthread_barrier_wait(&all->barrier);
    for (int rank = 0; rank < RANKS; rank++) {
        self->is_alone |= !all->parts[rank];
    }
    for (int rank = 0; rank < RANKS && whole && !self->is_alone; rank++) {
        memcpy((char *)whole + rank * size, all->parts[rank], size);
    }
    pthread_barrier_wait(&all->barrier);
    return !self->is_alone;
}

static bool interrupt(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)best_score;
    return strcmp(stage, "screening pairs") == 0 || !(done > 0);
}

static void *work(void *argument) {
    member *self = argument;
    chd_context *context = self->context = chd_context_new();
    chd_data *data = NULL;
    chd_result *result = NULL;
    chd_status status = self->path ? CHD_OK : chd_set(context, "missing", "level");
    for (const char *const *option = self->options; *option && !status; option += 2) {
        status = chd_set(context, option[0], option[1]);
    }
    chd_on_gather(context, self->rank, RANKS, self->all ? gather : NULL, self);
    const char *path = self->path ? self->path : "examples/house_votes84.csv";
    status = status ? status : chd_data_read(context, path, &data);
    chd_on_progress(context, self->interrupts ? interrupt : NULL, NULL);
    status = status ? status : self->task(context, data, &result);
    self->status = status ? status : chd_result_text(context, result, "json", &self->json);
    if (self->all) {
        gather(self, NULL, 0, NULL);
    }
    chd_result_free(result);
    chd_data_free(data);
    return NULL;
}

static void work_together(member members[static RANKS]) {
    static meeting all;
    pthread_t threads[RANKS];
    require(pthread_barrier_init(&all.barrier, NULL, RANKS) == 0);
    for (int rank = 0; rank < RANKS; rank++) {
        members[rank].all = &all;
        members[rank].rank = rank;
        require(pthread_create(&threads[rank], NULL, work, &members[rank]) == 0);
    }
    for (int rank = 0; rank < RANKS; rank++) {
        pthread_join(threads[rank], NULL);
    }
    pthread_barrier_destroy(&all.barrier);
}

static void dismiss(member *members, int count) {
    for (int i = 0; i < count; i++) {
        chd_context_free(members[i].context);
        free(members[i].json);
    }
}

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void check_same_as_alone(member alone) {
    member members[RANKS] = {alone, alone, alone};
    work_together(members);
    work(&alone);
    for (int rank = 0; rank < RANKS; rank++) {
        require(members[rank].status == CHD_OK && alone.status == CHD_OK);
        assert_same_result(members[rank].json, alone.json);
    }
    dismiss(members, RANKS);
    dismiss(&alone, 1);
}

static void shared_jobs_end_as_lone_ones(void **state) {
    (void)state;
    const char *strategies[] = {"anneal", "tempering", "tabu"};
    for (int s = 0; s < 3; s++) {
        check_same_as_alone((member){
            .task = chd_learn,
            .options = OPTIONS("strategy", strategies[s], "chains", "4", "steps", "60000")});
    }
    check_same_as_alone(
        (member){.task = chd_learn, .options = OPTIONS("strategy", "greedy", "bootstrap", "7")});
    check_same_as_alone((member){.task = chd_sample,
                                 .options = OPTIONS("decomposable", "true", "cost", "2", "seed",
                                                    "2", "chains", "2", "steps", "700000")});
    check_same_as_alone((member){.task = chd_sample, .options = OPTIONS("steps", "100000")});
}

static void a_shared_job_saves_and_resumes(void **state) {
    (void)state;
    const char *path = scratch_path("shared.checkpoint");
    for (int again = 0; again < 2; again++) {
        check_same_as_alone(
            (member){.task = chd_learn,
                     .options = OPTIONS("steps", "20000", "bootstrap", "7", "checkpoint", path,
                                        "checkpoint-every", "0")});
    }
    require(unlink(path) == 0);
    check_same_as_alone((member){
        .task = chd_sample,
        .options = OPTIONS("steps", "50000", "checkpoint", path, "checkpoint-every", "0")});
}

static void check_all_end(member each, bool is_interrupted, const char *ending) {
    member members[RANKS] = {each, each, each};
    members[1].interrupts = is_interrupted;
    work_together(members);
    for (int rank = 0; rank < RANKS; rank++) {
        require(members[rank].status == CHD_OK);
        assert_contains(members[rank].json, ending);
    }
    dismiss(members, RANKS);
}

/* The chains over all graphs lose it once in burn-in and once after it. */
static void a_sampler_that_loses_a_process_resumes_on_one(void **state) {
    (void)state;
    const char *path = scratch_path("sampler.checkpoint");
    member unbroken = {.task = chd_sample,
                       .path = "examples/marks.csv",
                       .options = OPTIONS("method", "chain", "chains", "4", "steps", "1e5")};
    member each = unbroken;
    each.options = OPTIONS("method", "chain", "chains", "4", "steps", "1e5", "checkpoint", path,
                           "checkpoint-every", "0");
    work(&unbroken);
    require(unbroken.status == CHD_OK);
    for (int meetings = 8; meetings < 50; meetings *= 4) {
        member members[RANKS] = {each, each, each}, resumed = each;
        members[1].meetings_left = meetings;
        work_together(members);
        assert_int_equal(members[0].status, CHD_ERROR_IO);
        require(access(path, F_OK) == 0);
        work(&resumed);
        require(resumed.status == CHD_OK && unlink(path) == 0);
        assert_same_result(resumed.json, unbroken.json);
        dismiss(members, RANKS);
        dismiss(&resumed, 1);
    }
    dismiss(&unbroken, 1);
}

static void the_clock_or_one_interruption_stops_all(void **state) {
    (void)state;
    chd_status (*const tasks[])(chd_context *, const chd_data *, chd_result **) = {chd_learn,
                                                                                   chd_sample};
    for (int t = 0; t < 2; t++) {
        check_all_end((member){.task = tasks[t], .options = OPTIONS("steps", "1e9")}, true,
                      "\"ending\": \"interrupted\"");
        check_all_end((member){.task = tasks[t], .options = OPTIONS("seconds", "0.1")}, false,
                      "\"ending\": \"seconds\"");
    }
}

static void processes_with_other_options_are_refused(void **state) {
    (void)state;
    member each = {.task = chd_learn, .options = OPTIONS("seed", "1")};
    member members[RANKS] = {each, each, {.task = chd_learn, .options = OPTIONS("seed", "9")}};
    work_together(members);
    assert_int_equal(members[0].status, CHD_ERROR_IO);
    assert_contains(chd_message(members[0].context), "another process of this job failed");
    assert_int_equal(members[2].status, CHD_ERROR_DATA);
    assert_contains(chd_message(members[2].context), "--seed '1', not '9', unlike process 2");
    dismiss(members, RANKS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_jobs_end_as_lone_ones),
        cmocka_unit_test(a_shared_job_saves_and_resumes),
        cmocka_unit_test(a_sampler_that_loses_a_process_resumes_on_one),
        cmocka_unit_test(the_clock_or_one_interruption_stops_all),
        cmocka_unit_test(processes_with_other_options_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
