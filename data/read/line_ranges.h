/* Lines of a file as --lines and --skip-lines name them: 1,4-120,200- */
#ifndef CHD_DATA_READ_LINE_RANGES_H
#define CHD_DATA_READ_LINE_RANGES_H

#include "base/reporter.h"

/* `ranges` may be NULL. */
chd_status chd_check_line_ranges(chd_reporter *reporter, const char *option, const char *ranges);

/* For ranges that passed that check. The last line of an open range is SIZE_MAX. */
bool chd_ranges_hold(const char *ranges, size_t line);
size_t chd_last_line_of(const char *ranges);

#endif
