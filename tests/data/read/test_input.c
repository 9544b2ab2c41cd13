/* Bytes that must not be lost, and waits that must end. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "tests/support/reading.h"

static void add_member(const char *path, const char *text) {
    gzFile file = gzopen(path, "ab");
    require(file && gzputs(file, text) >= 0 && gzclose(file) == Z_OK);
}

static void add_bytes(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "ab");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void gzip_members_are_read_in_turn(void **state) {
    (void)state;
    const char *path = scratch_path("members.gz");
    add_member(path, "a\n1\n");
    add_member(path, "");
    add_member(path, "4\n2.5\n");
    assert_string_equal(reading_shown(reading_of_file(path, "")), "a: 1 4 2.5");
}

static void anything_else_after_a_member_is_an_error_in_every_reader(void **state) {
    (void)state;
    static const char *const tails[] = {"7\n8\n", "\n", "\x1f", "\x1f\x8b", "\x1f\x8c\x08 damaged"};
    for (size_t i = 0; i < sizeof tails / sizeof *tails; i++) {
        const char *path = scratch_file("tail.gz", "");
        add_member(path, "from,to\na,b\nb,a\na,b\n");
        add_bytes(path, tails[i], strlen(tails[i]));
        assert_int_equal(reading_of_file(path, "")->status, CHD_ERROR_IO);
        assert_int_equal(reading_of_file(path, "matrix=9")->status, CHD_ERROR_IO);
        assert_contains(reading_of_file(path, "encoding=latin1")->said, "other bytes follow");
        reading *plain = reading_of_text("a,b\n1,2\n4,1\n2,7\n5,3\n", "");
        chd_result *result = NULL;
        chd_model *model = NULL;
        require(chd_set(plain->context, "graph", path) == CHD_OK);
        assert_int_equal(chd_score(plain->context, plain->data, &result), CHD_ERROR_IO);
        assert_int_equal(chd_model_read(plain->context, path, &model), CHD_ERROR_IO);
    }
}

static void a_decoder_gives_up_its_last_letter(void **state) {
    (void)state;
    reading *result = reading_of_text("a\nyes\nno\nyes\nno", "encoding=windows-1258");
    if (result->status == CHD_ERROR_OPTION) {
        skip();
    }
    assert_string_equal(reading_shown(result), "a: <yes> <no> <yes> <no>");
}

static bool stop_at_second_call(void *calls, const char *stage, double done, double best) {
    (void)stage, (void)done, (void)best;
    return ++*(int *)calls < 2;
}

static void a_stalled_fifo_can_be_cancelled(void **state) {
    (void)state;
    const char *path = scratch_path("fifo");
    chd_context *context = chd_context_new();
    require(context && mkfifo(path, 0600) == 0);
    for (int has_writer = 0; has_writer < 2; has_writer++) {
        int calls = 0, writer = has_writer ? open(path, O_RDWR) : -1;
        require(!has_writer || write(writer, "a,b\n1,2\n", 8) == 8);
        chd_on_progress(context, stop_at_second_call, &calls);
        chd_data *data = NULL;
        assert_int_equal(chd_data_read(context, path, &data), CHD_ERROR_CANCELLED);
        require(!has_writer || close(writer) == 0);
    }
    chd_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gzip_members_are_read_in_turn),
        cmocka_unit_test(anything_else_after_a_member_is_an_error_in_every_reader),
        cmocka_unit_test(a_decoder_gives_up_its_last_letter),
        cmocka_unit_test(a_stalled_fifo_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
