#include "testsuite/support/program.h"

#include "base/document.h"

static Document *parse(const char *text) {
    return document_parse("dir/a.yml", (const uint8_t *)text, strlen(text), &test_error);
}

static const Node *root_of(const char *text) {
    return document_root(kept(parse(text)));
}

static void expect_rejection(const char *text, const char *message) {
    ck_assert_ptr_null(parse(text));
    expect_text(test_error.message, message);
}

TEST(values_know_their_file_and_line) {
    const Node *root =
        root_of("\xEF\xBB\xBF# note\r\ncount: -0x10\r\nloud: Yes\r\nfile: sub\\b.wav\r\nrate: fast\r\n");
    int64_t count = 0, absent = 7;
    bool loud = false;
    char *path = NULL;
    ck_assert(node_integer(node_find(root, "count"), "count", -99, 99, &count, &test_error) && count == -16);
    ck_assert(node_integer(node_find(root, "absent"), "absent", 0, 1, &absent, &test_error) && absent == 7);
    ck_assert(node_boolean(node_find(root, "loud"), "loud", &loud, &test_error) && loud);
    expect_success(node_path(node_find(root, "file"), "file", &path, &test_error));
    ck_assert_str_eq(path, "dir/sub/b.wav");
    ck_assert(!node_integer(node_find(root, "rate"), "rate", 1, 9, &count, &test_error));
    ck_assert_str_eq(test_error.message, "dir/a.yml:5: rate must be a whole number from 1 to 9, not 'fast'");
    ck_assert(!node_check_keys(root, "a sheet", (const char *[]){"count", "load", "file", "rate", NULL},
                               &test_error));
    ck_assert_str_eq(test_error.message, "dir/a.yml:3: unknown key 'loud' in a sheet; did you mean 'load'?");
    free(path);
}

TEST(a_merge_supplies_only_the_missing_keys) {
    const Node *own =
        node_find(root_of("base: &b {x: 1, y: 2}\nown: {y: 3, <<: [*b, {x: 4, z: 5}]}\n"), "own");
    ck_assert_uint_eq(own->count, 3);
    ck_assert_str_eq(node_find(own, "x")->text, "1");
    ck_assert_str_eq(node_find(own, "y")->text, "3");
    ck_assert_str_eq(node_find(own, "z")->text, "5");
}

TEST(quotes_that_an_editor_made_curly_are_refused) {
    expect_rejection("a: 1\nb: “Callback:Flash”\n", "a.yml:2: text begins with a curly quote");
    expect_rejection("{‘2:0’: x}", "a.yml:1: text begins with a curly quote");
    ck_assert_str_eq(node_find(root_of("a: it’s “loud”\nb: '“loud”'\n"), "b")->text, "“loud”");
}

TEST(no_break_spaces_from_a_web_page_are_spaces) {
    ck_assert_str_eq(
        node_find(node_find(root_of("a:\n\xC2\xA0\xC2\xA0x:\xC2\xA0y\xC2\xA0z\n"), "a"), "x")->text,
        "y\xC2\xA0z");
}

TEST(directives_are_limited) {
    TextBuilder builder;
    text_begin(&builder);
    for (int i = 0; i <= DOCUMENT_MAX_DIRECTIVES; i++)
        fprintf(builder.stream, "%%TAG !t%d! x\n", i);
    char *text = kept(text_end(&builder));
    expect_rejection(text, "over the limit of 100 %TAG directives");
}

static const char *const mistakes[][2] = {
    {"", "dir/a.yml: is empty"},
    {"# only this\n", "dir/a.yml: is empty"},
    {"a: 1\nb: 2\na: 3\n", "a.yml:3: 'a' is given twice"},
    {"a:\n\tb: 1\n", "a.yml:2: YAML is indented with spaces"},
    {"```yaml\na: 1\n```\n", "a.yml:1: this line is a code fence"},
    {"a: 1\nb: caf\xE9\n", "a.yml:2: this is not plain text in UTF-8"},
    {"a: {b: 1\nc: 2\n", "from line 1"},
    {"a: 1\n---\nb: 2\n", "a.yml:2: a second document"},
    {"a: &loop [*loop]\n", "a.yml:1: no anchor '&loop'"},
    {"[1]: 2\n", "a key must be plain text"},
    {"a: \"b\\0c\"\n", "a.yml:1: text cannot hold a zero character"},
};

LOOP_TEST(a_mistake_names_its_line, 0, COUNT_OF(mistakes)) {
    expect_rejection(mistakes[_i][0], mistakes[_i][1]);
}

TEST(nesting_is_limited) {
    char text[2 * (DOCUMENT_MAX_DEPTH + 1) + 1] = "";
    memset(text, '[', DOCUMENT_MAX_DEPTH + 1);
    memset(text + DOCUMENT_MAX_DEPTH + 1, ']', DOCUMENT_MAX_DEPTH + 1);
    expect_rejection(text, "over the limit of 32 levels");
    text[sizeof text - 2] = '\0';
    ck_assert_ptr_nonnull(root_of(text + 1));
}

TEST(aliases_cannot_multiply_without_limit) {
    TextBuilder builder;
    fputs("- &0 [a, a]\n", text_begin(&builder));
    for (int level = 1; level < 30; level++)
        fprintf(builder.stream, "- &%d [*%d, *%d]\n", level, level - 1, level - 1);
    char *text = kept(text_end(&builder));
    expect_rejection(text, "with aliases expanded");
}
