#include "bench/kit/rscript.h"

#include "bench/kit/files.h"
#include "bench/kit/library.h"
#include "bench/kit/process.h"

enum {
    START_LIMIT = 60 /* seconds */
};

words r_command(const char *name, const char *text) {
    const char *path = scratch_path(text_of("%s.R", name));
    FILE *file = open_file(path, "w");
    fputs(text, file);
    close_file(file, path);
    return with_word(split("Rscript", " "), path);
}

bool r_has_package(const char *package) {
    static words answers; /* PACKAGE=yes or PACKAGE=no */
    if (!value_of(answers, package)) {
        const char *test = text_of("stopifnot(nzchar(system.file(package='%s')))", package);
        ending end = run_program(with_word(split("Rscript -e", " "), test), NULL, START_LIMIT);
        answers = with_word(answers, text_of("%s=%s", package, end.failure ? "no" : "yes"));
    }
    return same(value_of(answers, package), "yes");
}
