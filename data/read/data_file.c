/* From a path to data: read the table, guess its types and prepare it. */
#include <sys/stat.h>

#include "data/read/guess.h"
#include "data/read/stream.h"

static chd_status read_rows(chd_reporter *reporter, const chd_data_settings *settings,
                            const char *path, chd_stream **stream, chd_data **data) {
    chd_table *table = NULL;
    chd_preparation work = {0};
    chd_status status = chd_table_read(reporter, settings, path, &table, stream);
    status = status ? status : chd_preparation_begin(&work, reporter, settings, table);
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

chd_status chd_data_of_file(chd_reporter *reporter, const chd_data_settings *settings,
                            const char *path, chd_data **data) {
    if (settings->matrix_n > 0) {
        chd_table *table = NULL;
        chd_status status = chd_table_read_matrix(reporter, settings, path, &table);
        status = status ? status : chd_prepare(reporter, settings, table, data);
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
