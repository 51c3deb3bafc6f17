// Packets on the wire: "$DATA#SUM", acknowledgements, and the byte for Ctrl-C.
#include "base/memory.h"
#include "frontend/gdb/protocol.h"

#include <stdlib.h>
#include <string.h>

enum { CONTROL_C = 0x03, ESCAPE = '}', ESCAPE_FLIP = 0x20, CONSOLE_CHUNK = 1024 };

static void send_raw(Framing *framing, const void *bytes, size_t size) {
    if (framing->output_end + size > framing->output_capacity) {
        framing->output_capacity = 2 * (framing->output_end + size);
        framing->output = memory_resize(framing->output, framing->output_capacity, 1);
    }
    memcpy(framing->output + framing->output_end, bytes, size);
    framing->output_end += size;
}

const uint8_t *gdb_session_output(const GdbSession *session, size_t *size) {
    const Framing *framing = &session->framing;
    *size = framing->output_end - framing->output_start;
    return *size ? framing->output + framing->output_start : NULL;
}

void gdb_session_sent(GdbSession *session, size_t size) {
    Framing *framing = &session->framing;
    framing->output_start += size;
    if (framing->output_start == framing->output_end)
        framing->output_start = framing->output_end = 0;
}

void reply_bytes(GdbSession *session, const void *bytes, size_t size) {
    Framing *framing = &session->framing;
    char *packet = framing->last_reply = memory_resize(framing->last_reply, 2 * size + sizeof "$#00", 1);
    size_t length = 0;
    packet[length++] = '$';
    for (const char *byte = bytes; byte < (const char *)bytes + size; byte++) {
        bool is_special = *byte == '$' || *byte == '#' || *byte == '*' || *byte == ESCAPE;
        if (is_special)
            packet[length++] = ESCAPE;
        packet[length++] = (char)(is_special ? *byte ^ ESCAPE_FLIP : *byte);
    }
    uint8_t sum = 0;
    for (size_t i = 1; i < length; i++)
        sum += packet[i];
    framing->last_reply_size = length + sprintf(packet + length, "#%02x", sum);
    send_raw(framing, packet, framing->last_reply_size);
}

void reply(GdbSession *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    reply_bytes(session, text, strlen(text));
    free(text);
}

void reply_built(GdbSession *session, TextBuilder *text) {
    char *bytes = text_end(text);
    reply_bytes(session, bytes, text->size);
    free(bytes);
}

void reply_hex(GdbSession *session, const char *prefix, const void *bytes, size_t size) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    fputs(prefix, out);
    for (size_t i = 0; i < size; i++)
        fprintf(out, "%02x", ((const uint8_t *)bytes)[i]);
    reply_built(session, &text);
}

void reply_outcome(GdbSession *session, bool succeeded) {
    reply(session, succeeded ? "OK" : "E01");
}

void reply_console(GdbSession *session, TextBuilder *text) {
    char *bytes = text_end(text);
    for (size_t done = 0; done < text->size; done += CONSOLE_CHUNK)
        reply_hex(session, "O", bytes + done,
                  text->size - done < CONSOLE_CHUNK ? text->size - done : CONSOLE_CHUNK);
    free(bytes);
}

static void end_packet(GdbSession *session) {
    Framing *framing = &session->framing;
    Request digits = {session, framing->checksum, framing->checksum + 2};
    uint8_t checksum;
    bool is_whole = request_hex_bytes(&digits, &checksum, 1) && checksum == framing->sum;
    framing->state = BETWEEN_PACKETS;
    if (framing->acknowledges)
        send_raw(framing, is_whole ? "+" : "-", 1);
    if (is_whole && framing->size <= GDB_MAX_PACKET)
        session_dispatch(session, framing->packet, framing->size);
    else if (is_whole || !framing->acknowledges)
        reply_outcome(session, false);
}

// A web page can make a browser send anything to this port, but only after a line of HTTP.
static void receive_between_packets(GdbSession *session, uint8_t byte) {
    Framing *framing = &session->framing;
    if (byte == CONTROL_C) {
        running_interrupt(session);
    } else if (byte == '-' && framing->last_reply && framing->acknowledges && !framing->output_end) {
        send_raw(framing, framing->last_reply, framing->last_reply_size);
    } else if (byte != '+' && byte != '-' && !framing->has_spoken) {
        session->ending = GDB_DETACHED;
    }
}

static void receive(GdbSession *session, uint8_t byte) {
    Framing *framing = &session->framing;
    if (byte == '$') {
        framing->state = IN_PACKET;
        framing->size = framing->sum = framing->checksum_size = 0;
        framing->has_spoken = true;
    } else if (framing->state == BETWEEN_PACKETS) {
        receive_between_packets(session, byte);
    } else if (framing->state == IN_CHECKSUM) {
        framing->checksum[framing->checksum_size++] = (char)byte;
        if (framing->checksum_size == sizeof framing->checksum)
            end_packet(session);
    } else if (byte == '#') {
        framing->state = IN_CHECKSUM;
    } else {
        framing->sum += byte;
        if (framing->size < GDB_MAX_PACKET)
            framing->packet[framing->size] = (char)byte;
        framing->size++;
    }
}

void gdb_session_receive(GdbSession *session, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size && session->ending == GDB_GOING_ON; i++)
        receive(session, bytes[i]);
}
