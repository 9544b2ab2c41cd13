#include "data/read/titles.h"

#include "base/number.h"

typedef struct outline {
    size_t line, width, reach;
    size_t filled; /* counts an empty first field, which may head row names, if others are filled */
    bool has_first, has_number, starts_with_number, is_comment;
} outline;

typedef struct sample {
    outline records[CHD_SAMPLE_RECORDS];
    size_t count;
    outline typical; /* the commonest width, and the most that such records reach and fill */
} sample;

static outline outline_of(const chd_records *records) {
    outline record = {.line = records->line,
                      .width = records->count,
                      .reach = chd_records_reach(records),
                      .has_first = records->fields[0].length > 0,
                      .starts_with_number = chd_could_be_number(chd_field_text(records, 0)),
                      .is_comment = chd_starts_as_comment(chd_field_text(records, 0))};
    for (size_t i = 0; i < records->count; i++) {
        record.filled += i == 0 || records->fields[i].length > 0;
        record.has_number = record.has_number || chd_could_be_number(chd_field_text(records, i));
    }
    return record;
}

/* Widths are weighed by their fields, so that a long preamble does not outvote a short table. */
static void find_typical(sample *seen) {
    size_t best = 0;
    for (size_t i = 0; i < seen->count; i++) {
        outline typical = {.width = seen->records[i].width};
        size_t count = 0;
        for (const outline *other = seen->records; other < seen->records + seen->count; other++) {
            if (other->width == typical.width) {
                count++;
                typical.reach = other->reach > typical.reach ? other->reach : typical.reach;
                typical.filled = other->filled > typical.filled ? other->filled : typical.filled;
            }
        }
        size_t weight = (count - 1) * typical.width + 1;
        if (weight > best) {
            best = weight;
            seen->typical = typical;
        }
    }
}

static bool is_plainly_title(const outline *record, const outline *typical) {
    return !record->starts_with_number && (2 * record->filled <= typical->filled ||
                                           (record->is_comment && record->width != typical->width));
}

static bool is_full(const outline *record, const outline *typical) {
    return record->filled >= typical->filled && record->reach <= typical->width;
}

/* A record of words that is set off from what is above it, or stands above numbers. */
static bool is_plainly_header(const sample *seen, size_t i) {
    const outline *record = &seen->records[i];
    if (i == 0 || i + 1 >= seen->count || record->has_number) {
        return false;
    }
    bool is_set_off = record->line > record[-1].line + 1 && record[1].line == record->line + 1;
    return is_set_off || record[1].has_number;
}

/* A record that is neither plainly a title nor full may be a faulty header, and to skip it would
 * take a row for the names. So it is skipped only if the header is plainly further down. */
static size_t count_titles(const sample *seen) {
    size_t first = 0;
    while (first < seen->count && seen->records[first].is_comment) {
        first++;
    }
    /* Comments of the table's width could be its header, but for another above the numbers. */
    if (!is_plainly_header(seen, first) || !seen->records[first + 1].has_number ||
        !is_full(&seen->records[first], &seen->typical)) {
        first = 0;
    }
    while (first < seen->count && is_plainly_title(&seen->records[first], &seen->typical)) {
        first++;
    }
    for (size_t i = first; i < seen->count; i++) {
        const outline *record = &seen->records[i];
        if (is_full(record, &seen->typical)) {
            return is_plainly_header(seen, i) ? i : first;
        }
    }
    return first < seen->count ? first : 0;
}

void chd_note_titles(const chd_records *records, const char *first_title) {
    size_t count = records->number - 1;
    if (count > 0) {
        chd_note(records->lines.reporter,
                 "Skipped %zu line%s of %s above the table, which starts on line %zu: %s%s.", count,
                 chd_plural(count), records->lines.name, records->line, first_title,
                 count > 1 ? " and what follows" : "");
    }
}

chd_status chd_find_table(chd_records *records, chd_table_start *start) {
    sample seen = {0};
    chd_status status = CHD_OK;
    while (chd_records_sample(records, &status)) {
        seen.records[seen.count++] = outline_of(records);
    }
    find_typical(&seen);
    *start = (chd_table_start){.titles = count_titles(&seen), .width = seen.typical.width};
    const outline *header = &seen.records[start->titles];
    start->lacks_corner = header->width + 1 == seen.typical.width &&
                          seen.typical.reach == seen.typical.width && header->has_first;
    return status;
}

chd_status chd_skip_titles(chd_records *records, chd_table_start *start) {
    chd_status status = CHD_OK;
    chd_text *first = CHD_SHORT_TEXT;
    while (!status && !(status = chd_records_next(records)) && records->count > 0 &&
           records->number <= start->titles) {
        if (records->number == 1) {
            chd_records_quote(first, records);
        }
        snprintf(start->last_title, sizeof start->last_title, "line %zu, %s", records->line,
                 CHD_QUOTE_RECORD(records));
    }
    if (status) {
        return status;
    }
    if (records->count == 0) {
        return CHD_FAIL(records->lines.reporter, CHD_ERROR_DATA, "%s is empty%s",
                        records->lines.name,
                        records->lines_skipped ? " but for the lines that are skipped" : "");
    }
    chd_note_titles(records, first->bytes);
    return CHD_OK;
}
