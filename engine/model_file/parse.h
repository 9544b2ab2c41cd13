/* From the JSON of a model file to a model. Nothing in the file is trusted. */
#ifndef CHD_ENGINE_MODEL_FILE_PARSE_H
#define CHD_ENGINE_MODEL_FILE_PARSE_H

#include "base/snippet.h"
#include "model/model.h"

/* The first failure stays in `status`, and every later step does nothing. */
typedef struct chd_parser {
    chd_context *context;
    chd_model *model;
    const json_t *root;
    const char *list; /* with `item`, the place in the file; NULL at the top */
    size_t item;
    chd_status status;
} chd_parser;

/* Returns whether all is still well; if the condition fails, `fault` is the cause. */
bool chd_expect(chd_parser *parser, bool condition, const char *fault);

/* Zeroed room, which the caller frees; NULL after any failure. */
void *chd_parser_room(chd_parser *parser, size_t count, size_t size);

/* Each reads what `name` calls the value, or fails and gives `least` or 0. */
double chd_parse_number(chd_parser *parser, const json_t *value, const char *name, double min,
                        double max);
int chd_parse_index(chd_parser *parser, const json_t *value, const char *name, int bound);
bool chd_parse_length(chd_parser *parser, const json_t *list, const char *name, size_t length);
void chd_parse_numbers(chd_parser *parser, const json_t *list, const char *name, size_t length,
                       double *numbers);

/* The steps, in their order. */
void chd_parse_columns(chd_parser *parser);
void chd_parse_statistics(chd_parser *parser);
void chd_parse_graphs(chd_parser *parser);

#endif
