// Comparisons for people and for scripts.
#pragma once

#include "frontend/compare/comparison.h"
#include "frontend/report/page.h"

// One for each scenario that two reports share, or else just one.
typedef struct Comparisons {
    Comparison *list;
    size_t count;
    uint32_t top; // functions in each table; 0 for the usual number
} Comparisons;

// For a terminal, as Markdown, or as a page of HTML with a chart.
void comparisons_write_text(const Comparisons *comparisons, FILE *out, PageStyle style);
void comparisons_write_json(const Comparisons *comparisons, FILE *out);
// An SVG chart of both runs' load, frame by frame.
void comparison_write_chart(const Comparison *comparison, FILE *out);
