#include "report/csv.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/printing.h"

static bool needs_apostrophe(const char *text) {
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r", *text);
}

/* Other separators than ours are quoted too, so that no reader takes them for the file's own. */
static bool needs_quotes(const char *text) {
    size_t length = strlen(text);
    return length == 0 || strpbrk(text, ",;\t\"\r\n") || text[0] == ' ' || text[length - 1] == ' ';
}

void chd_csv_text(FILE *stream, const char *text) {
    const char *quote = needs_quotes(text) ? "\"" : "";
    fputs(quote, stream);
    if (needs_apostrophe(text)) {
        fputc('\'', stream);
    }
    for (; *text; text++) {
        if (*text == '"') {
            fputc('"', stream);
        }
        fputc(*text, stream);
    }
    fputs(quote, stream);
}

void chd_csv_number(FILE *stream, double number) {
    char digits[CHD_NUMBER_SIZE];
    if (isfinite(number)) {
        fputs(chd_exact_digits(number, digits), stream);
    } else {
        fputs(isnan(number) ? "NA" : number > 0 ? "Inf" : "-Inf", stream);
    }
}
