#include "engine/regress/pose.h"

#include <stdlib.h>

#include "data/column_names.h"
#include "data/read/naming.h"
#include "engine/learn/setup.h"
#include "engine/regress/order.h"

static chd_status check_response(chd_context *context, const chd_data *data, int index,
                                 const char *name) {
    if (index >= data->count + data->regressor_count) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "--response: column %s of %s was left out (%s), so there is nothing to "
                        "explain",
                        chd_quote(name).text, data->source, chd_why_left_out(data, name));
    }
    if (index >= data->count) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "%s is in both --response and --covariates; take it out of one",
                        chd_quote(name).text);
    }
    if (data->columns[index].levels) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--response %s is discrete, and regress explains continuous responses; if "
                        "its values are amounts, give it --type COLUMN=gaussian, and otherwise "
                        "find its neighbours with learn",
                        chd_quote(name).text);
    }
    return CHD_OK;
}

/* `is_response` has room for the variables, the regressors and the columns left out. */
static chd_status mark_responses(chd_context *context, const chd_data *data, bool *is_response) {
    chd_dictionary names = {0};
    chd_status status = CHD_OK;
    int used = data->count + data->regressor_count;
    for (int i = 0; i < used + data->left_out_count && !status; i++) {
        status = chd_dictionary_add(&names, i < used ? chd_data_column(data, i)->name
                                                     : data->left_out[i - used].name);
    }
    status = status ? status
                    : chd_mark_option((chd_column_names){context, "response", data->source, &names},
                                      is_response);
    for (int i = 0; i < names.count && !status; i++) {
        status = is_response[i] ? check_response(context, data, i, names.words[i]) : CHD_OK;
    }
    chd_dictionary_clear(&names);
    return status;
}

typedef struct candidate {
    int width, variable, place; /* among the candidates, in the data */
} candidate;

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->width != b->width ? b->width - a->width : a->place - b->place;
}

/* Lists the covariates, the candidates and the responses, and returns the number of candidates. */
static int list_sources(const chd_data *data, const bool *is_response, candidate *candidates,
                        int *sources, int *file_order) {
    int count = 0;
    for (int v = 0; v < data->count; v++) {
        candidates[count] = (candidate){chd_term_width(&data->columns[v]), v, count};
        count += !is_response[v];
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (int r = 0; r < data->regressor_count; r++) {
        *sources++ = data->count + r;
    }
    for (int j = 0; j < count; j++) {
        *sources++ = candidates[j].variable;
        file_order[candidates[j].place] = j;
    }
    for (int v = 0; v < data->count; v++) {
        if (is_response[v]) {
            *sources++ = v;
        }
    }
    return count;
}

static chd_status make_design(chd_context *context, const chd_data *data,
                              chd_regression *regression) {
    size_t used = (size_t)data->count + data->regressor_count;
    bool *is_response = calloc(used + data->left_out_count, sizeof *is_response);
    int *sources = calloc(used, sizeof *sources);
    candidate *candidates = calloc(data->count, sizeof *candidates);
    regression->file_order = calloc(data->count, sizeof *regression->file_order);
    chd_status status = is_response && sources && candidates && regression->file_order
                            ? mark_responses(context, data, is_response)
                            : CHD_ERROR_MEMORY;
    if (!status) {
        int count = list_sources(data, is_response, candidates, sources, regression->file_order);
        regression->choice = (chd_choice){
            .design = &regression->design, .fixed = data->regressor_count, .candidates = count};
        status = chd_design_init(context, data, sources, data->regressor_count + count,
                                 data->count - count, &regression->design);
    }
    free(is_response);
    free(sources);
    free(candidates);
    return status;
}

static chd_status tabulate_scores(chd_context *context, chd_regression *regression, int room) {
    const chd_design *design = &regression->design;
    chd_choice *choice = &regression->choice;
    chd_score_settings settings = {
        .name = regression->score->name, .ess = NAN, .edge_probability = NAN};
    chd_scorer *scorer = NULL;
    choice->terms = regression->terms = calloc((size_t)room + 1, sizeof *regression->terms);
    chd_status status =
        choice->terms ? chd_read_cost(context, design->data->n, &settings.cost) : CHD_ERROR_MEMORY;
    status = status ? status : chd_scorer_new(design->statistics, &settings, &scorer);
    for (int rank = 0; rank <= room && !status; rank++) {
        regression->terms[rank] = chd_regression_terms_of(scorer, design->responses, 1 + rank);
    }
    chd_scorer_free(scorer);
    choice->prior = chd_predictor_prior(settings.name, (int)fmax(1, choice->candidates));
    bool is_stated = chd_option_given(context, "max-predictors");
    choice->max_size = is_stated ? (int)chd_option_number(context, "max-predictors") : INT32_MAX;
    choice->max_rank =
        is_stated
            ? room
            : (int)fmin(room, chd_max_regression_columns(design->data->n, design->responses) - 1);
    return status;
}

static chd_status score_empty_subset(chd_context *context, chd_regression *regression,
                                     chd_least_squares *fit) {
    const chd_design *design = &regression->design;
    while (fit->depth < regression->choice.fixed) {
        chd_least_squares_push(fit, fit->depth);
    }
    chd_warn_of_aliases(context, fit);
    regression->empty_score =
        chd_choice_score(&regression->choice, 0, fit->rank, chd_least_squares_log_determinant(fit));
    if (design->data->n - 1 - fit->rank < design->responses) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "%s: %.10g observations are too few for %d response%s%s; name fewer",
                        design->data->source, design->data->n, design->responses,
                        chd_plural(design->responses), fit->rank ? " and the covariates" : "");
    }
    if (regression->empty_score == -INFINITY) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "%s: a response is an exact linear function of the %s, so nothing of it is "
                        "left to explain; take it out of --response",
                        design->data->source,
                        !fit->rank              ? "other responses"
                        : design->responses > 1 ? "covariates and the other responses"
                                                : "covariates");
    }
    return CHD_OK;
}

static chd_status check_options(chd_context *context, const chd_data *data) {
    if (!chd_option_given(context, "response")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "regress needs a response: name its column with --response");
    }
    const chd_score_traits *score = chd_score_named(chd_option_text(context, "score"));
    if (chd_option_given(context, "cost") && !score->takes_cost) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--cost does not apply to --score %s; leave it out, or choose ebec or bec",
                        score->name);
    }
    chd_status status = chd_refuse_all_but(
        context, "file columns regress covariates --score cost top chains steps seconds run",
        "regress");
    status = status ? status : chd_refuse_missing(context, data);
    status = status ? status : chd_check_regressors_read(context, data);
    return status ? status
                  : chd_check_compares_regressions(context, "choose ebec, bec, bic, ebic or aic");
}

chd_status chd_pose_regression(chd_context *context, const chd_data *data,
                               chd_regression *regression, chd_least_squares *fit) {
    regression->score = chd_score_named(chd_option_text(context, "score"));
    chd_status status = check_options(context, data);
    status = status ? status : make_design(context, data, regression);
    status = status ? status : chd_least_squares_init(fit, &regression->design);
    status = status ? status : tabulate_scores(context, regression, fit->room);
    return status ? status : score_empty_subset(context, regression, fit);
}
