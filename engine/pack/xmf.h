// Writes a bank as an XMF 1.01 meta-file. The root folder holds the directory and then a folder for each
// part of the bank, with a node for each resource. Every resource is in line and aligned to four bytes.
#pragma once

#include "engine/pack/builder.h"

// Also fills in the links between resources. The caller frees the result.
Bytes xmf_write(const Builder *builder, Resource *directory);
// The folder's name, which the report uses too.
const char *xmf_part_name(PackPart part);
