#include "base/system/loopback.h"

#include "base/memory.h"
#include "base/system/host.h"

#ifdef _WIN32
#include <winsock2.h>
#else
#include <netinet/in.h>
#endif

struct sockaddr_in loopback_address(uint16_t port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

void *host_loopback_address(uint16_t port) {
    struct sockaddr_in *address = memory_allocate(1, sizeof *address);
    *address = loopback_address(port);
    return address;
}
