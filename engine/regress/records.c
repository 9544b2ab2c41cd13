/* A regression as JSON, and its coefficients as CSV. */
#include "engine/regress/outputs.h"
#include "engine/write/about_data.h"
#include "report/csv.h"
#include "report/json.h"

static json_t *predictors_of(const chd_regression *regression, size_t place) {
    json_t *list = json_array();
    for (int i = 0; i < regression->choice.candidates; i++) {
        int j = regression->file_order[i];
        if (chd_subset_has(chd_ranked(&regression->selection.ranking, place), j)) {
            list = chd_json_append(list, json_string(chd_candidate(regression, j)->name));
        }
    }
    return list;
}

static json_t *subsets_of(const chd_regression *regression) {
    json_t *list = json_array();
    for (size_t place = 0; place < regression->shown; place++) {
        list = chd_json_append(
            list,
            json_pack("{so so so}",                                                          //
                      "score", chd_json_number(regression->selection.ranking.scores[place]), //
                      "share", chd_json_number(chd_subset_probability(regression, place)),   //
                      "predictors", predictors_of(regression, place)));
    }
    return list;
}

static json_t *candidates_of(const chd_regression *regression) {
    json_t *list = json_array();
    for (int i = 0; i < regression->choice.candidates; i++) {
        int j = regression->file_order[i];
        list = chd_json_append(
            list, json_pack("{ss so}", "name", chd_candidate(regression, j)->name, "share",
                            chd_json_number(regression->selection.inclusion[j])));
    }
    return list;
}

static json_t *equation_members(const chd_regression *regression) {
    json_t *responses = json_array(), *coefficients = json_array();
    for (int y = 0; y < regression->design.responses; y++) {
        const chd_equation *equation = &regression->equations.items[y];
        responses = chd_json_append(
            responses, json_pack("{ss so so}", "name", equation->response,          //
                                 "r_squared", chd_json_number(equation->r_squared), //
                                 "residual_sd", chd_json_number(equation->residual_sd)));
        for (int i = 0; i < regression->equations.coefficient_count; i++) {
            const chd_coefficient *c = &equation->coefficients[i];
            /* Jansson drops an s* that it has no memory for. */
            const char *format = c->level ? "{ss ss ss so so}" : "{ss ss ss* so so}";
            coefficients = chd_json_append(
                coefficients, json_pack(format, "response", equation->response,   //
                                        "term", c->term, "level", c->level,       //
                                        "estimate", chd_json_number(c->estimate), //
                                        "standard_error", chd_json_number(c->standard_error)));
        }
    }
    return json_pack("{so so so}", "responses", responses, "coefficients", coefficients,
                     "residual_df", chd_json_number(regression->equations.degrees_of_freedom));
}

static json_t *choice_members(const chd_regression *regression) {
    const chd_selection *selection = &regression->selection;
    double score = selection->ranking.scores[0];
    return json_pack("{ss so so so so so ss sI sf sb si so sb sb}",            //
                     "score_name", regression->score->name,                    //
                     "score", chd_json_number(score),                          //
                     "gain", chd_json_number(score - regression->empty_score), //
                     "predictors", predictors_of(regression, 0),               //
                     "subsets", subsets_of(regression),                        //
                     "candidates", candidates_of(regression),                  //
                     "ending", chd_ending_name(selection->ending),             //
                     "steps", (json_int_t)selection->steps,                    //
                     "search_seconds", selection->seconds,                     //
                     "proven", !isnan(selection->log_total),                   //
                     "chains", selection->chains,                              //
                     "disagreement", chd_json_number(selection->disagreement), //
                     "predictor_limit_binds", regression->limit_binds,         //
                     "shares_exact", !isnan(selection->log_total));
}

json_t *chd_regression_json(const chd_regression *regression) {
    json_t *json = chd_data_members(regression->design.data);
    if (json_object_update_new(json, choice_members(regression)) != 0 ||
        json_object_update_new(json, equation_members(regression)) != 0) {
        json_decref(json);
        return NULL;
    }
    return json;
}

chd_status chd_write_coefficients(chd_context *context, const void *body, const char *path,
                                  FILE *stream) {
    (void)context, (void)path;
    const chd_regression *regression = body;
    fputs("response,term,level,estimate,standard_error\n", stream);
    for (int y = 0; y < regression->design.responses; y++) {
        for (int i = 0; i < regression->equations.coefficient_count; i++) {
            const chd_coefficient *c = &regression->equations.items[y].coefficients[i];
            const char *names[] = {regression->equations.items[y].response, c->term, c->level};
            for (size_t cell = 0; cell < sizeof names / sizeof *names; cell++) {
                if (names[cell]) {
                    chd_csv_text(stream, names[cell]);
                }
                fputc(',', stream);
            }
            chd_csv_number(stream, c->estimate);
            fputc(',', stream);
            chd_csv_number(stream, c->standard_error);
            fputc('\n', stream);
        }
    }
    return CHD_OK;
}
