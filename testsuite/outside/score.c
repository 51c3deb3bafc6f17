#include "base/text.h"
#include "frontend/load/picture.h"
#include "testsuite/outside/modes.h"
#include "testsuite/outside/player.h"

#include <ctype.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_FAILURES = 12 };

// mGBA's debug port, read here without the probes so that a score depends on the console alone.
enum { LOG_TEXT = 0x04FFF600, LOG_LINE_MAX = 256, LOG_SEND = LOG_TEXT + LOG_LINE_MAX, LOG_SEND_INFO = 0x103 };

// What the mGBA test suite logged during one run.
typedef struct SuiteLog {
    bool verbose;
    bool began;
    bool ended;
    unsigned passed;
    unsigned total;
    unsigned failures;
    char line[LOG_LINE_MAX + 1];
    char heading[LOG_LINE_MAX + 1];
    TextBuilder details;
} SuiteLog;

typedef struct Score {
    unsigned passed;
    unsigned peers[PEERS];
    unsigned needing_irq;
    bool irq_broken;
    unsigned cases_passed;
    unsigned cases;
    unsigned unfinished_suites;
} Score;

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

// The suite names each test, then gives one line that ends in FAIL for each of its failing cases.
static void read_log_line(SuiteLog *log, bool info) {
    if (starts_with(log->line, "BEGIN: ")) {
        log->began = true;
    } else if (starts_with(log->line, "END: ")) {
        char *slash;
        log->passed = strtoul(log->line + strlen("END: "), &slash, 10);
        log->total = *slash ? strtoul(slash + 1, NULL, 10) : 0;
        log->ended = true;
    } else if (info && !text_ends_with(log->line, "FAIL")) {
        memcpy(log->heading, log->line, sizeof log->heading);
    } else if (info && (++log->failures <= SHOWN_FAILURES || log->verbose)) {
        fprintf(log->details.stream, "    %s | %s\n", log->heading, log->line);
    }
}

static void watch_debug_port(void *context, const GbaAccess *access) {
    SuiteLog *log = context;
    if (access->address == LOG_SEND)
        read_log_line(log, access->value == LOG_SEND_INFO);
    if (access->address < LOG_TEXT || access->address >= LOG_SEND)
        return;
    for (unsigned byte = 0; byte < access->size; byte++) {
        uint8_t character = access->value >> 8 * byte;
        log->line[access->address - LOG_TEXT + byte] = !character || isprint(character) ? character : ' ';
    }
}

static bool screen_has_hash(const uint16_t *pixels, const char *expected) {
    uint8_t channels[PICTURE_PIXELS][3], digest[SHA256_DIGEST_LENGTH];
    for (unsigned pixel = 0; pixel < PICTURE_PIXELS; pixel++)
        for (unsigned channel = 0; channel < 3; channel++)
            channels[pixel][channel] = pixels[pixel] >> 5 * channel & 31;
    SHA256(&channels[0][0], sizeof channels, digest);
    char text[2 * sizeof digest + 1];
    for (unsigned byte = 0; byte < sizeof digest; byte++)
        snprintf(&text[2 * byte], 3, "%02x", digest[byte]);
    return !strcmp(text, expected);
}

// Only the last frames are drawn.
static void play(Player *player, const Run *run, SuiteLog *suite) {
    enum { DRAWN_FRAMES = 3 };
    gba_attach(player->gba, &(GbaObserver){.context = suite, .io_write = watch_debug_port});
    gba_set_output(player->gba, false, false);
    if (run->frames > DRAWN_FRAMES)
        player_finish_frame(player, run->frames - DRAWN_FRAMES - 1);
    gba_set_output(player->gba, true, false);
    player_finish_frame(player, run->frames - 1);
}

static bool judge(Player *player, const Run *run, const SuiteLog *suite) {
    if (run->rule == RULE_LOG)
        return suite->ended && suite->passed == suite->total;
    return screen_has_hash(gba_picture(player->gba), run->sha256);
}

static void print_row(const Run *run, bool passed, const SuiteLog *suite) {
    static const char *const verdicts[] = {"fail", "pass"};
    printf("%s %-66s mGBA %s, NanoBoyAdvance %s, Mesen %s\n", passed ? "pass" : "FAIL", run->name,
           verdicts[run->peer_passes[PEER_MGBA]], verdicts[run->peer_passes[PEER_NBA]],
           verdicts[run->peer_passes[PEER_MESEN]]);
    if (suite->ended)
        printf("    %u of %u cases\n", suite->passed, suite->total);
    else if (suite->began)
        printf("    did not finish; last began: %s\n", suite->heading);
}

static void add_to_score(Score *score, const Run *run, bool passed, const SuiteLog *suite) {
    score->passed += passed;
    for (unsigned peer = 0; peer < PEERS; peer++)
        score->peers[peer] += run->peer_passes[peer];
    score->needing_irq += passed && run->rule == RULE_NEEDS_IRQ;
    score->irq_broken |= !passed && run->rule == RULE_PROVES_IRQ;
    score->cases_passed += suite->passed;
    score->cases += suite->total;
    score->unfinished_suites += suite->began && !suite->ended;
}

static void score_run(Score *score, const Run *run, const Options *options) {
    Player player;
    SuiteLog suite = {.verbose = options->verbose};
    text_begin(&suite.details);
    player_start(&player, run, options->plain);
    play(&player, run, &suite);
    char *details = text_end(&suite.details);
    bool passed = judge(&player, run, &suite);
    add_to_score(score, run, passed, &suite);
    if (!passed || options->verbose) {
        print_row(run, passed, &suite);
        player_report_crash(&player);
        fputs(details, stdout);
        if (suite.failures > SHOWN_FAILURES && !options->verbose)
            printf("    and %u more; --verbose lists them\n", suite.failures - SHOWN_FAILURES);
        save_screen(options->png_folder, run, passed ? "pass" : "fail", gba_picture(player.gba));
    }
    free(details);
    player_stop(&player);
}

bool score_runs(const RunList *list, const Options *options) {
    Score score = {0};
    for (size_t index = 0; index < list->count; index++)
        score_run(&score, &list->runs[index], options);
    if (score.irq_broken) {
        printf("%u pass screens do not count until irq/IE.gba and irq/IF.gba pass\n", score.needing_irq);
        score.passed -= score.needing_irq;
    }
    printf("Hardware tests: %u of %zu (Mesen %u, NanoBoyAdvance %u, mGBA %u)\n", score.passed, list->count,
           score.peers[PEER_MESEN], score.peers[PEER_NBA], score.peers[PEER_MGBA]);
    if (score.cases)
        printf("mGBA test suite: %u of %u cases\n", score.cases_passed, score.cases);
    if (score.unfinished_suites)
        printf("Parts of the mGBA test suite that did not finish: %u\n", score.unfinished_suites);
    return score.passed == list->count;
}
