#include "engine/read/data.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/context.h"
#include "engine/options.h"
#include "engine/read/stated.h"

struct chd_table {
    size_t rows;
    int count;
    char **names, ***cells;
};

chd_status chd_table_new(chd_context *context, size_t rows, chd_table **table) {
    if (!(*table = calloc(1, sizeof **table)))
        return chd_finish(context, CHD_ERROR_MEMORY);
    (*table)->rows = rows;
    return CHD_OK;
}

void chd_table_free(chd_table *t) {
    if (!t)
        return;
    for (int j = 0; j < t->count; j++) {
        for (size_t i = 0; i < t->rows; i++)
            free(t->cells[j][i]);
        free(t->cells[j]);
        free(t->names[j]);
    }
    free(t->cells);
    free(t->names);
    free(t);
}

static char **add(chd_table *t, const char *name) {
    t->names = realloc(t->names, (t->count + 1) * sizeof *t->names);
    t->cells = realloc(t->cells, (t->count + 1) * sizeof *t->cells);
    t->names[t->count] = strdup(name);
    return t->cells[t->count++] = calloc(t->rows + 1, sizeof(char *));
}

chd_status chd_table_add_numbers(chd_context *context, chd_table *t, const char *name,
                                 const double *values) {
    char **cells = add(t, name);
    for (size_t i = 0; i < t->rows; i++)
        if (!isnan(values[i]) && asprintf(&cells[i], "%.17g", values[i]) < 0)
            return chd_finish(context, CHD_ERROR_MEMORY);
    return CHD_OK;
}

chd_status chd_table_add_labels(chd_context *context, chd_table *t, const char *name,
                                const char *const *labels) {
    (void)context;
    char **cells = add(t, name);
    for (size_t i = 0; i < t->rows; i++)
        cells[i] = labels[i] ? strdup(labels[i]) : NULL;
    return CHD_OK;
}

static void add_variable(chd_data *d, const chd_table *t, int j, const size_t *kept,
                         bool discrete) {
    chd_column c = {0};
    char **cells = t->cells[j], *end = NULL;
    bool varies = false;
    for (size_t i = 0; i < d->rows; i++) {
        varies |= strcmp(cells[kept[i]], cells[kept[0]]) != 0;
        strtod(cells[kept[i]], &end);
        discrete |= *end != 0;
    }
    if (!varies) {
        d->left_out[d->left_out_count++] = (chd_left_out){strdup(t->names[j]), "constant"};
        return;
    }
    c.name = strdup(t->names[j]);
    if (discrete) {
        c.codes = calloc(d->rows, sizeof *c.codes);
        c.labels = calloc(d->rows, sizeof *c.labels);
    } else {
        c.values = calloc(d->rows, sizeof *c.values);
    }
    for (size_t i = 0; i < d->rows; i++) {
        if (!discrete) {
            c.values[i] = strtod(cells[kept[i]], NULL);
            continue;
        }
        int k = 0;
        while (k < c.levels && strcmp(c.labels[k], cells[kept[i]]) != 0)
            k++;
        if (k == c.levels)
            c.labels[c.levels++] = strdup(cells[kept[i]]);
        c.codes[i] = (uint16_t)k;
    }
    d->columns[d->count++] = c;
}

chd_status chd_data_new(chd_context *context, const chd_table *t, chd_data **data) {
    chd_data *d = calloc(1, sizeof *d);
    size_t *kept = calloc(t->rows + 1, sizeof *kept);
    const char *counts = chd_option_text(context, "counts"),
               *type = chd_option_item(context, "type", 0);
    d->source = strdup("the table");
    d->columns = calloc(t->count + 1, sizeof *d->columns);
    d->left_out = calloc(t->count + 1, sizeof *d->left_out);
    for (size_t i = 0; i < t->rows; i++) {
        int j = 0;
        while (j < t->count && t->cells[j][i])
            j++;
        if (j == t->count)
            kept[d->rows++] = i;
    }
    d->rows_dropped = t->rows - d->rows;
    d->n = (double)d->rows;
    for (int j = 0; j < t->count; j++) {
        if (counts && strcmp(counts, t->names[j]) == 0) {
            d->layout = CHD_LAYOUT_COUNTS;
            d->weights = calloc(d->rows + 1, sizeof *d->weights);
            d->n = 0;
            for (size_t i = 0; i < d->rows; i++)
                d->n += d->weights[i] = strtod(t->cells[j][kept[i]], NULL);
        } else {
            add_variable(d, t, j, kept, type ? strcmp(type, "discrete") == 0 : counts != NULL);
        }
    }
    free(kept);
    *data = d;
    if (d->n < 3 || d->count == 0) {
        chd_data_free(d);
        *data = NULL;
        return CHD_FAIL(context, CHD_ERROR_DATA, "too few rows or columns");
    }
    return CHD_OK;
}

static chd_status read_table(chd_context *context, const char *path, chd_table **table) {
    FILE *file = fopen(path, "r");
    if (!file)
        return CHD_FAIL(context, CHD_ERROR_IO, "cannot open %s", path);
    char *line = NULL;
    size_t size = 0, lines = 0;
    while (getline(&line, &size, file) > 0)
        lines++;
    rewind(file);
    chd_status status = chd_table_new(context, lines ? lines - 1 : 0, table);
    for (size_t i = 0; !status && getline(&line, &size, file) > 0; i++) {
        line[strcspn(line, "\r\n")] = 0;
        char *rest = line, *cell;
        for (int j = 0; (cell = strsep(&rest, ",")); j++) {
            if (i == 0)
                add(*table, cell);
            else if (j < (*table)->count && *cell && strcmp(cell, "NA") != 0)
                (*table)->cells[j][i - 1] = strdup(cell);
        }
    }
    free(line);
    fclose(file);
    return status;
}

chd_status chd_data_read(chd_context *context, const char *path, chd_data **data) {
    chd_table *table = NULL;
    *data = NULL;
    chd_status status = read_table(context, path, &table);
    if (!status)
        status = chd_data_new(context, table, data);
    if (!status) {
        free((*data)->source);
        (*data)->source = strdup(path);
    }
    chd_table_free(table);
    return status;
}

void chd_data_free(chd_data *d) {
    if (!d)
        return;
    for (int j = 0; j < d->count; j++) {
        chd_column *c = &d->columns[j];
        for (int k = 0; k < c->levels; k++)
            free(c->labels[k]);
        free(c->labels);
        free(c->name);
        free(c->values);
        free(c->codes);
    }
    for (int j = 0; j < d->left_out_count; j++)
        free(d->left_out[j].name);
    free(d->columns);
    free(d->left_out);
    free(d->weights);
    free(d->covariance);
    free(d->source);
    free(d);
}

size_t chd_data_variables(const chd_data *data) {
    return (size_t)data->count;
}
const char *chd_data_name(const chd_data *data, size_t v) {
    return v < (size_t)data->count ? data->columns[v].name : NULL;
}

int chd_data_find(const chd_data *data, const char *name) {
    for (int j = 0; j < data->count; j++)
        if (strcmp(data->columns[j].name, name) == 0)
            return j;
    return -1;
}

static chd_status add_edge(chd_context *context, const chd_data *data, const char *from,
                           const char *to, chd_edges *edges) {
    int u = from ? chd_data_find(data, from) : -1, v = to ? chd_data_find(data, to) : -1;
    if (u < 0 || v < 0 || u == v)
        return CHD_FAIL(context, CHD_ERROR_GRAPH, "a loop or an unknown name in an edge");
    return chd_edges_add(edges, u, v);
}

chd_status chd_stated_edges(chd_context *context, const chd_data *data, const char *option,
                            chd_edges *edges) {
    const char *from, *to, *text = chd_option_text(context, option);
    chd_status status = CHD_OK;
    *edges = (chd_edges){0};
    for (size_t i = 0; !status && chd_option_edge(context, option, i, &from, &to); i++)
        status = add_edge(context, data, from, to, edges);
    if (text && *text == '[') {
        char *copy = strdup(text), *rest = copy, *clique, *names[256];
        while ((clique = strsep(&rest, "]"))) {
            int k = 0;
            while (k < 256 && (names[k] = strsep(&clique, "[ ,")))
                k += *names[k] != 0;
            for (int a = 0; a < k; a++)
                for (int b = 0; b < a && !status; b++)
                    status = add_edge(context, data, names[a], names[b], edges);
        }
        free(copy);
    } else if (text) {
        chd_table *t = NULL;
        status = read_table(context, text, &t);
        for (size_t i = 0; !status && t->count > 1 && i < t->rows; i++)
            status = add_edge(context, data, t->cells[0][i], t->cells[1][i], edges);
        chd_table_free(t);
    }
    chd_edges_sort(edges);
    return status;
}

chd_status chd_groups_read(chd_context *context, const chd_data *data, const char *path,
                           chd_groups *g) {
    chd_table *t = NULL;
    *g = (chd_groups){0};
    chd_status status = read_table(context, path, &t);
    if (status)
        return status;
    g->of_variable = malloc(data->count * sizeof(int));
    g->names = calloc(t->rows + 1, sizeof(char *));
    for (int j = 0; j < data->count; j++)
        g->of_variable[j] = -1;
    for (size_t i = 0; t->count > 1 && i < t->rows; i++) {
        int v = t->cells[0][i] && t->cells[1][i] ? chd_data_find(data, t->cells[0][i]) : -1, k = 0;
        if (v < 0)
            continue;
        while (k < g->count && strcmp(g->names[k], t->cells[1][i]) != 0)
            k++;
        if (k == g->count)
            g->names[g->count++] = strdup(t->cells[1][i]);
        g->of_variable[v] = k;
    }
    chd_table_free(t);
    return CHD_OK;
}

void chd_groups_clear(chd_groups *g) {
    for (int k = 0; k < g->count; k++)
        free(g->names[k]);
    free(g->names);
    free(g->of_variable);
    *g = (chd_groups){0};
}
