// The profile in Callgrind's format, for KCachegrind and callgrind_annotate. Its one event is cycles, and its
// total is the sum of the functions' own. Several runs add up.
#include "frontend/report/formats.h"

#include <inttypes.h>

// Goes through the profile's lists together; both are in the order of its functions.
typedef struct Writer {
    FILE *out;
    const Profile *profile;
    Symbols *symbols;
    size_t instruction, edge;
    const char *file; // of the last cost line
} Writer;

// A name that opens with a number in brackets would be read as a reference to an earlier one.
static void write_name(FILE *out, const char *key, const char *name) {
    const char *text = name ? name : "???";
    text_print_line(out, "%s=%s%s", key, text[0] == '(' && text[1] >= '0' && text[1] <= '9' ? "_" : "", text);
}

static void write_cost(Writer *writer, uint32_t address, SourceLine source, uint64_t cycles) {
    fprintf(writer->out, "0x%x %u %" PRIu64 "\n", address, source.line, cycles);
}

// Inlined code lies in another file than its function.
static void move_to_file(Writer *writer, SourceLine source) {
    if (!source.file || source.file == writer->file)
        return;
    write_name(writer->out, "fi", source.file);
    writer->file = source.file;
}

// Whatever was not traced goes to the function's first line, which callgrind_annotate wants even for none.
static void write_own_costs(Writer *writer, uint32_t index) {
    const Profile *profile = writer->profile;
    const FunctionProfile *function = &profile->functions[index];
    uint64_t left = function->self;
    for (; writer->instruction < profile->instruction_count; writer->instruction++) {
        const InstructionCost *cost = &profile->instructions[writer->instruction];
        if (cost->function != index)
            break;
        uint64_t cycles = cost->cycles < left ? cost->cycles : left;
        move_to_file(writer, cost->source);
        write_cost(writer, cost->address, cost->source, cycles);
        left -= cycles;
    }
    SourceLine source = function_source(function);
    move_to_file(writer, source);
    write_cost(writer, function->address, source, left);
}

// A call made in a skipped frame counts as one, since readers take the cost of no calls for the caller's own.
static void write_calls(Writer *writer, uint32_t index) {
    const Profile *profile = writer->profile;
    for (; writer->edge < profile->edge_count && profile->edges[writer->edge].caller == index;
         writer->edge++) {
        const CallEdge *edge = &profile->edges[writer->edge];
        const FunctionProfile *callee = &profile->functions[edge->callee];
        SourceLine site = call_edge_source(writer->symbols, edge), target = function_source(callee);
        move_to_file(writer, site);
        if (target.file != writer->file)
            write_name(writer->out, "cfl", target.file);
        write_name(writer->out, "cfn", callee->name);
        fprintf(writer->out, "calls=%" PRIu64 " 0x%x %u\n", edge->calls ? edge->calls : 1, callee->address,
                target.line);
        write_cost(writer, edge->call_site, site, edge->total);
    }
}

static void write_profile(FILE *out, const Profile *profile, Symbols *symbols) {
    Writer writer = {.out = out, .profile = profile, .symbols = symbols};
    for (uint32_t index = 0; index < profile->function_count; index++) {
        const FunctionProfile *function = &profile->functions[index];
        fputc('\n', out);
        writer.file = function_source(function).file;
        write_name(out, "fl", writer.file);
        write_name(out, "fn", function->name);
        write_own_costs(&writer, index);
        write_calls(&writer, index);
    }
}

bool report_write_callgrind(const Report *report, FILE *out, Error *error) {
    (void)error;
    uint64_t total = 0;
    for (size_t i = 0; i < report->run_count; i++) {
        const Profile *profile = &report->runs[i].result->profile;
        total += profile->elapsed - profile->halted - profile->background_dma;
    }
    fputs("# callgrind format\nversion: 1\ncreator: gbascope " GBASCOPE_VERSION "\n", out);
    text_print_line(out, "cmd: %s", report->budget ? report->budget : report->runs[0].name);
    fprintf(out, "positions: instr line\nevents: Cycles\nsummary: %" PRIu64 "\n", total);
    for (size_t i = 0; i < report->run_count; i++)
        write_profile(out, &report->runs[i].result->profile, report->runs[i].plan.symbols);
    return true;
}
