/* SPSS, Stata and SAS files from ReadStat's writer must give what the same data give as text. */
#include <readstat.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    ROWS = 120,
    REFUSED = 9
};

typedef readstat_error_t begin_writing(readstat_writer_t *writer, void *user, long rows);

static const char *const regions[] = {"south", "north", "west"}, *const moods[] = {"gloomy", "calm",
                                                                                   "bright"};

typedef struct person {
    double income, spending;
    int region, mood;
} person;

static person person_at(int i) {
    double wave = (i * 37 % 41) / 8.0, ripple = (i * 53 % 29) / 16.0;
    int mood = i % 17 == 5 ? REFUSED : (int)((wave + ripple) / 2.3) % 3;
    return (person){wave + i * 7 % 3, wave + ripple, i * 7 % 3, mood};
}

static ssize_t write_bytes(const void *bytes, size_t size, void *file) {
    return (ssize_t)fwrite(bytes, 1, size, file);
}

static readstat_label_set_t *add_labels(readstat_writer_t *writer, const char *name,
                                        const char *const *texts, bool is_stata) {
    readstat_label_set_t *set =
        readstat_add_label_set(writer, is_stata ? READSTAT_TYPE_INT32 : READSTAT_TYPE_DOUBLE, name);
    for (int k = 0; k < 3; k++) {
        is_stata ? readstat_label_int32_value(set, k, texts[k])
                 : readstat_label_double_value(set, k, texts[k]);
    }
    return set;
}

static const char *write_file(const char *name, begin_writing *begin, bool is_weighted) {
    static const char *const names[] = {"income", "spending", "region", "mood", "seen"};
    static const readstat_measure_t measures[] = {READSTAT_MEASURE_SCALE, READSTAT_MEASURE_SCALE,
                                                  READSTAT_MEASURE_NOMINAL,
                                                  READSTAT_MEASURE_ORDINAL, READSTAT_MEASURE_SCALE};
    bool is_spss = begin == readstat_begin_writing_sav,
         is_stata = begin == readstat_begin_writing_dta;
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    readstat_writer_t *writer = readstat_writer_init();
    require(file && writer);
    readstat_set_data_writer(writer, write_bytes);
    readstat_variable_t *variables[5];
    for (int j = 0; j < 5; j++) {
        variables[j] = readstat_add_variable(writer, names[j], READSTAT_TYPE_DOUBLE, 8);
        readstat_variable_set_measure(variables[j], measures[j]);
    }
    readstat_variable_set_format(variables[4], is_stata ? "%td" : is_spss ? "DATE11" : "DATE");
    if (is_spss || is_stata) {
        readstat_variable_set_label_set(variables[2], add_labels(writer, "r", regions, is_stata));
        readstat_variable_set_label_set(variables[3], add_labels(writer, "m", moods, is_stata));
    }
    if (is_spss) {
        readstat_variable_add_missing_double_range(variables[3], 8, REFUSED);
    }
    if (is_weighted) {
        readstat_writer_set_fweight_variable(writer, variables[1]);
    }
    require(begin(writer, file, ROWS) == READSTAT_OK);
    for (int i = 0; i < ROWS; i++) {
        person one = person_at(i);
        double values[] = {one.income, one.spending, one.region, one.mood, 20000 + i * 13 % 50};
        require(readstat_begin_row(writer) == READSTAT_OK);
        for (int j = 0; j < 5; j++) {
            require((j == 3 && one.mood == REFUSED && !is_spss
                         ? readstat_insert_tagged_missing_value(writer, variables[j],
                                                                is_stata ? 'r' : 'R')
                         : readstat_insert_double_value(writer, variables[j], values[j])) ==
                    READSTAT_OK);
        }
        require(readstat_end_row(writer) == READSTAT_OK);
    }
    require(readstat_end_writing(writer) == READSTAT_OK && fclose(file) == 0);
    readstat_writer_free(writer);
    return path;
}

static const char *write_text(bool has_labels) {
    const char *path = scratch_path("people.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fputs("income,spending,region,mood\n", file);
    for (int i = 0; i < ROWS; i++) {
        person one = person_at(i);
        const char *const codes[] = {"0", "1", "2"};
        fprintf(file, "%.17g,%.17g,%s,%s\n", one.income, one.spending,
                (has_labels ? regions : codes)[one.region],
                one.mood == REFUSED ? "" : (has_labels ? moods : codes)[one.mood]);
    }
    require(fclose(file) == 0);
    return path;
}

#define SCORE(...)                                                                                 \
    run_chordata("score", "--graph", "[income spending][spending mood][region income]",            \
                 "--missing", "drop", __VA_ARGS__)

/* All of the summary but its first line, which names the file. */
static void assert_same_summary(command_run run, command_run text) {
    assert_int_equal(run.status, 0);
    assert_int_equal(text.status, 0);
    assert_string_equal(strchr(run.out, '\n'), strchr(text.out, '\n'));
}

static void spss_gives_its_levels_labels_and_missing_codes(void **state) {
    (void)state;
    command_run run = SCORE(write_file("people.sav", readstat_begin_writing_sav, false));
    assert_same_summary(run, SCORE(write_text(true), "--levels", "mood=gloomy,calm,bright"));
    assert_contains(run.out, "people.sav: 4 variables, 113 rows");
    assert_contains(run.err, "Left out 'seen': dates");
}

static void stata_gives_its_labels_and_missing_values(void **state) {
    (void)state;
    const char *path = write_file("people.DTA", readstat_begin_writing_dta, false);
    assert_same_summary(SCORE(path), SCORE(write_text(true)));
    assert_same_summary(SCORE(path, "--type", "gaussian"),
                        SCORE(write_text(false), "--type", "gaussian"));
    assert_same_summary(SCORE(path, "--type", "mood=ordinal"),
                        SCORE(write_text(true), "--levels", "mood=gloomy,calm,bright"));
    assert_contains(SCORE(path, "--type", "seen=gaussian").out, "5 variables");
}

static void sas_gives_its_numbers(void **state) {
    (void)state;
    command_run text = SCORE(write_text(false));
    assert_same_summary(
        SCORE(write_file("people.sas7bdat", readstat_begin_writing_sas7bdat, false)), text);
    assert_same_summary(SCORE(write_file("people.xpt", readstat_begin_writing_xport, false)), text);
}

static void predict_reads_them_too(void **state) {
    (void)state;
    const char *path = write_file("people.sav", readstat_begin_writing_sav, false);
    const char *model = scratch_path("model.json");
    assert_int_equal(SCORE(path, "--model", model).status, 0);
    command_run run =
        run_chordata("predict", model, path, "--target", "region", "--predictions", "-");
    command_run text = run_chordata("predict", model, write_text(true), "--target", "region",
                                    "--predictions", "-");
    assert_contains(run.out, "north");
    assert_string_equal(run.out, text.out);
}

static void a_declared_weight_is_not_taken_for_a_variable(void **state) {
    (void)state;
    const char *path = write_file("weighted.sav", readstat_begin_writing_sav, true);
    command_run run = run_chordata("score", path, "--graph", "[]");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "--weights spending");
    assert_contains(run_chordata("score", path, "--graph", "[]", "--weights", "spending").out,
                    "3 variables");
}

static void damaged_and_misnamed_files_are_told_apart(void **state) {
    (void)state;
    const char *path = write_file("cut.sav", readstat_begin_writing_sav, false);
    require(truncate(path, 3000) == 0);
    command_run run = SCORE(path);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "cannot read the SPSS file");
    assert_contains(SCORE(write_file("spss.csv", readstat_begin_writing_sav, false)).err,
                    "is an SPSS file");
    assert_contains(SCORE(write_file("stata.csv", readstat_begin_writing_dta, false)).err,
                    "is a Stata file");
    assert_contains(SCORE(write_file("sas.csv", readstat_begin_writing_sas7bdat, false)).err,
                    "is a SAS file");
    assert_int_equal(SCORE(scratch_file("text.dta", file_text(write_text(true)))).status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spss_gives_its_levels_labels_and_missing_codes),
        cmocka_unit_test(stata_gives_its_labels_and_missing_values),
        cmocka_unit_test(sas_gives_its_numbers),
        cmocka_unit_test(predict_reads_them_too),
        cmocka_unit_test(a_declared_weight_is_not_taken_for_a_variable),
        cmocka_unit_test(damaged_and_misnamed_files_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
