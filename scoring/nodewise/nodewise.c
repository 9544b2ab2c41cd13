#include "scoring/nodewise/nodewise.h"

#include "scoring/nodewise/gaussian.h"
#include "scoring/nodewise/tables.h"

chd_status chd_nodewise_new(const chd_scorer *scorer, chd_nodewise_form form,
                            chd_nodewise **nodewise) {
    return chd_statistics_kind(chd_scorer_statistics(scorer)) == CHD_GAUSSIAN
               ? chd_gaussian_nodewise_new(scorer, form, nodewise)
               : chd_tables_nodewise_new(scorer, form, nodewise);
}

void chd_nodewise_free(chd_nodewise *nodewise) {
    if (nodewise) {
        nodewise->methods->free(nodewise);
    }
}
