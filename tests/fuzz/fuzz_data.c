/* Data files. Each letter before the input's first | sets an option, and the rest is the file. */
#include <math.h>
#include <string.h>

#include "base/characters.h"
#include "data/data.h"
#include "tests/fuzz/harness.h"

static const char *const options[][2] = {
    ['b'] = {"bins", "3"},
    ['c'] = {"counts", "w"},
    ['d'] = {"type", "discrete"},
    ['e'] = {"encoding", "latin1"},
    ['g'] = {"type", "a,b=gaussian"},
    ['h'] = {"no-header", "true"},
    ['k'] = {"columns", "a,b,c"},
    ['l'] = {"missing", "level"},
    ['m'] = {"matrix", "30"},
    ['n'] = {"na", "-9"},
    ['o'] = {"decimal", "comma"},
    ['p'] = {"streaming", "on"},
    ['r'] = {"normal-scores", "true"},
    ['s'] = {"separator", "space"},
    ['t'] = {"transpose", "true"},
    ['u'] = {"encoding", "utf-16"},
    ['w'] = {"weights", "w"},
    ['x'] = {"exclude", "a"},
};

static void check_column(const chd_data *data, const chd_column *column) {
    insist(*column->name && chd_is_utf8(column->name, strlen(column->name)));
    bool varies = data->covariance != NULL;
    for (size_t i = 0; i < data->rows; i++) {
        insist(column->codes ? column->codes[i] < column->levels : isfinite(column->values[i]));
        varies |= column->codes ? column->codes[i] != column->codes[0]
                                : column->values[i] != column->values[0];
    }
    insist(varies);
}

/* What data/data.h promises. */
static void check_data(const chd_data *data) {
    insist(data->count > 0 && data->n >= 3 && isfinite(data->n));
    for (int j = 0; j < data->count; j++) {
        check_column(data, &data->columns[j]);
    }
    for (size_t i = 0; data->weights && i < data->rows; i++) {
        insist(data->weights[i] > 0);
    }
    for (int k = 0; data->covariance && k < data->count * data->count; k++) {
        insist(isfinite(data->covariance[k]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    chd_context *context = checking_context();
    const uint8_t *bar = size ? memchr(bytes, '|', size < 8 ? size : 8) : NULL;
    size_t start = bar ? (size_t)(bar - bytes) + 1 : 0;
    for (size_t i = 0; i < start; i++) {
        if (bytes[i] < sizeof options / sizeof *options && options[bytes[i]][0]) {
            insist(chd_set(context, options[bytes[i]][0], options[bytes[i]][1]) == CHD_OK);
        }
    }
    chd_data *data = NULL;
    chd_status status = chd_data_read(context, file_holding(bytes + start, size - start), &data);
    check_outcome(context, status);
    insist(!status == !!data);
    if (data) {
        check_data(data);
    }
    chd_data_free(data);
    chd_context_free(context);
    return 0;
}
