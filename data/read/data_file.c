/* From a path to data: read the table, guess its types and prepare it. */
#include <sys/stat.h>

#include "data/read/guess.h"
#include "data/read/stream.h"

/* --exclude may name them, so each becomes a column without values. */
static chd_status add_annotations(chd_reporter *reporter, chd_table *table) {
    chd_status status = CHD_OK;
    for (int k = 0; k < table->annotations.count && !status; k++) {
        const char *name = table->annotations.words[k];
        if (chd_dictionary_index(&table->names, name) >= 0) {
            continue;
        }
        chd_cells cells = {0};
        while (cells.rows < table->rows && !status) {
            status = chd_cells_add_missing(&cells);
        }
        status = status ? status : chd_table_add(reporter, table, name, &cells);
        chd_cells_clear(&cells);
    }
    return status;
}

static chd_status read_rows(chd_reporter *reporter, const chd_data_settings *settings,
                            const char *path, chd_stream **stream, chd_data **data) {
    chd_table *table = NULL;
    chd_preparation work = {0};
    chd_status status = chd_table_read(reporter, settings, path, &table, stream);
    int read = status ? 0 : table->count;
    status = status ? status : add_annotations(reporter, table);
    status = status ? status : chd_preparation_begin(&work, reporter, settings, table);
    for (int j = read; !status && j < table->count; j++) {
        work.roles[j] = CHD_ROLE_EXCLUDED;
    }
    status = status ? status : chd_check_rows_are_observations(&work);
    status = status ? status : chd_guess_types(&work);
    status = status || !settings->has_lags ? status : chd_check_time_order(&work);
    if (!status) {
        status = stream && *stream ? chd_take_sums(&work, *stream) : chd_take_rows(&work);
    }
    status = chd_preparation_end(&work, status, data);
    chd_table_free(table);
    return status;
}

static bool can_be_read_again(const char *path) {
    struct stat facts;
    return strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static chd_status read_data(chd_reporter *reporter, const chd_data_settings *settings,
                            const char *path, chd_data **data) {
    if (settings->matrix_n > 0) {
        chd_table *table = NULL;
        chd_status status = chd_table_read_matrix(reporter, settings, path, &table);
        status = status ? status : chd_prepare(reporter, settings, table, NULL, data);
        chd_table_free(table);
        return status;
    }
    chd_stream *stream = NULL;
    chd_status status = read_rows(reporter, settings, path, &stream, data);
    bool reads_again = stream && *stream->late_change &&
                       settings->streaming == CHD_STREAMING_AUTO && can_be_read_again(path);
    if (reads_again) {
        chd_note(reporter, "%s. Reading it again, to keep the rows.", stream->late_change);
    }
    chd_stream_free(stream);
    return reads_again ? read_rows(reporter, settings, path, NULL, data) : status;
}

chd_status chd_data_of_file(chd_reporter *reporter, const chd_data_settings *settings,
                            const char *path, chd_data **data) {
    chd_status status = read_data(reporter, settings, path, data);
    const char *encoding = settings->format.encoding;
    if (!status && encoding && !((*data)->encoding = strdup(encoding))) {
        chd_data_free(*data);
        *data = NULL;
        return CHD_ERROR_MEMORY;
    }
    return status;
}
