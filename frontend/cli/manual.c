// The manual page, gbascope(1).
#include "frontend/cli/help.h"

static const char environment[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nUnless it is empty, summaries have no colour.\n"
    ".TP\n.B GITHUB_ACTIONS\nIf it is true, check's failures and findings become annotations.\n";

static const char further_reading[] = ".SH SEE ALSO\n"
                                      "README.md and the pages under docs, installed in share/doc/gbascope, "
                                      "explain the figures, the findings,\n"
                                      "budget files, the debugger and the sound engine.\n";

// What roff would turn into a typographer's sign, which could not be pasted into a shell, or take for a
// request.
static const char *escape_for(char character, bool begins_line) {
    switch (character) {
    case '\\':
        return "\\e";
    case '-':
        return "\\-";
    case '\'':
        return "\\(aq";
    case '~':
        return "\\(ti";
    case '.':
        return begins_line ? "\\&." : NULL;
    default:
        return NULL;
    }
}

static void print_text(FILE *out, const char *text) {
    for (const char *at = text; *at; at++) {
        bool begins_line = at == text || at[-1] == '\n';
        const char *escape = *at == '\n' && begins_line ? ".PP\n" : escape_for(*at, begins_line);
        escape ? fputs(escape, out) : fputc(*at, out);
    }
}

static void print_lines(FILE *out, const char *request, const char *text) {
    fputs(request, out);
    print_text(out, text);
    fputs(text_ends_with(text, "\n") ? "" : "\n", out);
}

static void print_option(FILE *out, const Option *option) {
    fputs(".TP\n", out);
    if (option->letter)
        fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", out);
    print_text(out, option->name);
    fputs("\\fR", out);
    if (option->argument)
        fprintf(out, " \\fI%s\\fR", option->argument);
    print_lines(out, "\n", option->help);
}

static void print_command(FILE *out, const Command *command) {
    fprintf(out, ".SH \"gbascope %s\"\n", command->name);
    print_lines(out, "", command->description);
    for (const OptionGroup *group = command->groups; group->title; group++) {
        if (help_begins_section(command, group))
            print_lines(out, ".SS ", group->title);
        for (const Option *option = group->options; option->name; option++)
            print_option(out, option);
    }
    print_lines(out, ".SS Examples\n.nf\n", command->examples);
    fputs(".fi\n", out);
}

void help_print_manual(FILE *out) {
    fputs(".TH GBASCOPE 1 \"\" \"gbascope " GBASCOPE_VERSION "\" \"User Commands\"\n.nh\n.ad l\n", out);
    print_lines(out, ".SH NAME\ngbascope \\- ", help_purpose);
    fputs(".SH SYNOPSIS\n", out);
    for (const Command *const *command = command_list; *command; command++) {
        fprintf(out, ".TP\n\\fBgbascope %s\\fR \\fI%s\\fR [\\fIOPTION\\fR]...\n", (*command)->name,
                (*command)->operands);
        print_lines(out, "", (*command)->summary);
    }
    print_lines(out, ".SH DESCRIPTION\n", help_on_roms);
    fputs("The same inputs always give the same bytes out.\n", out);
    for (const Command *const *command = command_list; *command; command++)
        print_command(out, *command);
    print_lines(out, ".SH EXIT STATUS\n", help_on_statuses);
    fputs(environment, out);
    fputs(further_reading, out);
}
