/* Serves ardusub/physics.h on a socket. */
#include "ardusub/link.h"
#include "ardusub/physics.h"

#include <stdio.h>

#define DEFAULT_ADDRESS "127.0.0.1:9002"

enum { PATIENCE_MS = 100 };

static void tell(const halo_run_options *options, const char *text) {
    if (options->note)
        options->note(text, options->user);
}

static halo_status answer(const halo_physics *physics, const halo_link *link, halo_message *message) {
    halo_text json = {0};
    const halo_status status = halo_physics_answer(physics, &json, message);
    if (status == HALO_OK)
        halo_link_send(link, json.data, json.size);
    halo_text_free(&json);
    return status;
}

static halo_status serve(halo_physics *physics, halo_link *link, const halo_run_options *options,
                         halo_message *message) {
    char text[160];
    snprintf(text, sizeof text, "Listening for SITL on UDP %s", halo_link_address_of(link).text);
    tell(options, text);
    halo_link answered = *link;
    const halo_progress progress = {"Serving SITL", 0, -1};
    while (!options->progress || options->progress(&progress, options->user)) {
        uint8_t packet[128];
        size_t size = sizeof packet;
        HALO_TRY(halo_link_receive(link, PATIENCE_MS, packet, &size, message));
        const halo_packet_kind kind = halo_physics_take(physics, packet, size, !halo_link_same_peer(link, &answered));
        if (kind == HALO_PACKET_IGNORED)
            continue;
        HALO_TRY(answer(physics, link, message));
        answered = *link;
        if (kind == HALO_PACKET_STARTED)
            tell(options, "SITL has started. The vehicle is at rest, just under the surface, facing north.");
    }
    return HALO_OK;
}

halo_status halo_sitl(const halo_sitl_request *request, const halo_run_options *options, halo_message *message) {
    halo_physics physics;
    halo_link link;
    HALO_TRY(halo_physics_init(&physics, request, message));
    HALO_TRY(halo_link_open(&link, HALO_LINK_UDP_IN, request->listen ? request->listen : DEFAULT_ADDRESS, message));
    const halo_status status = serve(&physics, &link, options ? options : &(halo_run_options){0}, message);
    halo_link_close(&link);
    return status;
}
