#include "report/xml.h"

#include <string.h>

#include "base/printing.h"

void chd_xml_add_bytes(chd_text *out, const char *string, size_t bytes) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (const char *end = string + bytes; string < end;) {
        char escape[CHD_ESCAPE_SIZE + 1];
        size_t control = chd_escape_control(string, escape);
        const char *found = strchr(special, *string);
        if (control) {
            chd_xml_add_string(out, escape);
        } else if (found) {
            chd_text_add_string(out, entities[found - special]);
        } else {
            chd_text_add_bytes(out, string, 1);
        }
        string += control ? control : 1;
    }
}

void chd_xml_add_string(chd_text *out, const char *string) {
    chd_xml_add_bytes(out, string, strlen(string));
}
