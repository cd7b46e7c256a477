/* A socket to an autopilot. No call blocks for longer than it is told to. */
#ifndef HALO_ARDUSUB_LINK_H
#define HALO_ARDUSUB_LINK_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>

typedef enum { HALO_LINK_UDP_IN, HALO_LINK_UDP_OUT, HALO_LINK_TCP } halo_link_kind;

typedef struct {
    int socket;
    halo_link_kind kind;
    bool connected;               /* to one peer; until then, it answers the latest sender */
    struct sockaddr_storage peer; /* the latest sender */
    socklen_t peer_size;
} halo_link;

/* `address` is "HOST:PORT". On failure there is nothing to close. */
halo_status halo_link_open(halo_link *link, halo_link_kind kind, const char *address, halo_message *message);
void halo_link_close(halo_link *link);

typedef struct {
    char text[96];
} halo_link_address;

/* Its own end, as "HOST:PORT". */
halo_link_address halo_link_address_of(const halo_link *link);
bool halo_link_same_peer(const halo_link *first, const halo_link *second);
/* From now on, hears and answers only the latest sender. */
void halo_link_keep_peer(halo_link *link);
/* Waits for a packet, or a signal. `size` is the room in `bytes`, and becomes the count received, perhaps 0. */
halo_status halo_link_receive(halo_link *link, int milliseconds, uint8_t *bytes, size_t *size, halo_message *message);
/* What cannot be sent at once is dropped, as a network might drop it. */
void halo_link_send(const halo_link *link, const void *bytes, size_t size);

#endif
