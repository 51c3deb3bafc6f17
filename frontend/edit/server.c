#include "frontend/edit/server.h"

#include "base/memory.h"
#include "base/system/host.h"
#include "base/text.h"
#include "frontend/report/html/document.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

enum { TOKEN_BYTES = 16, TOKEN_LENGTH = 2 * TOKEN_BYTES, IDLE_SECONDS = 120, MOST_CONNECTIONS = 64 };

static const char api_prefix[] = "/api/";

struct Server {
    ServerConfig config;
    struct MHD_Daemon *daemon;
    char token[TOKEN_LENGTH + 1];
    char *host, *origin, *address;
};

// A request's body as it comes in.
typedef struct Upload {
    Bytes body;
    size_t received;
} Upload;

// Takes over the text.
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               char *text) {
    static const char *const headers[][2] = {
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
         "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"}};
    struct MHD_Response *response =
        memory_check(MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_COPY));
    free(text);
    MHD_add_response_header(response, "Content-Type", type);
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, const char *reason) {
    return respond(connection, status, "text/plain; charset=utf-8", text_harmless(reason));
}

static const char *look_up(struct MHD_Connection *connection, enum MHD_ValueKind kind, const char *key) {
    const char *value = MHD_lookup_connection_value(connection, kind, key);
    return value ? value : "";
}

// It takes as long however much of the token is right.
static bool has_token(const Server *server, const char *token) {
    unsigned differences = strlen(token) != TOKEN_LENGTH;
    for (size_t i = 0; i < TOKEN_LENGTH && token[i]; i++)
        differences |= (uint8_t)(token[i] ^ server->token[i]);
    return !differences;
}

static bool is_allowed(const Server *server, struct MHD_Connection *connection) {
    const char *origin = look_up(connection, MHD_HEADER_KIND, "Origin");
    return !strcmp(look_up(connection, MHD_HEADER_KIND, "Host"), server->host) &&
           (!*origin || !strcmp(origin, server->origin)) &&
           has_token(server, look_up(connection, MHD_GET_ARGUMENT_KIND, "token"));
}

static char *write_page(const Server *server) {
    return text_format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta name=\"color-scheme\" content=\"light dark\">\n<link rel=\"icon\" href=\"data:,\">\n"
        "<title>gbascope</title>\n<link rel=\"stylesheet\" href=\"style.css?token=%s\">\n"
        "<main id=\"page\"><noscript>The cue editor needs JavaScript.</noscript></main>\n"
        "<div id=\"tip\" hidden></div><div id=\"cursor\" hidden></div>\n"
        "<script src=\"script.js?token=%s\"></script>\n",
        server->token, server->token);
}

static enum MHD_Result serve_page(const Server *server, struct MHD_Connection *connection, const char *path) {
    if (!strcmp(path, "/"))
        return respond(connection, MHD_HTTP_OK, "text/html; charset=utf-8", write_page(server));
    if (!strcmp(path, "/style.css"))
        return respond(connection, MHD_HTTP_OK, "text/css; charset=utf-8",
                       text_format("%s%s", html_shell_style, server->config.style));
    if (!strcmp(path, "/script.js"))
        return respond(connection, MHD_HTTP_OK, "text/javascript; charset=utf-8",
                       text_format("\"use strict\";\n%s%s", html_shell_script, server->config.script));
    return refuse(connection, MHD_HTTP_NOT_FOUND, "There is no such page.");
}

// A body is refused by its stated length, before any of it is read.
static enum MHD_Result begin_upload(const Server *server, struct MHD_Connection *connection, void **state) {
    uint64_t size;
    if (!text_to_number(look_up(connection, MHD_HEADER_KIND, "Content-Length"), UINT64_MAX, &size))
        return refuse(connection, MHD_HTTP_LENGTH_REQUIRED, "The request must state its length.");
    if (size > server->config.body_limit) {
        Error error;
        error_over_limit(&error, "The upload", server->config.body_limit);
        return refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, error.message);
    }
    Upload *upload = *state = memory_allocate(1, sizeof *upload);
    upload->body = bytes_allocate(size);
    return MHD_YES;
}

static enum MHD_Result answer(const Server *server, struct MHD_Connection *connection, const char *verb,
                              Bytes body) {
    ServerRequest request = {verb, look_up(connection, MHD_GET_ARGUMENT_KIND, "sheet"),
                             look_up(connection, MHD_GET_ARGUMENT_KIND, "name"), body};
    Error error = {0};
    json_t *reply = server->config.answer(server->config.context, &request, &error);
    if (!reply)
        return refuse(connection, MHD_HTTP_CONFLICT, error.message);
    char *text = memory_check(json_dumps(reply, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9)));
    json_decref(reply);
    return respond(connection, MHD_HTTP_OK, "application/json", text);
}

// The library calls this once for the headers, once for each part of the body, and once more at its end.
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *data, size_t *size,
                                  void **state) {
    (void)version;
    const Server *server = context;
    Upload *upload = *state;
    if (!upload && !is_allowed(server, connection))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "Open the address that gbascope printed, with its token.");
    if (!strcmp(method, "GET"))
        return serve_page(server, connection, path);
    if (strcmp(method, "POST") != 0 || strncmp(path, api_prefix, strlen(api_prefix)) != 0)
        return refuse(connection, MHD_HTTP_NOT_FOUND, "There is no such request.");
    if (!upload)
        return begin_upload(server, connection, state);
    if (!*size)
        return answer(server, connection, path + strlen(api_prefix), upload->body);
    if (*size > upload->body.size - upload->received)
        return MHD_NO;
    memcpy(upload->body.data + upload->received, data, *size);
    upload->received += *size;
    *size = 0;
    return MHD_YES;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode code) {
    (void)context, (void)connection, (void)code;
    Upload *upload = *state;
    if (upload)
        bytes_free(&upload->body);
    free(upload);
    *state = NULL;
}

static bool make_token(Server *server, Error *error) {
    uint8_t secret[TOKEN_BYTES];
    if (!host_random(secret, sizeof secret))
        return error_set(error, "the system has no random numbers for the editor's token");
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        snprintf(server->token + 2 * i, 3, "%02x", secret[i]);
    return true;
}

static bool start_listening(Server *server, Error *error) {
    uint16_t port = server->config.port;
    void *address = host_loopback_address(port);
    server->daemon = MHD_start_daemon(
        MHD_NO_FLAG, port, NULL, NULL, on_request, server, MHD_OPTION_SOCK_ADDR, address,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_END);
    free(address);
    if (!server->daemon)
        return error_set(error, "cannot listen on port %u of 127.0.0.1; is another program using it?", port);
    server->host =
        text_format("127.0.0.1:%u", MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    server->origin = text_format("http://%s", server->host);
    server->address = text_format("%s/?token=%s", server->origin, server->token);
    return true;
}

Server *server_open(const ServerConfig *config, Error *error) {
    Server *server = memory_allocate(1, sizeof *server);
    server->config = *config;
    if (make_token(server, error) && start_listening(server, error))
        return server;
    server_close(server);
    return NULL;
}

const char *server_address(const Server *server) {
    return server->address;
}

void server_serve(Server *server, int milliseconds) {
    MHD_run_wait(server->daemon, milliseconds);
}

void server_close(Server *server) {
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    free(server->host);
    free(server->origin);
    free(server->address);
    free(server);
}
