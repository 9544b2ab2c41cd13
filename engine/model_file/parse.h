/* From the JSON of a model file to a model. Nothing in the file is trusted. */
#ifndef CHD_ENGINE_MODEL_FILE_PARSE_H
#define CHD_ENGINE_MODEL_FILE_PARSE_H

#include "base/dictionary.h"
#include "base/limits.h"
#include "data/read/json.h"
#include "model/model.h"

/* The first failure stays in `status`, and every later step does nothing. */
typedef struct chd_parser {
    chd_reporter *reporter;
    chd_limits limits;
    chd_model *model;
    chd_json root;
    const char *list; /* with `item`, the place in the file; NULL at the top */
    size_t item;
    chd_dictionary names; /* of the columns so far */
    chd_status status;
} chd_parser;

/* Returns whether all is still well; if the condition fails, the rest of the arguments say why. */
bool chd_expect(chd_parser *parser, bool condition, const char *format, ...) CHD_PRINTF(3);

/* Zeroed room, which the caller frees; NULL after any failure. */
void *chd_parser_room(chd_parser *parser, size_t count, size_t size);

/* Each reads what `name` calls the value, or fails and gives `min` or 0. */
double chd_parse_number(chd_parser *parser, chd_json value, const char *name, double min,
                        double max);
int chd_parse_index(chd_parser *parser, chd_json value, const char *name, int bound);

/* The first item of a list that must have this length; NULL after any failure. */
chd_json chd_parse_list(chd_parser *parser, chd_json list, const char *name, size_t length);
void chd_parse_numbers(chd_parser *parser, chd_json list, const char *name, size_t length,
                       double *numbers);

/* Calls `parse` for each item of the file's list `key`, and names the item in any failure. */
void chd_parse_each(chd_parser *parser, const char *key,
                    void parse(chd_parser *parser, chd_json item));

/* Makes room in `items`, which has `count`, for one more that is all zeros. Room is taken as items
 * prove valid, so that memory follows what the file really holds. */
void *chd_parser_grow(chd_parser *parser, void *items, size_t count, size_t size);

/* The steps, in their order. */
void chd_parse_columns(chd_parser *parser);
void chd_parse_statistics(chd_parser *parser);
void chd_parse_graphs(chd_parser *parser);

#endif
