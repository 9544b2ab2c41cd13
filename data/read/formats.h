/* Files that are not tables of text, known by their first bytes. */
#ifndef CHD_DATA_READ_FORMATS_H
#define CHD_DATA_READ_FORMATS_H

#include "base/reporter.h"

/* Fails, naming the format and the cure, if the file `name` starts as one of them does. */
chd_status chd_refuse_other_formats(chd_reporter *reporter, const char *name, const char *bytes,
                                    size_t size);

#endif
