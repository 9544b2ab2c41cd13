#include "engine/options.h"

static const chd_option predictive_options[] = {
    {"predictive", CHD_OPTION_CHOICE, "half|map|evu|evj|bdeu|evidence", "half",
     "how the parameters are estimated: map is maximum likelihood, and the others smooth it with a "
     "prior",
     0, 0},
};

static const chd_option predict_options[] = {
    {"target", CHD_OPTION_TEXT, "COLUMN", NULL, "predict this variable from the others", 0, 0},
    {"query", CHD_OPTION_REPEATED, "A,B", NULL,
     "find the distribution of these variables, instead of predicting rows", 0, 0},
    {"given", CHD_OPTION_REPEATED, "A=X,B=Y", NULL, "the values on which the query is conditioned",
     0, 0},
};

/* These outputs are written while the rows are read, so the job must know of them beforehand. */
static const chd_option stream_options[] = {
    {"predictions", CHD_OPTION_TEXT, "FILE", NULL,
     "write each row's log-likelihood and prediction here", 0, 0},
    {"filled", CHD_OPTION_TEXT, "FILE", NULL, "write the rows here, with missing values filled", 0,
     0},
    {"gaps", CHD_OPTION_TEXT, "FILE", NULL,
     "write each missing value's estimate and uncertainty here", 0, 0},
};

const chd_option_group chd_predictive_options = {"predictive", predictive_options,
                                                 CHD_COUNT_OF(predictive_options)};
const chd_option_group chd_predict_options = {"predict", predict_options,
                                              CHD_COUNT_OF(predict_options)};
const chd_option_group chd_stream_options = {"streams", stream_options,
                                             CHD_COUNT_OF(stream_options)};
