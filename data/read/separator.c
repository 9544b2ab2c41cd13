/* Which character separates the fields: the one that gives most records the same width. */
#include <string.h>

#include "base/number.h"
#include "data/read/records.h"

/* Ties go to the earlier: a file with decimal commas splits evenly on its commas too. */
static const char candidates[] = "\t;,| ";

static bool can_separate(char c) {
    return c == '\t' || (c >= ' ' && c <= '~' && c != '"');
}

static chd_status take_option(chd_records *records, const char *value) {
    static const struct {
        const char *name;
        char separator;
    } names[] = {{"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"comma", ','}, {"semicolon", ';'}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(value, names[i].name) == 0) {
            records->separator = names[i].separator;
            return CHD_OK;
        }
    }
    if (strlen(value) != 1 || !can_separate(*value)) {
        return CHD_FAIL(records->lines.reporter, CHD_ERROR_OPTION,
                        "--separator takes 'tab', 'space' or one ASCII character other than the "
                        "double quote, not %s",
                        CHD_QUOTE(value));
    }
    records->separator = *value;
    return CHD_OK;
}

/* Any text splits on its spaces, so that counts for less where other separators are left over. */
static size_t weight_of(const chd_records *records) {
    for (size_t i = 0; records->separator == ' ' && i < records->count; i++) {
        const char *text = chd_field_text(records, i);
        size_t length = records->fields[i].length;
        if (strpbrk(text, "\t;,|") && (text[length - 1] == ',' || !chd_could_be_number(text))) {
            return 1;
        }
    }
    return 2;
}

/* The weight of the sampled records that have the commonest width above one. */
static size_t agreement(chd_records *records, chd_status *status) {
    size_t widths[CHD_SAMPLE_RECORDS], weights[CHD_SAMPLE_RECORDS], kinds = 0, best = 0;
    while (chd_records_sample(records, status)) {
        size_t k = 0;
        while (k < kinds && widths[k] != records->count) {
            k++;
        }
        if (k == kinds) {
            widths[kinds] = records->count;
            weights[kinds++] = 0;
        }
        weights[k] += records->count > 1 ? weight_of(records) : 0;
        best = weights[k] > best ? weights[k] : best;
    }
    return best;
}

static chd_status detect(chd_records *records) {
    chd_status status = CHD_OK;
    char chosen = ',';
    size_t best = 0;
    for (const char *candidate = candidates; *candidate && !status; candidate++) {
        records->separator = *candidate;
        size_t weight = agreement(records, &status);
        if (weight > best) {
            best = weight;
            chosen = *candidate;
        }
    }
    records->separator = chosen;
    return status;
}

chd_status chd_choose_separator(chd_records *records) {
    chd_line first;
    chd_status status = chd_lines_next(&records->lines, &first);
    if (status) {
        return status;
    }
    if (first.length == 5 && strncmp(first.text, "sep=", 4) == 0 && can_separate(first.text[4])) {
        records->has_separator_line = true;
        records->separator = first.text[4];
    }
    chd_lines_rewind(&records->lines);
    if (records->lines.format.separator) {
        return take_option(records, records->lines.format.separator);
    }
    return records->has_separator_line ? CHD_OK : detect(records);
}
