/* What every job's summary and JSON say of the data. */
#ifndef CHD_ENGINE_WRITE_ABOUT_DATA_H
#define CHD_ENGINE_WRITE_ABOUT_DATA_H

#include "data/data.h"
#include "report/page.h"

void chd_summarise_data(chd_page *page, const chd_data *data);

/* A new object; NULL if memory runs out. */
json_t *chd_data_members(const chd_data *data);

#endif
