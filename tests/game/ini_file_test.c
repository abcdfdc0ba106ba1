#include "game/scratch.h"
#include "ini_file.h"

typedef void edit(ke_text *file, const char *section, const char *key, const char *value);

static void expect(const char *before, edit *change, const char *value, const char *after) {
    write_file("a.ini", before);
    kg_ini_file file;
    require(kg_open_ini(&file, "a.ini", NULL));
    change(&file.text, "Some.Section", "Key", value);
    require(kg_save_ini(&file, NULL));
    kg_close_ini(&file);
    assert_string_equal(read_file("a.ini"), after);
}

TEST(only_the_value_that_counts_changes) {
    expect(
        "; mine\n[some.section]\nKey=1\n[Other]\nKey=2\n[Some.Section]\n;Key=3\n  KEY = 4 \nodd\n",
        ke_ini_set, "new",
        "; mine\n[some.section]\nKey=1\n[Other]\nKey=2\n[Some.Section]\n;Key=3\n  KEY = new "
        "\nodd\n");
    expect("[Some.Section]\nKey=\nNext=1", ke_ini_set, "new", "[Some.Section]\nKey=new\nNext=1");
    expect("[Some.Section]\nKey=old\n", ke_ini_set, "", "[Some.Section]\nKey=\n");
}

TEST(new_lines_go_in_their_section_with_the_files_line_ends_and_encoding) {
    expect("", ke_ini_set, "1", "[Some.Section]\nKey=1\n");
    expect("[A]\nB=1", ke_ini_set, "1", "[A]\nB=1\n\n[Some.Section]\nKey=1\n");
    expect("[Some.Section]", ke_ini_set, "1", "[Some.Section]\nKey=1");
    expect("; caf\xe9\r\n[Some.Section]\r\nA=1\r\n\r\n; of B\r\n[B]\r\n", ke_ini_set, "1",
           "; caf\xe9\r\n[Some.Section]\r\nA=1\r\nKey=1\r\n\r\n; of B\r\n[B]\r\n");
    expect("\xef\xbb\xbf[Some.Section]\nKey=1\n", ke_ini_add, "2",
           "\xef\xbb\xbf[Some.Section]\nKey=1\nKey=2\n");
}

TEST(removing_takes_only_the_lines_with_that_value) {
    expect("[Some.Section]\r\nKey=a\r\n Key=B\r\n;Key=b\r\nKey=b", ke_ini_remove, "b",
           "[Some.Section]\r\nKey=a\r\n;Key=b\r\n");
}

TEST(a_missing_file_is_empty_but_an_unreadable_one_is_refused) {
    kg_ini_file file;
    assert_true(kg_open_ini(&file, "new/folder/b.ini", NULL));
    ke_ini_set(&file.text, "A", "B", "C");
    assert_true(kg_save_ini(&file, NULL));
    kg_close_ini(&file);
    assert_string_equal(read_file("new/folder/b.ini"), "[A]\nB=C\n");
    assert_false(kg_open_ini(&file, "new/folder", NULL));
    kg_close_ini(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_value_that_counts_changes),
        cmocka_unit_test(new_lines_go_in_their_section_with_the_files_line_ends_and_encoding),
        cmocka_unit_test(removing_takes_only_the_lines_with_that_value),
        cmocka_unit_test(a_missing_file_is_empty_but_an_unreadable_one_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
