#include "frontend/load/course.h"

#include "base/error.h"

#include <stdlib.h>

const char *milestone_role_name(MilestoneRole role) {
    static const char *const names[] = {"wait", "from", "until", "reach", "never"};
    return names[role];
}

bool course_is_lost(const Course *course) {
    for (size_t i = 0; i < course->count; i++)
        if (course->milestones[i].role <= MILESTONE_UNTIL && !course->milestones[i].held)
            return true;
    return false;
}

bool course_print_failures(const Course *course, const char *rom) {
    bool failed = false;
    for (size_t i = 0; i < course->count; i++) {
        const Milestone *milestone = &course->milestones[i];
        if (milestone->failure)
            error_print("%s%s%s: %s", rom ? rom : "", rom ? ": " : "", milestone_role_name(milestone->role),
                        milestone->failure);
        failed |= milestone->failure != NULL;
    }
    return failed;
}

void course_print_notes(const Course *course) {
    for (size_t i = 0; i < course->note_count; i++)
        error_print("note: %s", course->notes[i]);
}

void course_free(Course *course) {
    for (size_t i = 0; i < course->count; i++)
        free(course->milestones[i].failure);
    for (size_t i = 0; i < course->note_count; i++)
        free(course->notes[i]);
    free(course->milestones);
    free(course->notes);
    *course = (Course){0};
}
