/* A run that goes on from any of its snapshots ends as the unbroken run did. */
#include "engine/context.h"
#include "search/learn/settings.h"
#include "search/sample/sample.h"
#include "tests/support/job.h"
#include "tests/support/testing.h"

enum {
    MAX_SNAPSHOTS = 400
};

typedef struct reel {
    chd_snapshot snapshots[MAX_SNAPSHOTS];
    int count;
} reel;

static bool always(void *user) {
    (void)user;
    return true;
}

static void keep(void *user, const chd_snapshot *snapshot) {
    reel *all = user;
    unsigned char *inner = malloc(snapshot->inner_size);
    require(inner && all->count < MAX_SNAPSHOTS);
    all->snapshots[all->count++] =
        (chd_snapshot){.steps = snapshot->steps,
                       .chains = snapshot->chains,
                       .inner = memcpy(inner, snapshot->inner, snapshot->inner_size),
                       .inner_size = snapshot->inner_size};
}

static void rewind_reel(reel *all) {
    while (all->count > 0) {
        free(all->snapshots[--all->count].inner);
    }
}

static void assert_same_graph(const chd_edges *a, const chd_edges *b) {
    require(a->count == b->count && a->count > 0);
    assert_memory_equal(a->items, b->items, a->count * sizeof *a->items);
}

static void set_up_votes(job *j, double cost, chd_setup *setup) {
    static chd_setup_settings settings = {
        .score = {.name = "ebec", .ess = NAN, .phi = NAN, .edge_probability = NAN},
        .search_max_clique = CHD_SEARCH_MAX_CLIQUE};
    settings.score.cost = cost;
    job_read(j, "examples/house_votes84.csv", "missing=level");
    require(chd_setup_init(&j->context->reporter, j->data, &settings, setup) == CHD_OK);
}

static void check_strategy(chd_plan plan) {
    static reel all;
    chd_outcome unbroken, resumed;
    plan.hooks = (chd_hooks){.is_due = always, .save = keep, .user = &all};
    require(chd_search(&plan, &unbroken) == CHD_OK && all.count > 1);
    for (int i = 0; i < all.count; i += 1 + all.count / 8) {
        plan.hooks = (chd_hooks){.resumed = &all.snapshots[i]};
        plan.threads = 1 + i % 2;
        require(chd_search(&plan, &resumed) == CHD_OK &&
                resumed.trace_count == unbroken.trace_count);
        assert_same_graph(&resumed.graphs->edges, &unbroken.graphs->edges);
        assert_int_equal(resumed.steps, unbroken.steps);
        assert_int_equal(resumed.chains_at_best, unbroken.chains_at_best);
        for (size_t t = 0; t < resumed.trace_count; t++) {
            assert_near(resumed.trace[t].score, unbroken.trace[t].score, 0);
            assert_int_equal(resumed.trace[t].steps, unbroken.trace[t].steps);
        }
        chd_outcome_clear(&resumed);
    }
    chd_outcome_clear(&unbroken);
    rewind_reel(&all);
}

static void every_strategy_resumes_exactly(void **state) {
    chd_setup setup;
    set_up_votes(*state, NAN, &setup);
    const chd_strategy_traits *strategy = NULL;
    for (size_t s = 0; (strategy = chd_strategy_at(s)); s++) {
        check_strategy((chd_plan){.problem = chd_setup_problem(&setup),
                                  .strategy = strategy->name,
                                  .seed = 5,
                                  .chains = strategy->is_random ? 3 : 0,
                                  .steps = strategy->is_random ? 40000 : 2000});
    }
    chd_setup_clear(&setup);
}

static void assert_same_distribution(const chd_distribution *a, const chd_distribution *b) {
    require(a->pair_count == b->pair_count && a->draw_count == b->draw_count);
    assert_int_equal(a->accepted, b->accepted);
    assert_int_equal(a->burn_in, b->burn_in);
    assert_near(a->probabilities[0], b->probabilities[0], 0);
    for (size_t i = 0; i < a->pair_count; i++) {
        assert_near(a->pairs[i].probability, b->pairs[i].probability, 0);
    }
    for (size_t i = 0; i < a->draw_count; i++) {
        assert_same_graph(&a->draws[i].edges, &b->draws[i].edges);
    }
}

/* These chains do not meet without a ladder and atlases. */
static void a_sampler_resumes_exactly_from_every_stage(void **state) {
    static reel all;
    job *j = *state;
    chd_setup setup;
    set_up_votes(j, 2, &setup);
    chd_sampling_plan plan = {.problem = chd_setup_problem(&setup),
                              .seed = 2,
                              .chains = 2,
                              .threads = 2,
                              .steps = 700000,
                              .top = 3,
                              .draws = 6,
                              .hooks = {.is_due = always, .save = keep, .user = &all}};
    chd_distribution unbroken, resumed;
    require(chd_sample_by_chains(&plan, &unbroken) == CHD_OK && unbroken.levels > 1);
    int in_burn_in = 0;
    for (int i = 0; i < all.count; i += 2 + i) {
        plan.hooks = (chd_hooks){.resumed = &all.snapshots[i]};
        in_burn_in += all.snapshots[i].steps < unbroken.burn_in;
        require(chd_sample_by_chains(&plan, &resumed) == CHD_OK);
        assert_same_distribution(&resumed, &unbroken);
        chd_distribution_clear(&resumed);
    }
    assert_in_range(in_burn_in, 3, 6);
    chd_distribution_clear(&unbroken);
    rewind_reel(&all);
    chd_setup_clear(&setup);
}

int main(void) {
    const struct CMUnitTest tests[] = {job_test(every_strategy_resumes_exactly),
                                       job_test(a_sampler_resumes_exactly_from_every_stage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
