// The conditions that a user puts on a run, and what became of them. frontend/run/pilot.h finds that out.
#pragma once

#include "base/text.h"

// Zero or null is each one's default.
typedef struct ConditionOptions {
    const char *from, *until;
    uint32_t length; // `for`
    TextList reach, never;
} ConditionOptions;

typedef enum MilestoneRole {
    MILESTONE_WAIT,
    MILESTONE_FROM,
    MILESTONE_UNTIL,
    MILESTONE_REACH,
    MILESTONE_NEVER
} MilestoneRole;

typedef struct Milestone {
    MilestoneRole role;
    const char *condition; // borrowed from the options or the key script
    bool held;
    uint32_t frame; // in which it first held
    char *failure;  // null if all is as it should be, and for a wait behind one that failed
} Milestone;

// All zero for a run that has no conditions and starts at power-on.
typedef struct Course {
    Milestone *milestones; // the waits come first, in order
    size_t count;
    uint32_t start;  // the frame of the snapshot, from which keys and --frames count
    uint32_t origin; // the frame from which `skip` and goldens count: that of `from`, or else `start`
    uint32_t frames; // where the run ends
    char **notes;    // things that are no failure, but that the user may not have meant
    size_t note_count;
} Course;

// "wait", "from" and so on.
const char *milestone_role_name(MilestoneRole role);
// Whether a wait, `from` or `until` never held, so that the run did not do what it was meant to measure.
bool course_is_lost(const Course *course);
// Prints each failure on standard error, after the name of the ROM unless that is null, and returns whether
// there was any.
bool course_print_failures(const Course *course, const char *rom);
void course_print_notes(const Course *course);
void course_free(Course *course);
