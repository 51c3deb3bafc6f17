// Writes any of gbascope's HTML pages as one file: the shell's markup, style sheet and scripts, then the
// page's data and its own script, which draws the page from that data.
#pragma once

#include <jansson.h>
#include <stdio.h>

// cmake/parts/html.cmake makes these from the files in shell/.
extern const char html_shell_script[], html_shell_style[];

// `script` is made by embed_script() from the page's folder.
void html_write_document(FILE *out, const char *script, const json_t *data);
// The size of what that writes.
size_t html_document_size(const char *script, const json_t *data);
