#include "tests/support/invented.h"

#include <stdio.h>

#include "tests/support/small_problem.h"

invented *invent_chain(int rows, int count, double correlation, uint64_t seed) {
    static invented table;
    require(rows <= INVENTED_ROWS && count <= INVENTED_COLUMNS);
    table.rows = rows;
    table.count = count;
    table.random = chd_random_stream(seed, 0);
    memset(table.is_words, 0, sizeof table.is_words);
    for (int v = 0; v < count; v++) {
        for (int i = 0; i < rows; i++) {
            double own = random_normal(&table.random);
            table.x[v][i] =
                v ? correlation * table.x[v - 1][i] + sqrt(1 - correlation * correlation) * own
                  : own;
        }
    }
    return &table;
}

const char *invented_file(const invented *table) {
    const char *path = scratch_path("invented.csv");
    FILE *file = fopen(path, "w");
    require(file);
    for (int i = -1; i < table->rows; i++) {
        for (int v = 0; v < table->count; v++) {
            if (i < 0) {
                fprintf(file, "x%d", v);
            } else if (!isnan(table->x[v][i])) {
                fprintf(file, "%s%.9g", table->is_words[v] ? "g" : "", table->x[v][i]);
            }
            fputc(v + 1 < table->count ? ',' : '\n', file);
        }
    }
    require(fclose(file) == 0);
    return path;
}

const char *stop_for(const invented *table, const char *options) {
    const reading *result = reading_of_file(invented_file(table), options);
    assert_int_equal(result->status, CHD_ERROR_DATA);
    return result->said;
}

int learn_invented(job *j, const invented *table, const char *options) {
    job_read(j, invented_file(table), options);
    assert_int_equal(job_learn(j, "steps=3000"), CHD_OK);
    return (int)chd_result_length(j->result, "edges");
}

int chain_edges(const job *j, int count) {
    int found = 0;
    for (int v = 1; v < count; v++) {
        found += !isnan(job_edge(j, CHD_FORMAT("x%d", v - 1), CHD_FORMAT("x%d", v), "strength"));
    }
    return found;
}
