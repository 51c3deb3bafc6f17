#include "emu/cartridge/cartridge.h"

#include <string.h>

enum {
    SRAM_SIZE = 32 << 10,
    EEPROM_REGION = 0x0D,
    EEPROM_BESIDE_LARGE_ROM = 0x0DFFFF00,
    SMALL_ROM_MAX = 16 << 20,
    GPIO_PINS = 0xF,
};

static const uint32_t chip_sizes[SAVE_CHIPS] = {
    [SAVE_SRAM] = SRAM_SIZE,
    [SAVE_FLASH_64K] = FLASH_BANK_SIZE,
    [SAVE_FLASH_128K] = 2 * FLASH_BANK_SIZE,
    [SAVE_EEPROM_512] = EEPROM_SMALL_SIZE,
    [SAVE_EEPROM_8K] = EEPROM_LARGE_SIZE,
};

void cartridge_init(Cartridge *cartridge, const uint8_t *rom, size_t size) {
    memset(cartridge, 0, sizeof *cartridge);
    memset(cartridge->save, 0xFF, sizeof cartridge->save);
    rtc_init(&cartridge->rtc);
    cartridge->rom = rom;
    cartridge->rom_size = size;
}

// Choosing the chip.

static SaveChip chip_named_at(const uint8_t *text, size_t available) {
    static const struct {
        const char *id;
        SaveChip chip;
    } names[] = {{"SRAM_V", SAVE_SRAM},          {"SRAM_F_V", SAVE_SRAM},
                 {"FLASH_V", SAVE_FLASH_64K},    {"FLASH512_V", SAVE_FLASH_64K},
                 {"FLASH1M_V", SAVE_FLASH_128K}, {"EEPROM_V", SAVE_EEPROM_UNSIZED}};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        size_t length = strlen(names[index].id);
        if (length <= available && !memcmp(text, names[index].id, length))
            return names[index].chip;
    }
    return SAVE_UNNAMED;
}

// ID strings are word-aligned. A library that can drive any chip holds several, which name nothing.
static SaveChip search_for_name(const Cartridge *cartridge) {
    SaveChip found = SAVE_UNNAMED;
    for (size_t at = 0; at + 4 <= cartridge->rom_size; at += 4) {
        const uint8_t *text = cartridge->rom + at;
        if (memcmp(text, "SRAM", 4) != 0 && memcmp(text, "FLAS", 4) != 0 && memcmp(text, "EEPR", 4) != 0)
            continue;
        SaveChip chip = chip_named_at(text, cartridge->rom_size - at);
        if (chip == SAVE_UNNAMED || chip == found)
            continue;
        if (found != SAVE_UNNAMED)
            return SAVE_UNNAMED;
        found = chip;
    }
    return found;
}

static SaveChip named_chip(Cartridge *cartridge) {
    if (cartridge->named == SAVE_UNDECIDED)
        cartridge->named = search_for_name(cartridge);
    return cartridge->named;
}

static bool is_chosen(const Cartridge *cartridge) {
    return chip_sizes[cartridge->chip] != 0;
}

static bool is_flash(SaveChip chip) {
    return chip == SAVE_FLASH_64K || chip == SAVE_FLASH_128K;
}

static bool is_eeprom(SaveChip chip) {
    return chip >= SAVE_EEPROM_UNSIZED;
}

static SaveChip chip_of_size(size_t size) {
    for (SaveChip chip = 0; chip < SAVE_CHIPS; chip++)
        if (size && chip_sizes[chip] == size)
            return chip;
    return SAVE_UNNAMED;
}

static size_t size_without_trailer(size_t size) {
    return size % EEPROM_SMALL_SIZE == CARTRIDGE_CLOCK_TRAILER ? size - CARTRIDGE_CLOCK_TRAILER : size;
}

// The chip that a loaded image is the size of, or SAVE_UNNAMED.
static SaveChip chip_of_image(const Cartridge *cartridge) {
    return chip_of_size(size_without_trailer(cartridge->loaded_size));
}

static bool is_blank(const uint8_t *data, size_t size) {
    return (data[0] == 0 || data[0] == 0xFF) && !memcmp(data, data + 1, size - 1);
}

// The chip that answers reads. Without an image, SRAM and Flash read as 0xFF whatever is named.
static SaveChip chip_for_reads(const Cartridge *cartridge) {
    if (is_chosen(cartridge))
        return cartridge->chip;
    return cartridge->named > SAVE_UNNAMED && !is_eeprom(cartridge->named) ? cartridge->named
                                                                           : chip_of_image(cartridge);
}

// Whether an image was loaded that such a chip has written. Flash carts and other emulators leave blank files
// of any size, so the size alone says nothing.
static bool has_data_from(const Cartridge *cartridge, SaveChip chip) {
    return chip_of_image(cartridge) == chip && !is_blank(cartridge->save, chip_sizes[chip]);
}

// A chip that is larger than the loaded image is erased past the end of that.
static void fit_chip(Cartridge *cartridge, SaveChip chip) {
    size_t size = size_without_trailer(cartridge->loaded_size);
    cartridge->chip = chip;
    if (chip_sizes[chip] <= size)
        return;
    memset(cartridge->save + size, 0xFF, cartridge->loaded_size - size);
    cartridge->loaded_size = size;
}

void cartridge_restored(Cartridge *cartridge, uint64_t time) {
    (void)time;
    cartridge->chip %= SAVE_CHIPS;
    if (cartridge->loaded_size > CARTRIDGE_SAVE_MAX)
        cartridge->loaded_size = 0;
    named_chip(cartridge);
}

// SRAM and Flash. Both read alike until the first write, so a read decides nothing.

uint8_t cartridge_peek_save(const Cartridge *cartridge, uint32_t address) {
    if (is_flash(cartridge->chip))
        return flash_read(&cartridge->flash, cartridge->save, cartridge->chip == SAVE_FLASH_128K, address);
    SaveChip chip = chip_for_reads(cartridge);
    if (is_flash(chip))
        return cartridge->save[address % FLASH_BANK_SIZE];
    return chip == SAVE_SRAM ? cartridge->save[address % SRAM_SIZE] : 0xFF;
}

bool cartridge_holds_access(const Cartridge *cartridge, uint64_t time) {
    return is_flash(cartridge->chip) && time < cartridge->busy_until &&
           cartridge->busy_until - time <= FLASH_PROGRAM_CYCLES;
}

uint8_t cartridge_read_save(Cartridge *cartridge, uint64_t time, uint32_t address) {
    uint8_t data = cartridge_peek_save(cartridge, address);
    if (!is_flash(cartridge->chip) || time >= cartridge->busy_until)
        return data;
    flash_toggle(&cartridge->flash);
    return flash_status(&cartridge->flash, data);
}

// A Flash driver starts with a command, or with a reset. A program that can drive any chip may try SRAM
// first, and must not find it if it has saved to the Flash that it names. One that has saved to a small Flash
// chip finds that again, since it may check the chip's ID.
static SaveChip chip_for_first_write(Cartridge *cartridge, uint32_t address, uint8_t value) {
    bool is_command = (uint16_t)address == FLASH_COMMAND_ADDRESS && value == FLASH_FIRST_UNLOCK;
    SaveChip named = named_chip(cartridge);
    if (is_flash(named))
        return is_command || value == FLASH_RESET || has_data_from(cartridge, named) ? named : SAVE_SRAM;
    if (!is_command)
        return SAVE_SRAM;
    return has_data_from(cartridge, SAVE_FLASH_64K) ? SAVE_FLASH_64K : SAVE_FLASH_128K;
}

// Such a program may as well ask for a Flash ID first. If it has saved to SRAM before, it must find no Flash,
// or it would not find its data.
static bool is_probe_before_sram(Cartridge *cartridge) {
    return cartridge->flash.identifying && !cartridge->flash.unlocked &&
           has_data_from(cartridge, SAVE_SRAM) && !is_flash(named_chip(cartridge));
}

// A blank image of the named Flash chip's size is dropped, or SRAM's data would pass for that chip's next
// time.
static void choose_by_first_write(Cartridge *cartridge, uint32_t address, uint8_t value) {
    SaveChip chip = chip_for_first_write(cartridge, address, value);
    if (chip == SAVE_SRAM && is_flash(cartridge->named) && chip_of_image(cartridge) == cartridge->named)
        cartridge->loaded_size = chip_sizes[chip];
    fit_chip(cartridge, chip);
}

static void write_flash(Cartridge *cartridge, uint64_t time, uint32_t address, uint8_t value) {
    bool large = cartridge->chip == SAVE_FLASH_128K;
    cartridge->busy_until = time + flash_write(&cartridge->flash, cartridge->save, large, address, value);
    if (is_probe_before_sram(cartridge))
        cartridge->chip = SAVE_SRAM;
    if (large || !cartridge->flash.bank)
        return;
    // Only the large chip has a second bank, so asking for it settles the size unless the ID string has.
    if (!is_flash(named_chip(cartridge)))
        fit_chip(cartridge, SAVE_FLASH_128K);
    else
        cartridge->flash.bank = 0;
}

void cartridge_write_save(Cartridge *cartridge, uint64_t time, uint32_t address, uint8_t value) {
    if (!is_chosen(cartridge))
        choose_by_first_write(cartridge, address, value);
    if (is_flash(cartridge->chip) && time >= cartridge->busy_until)
        write_flash(cartridge, time, address, value);
    else if (cartridge->chip == SAVE_SRAM)
        cartridge->save[address % SRAM_SIZE] = value;
}

// EEPROM.

static bool can_reach_eeprom(const Cartridge *cartridge, uint32_t address) {
    return address >> 24 == EEPROM_REGION &&
           (cartridge->rom_size <= SMALL_ROM_MAX || address >= EEPROM_BESIDE_LARGE_ROM);
}

bool cartridge_is_eeprom(Cartridge *cartridge, uint32_t address) {
    if (!can_reach_eeprom(cartridge, address))
        return false;
    return (!is_chosen(cartridge) && is_eeprom(named_chip(cartridge))) ||
           is_eeprom(chip_for_reads(cartridge));
}

void cartridge_dma_begins(Cartridge *cartridge, uint32_t destination, uint32_t count) {
    if (!is_chosen(cartridge) && can_reach_eeprom(cartridge, destination) && eeprom_size_for_request(count))
        fit_chip(cartridge, chip_of_size(eeprom_size_for_request(count)));
}

uint16_t cartridge_read_eeprom(Cartridge *cartridge, uint64_t time) {
    return eeprom_read(&cartridge->eeprom, time < cartridge->busy_until);
}

void cartridge_write_eeprom(Cartridge *cartridge, uint64_t time, uint16_t value) {
    if (!is_chosen(cartridge))
        fit_chip(cartridge, SAVE_EEPROM_8K);
    uint32_t busy =
        eeprom_write(&cartridge->eeprom, cartridge->save, cartridge->chip == SAVE_EEPROM_8K, value & 1);
    if (busy)
        cartridge->busy_until = time + busy;
}

// GPIO.

uint16_t cartridge_read_gpio(const Cartridge *cartridge, uint32_t address) {
    unsigned inputs = cartridge->rtc.output ? RTC_SIO : 0;
    switch (address & 0xFE) {
    case CARTRIDGE_GPIO_DATA:
        return (cartridge->gpio_data & cartridge->gpio_direction) | (inputs & ~cartridge->gpio_direction);
    case CARTRIDGE_GPIO_DIRECTION:
        return cartridge->gpio_direction;
    default:
        return cartridge->gpio_readable;
    }
}

void cartridge_write_gpio(Cartridge *cartridge, uint64_t time, uint32_t address, uint16_t value) {
    if (!cartridge_is_gpio(address))
        return;
    if ((address & 0xFE) == CARTRIDGE_GPIO_DATA)
        cartridge->gpio_data = value & GPIO_PINS;
    else if ((address & 0xFE) == CARTRIDGE_GPIO_DIRECTION)
        cartridge->gpio_direction = value & GPIO_PINS;
    else
        cartridge->gpio_readable = value & 1;
    rtc_drive(&cartridge->rtc, time, cartridge->gpio_data & cartridge->gpio_direction);
}

// Save images.

const uint8_t *cartridge_save_data(const Cartridge *cartridge, size_t *size) {
    uint32_t chip_size = chip_sizes[cartridge->chip];
    *size = cartridge->loaded_size > chip_size ? cartridge->loaded_size : chip_size;
    return cartridge->save;
}

bool cartridge_load_save_data(Cartridge *cartridge, const uint8_t *data, size_t size) {
    if (chip_of_size(size_without_trailer(size)) == SAVE_UNNAMED)
        return false;
    cartridge->loaded_size = size;
    memmove(cartridge->save, data, size);
    memset(cartridge->save + size, 0xFF, sizeof cartridge->save - size);
    cartridge->chip = SAVE_UNDECIDED;
    named_chip(cartridge);
    return true;
}
