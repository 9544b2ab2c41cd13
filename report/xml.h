/* Users' text in GraphML, SVG and HTML. */
#ifndef CHD_REPORT_XML_H
#define CHD_REPORT_XML_H

#include "base/text.h"

/* Suits both an element and a quoted attribute. XML cannot hold most control characters, so they
 * are spelt out. */
void chd_xml_add_string(chd_text *out, const char *string);
void chd_xml_add_bytes(chd_text *out, const char *string, size_t bytes);

#endif
