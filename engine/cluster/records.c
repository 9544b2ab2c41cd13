/* The outputs of `cluster` that programs read. */
#include <math.h>

#include "engine/cluster/clustering.h"
#include "engine/write/about_data.h"
#include "report/json.h"

static json_t *covariance_of(const chd_clustering *clustering, int group) {
    json_t *matrix = json_array();
    for (int u = 0; u < clustering->cloud.k; u++) {
        json_t *row = json_array();
        for (int v = 0; v < clustering->cloud.k; v++) {
            row = chd_json_append(row,
                                  chd_json_number(chd_group_covariance(clustering, group, u, v)));
        }
        matrix = chd_json_append(matrix, row);
    }
    return matrix;
}

static json_t *components_of(const chd_clustering *clustering) {
    json_t *list = json_array();
    for (int g = 0; g < clustering->outcome.best.count; g++) {
        json_t *mean = json_array();
        for (int v = 0; v < clustering->cloud.k; v++) {
            mean = chd_json_append(mean, chd_json_number(chd_group_mean(clustering, g, v)));
        }
        list = chd_json_append(list, json_pack("{si so so so}", "group", g + 1, "size",
                                               chd_json_number(clustering->group_rows[g]), "mean",
                                               mean, "covariance", covariance_of(clustering, g)));
    }
    return list;
}

static json_t *assignments_of(const chd_clustering *clustering) {
    const chd_data *data = clustering->data;
    json_t *list = json_array();
    for (size_t i = 0, row = 0; i < data->source_rows; i++) {
        list = chd_json_append(list, data->is_kept[i]
                                         ? json_integer(chd_group_of_row(clustering, row++) + 1)
                                         : json_null());
    }
    return list;
}

static json_t *cloud_members(const chd_clustering *clustering) {
    const chd_data *data = clustering->data;
    json_t *names = json_array(), *steps = json_array(), *agreements = json_array();
    for (int v = 0, j = 0; v < data->count; v++) {
        const char *name = data->columns[v].name;
        if (data->columns[v].levels) {
            agreements =
                chd_json_append(agreements, json_pack("{ss so}", "name", name, "adjusted_rand",
                                                      chd_json_number(clustering->agreements[v])));
        } else {
            names = chd_json_append(names, json_string(name));
            steps = chd_json_append(steps, chd_json_number(clustering->cloud.steps[j++]));
        }
    }
    return json_pack("{so sI so so so}", "n", chd_json_number(clustering->cloud.n), //
                     "copies", (json_int_t)clustering->cloud.copies,                //
                     "grouped_by", names, "recording_steps", steps, "agreement", agreements);
}

json_t *chd_clustering_json(const chd_clustering *clustering) {
    const chd_group_outcome *outcome = &clustering->outcome;
    json_t *json = chd_data_members(clustering->data);
    json_t *found = json_pack("{si so so sf so so ss sI sf si si}",                               //
                              "groups", outcome->best.count,                                      //
                              "score", chd_json_number(outcome->score),                           //
                              "gain", chd_json_number(outcome->score - outcome->one_group_score), //
                              "cost", clustering->scorer.cost,                                    //
                              "components", components_of(clustering),                            //
                              "assignments", assignments_of(clustering),                          //
                              "ending", chd_ending_name(outcome->ending),                         //
                              "steps", (json_int_t)outcome->steps,                                //
                              "search_seconds", outcome->seconds,                                 //
                              "chains", outcome->chains, "chains_at_best", outcome->chains_at_best);
    bool failed = json_object_update_new(json, cloud_members(clustering)) != 0;
    if (json_object_update_new(json, found) != 0 || failed) {
        json_decref(json);
        return NULL;
    }
    return json;
}

chd_status chd_write_assignments(chd_context *context, const void *body, const char *path,
                                 FILE *stream) {
    (void)context, (void)path;
    const chd_clustering *clustering = body;
    const chd_data *data = clustering->data;
    fputs("row,group,certainty\n", stream);
    for (size_t i = 0, row = 0; i < data->source_rows; row += data->is_kept[i++]) {
        if (!data->is_kept[i]) {
            fprintf(stream, "%zu,NA,NA\n", i + 1);
            continue;
        }
        double certainty = chd_membership_probability(clustering, clustering->cloud.point_of[row]);
        fprintf(stream, "%zu,%d,", i + 1, chd_group_of_row(clustering, row) + 1);
        fprintf(stream, isnan(certainty) ? "NA\n" : "%.3f\n", certainty);
    }
    return CHD_OK;
}
