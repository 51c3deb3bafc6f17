// Giving a YAML file a new value without disturbing the rest of its text.
#include "frontend/edit/yaml_rewrite.h"
#include "testsuite/support/program.h"
#include "testsuite/support/random.h"

static json_t *value_of(const char *text) {
    Document *document = document_parse("x.yml", (const uint8_t *)text, strlen(text), &test_error);
    expect_success(document);
    json_t *value = yaml_to_json(document_root(document));
    document_free(document);
    return value;
}

static char *rewrite(const char *text, const json_t *wanted) {
    char *result = yaml_rewrite("x.yml", text, wanted, &test_error);
    ck_assert_msg(result, "%s\nfrom:\n%.1500s\nto: %.1500s", test_error.message, text, json_dumps(wanted, 0));
    return result;
}

// Each is a text and what it must become when it is given the value that the second has, or the third if
// there is one.
static const char *const changes[][3] = {
    {"# head\na:   1  # one\nb: 2\n", "# head\na:   7  # one\nb: 2\n"},
    {"\xEF\xBB\xBF# caf\xC3\xA9\r\na: \xE2\x82\xAC\r\nb: 2",
     "\xEF\xBB\xBF# caf\xC3\xA9\r\na: \xE2\x82\xAC\r\nb: 3\r\nc: 4"},
    {"c:\r  A: 1\r\r  B: 2\r", "c:\r  A: 1\r\r  B: 2\r\r  C: 3\r"},
    {"c:\n    # about A\n    A: 1 # a\n\n    # about B\n    B: 2\n", "c:\n    # about B\n    B: 2\n"},
    {"c:\n  A: 1\n\n  # Part two\n\n  B: 2\n\n  C: 3\n", "c:\n  A: 1\n\n  # Part two\n\n  C: 3\n"},
    {"c:\n  A: 1\n\n  B: 2\n\n# end\nd: 1\n", "c:\n  A: 1\n\n  B: 2\n\n  C:\n    m: x\n\n# end\nd: 1\n"},
    {"c:\n  # about A\n  A: {m: 1} # a\n  B: 2\n", "c:\n  # about A\n  Z: {m: 1} # a\n  B: 2\n"},
    {"s:\n- a # 1\n# two\n- b\n- c\n", "s:\n# two\n- b\n- a # 1\n- c\n"},
    {"s:\n  - k: 1\n    l: 2\n", "s:\n  - l: 2\n"},
    {"s: [ a,b , c ]\nm: {a: 1}\n", "s: [ a , c ]\nm: {a: 1, b: \"x, y\"}\n"},
    {"c:\n  Jump: jump.wav # hop\n", "c:\n  Jump: {media: jump.wav, fader: 50%} # hop\n"},
    {"c: {}\n", "c:\n  A:\n    steps:\n      - play\n      - wait: 1s\n"},
    {"a:\nb: |\n  text\n  # not a comment\n\nc: 1\n", "a: 1\nb: \"# x: y\"\n\nc: 1\n"},
    {"a: &s [x, y]\nb: *s\n", "a: &s [x, z]\nb: *s\n", "a: [x, z]\nb: [x, y]"},
    {"a: &s [x, y]\nb: *s\n", "a: &s [x, y]\nb: [x]\n"},
    {"a: &s [x, y]\nb: *s\n", "b: [x, y]\n"},
    {"a: &s {x: 1, y: 2}\nb:\n  <<: *s\n", "a: &s {x: 1, y: 2}\nb:\n  <<: *s\n  y: 3\n"},
    {"a: &s {x: 1, y: 2}\nb:\n  <<: *s\n  z: 3\n", "a: &s {x: 1, y: 2}\nb:\n  z: 3\n  x: 1\n"},
    {"s: [a: 1, b]\n", "s: [{a: 1, c: 2}, b]\n"},
};

LOOP_TEST(a_change_touches_only_its_own_text, 0, COUNT_OF(changes)) {
    json_t *wanted = value_of(changes[_i][changes[_i][2] ? 2 : 1]);
    char *result = kept(rewrite(changes[_i][0], wanted));
    ck_assert_str_eq(result, changes[_i][1]);
    json_decref(wanted);
}

TEST(the_demo_keeps_every_byte) {
    const char *text = folder_read_text(SOURCE_DIR "/engine/demo/demo.yml");
    json_t *value = value_of(text);
    char *result = kept(rewrite(text, value));
    ck_assert(!strcmp(result, text));
    json_decref(value);
}

static uint64_t seed;

static size_t below(size_t count) {
    return random_below(&seed, count);
}

static const char *random_text(void) {
    static const char *const texts[] = {"a",
                                        "50%",
                                        "-3dB",
                                        "$x > 1",
                                        "1:0",
                                        "",
                                        " x ",
                                        "# no",
                                        "a, b]",
                                        "\"q\\",
                                        "two\nlines",
                                        "caf\xC3\xA9 \xF0\x9F\x8E\xB5",
                                        "\xC2\xA0\xC2\x85\xE2\x80\xA8",
                                        "- x",
                                        "*a",
                                        "---",
                                        "\xE2\x80\x9Cq"};
    return texts[below(COUNT_OF(texts))];
}

static json_t *random_value(unsigned depth) {
    size_t kind = depth ? below(3) : 0;
    json_t *value = kind == 0 ? json_string(random_text()) : kind == 1 ? json_array() : json_object();
    for (size_t count = kind ? below(4) : 0; count--;)
        ck_assert(!(kind == 1 ? json_array_append_new(value, random_value(depth - 1))
                              : json_object_set_new(value, random_text(), random_value(depth - 1))));
    return value;
}

// Goes down to some entry, and replaces, removes or moves it, or adds another beside it.
static void change_at_random(json_t *value) {
    size_t count = json_array_size(value) + json_object_size(value), index = count ? below(count) : 0,
           how = below(4);
    void *iterator = json_object_iter(value);
    for (size_t i = 0; i < index; i++)
        iterator = json_object_iter_next(value, iterator);
    json_t *child = json_incref(iterator ? json_object_iter_value(iterator) : json_array_get(value, index));
    if (child && !json_is_string(child) && below(8)) {
        change_at_random(child);
    } else {
        if (child && how)
            ck_assert(!(iterator ? json_object_del(value, json_object_iter_key(iterator))
                                 : json_array_remove(value, index)));
        json_t *added = how == 1 ? NULL : how == 2 && child ? json_incref(child) : random_value(2);
        if (added && json_is_object(value))
            json_object_set_new(value, random_text(), added);
        else if (added)
            json_array_insert_new(value, below(json_array_size(value) + 1), added);
    }
    json_decref(child);
}

static const char awkward[] =
    "# head\r\n---\r\na:\r\n- - x # 1\r\n  - y\r\n\r\n# loose\r\n\r\n-\r\n  k: 'v'\r\n  l:\r\n"
    "b: [ # open\r\n  p, # p\r\n  {q: r,\r\n   s: t}, # q\r\n  u,\r\n  ]\r\n"
    "c: &c\r\n  d: >\r\n    folded\r\n\r\n  # last\r\n  e: &e long\r\n    text\r\nf: {<<: *c, g: *e}\r\n";

// yaml_rewrite() checks that its result has the wanted value, so it is enough that it never gives up.
LOOP_TEST(any_run_of_changes_can_be_written, 0, 8) {
    seed = _i;
    for (int round = 0; round < 25; round++) {
        char *text = text_copy(_i % 2 ? awkward : folder_read_text(SOURCE_DIR "/engine/demo/demo.yml"));
        for (int i = 0; i < 12; i++) {
            json_t *value = value_of(text);
            change_at_random(value);
            char *next = rewrite(text, value);
            free(text);
            json_decref(value);
            text = next;
        }
        free(text);
    }
}
