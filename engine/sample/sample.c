/* The job `sample`: enumerate graphs or run chains, and describe what was found. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "engine/checkpoint/checkpoint.h"
#include "engine/checkpoint/ranks.h"
#include "engine/context.h"
#include "engine/jobs.h"
#include "engine/learn/setup.h"
#include "engine/memory.h"
#include "engine/outputs.h"
#include "engine/sample/report.h"
#include "model/fit/any_graph.h"
#include "search/learn/em.h"
#include "search/learn/memory_estimate.h"
#include "search/learn/warnings.h"

static const char *const required_subject = "the graph of the required edges";

static const char *first_chain_option(const chd_context *context) {
    static const char *const names[] = {"chains", "steps", "seconds", "checkpoint"};
    for (size_t i = 0; i < CHD_COUNT_OF(names); i++) {
        if (chd_option_given(context, names[i])) {
            return names[i];
        }
    }
    return NULL;
}

static chd_status check_method(chd_context *context, const chd_data *data) {
    const char *for_chains = first_chain_option(context);
    if (chd_option_is(context, "method", "exact")) {
        if (data->count > CHD_ENUMERATION_MAX_VARIABLES) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                            "%d variables are too many for --method exact, which manages %d; "
                            "choose fewer with --columns, or use --method chain",
                            data->count, CHD_ENUMERATION_MAX_VARIABLES);
        }
        if (for_chains && strcmp(for_chains, "checkpoint") != 0) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--%s does not apply to --method exact; leave one of them out",
                            for_chains);
        }
    }
    if (for_chains && chd_enumerates(context, data)) {
        chd_note(&context->reporter,
                 "so few variables are enumerated exactly, which needs no --%s; give --method "
                 "chain to run chains",
                 for_chains);
    }
    return CHD_OK;
}

static chd_status suggest_chords(chd_reporter *reporter, const chd_setup *setup,
                                 const chd_edges *completed) {
    return CHD_FAIL(
        reporter, CHD_ERROR_GRAPH,
        "%s. A chain might then not reach every allowed graph; %salso require chords, such as %s",
        reporter->message,
        setup->data->count <= CHD_ENUMERATION_MAX_VARIABLES
            ? CHD_SPELL(reporter, "use --method exact, or ")
            : "",
        chd_text_add_chords(CHD_FIXED_TEXT(320), setup->data, &setup->given->required, completed));
}

/* Chains reach every allowed graph by way of that of the required edges, so it must be allowed. */
static chd_status check_required(chd_context *context, chd_setup *setup) {
    const char *subject = setup->given->required.count ? required_subject : "every graph";
    chd_status status =
        chd_check_decomposable(&context->reporter, setup, &setup->given->required, subject);
    if (status != CHD_ERROR_GRAPH) {
        return status
                   ? status
                   : chd_check_cliques(&context->reporter, setup, &setup->given->required, subject);
    }
    chd_completions completions;
    status = chd_find_completions(&context->reporter, setup, &setup->given->required, &completions);
    if (!status && !chd_enumerates(context, setup->data)) {
        status = suggest_chords(&context->reporter, setup, completions.graphs);
    }
    chd_completions_clear(&completions);
    return status;
}

/* All but its problem. */
static chd_sampling_plan plan_of(const chd_context *context) {
    return (chd_sampling_plan){
        .seed = (uint64_t)chd_option_number(context, "seed"),
        .chains = (int)chd_option_or(context, "chains", 0),
        .threads = chd_option_threads(context),
        .steps = (uint64_t)chd_option_or(context, "steps", 0),
        .seconds = chd_option_or(context, "seconds", 0),
        .top = (int)chd_option_or(context, "top", CHD_DEFAULT_TOP),
        .draws = (int)chd_option_number(context, "keep"),
        .progress = context->reporter.on_progress,
        .user = context->reporter.progress_user,
    };
}

/* A stated score keeps its own cost and prior. */
static chd_target_settings target_of(const chd_context *context) {
    bool is_stated = chd_option_given(context, "score") || chd_option_given(context, "cost");
    return (chd_target_settings){is_stated ? CHD_NODEWISE_CRITERION : CHD_NODEWISE_MARGINAL,
                                 !is_stated && !chd_option_given(context, "edge-prior")};
}

typedef struct sampling_job {
    chd_sampling_plan plan;
    const chd_target_settings *target; /* NULL for decomposable graphs */
    chd_distribution *distribution;
} sampling_job;

static sampling_job job_of(const chd_context *context, const chd_setup *setup,
                           const chd_target_settings *target, chd_distribution *distribution) {
    sampling_job job = {plan_of(context), target, distribution};
    job.plan.problem = chd_setup_problem(setup);
    job.plan.problem.cache_bytes /= 2; /* the searches for modes have caches of their own */
    return job;
}

static chd_status enumerate(const sampling_job *job) {
    return job->target ? chd_posterior_exactly(&job->plan, *job->target, job->distribution)
                       : chd_sample_exactly(&job->plan, job->distribution);
}

static chd_status run_chains(void *argument, const chd_hooks *hooks) {
    sampling_job *job = argument;
    job->plan.hooks = *hooks;
    return job->target ? chd_posterior_by_chains(&job->plan, *job->target, job->distribution)
                       : chd_sample_by_chains(&job->plan, job->distribution);
}

static chd_status explain_failure(chd_context *context, chd_status status) {
    return status == CHD_ERROR_GRAPH
               ? CHD_FAIL(&context->reporter, status, "no graph is allowed; relax the constraints")
               : status;
}

/* A checkpoint of a run over decomposable graphs goes on as one. */
static chd_status find_distribution(chd_context *context, chd_setup *setup,
                                    chd_sample_report *report) {
    chd_checkpoint checkpoint;
    chd_status status = chd_checkpoint_open(context, "sample", report->data, setup, &checkpoint);
    report->allows_any_graph = checkpoint.has_general_chains = !checkpoint.is_decomposable_only;
    report->target = target_of(context);
    status = status ? status
                    : chd_complete_for_sampling(&context->reporter, !report->allows_any_graph,
                                                chd_option_threads(context), setup);
    status = status || report->allows_any_graph ? status : check_required(context, setup);
    sampling_job job = job_of(context, setup, report->allows_any_graph ? &report->target : NULL,
                              &report->distribution);
    report->has_budget = job.plan.steps || job.plan.seconds > 0;
    if (!status) {
        chd_warn_score(&context->reporter, setup);
    }
    if (!status && chd_enumerates(context, setup->data)) {
        status = explain_failure(context, enumerate(&job));
    } else if (!status) {
        status = checkpoint.persistence.resume(&checkpoint, run_chains, &job);
        status = explain_failure(context, chd_explain_ranks(context, status));
        chd_note_idle_ranks(context, status ? context->ranks.count : report->distribution.chains);
    }
    chd_checkpoint_clear(&checkpoint);
    if (!status && chd_is_in_doubt(&report->distribution)) {
        chd_warn(&context->reporter,
                 "the chains do not agree yet, so the probabilities are not to be "
                 "trusted; run longer, with --seconds or --steps");
    }
    return status;
}

chd_status chd_sample_decomposable(chd_context *context, const chd_data *data,
                                   chd_distribution *distribution) {
    chd_setup setup = {0};
    chd_setup_settings settings = {0};
    *distribution = (chd_distribution){0};
    chd_status status = chd_read_setup_settings(context, data, true, &settings);
    status = status ? status : chd_setup_init(&context->reporter, data, &settings, &setup);
    status = status ? status
                    : chd_complete_for_sampling(&context->reporter, true,
                                                chd_option_threads(context), &setup);
    status = status ? status : check_required(context, &setup);
    if (!status) {
        sampling_job job = job_of(context, &setup, NULL, distribution);
        status = explain_failure(context, chd_enumerates(context, data)
                                              ? enumerate(&job)
                                              : run_chains(&job, &(chd_hooks){0}));
    }
    chd_setup_clear(&setup);
    chd_setup_settings_clear(&settings);
    return status;
}

static chd_status describe_median(const chd_context *context, chd_setup *setup,
                                  chd_sample_report *report) {
    const chd_distribution *distribution = &report->distribution;
    double *weights = calloc(distribution->pair_count + 1, sizeof *weights);
    chd_status status = weights ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t i = 0; i < distribution->pair_count && !status; i++) {
        const chd_pair_estimate *estimate = &distribution->pairs[i];
        if (estimate->probability > 0.5) {
            const chd_column *columns = report->data->columns;
            weights[report->median.count] = chd_edge_weight(
                &(chd_fitted_edge){.is_correlation = !columns[estimate->pair.u].levels &&
                                                     !columns[estimate->pair.v].levels,
                                   .strength = report->strengths[i].strength,
                                   .sign = report->strengths[i].sign});
            report->false_edges += 1 - estimate->probability;
            status = chd_edges_add(&report->median, estimate->pair.u, estimate->pair.v);
        }
    }
    chd_network network = {setup->data->count, report->median, weights};
    status =
        status ? status : chd_measure_nodes(&context->reporter, setup, &network, &report->nodes);
    free(weights);
    chd_decomposition decomposition = {0};
    status = status ? status : chd_decompose(setup->data->count, &report->median, &decomposition);
    chd_decomposition_clear(&decomposition);
    report->median_is_chordal = status == CHD_OK;
    return status == CHD_ERROR_GRAPH ? CHD_OK : status;
}

static chd_status check_best(chd_context *context, chd_setup *setup, chd_sample_report *report) {
    chd_fit *best = NULL;
    chd_status status = chd_fit_graph(setup, &report->distribution.graphs->edges, &best);
    if (!status) {
        best->outcome.ending = report->distribution.ending;
        chd_warn_rounding(&context->reporter, best);
        status = chd_warn_limits(&context->reporter, setup, best);
        report->limit_binds = best->limit_binds;
        report->decomposition = best->decomposition;
        best->decomposition = (chd_decomposition){0};
    }
    chd_fit_free(best);
    return status;
}

/* A run that is stopped here keeps its probabilities, and lacks only the strengths. */
static chd_status measure_strengths(const chd_context *context, const chd_setup *setup,
                                    chd_sample_report *report) {
    const chd_distribution *found = &report->distribution;
    report->strengths = calloc(found->pair_count + 1, sizeof *report->strengths);
    if (!report->strengths) {
        return CHD_ERROR_MEMORY;
    }
    chd_reporter quiet = {.on_progress = context->reporter.on_progress,
                          .progress_user = context->reporter.progress_user};
    chd_limits limits = {&quiet, "measuring strengths", .done = NAN};
    chd_status status = chd_average_strengths(setup->statistics, found, &limits, report->strengths);
    for (size_t i = 0; status == CHD_ERROR_CANCELLED && i < found->pair_count; i++) {
        report->strengths[i] = (chd_averaged_strength){NAN, 0};
    }
    return status == CHD_ERROR_CANCELLED ? CHD_OK : status;
}

chd_status chd_sample(chd_context *context, const chd_data *data, chd_result **result) {
    *result = NULL;
    chd_sample_report *report = calloc(1, sizeof *report);
    if (!report) {
        return chd_finish(&context->reporter, CHD_ERROR_MEMORY);
    }
    chd_setup setup = {0};
    chd_setup_settings settings = {0};
    chd_sampling_plan plan = plan_of(context);
    chd_status status = chd_admit_options(context, "sample");
    status = status ? status : check_method(context, data);
    status = status ? status : chd_read_setup_settings(context, data, true, &settings);
    if (!status) {
        status = chd_check_sampling_fits(&context->reporter, chd_option_memory(context), data,
                                         chd_enumerates(context, data) ? NULL : &plan,
                                         chd_state_copies(context));
    }
    status = status ? status : chd_setup_init(&context->reporter, data, &settings, &setup);
    report->data = data;
    report->effective_n = setup.latent ? setup.data->n : NAN;
    report->score = setup.traits;
    status = status ? status : find_distribution(context, &setup, report);
    status = status ? status : measure_strengths(context, &setup, report);
    status = status ? status : describe_median(context, &setup, report);
    if (!status) {
        status = report->allows_any_graph
                     ? chd_decompose_cover(data->count, &report->distribution.graphs->edges,
                                           &report->decomposition)
                     : check_best(context, &setup, report);
    }
    report->imputation = setup.imputation;
    setup.imputation = NULL;
    chd_setup_clear(&setup);
    chd_setup_settings_clear(&settings);
    if (status) {
        chd_sample_report_free(report);
        return chd_finish(&context->reporter, status);
    }
    return chd_sample_result(context, report, result);
}
