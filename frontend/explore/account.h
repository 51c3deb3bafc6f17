// Telling what a search found: as a summary, as JSON, and as the folder's page. Call these after
// folder_save().
#pragma once

#include "frontend/explore/folder.h"

void account_write_summary(const Exploration *exploration, const Folder *folder, FILE *out);
bool account_write_json(const Exploration *exploration, const Folder *folder, const char *path, Error *error);
bool account_write_page(const Exploration *exploration, const Folder *folder, Error *error);
