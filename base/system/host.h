// What a program that serves a page needs from the system.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Fills the buffer with bytes that no other program can guess. False if the system has none to give.
bool host_random(void *buffer, size_t size);
// A `struct sockaddr` for this port of 127.0.0.1, to give to a library that listens by itself. The caller
// frees it.
void *host_loopback_address(uint16_t port);
// Shows an http: address in the user's web browser, without waiting for it. False if none can be started.
bool host_open_browser(const char *address);
