/* The summary's table of the best graphs and their shares. */
#ifndef CHD_ENGINE_WRITE_TOP_GRAPHS_H
#define CHD_ENGINE_WRITE_TOP_GRAPHS_H

#include "report/page.h"
#include "search/learn/fit.h"

chd_status chd_summarise_rivals(chd_page *page, const chd_fit *fit);

#endif
