// A two-way stream of bytes: a TCP connection on 127.0.0.1, or standard input and output. Nothing here
// blocks for longer than the `milliseconds` that it is given.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { CHANNEL_LOST = -1 };

typedef struct Listener Listener;
typedef struct Channel Channel;

// Port 0 takes any free one. Null on failure.
Listener *listener_open(uint16_t port, Error *error);
uint16_t listener_port(const Listener *listener);
// Null if nobody has connected in time.
Channel *listener_accept(Listener *listener, int milliseconds);
// Accepts null.
void listener_close(Listener *listener);

Channel *channel_open_standard(void);
// Each returns how many bytes it moved, which is 0 if the other end was not ready in time, or CHANNEL_LOST.
ptrdiff_t channel_send(Channel *channel, const void *bytes, size_t size, int milliseconds);
ptrdiff_t channel_receive(Channel *channel, void *bytes, size_t size, int milliseconds);
void channel_close(Channel *channel);
