/* A report's memory and its members. report/array.c has their columns. */
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

typedef struct chd_report_block {
    struct chd_report_block *next;
    max_align_t bytes[];
} chd_report_block;

chd_report *chd_report_new(void) {
    return calloc(1, sizeof(chd_report));
}

static void clear_member(chd_member *member) {
    chd_drop_rows(member);
    for (size_t c = 0; c < member->column_count; c++) {
        free(member->columns[c].numbers);
        free(member->columns[c].indices);
        free(member->columns[c].strings);
        free(member->columns[c].starts);
    }
    free(member->columns);
}

static void free_members(chd_member **members, size_t count) {
    for (size_t m = 0; m < count; m++) {
        clear_member(members[m]);
    }
    free(members);
}

void chd_report_free(chd_report *report) {
    if (!report) {
        return;
    }
    free_members(report->members, report->count);
    free_members(report->unnamed, report->unnamed_count);
    free(report->remarks);
    for (chd_report_block *block = report->blocks, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    free(report);
}

chd_status chd_report_status(const chd_report *report) {
    return report && !report->has_failed ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_report_fail(chd_report *report) {
    if (report) {
        report->has_failed = true;
    }
}

void *chd_report_allocate(chd_report *report, size_t size) {
    chd_report_block *block = chd_report_status(report) ? NULL : calloc(1, sizeof *block + size);
    if (!block) {
        chd_report_fail(report);
        return NULL;
    }
    block->next = report->blocks;
    report->blocks = block;
    return block->bytes;
}

const char *chd_report_copy(chd_report *report, const char *string) {
    char *copy = string ? chd_report_allocate(report, strlen(string) + 1) : NULL;
    return copy ? memcpy(copy, string, strlen(string) + 1) : NULL;
}

void *chd_report_grow(chd_report *report, void *items, size_t size, size_t count,
                      size_t *capacity) {
    if (chd_report_status(report)) {
        return NULL;
    }
    items = chd_grow(items, size, count + 1, capacity);
    report->has_failed = !items;
    return items;
}

const chd_names *chd_add_names(chd_report *report, chd_strided words) {
    chd_names *names = chd_report_allocate(report, sizeof *names);
    const char **copies = chd_report_allocate(report, words.count * sizeof *copies);
    if (!names || !copies) {
        return NULL;
    }
    for (size_t i = 0; i < words.count; i++) {
        const void *word = (const char *)words.first + i * words.stride;
        copies[i] = chd_report_copy(report, *(const char *const *)word);
    }
    *names = (chd_names){words.count, copies};
    return report->has_failed ? NULL : names;
}

static void enlist(chd_member *member, chd_member ***list, size_t *count, size_t *capacity) {
    chd_member **grown =
        chd_report_grow(member->report, *list, sizeof(chd_member *), *count, capacity);
    if (grown) {
        grown[(*count)++] = member;
        *list = grown;
    }
}

chd_member *chd_add_member(chd_report *report, const chd_member_style *style) {
    chd_member *member = chd_report_allocate(report, sizeof *member);
    if (!member) {
        return NULL;
    }
    *member = (chd_member){.style = *style, .report = report};
    member->style.name = chd_report_copy(report, style->name);
    if (!style->name) {
        enlist(member, &report->unnamed, &report->unnamed_count, &report->unnamed_capacity);
        return report->has_failed ? NULL : member;
    }
    for (size_t m = 0; !report->has_failed && m < report->count; m++) {
        if (strcmp(report->members[m]->style.name, style->name) == 0) {
            clear_member(report->members[m]);
            *report->members[m] = *member;
            return report->members[m];
        }
    }
    enlist(member, &report->members, &report->count, &report->capacity);
    return report->has_failed ? NULL : member;
}

static chd_member *add_single(chd_report *report, chd_member_kind kind,
                              const chd_column_style *style) {
    chd_member *member = chd_add_member(
        report, &(chd_member_style){style->name, .kind = kind, .not_in_json = style->not_in_json});
    chd_add_column(member, style);
    return member;
}

chd_member *chd_add_list(chd_report *report, const chd_column_style *style) {
    return add_single(report, CHD_MEMBER_LIST, style);
}

static chd_member *add_scalar(chd_report *report, const char *name, chd_array_type type) {
    return add_single(report, CHD_MEMBER_SCALAR, &(chd_column_style){name, .type = type});
}

void chd_add_number(chd_report *report, const char *name, double value) {
    chd_put(add_scalar(report, name, CHD_ARRAY_NUMBER), value);
}

void chd_add_integer(chd_report *report, const char *name, double value) {
    chd_put(add_scalar(report, name, CHD_ARRAY_INTEGER), value);
}

void chd_add_truth(chd_report *report, const char *name, bool value) {
    chd_put(add_scalar(report, name, CHD_ARRAY_TRUTH), value);
}

void chd_add_string(chd_report *report, const char *name, const char *value) {
    chd_put_string(add_scalar(report, name, CHD_ARRAY_STRING), value);
}

const chd_member *chd_find_member(const chd_report *report, const char *name) {
    for (size_t m = 0; report && name && m < report->count; m++) {
        if (strcmp(report->members[m]->style.name, name) == 0) {
            return report->members[m];
        }
    }
    return NULL;
}

static bool spells(const char *output, const char *name) {
    while (*name && *output == (*name == '_' ? '-' : *name)) {
        output++, name++;
    }
    return !*name && !*output;
}

const chd_member *chd_find_output(const chd_report *report, const char *output) {
    const chd_member *found = NULL;
    for (size_t m = 0; report && m < report->count; m++) {
        const chd_member_style *style = &report->members[m]->style;
        if (style->output && strcmp(style->output, output) == 0) {
            return report->members[m];
        }
        if ((style->kind == CHD_MEMBER_TABLE || style->kind == CHD_MEMBER_MATRIX) &&
            spells(output, style->name)) {
            found = report->members[m];
        }
    }
    return found;
}
