#include "report/html/html.h"

#include <string.h>

#include "report/remarks.h"
#include "report/render.h"
#include "report/xml.h"

/* The Makefile turns these files into lists of bytes. */
static const unsigned char style[] = {
#include "style.bytes"
    0};
static const unsigned char script[] = {
#include "script.bytes"
    0};

enum {
    ITEMS_PER_LINE = 24 /* of those that a remark may fill in the summary */
};

/* The policy lets the page fetch nothing, whatever it comes to hold. */
static const char prologue[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n";

static void add_element(chd_text *out, const char *tag, const char *words) {
    chd_text_add(out, "<%s>", tag);
    chd_xml_add_string(out, words);
    chd_text_add(out, "</%s>\n", tag);
}

static void add_head(chd_text *out, const chd_report *report) {
    const char *source = report->data->source, *slash = strrchr(source, '/');
    const char *title = CHD_FORMAT("The network of %s", slash ? slash + 1 : source);
    chd_text_add_string(out, prologue);
    add_element(out, "title", title);
    chd_text_add(out, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", (const char *)style);
    add_element(out, "h1", title);
}

static void add_notes(chd_text *out, const chd_report *report, bool are_warnings) {
    const chd_member *notes = chd_find_member(report, "notes");
    for (size_t i = 0; i < chd_row_count(notes); i++) {
        if ((chd_number_at(chd_column_named(notes, "is_warning"), i) != 0) == are_warnings) {
            chd_text_add_string(out, are_warnings ? "<p class=\"warning\"><b>Warning:</b> "
                                                  : "<p class=\"note\">");
            chd_xml_add_string(out, chd_string_at(chd_column_named(notes, "text"), i));
            chd_text_add_string(out, "</p>\n");
        }
    }
}

static void add_remark(chd_text *out, const chd_remark *remark) {
    if (*remark->heading) {
        add_element(out, "dt", remark->heading);
    }
    chd_text_add_string(out, "<dd>");
    chd_xml_add_string(out, remark->text);
    size_t shown = 0, room = (size_t)remark->lines * ITEMS_PER_LINE;
    for (; shown < remark->item_count && shown < room && shown < CHD_MAX_ITEMS; shown++) {
        chd_text_add_string(out, shown ? remark->separator : " ");
        chd_xml_add_string(out, remark->items[shown]);
    }
    if (shown < remark->item_count) {
        chd_text_add(out, " and %s more", CHD_FIGURE(remark->item_count - shown, 0));
    }
    chd_text_add_string(out, "</dd>\n");
}

/* The summary's tables are left out, since the page has the whole of each. */
static void add_remarks(chd_text *out, const chd_report *report, size_t first, size_t end) {
    chd_text_add_string(out, "<dl>\n");
    for (size_t r = first; r < end; r++) {
        if (!report->remarks[r].view.table) {
            add_remark(out, &report->remarks[r]);
        }
    }
    chd_text_add_string(out, "</dl>\n");
}

/* Only a < could end the element, and in JSON it stands only within strings. */
static chd_status add_data(chd_text *out, const chd_report *report, const char *command) {
    chd_text json = {0};
    chd_text_add_string(&json, "{\"command\": ");
    chd_json_add_string(&json, command);
    chd_text_add_string(&json, ", \"result\": ");
    chd_render_json(&json, report);
    chd_text_add_string(out, "<script type=\"application/json\" id=\"data\">");
    for (const char *rest = chd_text_add_string(&json, "}"); *rest;) {
        size_t plain = strcspn(rest, "<");
        chd_text_add_bytes(out, rest, plain);
        chd_text_add_string(out, rest[plain] ? "\\u003c" : "");
        rest += plain + (rest[plain] != '\0');
    }
    chd_text_add_string(out, "</script>\n");
    return chd_text_close(&json) ? CHD_ERROR_MEMORY : CHD_OK;
}

chd_status chd_render_html(chd_reporter *reporter, const chd_picture_settings *settings,
                           const chd_report *report, const char *command, chd_text *out) {
    add_head(out, report);
    add_notes(out, report, true);
    chd_text_add_string(out, "<section id=\"network\">\n<h2>Network</h2>\n<figure>\n");
    chd_status status = chd_render_svg(reporter, settings, report, out);
    if (status) {
        return status;
    }
    chd_text_add_string(out, "</figure>\n</section>\n<section id=\"result\">\n<h2>Result</h2>\n");
    add_remarks(out, report, report->preamble_remarks, report->remark_count);
    chd_text_add_string(out, "</section>\n<section id=\"preparation\">\n<h2>Data</h2>\n");
    add_remarks(out, report, 0, report->preamble_remarks);
    add_notes(out, report, false);
    chd_text_add_string(out, "</section>\n<noscript><p>The charts, tables and methods need "
                             "JavaScript. Open this file in a browser.</p></noscript>\n</main>\n");
    status = add_data(out, report, command);
    chd_text_add(out, "<script>\n%s</script>\n</body>\n</html>\n", (const char *)script);
    return status;
}
