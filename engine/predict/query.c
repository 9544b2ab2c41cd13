/* The job `query`: the distribution of some variables given the values of others. */
#include <stdlib.h>

#include "data/column_names.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/jobs.h"
#include "engine/learn/setup.h"
#include "engine/predict/answers.h"
#include "engine/predict/report.h"
#include "report/json.h"

enum {
    MAX_JOINT_CELLS = 4096
};

typedef struct query {
    chd_predictor predictor;
    chd_spelling spelling;
    bool *is_asked, *is_given; /* by column */
    int given;
    int *discrete, *continuous; /* the variables asked for */
    size_t discrete_count, continuous_count;
    double log_likelihood; /* of what is given */
} query;

/* The column with the longest name that starts the text before an equals sign, or -1. */
static int column_at(const query *work, const char *text) {
    int column = -1;
    size_t longest = 0;
    for (int j = 0; j < work->predictor.width; j++) {
        const char *name = work->predictor.names.words[j];
        size_t length = strlen(name);
        if (length >= longest && strncmp(text, name, length) == 0 && text[length] == '=') {
            column = j;
            longest = length;
        }
    }
    return column;
}

static chd_status take_value(query *work, int j, const char *text) {
    chd_context *context = work->predictor.context;
    const chd_column *column = &work->predictor.model->columns[j];
    if (work->is_given[j] || work->is_asked[j]) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "%s comes twice in --query and --given; keep one",
                        chd_quote(column->name).text);
    }
    work->is_given[j] = true;
    chd_reading reading =
        chd_take_cell(&work->predictor, &work->spelling, j,
                      &(chd_cell){text, strlen(text), NAN, work->predictor.names.words[j]});
    work->given += !isnan(work->predictor.row[j]);
    if (reading == CHD_READ && isnan(work->predictor.row[j])) {
        chd_note(&context->reporter,
                 "%s was a code for a gap in training, so %s is taken as unknown.",
                 chd_quote(text).text, chd_quote(column->name).text);
    }
    if (reading == CHD_NOT_A_NUMBER || (reading != CHD_READ && strchr(text, '='))) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--given: %s takes a %s, not %s; check the names and values",
                        chd_quote(column->name).text,
                        reading == CHD_NOT_A_NUMBER ? "number" : "level", chd_quote(text).text);
    }
    if (reading == CHD_UNSEEN_LEVEL) {
        chd_warn(&context->reporter,
                 "Training never saw the level %s of %s, so it is taken as unknown%s",
                 chd_quote(text).text, chd_quote(column->name).text,
                 chd_suggest(text, column->labels, (size_t)column->levels).text);
    }
    return CHD_OK;
}

/* Labels may hold commas, so a value ends only at a comma before another name and equals sign. */
static chd_status take_list(query *work, const char *list) {
    const chd_dictionary *names = &work->predictor.names;
    chd_status status = CHD_OK;
    while (!status && list) {
        int j = column_at(work, list);
        if (j < 0) {
            chd_snippet name = chd_snippet_of("%.*s", (int)strcspn(list, "="), list);
            return CHD_FAIL(
                &work->predictor.context->reporter, CHD_ERROR_OPTION,
                "--given takes a variable of the model and its value, as in A=1, not %s%s",
                chd_quote(list).text,
                chd_suggest(name.text, names->words, (size_t)names->count).text);
        }
        const char *value = list + strlen(names->words[j]) + 1, *end = strchr(value, ',');
        while (end && column_at(work, end + 1 + strspn(end + 1, " ")) < 0) {
            end = strchr(end + 1, ',');
        }
        char *text = end ? strndup(value, (size_t)(end - value)) : strdup(value);
        status = text ? take_value(work, j, text) : CHD_ERROR_MEMORY;
        free(text);
        list = end ? end + 1 + strspn(end + 1, " ") : NULL;
    }
    return status;
}

static chd_status pose(query *work) {
    chd_predictor *predictor = &work->predictor;
    chd_context *context = predictor->context;
    const chd_model *model = predictor->model;
    chd_status status = chd_mark_option(
        context, (chd_column_names){&context->reporter, "query", model->source, &predictor->names},
        work->is_asked);
    const char *list = NULL;
    for (size_t i = 0; !status && (list = chd_option_item(context, "given", i)); i++) {
        status = take_list(work, list);
    }
    for (int j = 0; !status && j < predictor->width; j++) {
        if (j >= model->count && isnan(predictor->row[j])) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "a query needs the value of the covariate %s; add it to --given",
                            chd_quote(model->columns[j].name).text);
        }
        if (work->is_asked[j] && model->columns[j].levels > 0) {
            work->discrete[work->discrete_count++] = j;
        } else if (work->is_asked[j]) {
            work->continuous[work->continuous_count++] = j;
        }
    }
    if (!status && !chd_take_off_regression(predictor)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "a model with lags needs earlier rows, which a query lacks; put them in a "
                        "file, and use --target or --filled");
    }
    return status;
}

static json_t *margins_json(const query *work, const chd_posterior *posterior) {
    const chd_model *model = work->predictor.model;
    json_t *margins = json_array();
    for (int v = 0; v < model->count; v++) {
        const chd_column *column = &model->columns[v];
        for (int level = 0; work->is_asked[v] && level < column->levels; level++) {
            chd_estimate estimate = {level, posterior->probabilities[v][level], NAN, NAN};
            margins = chd_json_append(margins, chd_estimate_json(column, estimate));
        }
        if (work->is_asked[v] && column->levels == 0) {
            margins = chd_json_append(
                margins,
                chd_estimate_json(column, chd_estimate_missing(&work->predictor, posterior, v)));
        }
    }
    return margins;
}

static json_t *correlations_json(const query *work, const double *covariance) {
    char *const *names = work->predictor.names.words;
    size_t m = work->continuous_count;
    json_t *pairs = json_array();
    for (size_t i = 0; i < m; i++) {
        for (size_t j = i + 1; j < m; j++) {
            double r =
                covariance[i * m + j] / sqrt(covariance[i * m + i]) / sqrt(covariance[j * m + j]);
            if (isfinite(r)) {
                pairs = chd_json_append(
                    pairs, json_pack("{ss ss sf}", "from", names[work->continuous[i]], "to",
                                     names[work->continuous[j]], "correlation", r));
            }
        }
    }
    return pairs;
}

/* Of the cell that the discrete variables asked for have in the row. */
static json_t *cell_json(const query *work, const chd_posterior *posterior) {
    const chd_predictor *predictor = &work->predictor;
    json_t *levels = json_array(), *means = json_array(), *sds = json_array();
    for (size_t i = 0; i < work->discrete_count; i++) {
        int v = work->discrete[i];
        levels = chd_json_append(
            levels, json_string(predictor->model->columns[v].labels[(int)predictor->row[v]]));
    }
    for (size_t i = 0; i < work->continuous_count; i++) {
        chd_estimate estimate = chd_estimate_missing(predictor, posterior, work->continuous[i]);
        means = chd_json_append(means, chd_json_number(estimate.mean));
        sds = chd_json_append(sds, chd_json_number(estimate.sd));
    }
    return json_pack("{so so so so}", "levels", levels, "probability",
                     chd_json_number(exp(posterior->log_likelihood - work->log_likelihood)),
                     "means", means, "sds", sds);
}

/* P(cell | given) = P(cell, given) / P(given), so the variables need not share a clique. */
static chd_status add_joint(query *work, json_t *json) {
    chd_predictor *predictor = &work->predictor;
    const chd_column *columns = predictor->model->columns;
    double cells = 1;
    for (size_t i = 0; i < work->discrete_count; i++) {
        cells *= columns[work->discrete[i]].levels;
    }
    if (cells > MAX_JOINT_CELLS) {
        chd_note(&predictor->context->reporter,
                 "The joint table would have more than %d cells, so only its margins are given.",
                 MAX_JOINT_CELLS);
        return CHD_OK;
    }
    json_t *joint = json_array();
    chd_status status = CHD_OK;
    for (int cell = 0; !status && cell < (int)cells; cell++) {
        for (int i = (int)work->discrete_count - 1, rest = cell; i >= 0; i--) {
            predictor->row[work->discrete[i]] = rest % columns[work->discrete[i]].levels;
            rest /= columns[work->discrete[i]].levels;
        }
        chd_posterior posterior;
        status =
            chd_infer_missing(predictor->inference, predictor->row, work->is_asked, &posterior);
        joint = status ? joint : chd_json_append(joint, cell_json(work, &posterior));
    }
    return json_object_set_new(json, "joint", joint) == 0 ? status : CHD_ERROR_MEMORY;
}

static chd_status answer(query *work, json_t **json) {
    const chd_predictor *predictor = &work->predictor;
    size_t m = work->continuous_count;
    double *covariance = calloc(m * m + 1, sizeof *covariance);
    chd_posterior posterior = {0};
    chd_status status = covariance ? chd_infer_covariance(predictor->inference, predictor->row,
                                                          work->is_asked, &posterior, covariance)
                                   : CHD_ERROR_MEMORY;
    work->log_likelihood = posterior.log_likelihood;
    if (!status && isinf(work->log_likelihood)) {
        status = CHD_FAIL(&predictor->context->reporter, CHD_ERROR_DATA,
                          "what is given is impossible: it has probability zero under --predictive "
                          "%s; check the values, or use a predictive that smooths",
                          chd_option_text(predictor->context, "predictive"));
    }
    if (!status) {
        *json = json_pack("{si sf so so}", "given", work->given, "mean_log_likelihood",
                          work->log_likelihood, "margins", margins_json(work, &posterior),
                          "correlations", correlations_json(work, covariance));
    }
    free(covariance);
    if (!status && work->discrete_count > 0 && work->discrete_count + m > 1) {
        status = add_joint(work, *json);
    }
    return chd_explain_inference(predictor, status, "the query");
}

static chd_status check_options(chd_context *context) {
    if (!chd_option_given(context, "query")) {
        return CHD_FAIL(
            &context->reporter, CHD_ERROR_OPTION,
            "name a data file after the model, or ask about variables with --query A,B");
    }
    if (chd_option_given(context, "target")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION, "--target does not apply to a query");
    }
    return chd_admit_options(context, "query");
}

chd_status chd_query(chd_context *context, const chd_model *model, chd_result **result) {
    size_t width = (size_t)model->count + model->covariate_count;
    query work = {.spelling.notation = CHD_PLAIN_NOTATION,
                  .is_asked = calloc(width, sizeof *work.is_asked),
                  .is_given = calloc(width, sizeof *work.is_given),
                  .discrete = calloc(width, sizeof *work.discrete),
                  .continuous = calloc(width, sizeof *work.continuous)};
    json_t *json = NULL;
    *result = NULL;
    chd_status status = work.is_asked && work.is_given && work.discrete && work.continuous
                            ? check_options(context)
                            : CHD_ERROR_MEMORY;
    status = status ? status : chd_predictor_init(&work.predictor, context, model);
    status = status ? status : chd_adopt_missing_codes(&work.predictor, &work.spelling);
    status = status ? status : pose(&work);
    status = status ? status : answer(&work, &json);
    status = status ? status : chd_prediction_result(context, model, json_incref(json), result);
    json_decref(json);
    chd_predictor_clear(&work.predictor);
    chd_spelling_clear(&work.spelling);
    free(work.is_asked);
    free(work.is_given);
    free(work.discrete);
    free(work.continuous);
    return chd_finish(&context->reporter, status);
}
