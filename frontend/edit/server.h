// An HTTP server on 127.0.0.1 for one page and its requests. It has one thread, and serves no files.
//
// Any web page can make a browser send requests to a local port. So the server answers only requests that
// carry the random token in its address, that name it as their Host (which defeats DNS rebinding), and that
// come from no other Origin.
#pragma once

#include "base/file.h"

#include <jansson.h>

typedef struct Server Server;

// A POST to /api/VERB.
typedef struct ServerRequest {
    const char *verb;
    const char *sheet, *name; // from the query; empty if they are not there
    Bytes body;
} ServerRequest;

typedef struct ServerConfig {
    uint16_t port; // 0 for any that is free
    const char *script, *style;
    // The reply, or null with the error filled in.
    json_t *(*answer)(void *context, const ServerRequest *request, Error *error);
    void *context;
    size_t body_limit;
} ServerConfig;

// Null on failure.
Server *server_open(const ServerConfig *config, Error *error);
// The page's address, with the token.
const char *server_address(const Server *server);
// Answers what has come, or what comes within that time.
void server_serve(Server *server, int milliseconds);
// Accepts null.
void server_close(Server *server);
