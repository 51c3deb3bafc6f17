// The debugger's video commands, on the scene that scene.c describes.
#include "testsuite/debug/patient.h"

#include <png.h>

enum { RED = 0x001F, GREEN = 0x03E0, BLUE = 0x7C00, WHITE = 0x7FFF, CLEAR = -1 };

static ProgramRun at_frame_5(const char *script) {
    return gbascope_with_input(script, "debug", (GUEST_DIR "/scene.elf"), "--at", "5:160:0");
}

static const char *transcript(const char *script) {
    return expect_status(at_frame_5(script), 0).out;
}

static int colour_in(const char *path, unsigned width, unsigned height, unsigned x, unsigned y) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, path));
    ck_assert(image.width == width && image.height == height);
    image.format = PNG_FORMAT_RGBA;
    uint8_t(*pixels)[4] = malloc(PNG_IMAGE_SIZE(image)), *pixel = pixels[y * width + x];
    ck_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    int colour = pixel[3] ? pixel[0] >> 3 | pixel[1] >> 3 << 5 | pixel[2] >> 3 << 10 : CLEAR;
    free(pixels);
    return colour;
}

TEST(a_background_pixel_names_each_part_and_its_writer) {
    EXPECT_IN_ORDER(
        transcript("pixel 120, 80\n"), "is 0x7FFF", "drawn at 4:80:526", "BG0, text, priority 1",
        "by load_tiles (scene.c:", "called from main", "BG0HOFS is 0", "written at 4:79:10",
        "by DMA0 from 0x03", "in scrolls, started in start_dma", "BG0VOFS is 0", "never written",
        "column 15, row 10, at 0x0600FA9E, is 0x2402: tile 2, palette bank 2, flipped horizontally",
        "by build_map", "tile 2, at 0x06000040", "this pixel is at 0x06000043", "written at 0:", "by DMA3",
        "in tile_art", "called from load_tiles", "background palette entry 35", "by set_colours");
}

TEST(a_raster_effect_is_taken_as_it_was_on_that_line) {
    EXPECT_IN_ORDER(transcript("pixel 0, 99\npixel 0, 100\n"), "BG0HOFS is 0", "column 0, row 12",
                    "BG0HOFS is 8", "written at 4:99:", "column 1, row 12");
}

TEST(a_blended_sprite_names_both_layers) {
    EXPECT_IN_ORDER(transcript("pixel 89, 39\n"), "is 0x01EF", "sprite 6, 16x16", "y 30, semi-transparent",
                    "by place_sprites", "x 80, affine matrix 0", "PA 1, PB 0, PC 0, PD 1",
                    "tile 8, priority 0", "tile 11, at 0x06010160", "by draw_hero", "sprite palette entry 20",
                    "alpha blending of 8/16 and 8/16", "BG0, text", "background palette entry 1,");
}

TEST(an_edit_is_the_debuggers_and_shows_only_after_the_beam) {
    EXPECT_IN_ORDER(transcript("goto 5:50:0\nset [0x05000000] = 0x7C000000\ngoto 5:120:0\n"
                               "pixel 0, 10\npixel 0, 60\npixel 0, 130\n"),
                    "is 0x03E0", "drawn at 5:10:", "by set_colours", "is 0x7C00",
                    "drawn at 5:60:", "by the debugger", "is 0x03E0", "drawn at 4:130:");
}

TEST(looking_leaves_the_console_as_it_was) {
    const char *text = transcript("hash\npixel 1, 1\nlayers obj to a.png\nhash\n");
    const char *first = strchr(strstr(text, "hash"), '\n');
    char *line = kept_format("%.*s", (int)strcspn(first + 1, "\n"), first + 1);
    EXPECT_IN_ORDER(text, line, "Pixel 1, 1", line);
}

TEST(the_state_is_listed_as_text) {
    EXPECT_IN_ORDER(
        transcript("layers\nsprites\nsprites line 60\ntiles\ntiles 0, 2\nmap bg0\npalette\n"), "Mode 0",
        "BG0  text, priority 1, 256x256, 4 bits a pixel, tiles at 0x06000000, map at 0x0600F800", "BG1  off",
        "OBJ  sprites, 1D mapping", "5   40   30  16x16     8        0      16  palette bank 1",
        "42  palette bank 1, affine matrix 0", "Line 30, the fullest, has 2 sprites, for 72 of its 1,232",
        "Line 60 has 0 sprites", "Block 0", "2 of 512 are not blank", "Block 4", "4 of 512",
        " 2 2 2 2 3 3 3 3", " 10: 0001", "0001 2402 0001", "BG   0: 0000 03E0",
        "OBJ  1: 0000 0000 0000 0000 001F");
}

TEST(the_state_is_drawn_as_png_files) {
    transcript(
        "layers bg0 to bg0.png\nlayers OBJ to 'the sprites.png'\nsprites to all.png\nsprites 5 to one.png\n"
        "tiles 0 to tiles.png\nmap 0 to map.png\npalette to palette.png\n");
    ck_assert_int_eq(colour_in("bg0.png", 240, 160, 45, 35), GREEN);
    ck_assert_int_eq(colour_in("the sprites.png", 240, 160, 85, 35), RED);
    ck_assert_int_eq(colour_in("the sprites.png", 240, 160, 0, 0), CLEAR);
    ck_assert_int_eq(colour_in("all.png", 1024, 512, 5 * 64, 0), RED);
    ck_assert_int_eq(colour_in("all.png", 1024, 512, 0, 0), CLEAR);
    ck_assert_int_eq(colour_in("one.png", 16, 16, 15, 15), RED);
    ck_assert_int_eq(colour_in("tiles.png", 256, 128, 16, 0), BLUE);
    ck_assert_int_eq(colour_in("map.png", 256, 256, 120, 80), WHITE);
    ck_assert_int_eq(colour_in("palette.png", 128, 256, 2 * 8, 2 * 8), BLUE);
}

TEST(a_wrong_request_says_what_is_wrong) {
    static const char *const cases[][2] = {{"pixel 240, 0", "not from 0 to 239"},
                                           {"pixel 3", "X, Y"},
                                           {"layers bg7", "BG0 to BG3 or OBJ"},
                                           {"map", "BG [to FILE]"},
                                           {"tiles 4, 512", "not from 0 to 511"},
                                           {"sprites 1 to", "to FILE"},
                                           {"goto 0:1:0\npixel 0, 159", "has not reached"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_complaint(at_frame_5(cases[i][0]), 2, cases[i][1]);
    expect_text(transcript("ti\n"), "TM0");
}
