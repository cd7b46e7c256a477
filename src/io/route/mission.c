/* A mission's list of items, with each jump's target found. */
#include "io/route/mission.h"

#include "io/route/mission_walk.h"

#include <math.h>
#include <stdlib.h>

static bool is_count(double value, double most) { return value >= 0 && value <= most && value == floor(value); }

halo_status halo_mission_add(halo_mission *mission, halo_mission_item item, double command, double frame) {
    const halo_route_draft *draft = mission->draft;
    if (!is_count(command, 65535) || !is_count(frame, 255))
        return halo_route_refuse(draft, item.place, "the command is %g and the frame %g; give MAVLink's whole numbers",
                                 command, frame);
    if (mission->count == HALO_MISSION_MAX_ITEMS)
        return halo_route_refuse(draft, item.place, "the mission passes %d items, which is the limit; shorten it",
                                 HALO_MISSION_MAX_ITEMS);
    if (mission->count == mission->capacity) {
        mission->capacity = 2 * mission->capacity + 64;
        halo_mission_item *items = realloc(mission->items, mission->capacity * sizeof *items);
        if (!items)
            return halo_out_of_memory(draft->message);
        mission->items = items;
    }
    item.command = (int)command;
    item.frame = (int)frame;
    mission->items[mission->count++] = item;
    return HALO_OK;
}

static bool is_target(const halo_mission_item *jump, const halo_mission_item *item) {
    if (jump->command == HALO_MISSION_JUMP)
        return item->id == jump->parameters[0];
    return item->command == HALO_MISSION_TAG && item->parameters[0] == jump->parameters[0];
}

static halo_status aim_jump(const halo_mission *mission, halo_mission_item *jump) {
    const double repeats = jump->parameters[1];
    if (!is_count(repeats, HALO_MISSION_MAX_STEPS))
        return halo_route_refuse(mission->draft, jump->place,
                                 "the jump's repeat count is %g%s; give a whole number from 0 to %d", repeats,
                                 repeats == -1 ? ", which means for ever" : "", HALO_MISSION_MAX_STEPS);
    jump->repeats = (int)repeats;
    while (jump->target < mission->count && !is_target(jump, &mission->items[jump->target]))
        jump->target++;
    if (jump->target == mission->count && jump->repeats > 0)
        return halo_route_refuse(mission->draft, jump->place,
                                 "the jump goes to %g, which the mission lacks; correct it", jump->parameters[0]);
    return HALO_OK;
}

static halo_status aim_jumps(const halo_mission *mission) {
    for (int i = 0, jumps = 0; i < mission->count; i++) {
        halo_mission_item *item = &mission->items[i];
        if (item->command != HALO_MISSION_JUMP && item->command != HALO_MISSION_JUMP_TO_TAG)
            continue;
        if (++jumps > HALO_MISSION_MAX_JUMPS)
            return halo_route_refuse(mission->draft, item->place, "more than %d jumps, which is the limit",
                                     HALO_MISSION_MAX_JUMPS);
        HALO_TRY(aim_jump(mission, item));
    }
    return HALO_OK;
}

halo_status halo_mission_read(halo_route_draft *draft, halo_status (*read)(halo_mission *mission)) {
    halo_mission mission = {draft, .home = {NAN, NAN, NAN}};
    halo_status status = read(&mission);
    if (status == HALO_OK)
        status = aim_jumps(&mission);
    if (status == HALO_OK)
        status = halo_mission_walk(&mission);
    free(mission.items);
    return status;
}
