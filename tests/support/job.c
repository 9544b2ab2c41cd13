#include "tests/support/job.h"

#include <stdio.h>

#include "base/text.h"
#include "tests/support/testing.h"

static void take_note(void *user, bool is_warning, const char *text) {
    job *j = user;
    size_t used = strlen(j->notes);
    snprintf(j->notes + used, sizeof j->notes - used, "%s%s\n", is_warning ? "warning: " : "",
             text);
}

int job_setup(void **state) {
    job *j = *state = calloc(1, sizeof *j);
    require(j && (j->context = chd_context_new()));
    chd_on_note(j->context, take_note, j);
    return 0;
}

static void drop_data(job *j) {
    chd_result_free(j->result);
    chd_data_free(j->data);
    *j = (job){.context = j->context};
}

int job_teardown(void **state) {
    job *j = *state;
    drop_data(j);
    chd_context_free(j->context);
    free(j);
    return 0;
}

static void apply_options(const job *j, const char *options, bool on) {
    char *copy = strdup(options), *rest = NULL;
    require(copy);
    for (char *name = strtok_r(copy, ";", &rest); name; name = strtok_r(NULL, ";", &rest)) {
        char *value = strchr(name, '=');
        require(value);
        *value = '\0';
        require(chd_set(j->context, name, on ? value + 1 : NULL) == CHD_OK);
    }
    free(copy);
}

void job_read(job *j, const char *path, const char *options) {
    drop_data(j);
    apply_options(j, options, true);
    if (chd_data_read(j->context, path, &j->data)) {
        fail_msg("%s", chd_message(j->context));
    }
    apply_options(j, options, false);
}

static void add_codes(const job *j, chd_table *table, const char *name, const double *codes,
                      size_t rows) {
    static const char letters[] =
        "a\0b\0c\0d\0e\0f\0g\0h\0i\0j\0k\0l\0m\0n\0o\0p\0q\0r\0s\0t\0u\0v\0w\0x\0y\0z";
    const char **labels = calloc(rows, sizeof *labels);
    require(labels);
    for (size_t row = 0; row < rows; row++) {
        labels[row] = letters + 2 * (size_t)codes[row];
    }
    require(chd_table_add_labels(j->context, table, name, labels) == CHD_OK);
    free(labels);
}

void job_load_as_given(job *j, const double *columns, size_t rows, int count,
                       const bool *is_discrete) {
    for (int v = 0; v < count; v++) {
        const char *type = is_discrete && is_discrete[v] ? "discrete" : "gaussian";
        require(chd_set(j->context, "type", CHD_FORMAT("x%d=%s", v, type)) == CHD_OK);
    }
    job_load(j, columns, rows, count, is_discrete);
    require(chd_set(j->context, "type", NULL) == CHD_OK);
}

void job_load(job *j, const double *columns, size_t rows, int count, const bool *is_discrete) {
    drop_data(j);
    chd_table *table = NULL;
    require(chd_table_new(j->context, rows, &table) == CHD_OK);
    for (int v = 0; v < count; v++) {
        char name[16];
        snprintf(name, sizeof name, "x%d", v);
        if (is_discrete && is_discrete[v]) {
            add_codes(j, table, name, columns + v * rows, rows);
        } else {
            require(chd_table_add_numbers(j->context, table, name, columns + v * rows) == CHD_OK);
        }
    }
    require(chd_data_new(j->context, table, &j->data) == CHD_OK);
    chd_table_free(table);
}

chd_status job_run(job *j, chd_status task(chd_context *, const chd_data *, chd_result **),
                   const char *options) {
    if (j->result) {
        j->notes[0] = '\0';
    }
    chd_result_free(j->result);
    apply_options(j, options, true);
    chd_status status = task(j->context, j->data, &j->result);
    apply_options(j, options, false);
    return status;
}

chd_status job_learn(job *j, const char *options) {
    return job_run(j, chd_learn, options);
}

chd_status job_score(job *j, const char *options) {
    return job_run(j, chd_score, options);
}

double job_number(const job *j, const char *key) {
    return chd_result_number(j->result, key);
}

const char *job_model(const job *j) {
    return chd_result_string(j->result, "model");
}

double job_edge(const job *j, const char *from, const char *to, const char *key) {
    for (size_t i = 0; i < chd_result_length(j->result, "edges"); i++) {
        const char *u = chd_result_item_string(j->result, "edges", i, "from");
        const char *v = chd_result_item_string(j->result, "edges", i, "to");
        if ((!strcmp(u, from) && !strcmp(v, to)) || (!strcmp(u, to) && !strcmp(v, from))) {
            return chd_result_item_number(j->result, "edges", i, key);
        }
    }
    return NAN;
}
