// The address that gbascope listens on, for this folder's files. Only this machine can reach it.
#pragma once

#include <stdint.h>

struct sockaddr_in loopback_address(uint16_t port);
