// A program for the native console, loaded from a shared library that may be rebuilt while it runs.
#pragma once

#include "base/error.h"
#include "engine/hw/hw.h"

typedef struct NativeLibrary NativeLibrary;

// Null on failure. The library's code runs in this process.
NativeLibrary *native_library_open(const char *path, Error *error);
// Unloads every version, so destroy the machine first.
void native_library_close(NativeLibrary *library);
// The newest version that loaded.
const HwProgram *native_library_program(const NativeLibrary *library);

typedef enum NativeReload { NATIVE_UNCHANGED, NATIVE_RELOADED, NATIVE_BROKEN } NativeReload;

// Call it now and then. A changed file is loaded once two calls in a row have found it the same and whole;
// after NATIVE_RELOADED, give native_replace() the new program. A broken one is reported once.
NativeReload native_library_poll(NativeLibrary *library, Error *error);
