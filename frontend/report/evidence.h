// The pictures and sound clips that prove a report's findings, as files.
#pragma once

#include "frontend/report/report.h"

// Where a failed check leaves its evidence, unless --evidence names another folder.
#define EVIDENCE_FOLDER "gbascope-evidence"

// Writes STEM-shown.png, STEM-meant.png and STEM-diff.png, or STEM.wav, if the finding has evidence.
bool evidence_save(const char *stem, const Finding *finding, Error *error);
// For finding N, writes N-shown.png, N-meant.png and N-diff.png, or N.wav. Several scenarios each get
// a folder of their own inside `folder`. No folder is made until there is something to put in it. Adds the
// number of findings that had evidence to `written`.
bool evidence_write(const Report *report, const char *folder, FindingSeverity least, size_t *written,
                    Error *error);
