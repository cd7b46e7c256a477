#include "ardusub/link.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static halo_status resolve(halo_link_kind kind, const char *address, struct addrinfo **found, halo_message *message) {
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : "";
    const long number = strtol(port, NULL, 10);
    if (colon == address || !*port || port[strspn(port, "0123456789")] || number > UINT16_MAX ||
        (number == 0 && kind != HALO_LINK_UDP_IN))
        return halo_refuse(message, "the address is \"%.200s\"; give HOST:PORT, with a port from 1 to 65535", address);
    const int bracket = *address == '[' && colon[-1] == ']'; /* around an IPv6 address */
    char host[256];
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracket, address + bracket);
    const struct addrinfo hints = {.ai_family = bracket ? AF_INET6 : AF_INET,
                                   .ai_socktype = kind == HALO_LINK_TCP ? SOCK_STREAM : SOCK_DGRAM,
                                   .ai_flags = AI_NUMERICSERV};
    const int error = getaddrinfo(host, port, &hints, found);
    return error ? halo_refuse(message, "cannot find the host \"%s\": %s", host, gai_strerror(error)) : HALO_OK;
}

/* False, with errno set, on failure. */
static bool attach(const halo_link *link, const struct addrinfo *place) {
    if (link->kind == HALO_LINK_UDP_IN)
        return bind(link->socket, place->ai_addr, place->ai_addrlen) == 0;
    if (link->kind == HALO_LINK_TCP) {
        setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        setsockopt(link->socket, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = 5}, sizeof(struct timeval));
    }
    return connect(link->socket, place->ai_addr, place->ai_addrlen) == 0;
}

halo_status halo_link_open(halo_link *link, halo_link_kind kind, const char *address, halo_message *message) {
    struct addrinfo *found;
    HALO_TRY(resolve(kind, address, &found, message));
    *link = (halo_link){
        .socket = socket(found->ai_family, found->ai_socktype, 0), .kind = kind, .connected = kind != HALO_LINK_UDP_IN};
    const bool attached = link->socket >= 0 && attach(link, found) && fcntl(link->socket, F_SETFL, O_NONBLOCK) == 0;
    const int error = errno == EINPROGRESS ? ETIMEDOUT : errno;
    freeaddrinfo(found);
    if (attached)
        return HALO_OK;
    halo_link_close(link);
    return halo_fail(message, "cannot %s %s: %s", link->connected ? "connect to" : "listen on", address,
                     strerror(error));
}

void halo_link_close(halo_link *link) {
    if (link->socket >= 0)
        close(link->socket);
    link->socket = -1;
}

halo_link_address halo_link_address_of(const halo_link *link) {
    struct sockaddr_storage own = {0};
    socklen_t size = sizeof own;
    char host[64] = "", port[8] = "";
    getsockname(link->socket, (struct sockaddr *)&own, &size);
    getnameinfo((struct sockaddr *)&own, size, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    halo_link_address address;
    snprintf(address.text, sizeof address.text, own.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    return address;
}

bool halo_link_same_peer(const halo_link *first, const halo_link *second) {
    return first->peer_size == second->peer_size && memcmp(&first->peer, &second->peer, first->peer_size) == 0;
}

void halo_link_keep_peer(halo_link *link) {
    if (!link->connected)
        link->connected = connect(link->socket, (struct sockaddr *)&link->peer, link->peer_size) == 0;
}

halo_status halo_link_receive(halo_link *link, int milliseconds, uint8_t *bytes, size_t *size, halo_message *message) {
    const size_t room = *size;
    *size = 0;
    if (poll(&(struct pollfd){.fd = link->socket, .events = POLLIN}, 1, milliseconds) <= 0)
        return HALO_OK;
    struct sockaddr_storage sender = {0};
    socklen_t sender_size = sizeof sender;
    const ssize_t count = recvfrom(link->socket, bytes, room, 0, (struct sockaddr *)&sender, &sender_size);
    /* UDP's errors only report earlier packets that did not arrive, and the peer may yet come back. */
    if (link->kind == HALO_LINK_TCP && (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)))
        return halo_fail(message, "the connection was lost: %s", count ? strerror(errno) : "the other end closed it");
    if (count <= 0)
        return HALO_OK;
    *size = (size_t)count;
    link->peer = sender;
    link->peer_size = sender_size;
    return HALO_OK;
}

void halo_link_send(const halo_link *link, const void *bytes, size_t size) {
    if (size > 0 && link->connected)
        send(link->socket, bytes, size, MSG_NOSIGNAL);
    else if (size > 0 && link->peer_size > 0)
        sendto(link->socket, bytes, size, MSG_NOSIGNAL, (const struct sockaddr *)&link->peer, link->peer_size);
}
