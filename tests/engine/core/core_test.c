#include "engine/object/fixture.h"

#include "core/map.h"

#include <sys/resource.h>

#include <fcntl.h>
#include <signal.h>

TEST(a_map_agrees_with_an_array_through_random_puts_and_removals) {
    enum {
        KEYS = 300
    };
    char marks[KEYS];
    void *expected[KEYS] = {0};
    ke_map map = {0};
    uint32_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        int key = (int)(random_unit(&seed) * KEYS), other = (int)(random_unit(&seed) * KEYS);
        expected[key] = random_unit(&seed) < 0.5f ? &marks[key] : NULL;
        ke_map_put(&map, (uint64_t)key << 32, expected[key]);
        assert_ptr_equal(ke_map_get(&map, (uint64_t)other << 32), expected[other]);
    }
    ke_map_free(&map);
}

TEST(every_float_reads_back_to_the_same_bits) {
    uint32_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        random_unit(&seed);
        float value;
        memcpy(&value, &seed, sizeof value);
        if (isfinite(value)) {
            ke_text text = {0};
            ke_text_add_float(&text, value);
            double back = 0;
            assert_int_equal(ke_read_number(ke_span_of(text.chars), &back), text.length);
            assert_true((float)back == value);
            assert_true(back == strtod(text.chars, NULL));
            ke_text_free(&text);
        }
    }
}

TEST(numbers_are_written_short) {
    ke_text text = {0};
    const float values[] = {0.1f, 1.6f, 1000000, -4944, 1e-7f};
    for (int i = 0; i < KE_COUNT(values); i++) {
        ke_text_add_float(&text, values[i]);
        ke_text_add_char(&text, ' ');
    }
    assert_string_equal(text.chars, "0.1 1.6 1000000 -4944 1e-07 ");
    ke_text_free(&text);
}

TEST(the_nearest_name_is_near_or_absent) {
    ke_nearest swapped = ke_nearest_to(ke_span_of("kfrictoin")),
               far = ke_nearest_to(ke_span_of("Hat"));
    const char *const names[] = {"KMass", "KFrictionTorque", "KFriction"};
    for (int i = 0; i < KE_COUNT(names); i++) {
        ke_nearest_offer(&swapped, names[i]);
        ke_nearest_offer(&far, names[i]);
    }
    assert_string_equal(ke_nearest_hint(&swapped), "; did you mean KFriction?");
    assert_string_equal(ke_nearest_hint(&far), "");
}

TEST(every_encoding_decodes_to_the_same_text_and_back) {
    for (ke_encoding encoding = KE_UTF8; encoding <= KE_UTF16_BE; encoding++) {
        const char *original = encoding == KE_LATIN1 ? "Tür=1\r\n" : "Tür=€\xf0\x9f\x9a\xaa\r\n";
        ke_text text = {0};
        ke_text_add(&text, original);
        ke_encode(&text, encoding);
        assert_int_equal(ke_decode(&text), encoding);
        assert_string_equal(text.chars, original);
        ke_text_free(&text);
    }
    ke_text unmarked = {0};
    ke_text_add_span(&unmarked, (ke_span){"A\0=\0\xfc\0", 6});
    ke_decode(&unmarked);
    assert_string_equal(unmarked.chars, "A=ü");
    ke_text_free(&unmarked);
}

FIXTURE_TEST(a_write_that_fails_leaves_the_old_file_whole) {
    const char *path = write_file(f, "map.t3d", "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    bool written = ke_write_file(path, "far too long", 12, &f->log);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(written);
    assert_said(f, "map.t3d: error: cannot write the file");
    ke_text text = {0};
    assert_true(ke_read_file(path, &text, NULL));
    assert_string_equal(text.chars, "old");
    ke_text_free(&text);
}

FIXTURE_TEST(writing_to_a_redirected_stream_adds_to_it) {
    int before = dup(STDERR_FILENO), file = open(write_file(f, "out", "a"), O_WRONLY | O_APPEND);
    dup2(file, STDERR_FILENO);
    bool written = ke_write_file(f->path, "b", 1, NULL);
    dup2(before, STDERR_FILENO);
    close(before);
    close(file);
    ke_text text = {0};
    assert_true(written && ke_read_file(f->path, &text, NULL));
    assert_string_equal(text.chars, "ab");
    ke_text_free(&text);
}

FIXTURE_TEST(a_file_past_the_limit_is_refused_unread) {
    const char *path = write_file(f, "huge.t3d", "");
    assert_int_equal(truncate(path, (off_t)KE_MAX_FILE_SIZE + 1), 0);
    assert_false(ke_read_file(path, &(ke_text){0}, &f->log));
    assert_said(f, "256 MB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array_through_random_puts_and_removals),
        cmocka_unit_test(every_float_reads_back_to_the_same_bits),
        cmocka_unit_test(numbers_are_written_short),
        cmocka_unit_test(the_nearest_name_is_near_or_absent),
        cmocka_unit_test(every_encoding_decodes_to_the_same_text_and_back),
        WITH_FIXTURE(a_write_that_fails_leaves_the_old_file_whole),
        WITH_FIXTURE(writing_to_a_redirected_stream_adds_to_it),
        WITH_FIXTURE(a_file_past_the_limit_is_refused_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
