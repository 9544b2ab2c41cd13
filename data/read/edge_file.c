/* A file of edges: a header that names the columns "from" and "to", and a row for each edge. */
#include "data/read/naming.h"
#include "data/read/records.h"
#include "data/read/titles.h"

typedef struct layout {
    size_t from, to, width;
} layout;

static chd_status read_header(chd_records *records, layout *columns) {
    chd_text *first = CHD_SHORT_TEXT;
    chd_status status = CHD_OK;
    while (!(status = chd_records_next(records)) && records->count > 0 &&
           records->number <= CHD_SAMPLE_RECORDS) {
        if (records->number == 1) {
            chd_records_quote(first, records);
        }
        *columns = (layout){chd_find_field(records, "from"), chd_find_field(records, "to"),
                            records->count};
        if (columns->from < records->count && columns->to < records->count) {
            chd_note_titles(records, first->bytes);
            return CHD_OK;
        }
    }
    return status ? status
                  : CHD_FAIL(records->lines.reporter, CHD_ERROR_DATA,
                             "%s: an edge file starts with the header from,to, and this starts "
                             "with %s; add that line",
                             records->lines.name, first->length ? first->bytes : "nothing");
}

/* R's write.table numbers the rows, and puts no name above the numbers. */
static bool starts_with_row_number(const chd_records *records, const layout *columns) {
    const char *first = chd_field_text(records, 0);
    return chd_records_reach(records) == columns->width + 1 && *first &&
           first[strspn(first, "0123456789")] == '\0';
}

static chd_status read_edge(const chd_naming *naming, const chd_records *records,
                            const layout *columns, chd_edges *edges) {
    size_t reach = chd_records_reach(records);
    bool has_ends = columns->from < reach && records->fields[columns->from].length > 0 &&
                    columns->to < reach && records->fields[columns->to].length > 0;
    if (!has_ends || reach > columns->width) {
        return CHD_FAIL(naming->reporter, CHD_ERROR_DATA, "%s: %s %s", CHD_RECORD_PLACE(records),
                        CHD_QUOTE_RECORD(records),
                        has_ends ? "has more fields than the header; write one edge on each line, "
                                   "and quote a name that holds the separator"
                                 : "is not an edge; give it a name under from and one under to");
    }
    return chd_name_edge(naming, CHD_RECORD_PLACE(records), chd_field_text(records, columns->from),
                         chd_field_text(records, columns->to), edges);
}

chd_status chd_edges_of_file(const chd_naming *naming, const char *path, chd_edges *edges) {
    chd_records records;
    layout columns = {0};
    chd_status status =
        chd_records_open_companion(&records, naming->reporter, path, naming->data->encoding);
    status = status ? status : read_header(&records, &columns);
    for (bool is_first = true;
         !status && !(status = chd_records_next(&records)) && records.count > 0; is_first = false) {
        if (is_first && starts_with_row_number(&records, &columns)) {
            columns = (layout){columns.from + 1, columns.to + 1, columns.width + 1};
        }
        status = read_edge(naming, &records, &columns, edges);
    }
    chd_records_close(&records);
    return status;
}
