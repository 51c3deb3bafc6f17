#include "testsuite/support/program.h"

static void expect_owned(char *text, const char *expected) {
    ck_assert_str_eq(text, expected);
    free(text);
}

TEST(harmless_text_keeps_letters_and_spells_out_the_rest) {
    expect_owned(text_harmless("caf\xC3\xA9 \xF0\x9F\x8E\xB5"), "caf\xC3\xA9 \xF0\x9F\x8E\xB5");
    expect_owned(text_harmless("a\x1B[2J\n\x7F"), "a\\x1B[2J\\x0A\\x7F");
    expect_owned(text_harmless("\xE9t\xC3"), "\\xE9t\\xC3");
    expect_owned(text_harmless("\xC2\x9B"), "\\xC2\\x9B");                   // a one-character escape
    expect_owned(text_harmless("\xC0\xAF"), "\\xC0\\xAF");                   // an overlong slash
    expect_owned(text_harmless("\xED\xA0\x80"), "\\xED\\xA0\\x80");          // a surrogate
    expect_owned(text_harmless("\xEF\xBF\xBF"), "\\xEF\\xBF\\xBF");          // no character in XML
    expect_owned(text_harmless("\xF4\x90\x80\x80"), "\\xF4\\x90\\x80\\x80"); // past Unicode
}

static void fill_randomly(char *text, size_t length, unsigned *seed) {
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(rand_r(seed) % 2 ? rand_r(seed) % 255 + 1 : "'\\$ a\"`"[rand_r(seed) % 7]);
    text[length] = '\0';
}

TEST(any_bytes_become_text_that_json_accepts) {
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[13];
        fill_randomly(text, sizeof text - 1, &seed);
        char *harmless = text_harmless(text);
        json_t *string = json_string(harmless);
        ck_assert_ptr_nonnull(string);
        expect_owned(text_harmless(harmless), harmless);
        json_decref(string);
        free(harmless);
    }
}

TEST(a_shell_reads_back_any_word) {
    expect_owned(text_shell_word("build/game.elf"), "build/game.elf");
    expect_owned(text_shell_word("it's $HOME"), "'it'\\''s $HOME'");
    expect_owned(text_shell_word(""), "''");
    TextBuilder script, expected;
    fputs("printf '%s|'", text_begin(&script));
    text_begin(&expected);
    unsigned seed = 2;
    for (size_t round = 0; round < 500; round++) {
        char text[9];
        fill_randomly(text, round % sizeof text, &seed);
        char *word = kept(text_shell_word(text));
        fprintf(script.stream, " %s", word);
        fprintf(expected.stream, "%s|", text);
    }
    char *command = kept(text_end(&script));
    expect_owned(text_end(&expected), program_spawn(command, (const char *[]){"bash", NULL}).out);
}

TEST(text_loses_its_byte_order_mark_and_has_no_zero) {
    expect_owned(text_decode((const uint8_t *)"\xEF\xBB\xBFok", 5), "ok");
    ck_assert_ptr_null(text_decode((const uint8_t *)"o\0k", 3));
}

TEST(numbers_are_read_strictly) {
    uint64_t number;
    ck_assert(text_to_number("010", 10, &number) && number == 10);
    ck_assert(text_to_number("0XfF", 255, &number) && number == 255);
    static const char *const bad[] = {"",   "-1",    " 1",  "1 ",  "1k",
                                      "0x", "0x0x1", "1.0", "256", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!text_to_number(bad[i], 255, &number), "took '%s'", bad[i]);
    double real;
    ck_assert(text_to_real("12.5 %", "%", &real) && real == 12.5);
    ck_assert(!text_to_real("12,5%", "%", &real) && !text_to_real("nan", "", &real) &&
              !text_to_real("0x10", "", &real));
}

TEST(a_misspelling_gets_a_suggestion) {
    static const char *const choices[] = {"frames", "keys", "skip", NULL};
    expect_owned(text_suggest("Frmaes", choices), "; did you mean 'frames'?");
    expect_owned(text_suggest("colour", choices), "; expected frames, keys or skip");
}
