#include "report/remarks.h"

#include <math.h>
#include <string.h>

#include "base/printing.h"

enum {
    NAME_COLUMNS = 40,
    PARAGRAPH_SIZE = 4096,
    LITERAL_TILDE = '\x01' /* stands for a name's own ~ until the remark is stored */
};

static chd_remark *new_remark(chd_report *report) {
    chd_remark *remarks = !report ? NULL
                                  : chd_report_grow(report, report->remarks, sizeof *remarks,
                                                    report->remark_count, &report->remark_capacity);
    if (!remarks) {
        return NULL;
    }
    report->remarks = remarks;
    remarks[report->remark_count] = (chd_remark){.heading = "", .text = ""};
    return &remarks[report->remark_count++];
}

static chd_remark *last_remark(chd_report *report) {
    return chd_report_status(report) ? NULL : &report->remarks[report->remark_count - 1];
}

__attribute__((format(printf, 2, 0))) static void extend(chd_report *report, const char *format,
                                                         va_list arguments) {
    chd_remark *remark = last_remark(report);
    if (!remark) {
        return;
    }
    const char *words =
        chd_spell_list(CHD_FIXED_TEXT(PARAGRAPH_SIZE), report->spell, format, arguments);
    chd_text *text = CHD_FIXED_TEXT(PARAGRAPH_SIZE);
    chd_text_add(text, "%s%s", remark->text, *remark->text && !strchr(",.:;", *words) ? " " : "");
    for (; *words; words++) {
        if (*words == '~') {
            chd_text_add_string(text, CHD_NO_BREAK_SPACE);
        } else {
            chd_text_add_bytes(text, *words == LITERAL_TILDE ? "~" : words, 1);
        }
    }
    remark->text = chd_report_copy(report, text->bytes);
}

void chd_remark_on(chd_report *report, const char *heading, const char *format, ...) {
    chd_remark *remark = new_remark(report);
    if (remark) {
        remark->heading = heading;
    }
    va_list arguments;
    va_start(arguments, format);
    extend(report, format, arguments);
    va_end(arguments);
}

void chd_remark_more(chd_report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    extend(report, format, arguments);
    va_end(arguments);
}

void chd_remark_list(chd_report *report, const char *separator, int lines) {
    chd_remark *remark = last_remark(report);
    if (remark) {
        remark->items = chd_report_allocate(report, CHD_MAX_ITEMS * sizeof *remark->items);
        remark->separator = separator;
        remark->lines = lines;
    }
}

void chd_remark_item(chd_report *report, const char *format, ...) {
    chd_remark *remark = last_remark(report);
    if (remark && remark->item_count++ < CHD_MAX_ITEMS) {
        va_list arguments;
        va_start(arguments, format);
        remark->items[remark->item_count - 1] =
            chd_report_copy(report, chd_text_add_list(CHD_SHORT_TEXT, format, arguments));
        va_end(arguments);
    }
}

void chd_show(chd_report *report, const chd_view *view) {
    chd_remark *remark = new_remark(report);
    if (remark) {
        remark->view = *view;
    }
}

void chd_end_preamble(chd_report *report) {
    if (report) {
        report->preamble_members = report->count;
        report->preamble_remarks = report->remark_count;
    }
}

size_t chd_top_rows(const void *items, size_t count, double (*key)(const void *items, size_t i),
                    size_t room, size_t *top) {
    double keys[CHD_MAX_SHOWN_ROWS];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double value = key(items, i);
        size_t place = kept;
        for (; place > 0 && keys[place - 1] < value; place--) {
            if (place < room) {
                keys[place] = keys[place - 1], top[place] = top[place - 1];
            }
        }
        if (place < room) {
            keys[place] = value, top[place] = i;
            kept += kept < room;
        }
    }
    return kept;
}

/* Adds as much as fits, and leaves `string` at the rest. */
static int add_prefix(chd_text *text, const char **string, int columns) {
    int used = 0;
    while (**string) {
        char escape[CHD_ESCAPE_SIZE + 1];
        size_t control = chd_escape_control(*string, escape);
        size_t bytes = control ? control : chd_character_bytes(*string);
        int width = control ? CHD_ESCAPE_SIZE : (int)chd_text_width(*string, bytes);
        if (used + width > columns) {
            break;
        }
        if (text) {
            chd_text_add_bytes(text, control ? escape : *string, control ? CHD_ESCAPE_SIZE : bytes);
        }
        used += width;
        *string += bytes;
    }
    return used;
}

int chd_add_clipped(chd_text *text, const char *string, int columns) {
    const char *rest = string;
    add_prefix(NULL, &rest, columns);
    int dots = *rest ? (int)strlen("...") : 0, used = add_prefix(text, &string, columns - dots);
    if (text && dots) {
        chd_text_add_string(text, "...");
    }
    return used + dots;
}

const char *chd_add_name(chd_text *text, const char *name) {
    size_t start = text->length;
    chd_add_clipped(text, name, NAME_COLUMNS);
    for (size_t i = start; i < text->length; i++) {
        char byte = text->bytes[i];
        text->bytes[i] = (char)(byte == '~' ? LITERAL_TILDE : byte == ' ' ? '~' : byte);
    }
    return chd_text_add_string(text, "");
}

const char *chd_add_figure(chd_text *text, double number, int decimals) {
    if (!(fabs(number) < 1e15)) {
        return chd_text_add(text, "%.4g", number);
    }
    const char *digits = chd_text_add(CHD_FIXED_TEXT(CHD_NUMBER_SIZE), "%.*f", decimals, number);
    size_t sign = digits[0] == '-', point = strcspn(digits, ".");
    for (size_t i = 0; i < point; i++) {
        if (i > sign && (point - i) % 3 == 0) {
            chd_text_add_string(text, ",");
        }
        chd_text_add_bytes(text, &digits[i], 1);
    }
    return chd_text_add_string(text, digits + point);
}
