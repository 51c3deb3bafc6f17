#include "emu/cartridge/cartridge.h"
#include "emu/clock.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

enum { SAVE = 0x0E000000, EEPROM = 0x0DFFFF00, KB = 1024 };

static Cartridge cartridge;
static uint8_t image[CARTRIDGE_SAVE_MAX];

// The ID string ends the ROM, so a search that stops early or reads too far shows.
static void insert(const char *id) {
    static uint8_t rom[256];
    size_t length = strlen(id);
    memset(rom, 0, sizeof rom);
    memcpy(rom + 200, id, length + 1);
    cartridge_init(&cartridge, rom, 200 + length);
}

static size_t save_size(void) {
    size_t size;
    cartridge_save_data(&cartridge, &size);
    return size;
}

// Each access comes a second after the last, when no chip is busy any more.
static uint64_t now;

static void write_at(uint32_t offset, uint8_t value) {
    cartridge_write_save(&cartridge, now += GBA_CYCLES_PER_SECOND, SAVE + offset, value);
}

static void flash_command(uint32_t address, uint8_t command) {
    write_at(0x5555, 0xAA);
    write_at(0x2AAA, 0x55);
    write_at(address, command);
}

static void flash_command_then(uint8_t command, uint32_t address, uint8_t value) {
    flash_command(0x5555, command);
    write_at(address, value);
}

static unsigned read_at(uint32_t offset) {
    return cartridge_read_save(&cartridge, now += GBA_CYCLES_PER_SECOND, SAVE + offset);
}

TEST(the_id_string_gives_the_size_of_flash) {
    static const struct {
        const char *id;
        size_t size;
    } cases[] = {{"FLASH_V", 64 * KB},         {"FLASH512_V", 64 * KB},
                 {"FLASH1M_Vnnn", 128 * KB},   {"FLASH_V FLASH512_V", 64 * KB},
                 {"FLASH_V SRAM_V", 128 * KB}, {"FLASH_V SRAM_F_V103", 128 * KB},
                 {" FLASH_V", 128 * KB}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        insert(cases[index].id);
        ck_assert_uint_eq(read_at(0), 0xFF);
        ck_assert_uint_eq(save_size(), 0);
        flash_command_then(0xA0, 0, 1);
        ck_assert_uint_eq(save_size(), cases[index].size);
    }
}

TEST(without_an_id_the_first_write_chooses) {
    insert("");
    ck_assert(!cartridge_is_eeprom(&cartridge, EEPROM));
    write_at(5, 42);
    ck_assert_uint_eq(read_at(0x01008005), 42);
    insert("");
    flash_command_then(0xA0, 5, 42);
    ck_assert_uint_eq(read_at(5), 42);
    ck_assert_uint_eq(read_at(0x5555), 0xFF);
    insert("");
    cartridge_dma_begins(&cartridge, EEPROM, 10);
    ck_assert(!cartridge_is_eeprom(&cartridge, EEPROM));
    cartridge_dma_begins(&cartridge, EEPROM, 9);
    ck_assert(cartridge_is_eeprom(&cartridge, EEPROM));
}

LOOP_TEST(flash_identifies_programs_and_erases, 0, 2) {
    insert(_i ? "FLASH1M_V" : "FLASH512_V");
    flash_command(0x5555, 0x90);
    ck_assert_uint_eq(read_at(1) << 8 | read_at(0), _i ? 0x1362 : 0x1B32);
    flash_command(0x5555, 0xF0);
    write_at(0, 0);
    ck_assert_uint_eq(read_at(0), 0xFF);

    flash_command_then(0xA0, 0x1FFF, 0xF0);
    flash_command_then(0xA0, 0x1FFF, 0x3F);
    flash_command_then(0xA0, 0x2000, 2);
    ck_assert_uint_eq(read_at(0x1FFF), 0x30);
    flash_command(0x5555, 0x80);
    flash_command(0x1000, 0x30);
    ck_assert_uint_eq(read_at(0x1FFF), 0xFF);
    ck_assert_uint_eq(read_at(0x2000), 2);

    flash_command_then(0xB0, 0, 1);
    ck_assert_uint_eq(read_at(0x2000), _i ? 0xFF : 2);
    flash_command(0x5555, 0x80);
    flash_command(0x5555, 0x10);
    flash_command_then(0xB0, 0, 0);
    ck_assert_uint_eq(read_at(0x2000), 0xFF);
}

static void expect_busy(uint32_t cycles, uint8_t data) {
    unsigned first = cartridge_read_save(&cartridge, now + 1, SAVE + 0x1000);
    unsigned second = cartridge_read_save(&cartridge, now + cycles - 1, SAVE + 0x1000);
    ck_assert_uint_eq(first & 0x80, ~data & 0x80);
    ck_assert_uint_eq(first ^ second, 0x40);
    ck_assert_uint_eq(cartridge_read_save(&cartridge, now + cycles, SAVE + 0x1000), data);
}

TEST(flash_is_busy_while_it_writes_or_erases) {
    insert("FLASH1M_V");
    flash_command_then(0xA0, 0x1000, 0x12);
    expect_busy(234, 0x12); // 14 microseconds
    flash_command(0x5555, 0x80);
    flash_command(0x1000, 0x30);
    expect_busy(301989, 0xFF); // 18 milliseconds
    flash_command(0x5555, 0x80);
    flash_command(0x5555, 0x10);
    expect_busy(1174405, 0xFF); // 70 milliseconds
}

TEST(busy_flash_ignores_commands) {
    insert("FLASH_V");
    flash_command_then(0xA0, 0, 1);
    cartridge_write_save(&cartridge, now + 10, SAVE + 0x5555, 0xAA);
    cartridge_write_save(&cartridge, now + 20, SAVE + 0x2AAA, 0x55);
    cartridge_write_save(&cartridge, now + 30, SAVE + 0x5555, 0xA0);
    write_at(1, 2);
    ck_assert_uint_eq(read_at(0), 1);
    ck_assert_uint_eq(read_at(1), 0xFF);
}

static void send_bits(uint64_t bits, unsigned count) {
    while (count--)
        cartridge_write_eeprom(&cartridge, 0, 0xFFFE | bits >> count);
}

static uint64_t read_block(unsigned block, unsigned address_bits) {
    cartridge_dma_begins(&cartridge, EEPROM, address_bits + 3);
    send_bits((3 << address_bits | block) << 1, address_bits + 3);
    uint64_t data = 0;
    for (unsigned bit = 0; bit < 68; bit++)
        data = data << 1 | cartridge_read_eeprom(&cartridge, 0);
    return data;
}

LOOP_TEST(eeprom_is_sized_by_its_first_request, 0, 2) {
    unsigned address_bits = _i ? 14 : 6, block = _i ? 1023 : 63;
    insert("EEPROM_V");
    cartridge_dma_begins(&cartridge, EEPROM, address_bits + 67);
    send_bits(2 << address_bits | block, address_bits + 2);
    send_bits(0x0123456789ABCDEF, 64);
    send_bits(0, 1);
    ck_assert_uint_eq(cartridge_read_eeprom(&cartridge, 108367), 0);
    ck_assert_uint_eq(cartridge_read_eeprom(&cartridge, 108368), 1);
    ck_assert_uint_eq(read_block(block, address_bits), 0x0123456789ABCDEF);
    ck_assert_uint_eq(read_block(0, address_bits), UINT64_MAX);
    size_t size;
    const uint8_t *data = cartridge_save_data(&cartridge, &size);
    ck_assert_uint_eq(size, _i ? 8 * KB : 512);
    ck_assert_mem_eq(data + size - 8, "\x01\x23\x45\x67\x89\xAB\xCD\xEF", 8);
}

TEST(eeprom_leaves_room_for_a_large_rom) {
    size_t size = (16 << 20) + 12;
    uint8_t *rom = kept(memory_allocate(size, 1));
    memcpy(rom + size - 12, "EEPROM_V", sizeof "EEPROM_V");
    cartridge_init(&cartridge, rom, size);
    ck_assert(!cartridge_is_eeprom(&cartridge, EEPROM - 2) && cartridge_is_eeprom(&cartridge, EEPROM));
    insert("EEPROM_V");
    ck_assert(cartridge_is_eeprom(&cartridge, 0x0D000000) && !cartridge_is_eeprom(&cartridge, 0x0CFFFFFE));
}

TEST(an_image_is_kept_whole_or_refused) {
    static const struct {
        const char *id;
        size_t size;
        bool fits;
    } cases[] = {{"", 32 * KB, true},
                 {"", 512, true},
                 {"", 0, false},
                 {"", 16, false},
                 {"", 1000, false},
                 {"SRAM_V", 64 * KB, true},
                 {"SRAM_V", 8 * KB, true},
                 {"FLASH_V", 128 * KB, true},
                 {"FLASH1M_V", 128 * KB + 16, true},
                 {"EEPROM_V", 8 * KB, true},
                 {"EEPROM_V", 64 * KB, true}};
    uint64_t seed = 1;
    random_fill(&seed, image, sizeof image);
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        insert(cases[index].id);
        ck_assert_int_eq(cartridge_load_save_data(&cartridge, image, cases[index].size), cases[index].fits);
        size_t size;
        const uint8_t *data = cartridge_save_data(&cartridge, &size);
        ck_assert_uint_eq(size, cases[index].fits ? cases[index].size : 0);
        ck_assert(!memcmp(data, image, size));
        if (size >= 32 * KB && *cases[index].id != 'E')
            ck_assert_uint_eq(read_at(77), image[77]);
    }
}

static void insert_with_image(const char *id, size_t size, uint8_t filling) {
    insert(id);
    memset(image, filling, size);
    ck_assert(cartridge_load_save_data(&cartridge, image, size));
}

LOOP_TEST(the_rom_and_not_the_image_chooses_the_chip, 0, 2) {
    static const size_t sizes[] = {512, 8 * KB, 32 * KB, 64 * KB, 64 * KB + 16, 128 * KB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t size = sizes[i];
        insert_with_image(_i ? "SRAM_V" : "", size, 0xFF);
        write_at(0x7000, 42);
        ck_assert_uint_eq(read_at(0x7000), 42);
        ck_assert_uint_eq(save_size(), size > 32 * KB ? size : 32 * KB);

        insert_with_image(_i ? "FLASH1M_V" : "", size, _i ? 0xFF : 0x7F);
        flash_command_then(0xA0, 5, 1);
        flash_command_then(0xB0, 0, 1);
        flash_command_then(0xA0, 5, 2);
        ck_assert_uint_eq(save_size(), 128 * KB);
        ck_assert(cartridge.save[5] == 1 && cartridge.save[64 * KB + 5] == 2);

        insert_with_image(_i ? "EEPROM_V" : "", size, 0x11);
        ck_assert_uint_eq(read_block(1, 14), 0x1111111111111111);
        ck_assert_uint_eq(save_size(), size > 8 * KB ? size : 8 * KB);
    }
}

static void power_off_and_on(const char *id) {
    size_t size = save_size();
    memcpy(image, cartridge.save, size);
    insert(id);
    ck_assert(cartridge_load_save_data(&cartridge, image, size));
}

// Each round finds what the one before it saved.
LOOP_TEST(a_program_saves_whatever_chip_its_id_string_names, 0, 3) {
    static const char *const ids[] = {"SRAM_V", "FLASH_V", "FLASH1M_V", "EEPROM_V"};
    for (size_t i = 0; i < 2 * COUNT_OF(ids); i++) {
        const char *id = ids[i / 2];
        i % 2 ? insert_with_image(id, 64 * KB, 0xFF) : insert(id);
        for (unsigned round = 0; round < 3; round++) {
            if (round)
                ck_assert_uint_eq(_i == 2 ? read_block(round - 1, 6) : read_at(round - 1), 40 + round - 1);
            if (_i == 0) {
                write_at(round, 40 + round);
            } else if (_i == 1) {
                flash_command_then(0xA0, round, 40 + round);
                ck_assert_uint_eq(read_at(0x5555), 0xFF);
            } else {
                cartridge_dma_begins(&cartridge, EEPROM, 6 + 67);
                ck_assert(cartridge_is_eeprom(&cartridge, EEPROM));
                send_bits(2 << 6 | round, 6 + 2);
                send_bits(40 + round, 64);
                send_bits(0, 1);
            }
            power_off_and_on(id);
        }
    }
}

static unsigned flash_id(void) {
    flash_command(0x5555, 0x90);
    return read_at(1) << 8 | read_at(0);
}

TEST(a_probe_finds_the_chip_that_the_rom_saved_to) {
    insert_with_image("", 32 * KB, 0x33);
    ck_assert_uint_eq(flash_id(), 0x3333);
    ck_assert_uint_eq(save_size(), 32 * KB);
    insert_with_image("SRAM_V", 32 * KB, 0x33);
    ck_assert_uint_eq(flash_id(), 0x3333);
    insert_with_image("FLASH_V", 64 * KB, 0x33);
    write_at(0, 1);
    ck_assert_uint_eq(read_at(0), 0x33);
    insert("FLASH_V");
    write_at(0, 0xF0);
    ck_assert_uint_eq(flash_id(), 0x1B32);
    insert_with_image("", 64 * KB, 0x33);
    ck_assert_uint_eq(flash_id(), 0x1B32);
    for (size_t size = 32 * KB; size <= 64 * KB; size *= 2) {
        insert_with_image("", size, 0);
        ck_assert_uint_eq(flash_id(), 0x1362);
    }
}

TEST(a_padded_image_serves_a_small_eeprom) {
    insert("EEPROM_V");
    memset(image + 8, 0x11, 8);
    ck_assert(cartridge_load_save_data(&cartridge, image, 8 * KB));
    ck_assert_uint_eq(read_block(1, 6), 0x1111111111111111);
    ck_assert_uint_eq(save_size(), 8 * KB);
}

LOOP_TEST(any_bytes_are_a_safe_state, 0, 24) {
    uint64_t seed = _i;
    insert("");
#define SCRAMBLE(field) random_fill(&seed, &cartridge.field, sizeof cartridge.field);
    CARTRIDGE_FIELDS(SCRAMBLE)
    cartridge_restored(&cartridge, 0);
    for (unsigned step = 0; step < 20000; step++) {
        uint64_t bits = random_next(&seed);
        cartridge_write_gpio(&cartridge, bits >> 8, 0x080000C4 + 2 * (step % 64 == 63),
                             bits | (step % 999 ? 4 : 0));
        cartridge_write_eeprom(&cartridge, step, bits >> 4);
        if (step % 100 == 0)
            flash_command_then(0x80 + (bits & 0x30), bits >> 48, cartridge_read_eeprom(&cartridge, step));
    }
    ck_assert_uint_le(save_size(), CARTRIDGE_SAVE_MAX);
}
