#include "engine/options.h"

static const chd_option file_options[] = {
    {"separator", CHD_OPTION_TEXT, "CHAR", NULL,
     "what separates the fields: a character, 'tab' or 'space' (default: detect it)", 0, 0},
    {"decimal", CHD_OPTION_CHOICE, "point|comma", NULL, "the decimal mark (default: detect it)", 0,
     0},
    {"encoding", CHD_OPTION_TEXT, "NAME", NULL,
     "the file's encoding, such as latin1 or utf-16 (default: UTF-8)", 0, 0},
    {"no-header", CHD_OPTION_SWITCH, NULL, NULL, "the file has no names; use V1, V2 and so on", 0,
     0},
    {"header-rows", CHD_OPTION_WHOLE, "N", NULL,
     "the header has N rows, of which the first has the names (default: detect it)", 1, 1000},
    {"lines", CHD_OPTION_TEXT, "RANGES", NULL,
     "read only these lines of the file, the header among them, as in 3-120 or 1,50-", 0, 0},
    {"skip-lines", CHD_OPTION_TEXT, "RANGES", NULL,
     "leave out these lines of the file, as in 2,7 or 1-4", 0, 0},
    {"transpose", CHD_OPTION_SWITCH, NULL, NULL, "the variables are in the rows", 0, 0},
    {"no-transpose", CHD_OPTION_SWITCH, NULL, NULL,
     "the variables are in the columns, however the file looks", 0, 0},
    {"streaming", CHD_OPTION_CHOICE, "auto|on|off", "auto",
     "keep only the sufficient statistics of Gaussian rows, to save memory; auto does so for a "
     "long file",
     0, 0},
    {"na", CHD_OPTION_REPEATED, "[COLUMNS=]CODES", NULL,
     "more codes for a missing value, such as -99, 8,9 or q1=9", 0, 0},
    {"counts", CHD_OPTION_TEXT, "COLUMN", NULL,
     "the data are a contingency table with its counts in COLUMN", 0, 0},
    {"weights", CHD_OPTION_TEXT, "COLUMN", NULL, "COLUMN holds survey weights", 0, 0},
    {"matrix", CHD_OPTION_WHOLE, "N", NULL,
     "the data are a covariance or correlation matrix of N observations", 3, 1e15},
};

static const chd_option column_options[] = {
    {"type", CHD_OPTION_REPEATED, "[COLUMNS=]KIND", NULL,
     "gaussian, binary, ordinal or discrete, for every column or those named (default: infer it)",
     0, 0},
    {"levels", CHD_OPTION_REPEATED, "[COLUMNS=]LABELS", NULL,
     "the labels of ratings from lowest to highest, such as low,medium,high", 0, 0},
    {"columns", CHD_OPTION_REPEATED, "A,B", NULL, "use only these columns", 0, 0},
    {"exclude", CHD_OPTION_REPEATED, "A,B", NULL, "leave these columns out", 0, 0},
    {"missing", CHD_OPTION_CHOICE, "em|drop|level", "em",
     "keep every row by EM, drop the incomplete rows, or make a missing value a level", 0, 0},
    {"normal-scores", CHD_OPTION_SWITCH, NULL, NULL,
     "replace each continuous column by the normal scores of its ranks", 0, 0},
    {"compositional", CHD_OPTION_SWITCH, NULL, NULL,
     "only the ratios within a row matter, as with proportions or sequencing counts", 0, 0},
    {"assume", CHD_OPTION_REPEATED, "independent|absolute|measured", NULL,
     "skip the check for dependent rows (independent), for compositional data (absolute) or for "
     "codes of missing values (measured)",
     0, 0},
    {"bins", CHD_OPTION_WHOLE, "K", NULL,
     "cut each continuous column into K levels at its quantiles", 2, 1000},
};

const chd_option_group chd_file_options = {"file", file_options, CHD_COUNT_OF(file_options)};
const chd_option_group chd_column_options = {"columns", column_options,
                                             CHD_COUNT_OF(column_options)};
