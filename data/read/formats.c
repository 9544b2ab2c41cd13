#include "data/read/formats.h"

#include <string.h>

#include "base/characters.h"

typedef struct signature {
    const char *bytes;
    size_t size, offset;
    bool needs_nul; /* in the file, since a header could start with these bytes too */
    const char *format, *cure;
} signature;

#define BYTES(literal) literal, sizeof(literal) - 1
#define BY_COMMAND(endings)                                                                        \
    "the chordata command reads data from one that is whole, not compressed and named " endings    \
    "; otherwise save it as CSV"

static const char save_sheet[] = "save the sheet as CSV in UTF-8",
                  from_r[] = "load it in R and write the table with write.csv()",
                  from_python[] = "load it in R or Python and write the table as CSV",
                  unpack[] = "unpack it first, or compress it with gzip",
                  convert[] = "save the table as CSV, with the variables' names in its first line";

static const signature signatures[] = {
    {BYTES("mimetypeapplication/vnd.oasis"), 30, true, "an OpenDocument file (ods)", save_sheet},
    {BYTES("PK\3\4"), 0, false, "an Excel workbook (xlsx) or another zip archive",
     "save the sheet as CSV in UTF-8, or unpack the archive"},
    {BYTES("\xd0\xcf\x11\xe0"), 0, false, "an Excel workbook (xls)", save_sheet},
    {BYTES("$FL2"), 0, true, "an SPSS file", BY_COMMAND("*.sav")},
    {BYTES("$FL3"), 0, true, "an SPSS file", BY_COMMAND("*.zsav")},
    {BYTES("ASCII SPSS PORT"), 40, false, "an SPSS portable file", BY_COMMAND("*.por")},
    {BYTES("<stata_dta>"), 0, false, "a Stata file", BY_COMMAND("*.dta")},
    {BYTES("\2\1\0"), 1, false, "a Stata file", BY_COMMAND("*.dta")},
    {BYTES("\xc2\xea\x81\x60"), 12, true, "a SAS file", BY_COMMAND("*.sas7bdat")},
    {BYTES("HEADER RECORD*******LIB"), 0, false, "a SAS transport file", BY_COMMAND("*.xpt")},
    {BYTES("X\n\0\0\0"), 0, false, "an R object (rds)", from_r},
    {BYTES("RDX"), 0, true, "an R workspace (RData)", from_r},
    {BYTES("PAR1\x15"), 0, false, "a Parquet file", from_python},
    {BYTES("ARROW1\0"), 0, false, "an Arrow or Feather file", from_python},
    {BYTES("\x89HDF"), 0, false, "an HDF5 file", from_python},
    {BYTES("\x93NUMPY"), 0, false, "a NumPy array (npy)", from_python},
    {BYTES("\x80\4\x95"), 0, false, "a Python pickle", from_python},
    {BYTES("\x80\5\x95"), 0, false, "a Python pickle", from_python},
    {BYTES("MATLAB "), 0, true, "a MATLAB file (mat)", "write the table with writetable()"},
    {BYTES("SQLite format 3\0"), 0, false, "an SQLite database", convert},
    {BYTES("1AY&SY"), 4, false, "compressed with bzip2", unpack},
    {BYTES("\3757zXZ"), 0, false, "compressed with xz", unpack},
    {BYTES("\x28\xb5\x2f\xfd"), 0, false, "compressed with zstd", unpack},
    {BYTES("7z\xbc\xaf"), 0, false, "a 7-Zip archive", unpack},
    {BYTES("ustar"), 257, true, "a tar archive", "unpack it first"},
    {BYTES("%PDF-"), 0, false, "a PDF document", convert},
    {BYTES("%%MatrixMarket"), 0, false, "a Matrix Market file", from_python},
};

/* What a text starts with, after any spaces and lines of % comments, in lower case. */
static const struct {
    const char *start, *format;
} openings[] = {
    {"@relation ", "a Weka file (ARFF)"},
    {"<?xml", "an XML document"},
    {"<!doctype", "a web page (HTML)"},
    {"<html", "a web page (HTML)"},
    {"<table", "a web page (HTML)"},
    {"{\"", "JSON"},
    {"[{", "JSON"},
    {"{\n", "JSON"},
    {"{\r", "JSON"},
    {"[\n", "JSON"},
    {"[\r", "JSON"},
};

static bool opens_with(const char *at, const char *end, const char *start) {
    for (; at < end && *start && chd_lower(*at) == *start; at++) {
        start++;
    }
    return !*start;
}

static const char *text_format(const char *at, const char *end) {
    bool is_comment = false;
    for (; at < end && (is_comment || *at == '%' || (*at && strchr(" \t\r\n", *at))); at++) {
        is_comment = *at == '%' || (is_comment && *at != '\n' && *at != '\r');
    }
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        if (opens_with(at, end, openings[i].start)) {
            return openings[i].format;
        }
    }
    return NULL;
}

chd_status chd_refuse_other_formats(chd_reporter *reporter, const char *name, const char *bytes,
                                    size_t size) {
    const char *format = NULL, *cure = convert;
    for (size_t i = 0; !format && i < sizeof signatures / sizeof *signatures; i++) {
        const signature *known = &signatures[i];
        if (size >= known->offset + known->size &&
            memcmp(bytes + known->offset, known->bytes, known->size) == 0 &&
            (!known->needs_nul || memchr(bytes, 0, size))) {
            format = known->format;
            cure = known->cure;
        }
    }
    format = format ? format : text_format(bytes, bytes + size);
    return format ? CHD_FAIL(reporter, CHD_ERROR_DATA, "%s is %s, not a table of text; %s", name,
                             format, cure)
                  : CHD_OK;
}
