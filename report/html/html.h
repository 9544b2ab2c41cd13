/* A report as one page, which needs no other file and no network. The picture and the remarks are
 * written here. The scripts beside this file make the tables, charts and methods from the JSON,
 * each of whatever members it finds. */
#ifndef CHD_REPORT_HTML_HTML_H
#define CHD_REPORT_HTML_HTML_H

#include "report/picture/picture.h"

/* The report must have a picture. `command` is UTF-8, and reproduces the page. */
chd_status chd_render_html(chd_reporter *reporter, const chd_picture_settings *settings,
                           const chd_report *report, const char *command, chd_text *out);

#endif
