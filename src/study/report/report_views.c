/* The report's pictures of an episode: orthographic views at true scale. */
#include "sim/track.h"
#include "study/report/playback.h"
#include "study/report/plot.h"
#include "study/report/report.h"

#include <math.h>
#include <stdio.h>

#define EDGE_ON 0.02 /* a plane is drawn as a line where the sine of the angle at which it is seen is below this */
#define ELEVATION (25 * M_PI / 180)

enum { VIEW_HEIGHT = 340, MAX_ROUTE_POINTS = 50000, FLOOR_LINES = 5, DROP_LINES = 40 };

typedef struct {
    halo_report *report;
    const halo_trace *subject;
    int route_count;
    double (*route)[3];
    double low[3], high[3]; /* a box round the route and the tracks */
} scene;

typedef struct {
    double right[3], up[3]; /* the world's directions along the plot's x and y */
    double origin[3];       /* the point at the plot's zero */
    double range;           /* if not 0: only what is this near the origin shows, and the plot's axes set the window */
    bool overhead;          /* north is up, so that a heading can be drawn */
    halo_plot plot;
} view;

static double along(const double direction[3], const double point[3]) {
    return direction[0] * point[0] + direction[1] * point[1] + direction[2] * point[2];
}

/* Adds `series.count` points of the world, `stride` numbers apart. */
static void add_points(const scene *world, view *picture, const double *points, int stride, halo_series series) {
    double *pairs = HALO_TAKE(&world->report->memory, double, 2 * series.count);
    if (!pairs)
        return;
    for (size_t i = 0; i < (size_t)series.count; i++) {
        const double *point = points + i * stride, *origin = picture->origin;
        const double offset[3] = {point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]};
        const bool hidden =
            picture->range > 0 && !series.backdrop && sqrt(along(offset, offset)) > picture->range + series.radius;
        pairs[2 * i] = hidden ? NAN : along(picture->right, offset);
        pairs[2 * i + 1] = along(picture->up, offset);
    }
    series.x = pairs;
    series.y = pairs + 1;
    series.stride = 2;
    series.backdrop |= picture->range > 0;
    halo_plot_add(&picture->plot, series);
}

static void add_planes(const scene *world, view *picture) {
    const halo_obstacle_settings *obstacles = &world->report->scenario->obstacles;
    const double reach =
        100 + 4 * (world->high[0] - world->low[0] + world->high[1] - world->low[1] + world->high[2] - world->low[2]);
    const char *name = "boundary";
    for (int i = 0; i < obstacles->plane_count; i++) {
        const halo_plane *plane = &obstacles->planes[i];
        const double x = along(picture->right, plane->normal), y = along(picture->up, plane->normal);
        if (1 - x * x - y * y > EDGE_ON * EDGE_ON)
            continue;
        const double distance = along(plane->normal, world->route[0]) - along(plane->normal, plane->point);
        double ends[2][3];
        for (int k = 0; k < 3; k++) {
            const double foot = world->route[0][k] - distance * plane->normal[k],
                         tangent = y * picture->right[k] - x * picture->up[k];
            ends[0][k] = foot - reach * tangent;
            ends[1][k] = foot + reach * tangent;
        }
        add_points(world, picture, *ends, 3,
                   (halo_series){name, HALO_MARK_WALL, HALO_COLOUR_HAZARD, .count = 2, .backdrop = true});
        name = NULL;
    }
}

/* Marks where each track ended, unless that was the goal. */
static void add_failures(const scene *world, view *picture) {
    const char *name = "failed";
    for (int i = 0; i < world->report->rival_count; i++) {
        const halo_evaluation *evaluation = &world->report->rivals[i]->evaluation;
        if (evaluation->endings[0] == HALO_END_GOAL)
            continue;
        const double *last =
            evaluation->trace.values + (size_t)(evaluation->trace.rows - 1) * evaluation->trace.columns;
        add_points(world, picture, last + HALO_TRACE_POSITION, 3,
                   (halo_series){name, HALO_MARK_DOTS, HALO_COLOUR_HAZARD, .count = 1});
        name = NULL;
    }
}

/* The headings of a playback's rows, each within half a turn of the last; two numbers apart, as points are. */
static const double *headings_of(const scene *world, const double *rows, size_t columns) {
    double *headings = HALO_TAKE(&world->report->memory, double, 2 * HALO_PLAYBACK_FRAMES), heading = 0;
    for (size_t i = 0; headings && i < HALO_PLAYBACK_FRAMES; i++)
        headings[2 * i] = heading += remainder(rows[i * columns + HALO_TRACE_EULER + 2] - heading, 2 * M_PI);
    return headings;
}

static void add_vehicles(const scene *world, view *picture) {
    for (int i = 0; i < world->report->rival_count && picture->range == 0; i++) {
        const double *rows = halo_playback_rows(world->report, i);
        const int columns = world->report->rivals[i]->evaluation.trace.columns;
        if (rows)
            add_points(world, picture, rows + HALO_TRACE_POSITION, columns,
                       (halo_series){NULL, HALO_MARK_MOVING, i, .count = HALO_PLAYBACK_FRAMES,
                                     .heading = picture->overhead ? headings_of(world, rows, columns) : NULL});
    }
}

static void add_scene(const scene *world, view *picture) {
    const halo_report *report = world->report;
    picture->plot.height = VIEW_HEIGHT;
    picture->plot.true_scale = true;
    add_vehicles(world, picture);
    add_points(world, picture, *world->route, 3, (halo_series){"start", HALO_MARK_DOTS, HALO_COLOUR_INK, .count = 1});
    add_points(world, picture, *world->route, 3,
               (halo_series){"route", HALO_MARK_DASHED, HALO_COLOUR_INK, .count = world->route_count});
    for (int i = 0; i < report->rival_count; i++) {
        const halo_trace *trace = &report->rivals[i]->evaluation.trace;
        add_points(world, picture, trace->values + HALO_TRACE_POSITION, trace->columns,
                   (halo_series){report->rivals[i]->controller, HALO_MARK_LINE, i, .count = trace->rows});
    }
    add_failures(world, picture);
    for (int i = 0; i < world->subject->sphere_count; i++) {
        const halo_sphere *sphere = &world->subject->spheres[i];
        add_points(world, picture, sphere->center, 3,
                   (halo_series){i ? NULL : "obstacle", HALO_MARK_DISC, HALO_COLOUR_HAZARD, .count = 1,
                                 .radius = sphere->radius});
    }
    add_planes(world, picture);
}

static void write_top(const scene *world) {
    view picture = {.right = {0, 1, 0},
                    .up = {1, 0, 0},
                    .overhead = true,
                    .plot = {.title = "From above", .x.label = "East (m)", .y.label = "North (m)"}};
    add_scene(world, &picture);
    halo_plot_write(&picture.plot, world->report->html);
}

static bool runs_north(const scene *world) { return world->high[0] - world->low[0] > world->high[1] - world->low[1]; }

static void write_side(const scene *world) {
    const bool north = runs_north(world);
    view picture = {.right = {north, !north, 0},
                    .up = {0, 0, 1},
                    .plot = {.title = north ? "From the side, looking west" : "From the side, looking north",
                             .x.label = north ? "North (m)" : "East (m)",
                             .y = {"Down (m)", .reversed = true}}};
    add_scene(world, &picture);
    halo_plot_write(&picture.plot, world->report->html);
}

/* A floor under the scene, with its sides' lengths, and lines dropped onto it from the route. */
static void add_floor(const scene *world, view *picture, char labels[2][48]) {
    const double span[2] = {world->high[0] - world->low[0], world->high[1] - world->low[1]};
    const double margin = 0.08 * fmax(fmax(span[0], span[1]), world->high[2] - world->low[2]) + 0.5,
                 floor_depth = world->high[2] + margin;
    double lines[4 * FLOOR_LINES + 2 * (DROP_LINES + 1)][3], (*next)[3] = lines;
    for (int axis = 0; axis < 2; axis++) {
        const int other = 1 - axis;
        for (int i = 0; i < 2 * FLOOR_LINES; i++, next++) {
            const int line = i / 2;
            (*next)[axis] = i % 2 ? world->high[axis] + margin : world->low[axis] - margin;
            (*next)[other] = world->low[other] - margin + (span[other] + 2 * margin) * line / (FLOOR_LINES - 1);
            (*next)[2] = floor_depth;
        }
        double at[3] = {[2] = floor_depth};
        at[axis] = world->low[axis] + span[axis] / 2;
        at[other] = picture->up[other] > 0 ? world->low[other] - 2.5 * margin : world->high[other] + 2.5 * margin;
        snprintf(labels[axis], sizeof *labels, "%.0f m %s", span[axis] + 2 * margin, axis ? "east" : "north");
        add_points(world, picture, at, 3, (halo_series){labels[axis], HALO_MARK_TEXT, .count = 1, .radius = margin});
    }
    for (int i = 0; i <= DROP_LINES; i++, next += 2)
        for (int k = 0; k < 3; k++) {
            next[0][k] = world->route[(world->route_count - 1) * i / DROP_LINES][k];
            next[1][k] = k == 2 ? floor_depth : next[0][k];
        }
    add_points(world, picture, *lines, 3,
               (halo_series){NULL, HALO_MARK_FAINT, HALO_COLOUR_SOFT, .count = HALO_COUNT(lines)});
}

static void write_oblique(const scene *world) {
    const double bearing = (runs_north(world) ? -55 : -35) * M_PI / 180; /* in which the camera looks */
    view picture = {.right = {-sin(bearing), cos(bearing), 0},
                    .up = {cos(bearing) * sin(ELEVATION), sin(bearing) * sin(ELEVATION), -cos(ELEVATION)},
                    .plot = {.title = "In three dimensions, from the south-east", .bare = true}};
    char labels[2][48];
    add_scene(world, &picture);
    add_floor(world, &picture, labels);
    halo_plot_write(&picture.plot, world->report->html);
}

/* False, and `unit` is left alone, if the vector is too short to have a direction. */
static bool set_direction(double unit[3], const double vector[3]) {
    const double length = sqrt(along(vector, vector));
    for (int k = 0; k < 3 && length > 1e-9; k++)
        unit[k] = vector[k] / length;
    return length > 1e-9;
}

/* Where the subject was furthest from the route, which is beside an obstacle if it went round one. The picture's plane
 * holds the error and the motion, so the gap shows at its true size whether the vehicle went over or round. */
static void write_close_up(const scene *world) {
    const halo_trace *trace = world->subject;
    const double *worst = trace->values;
    for (size_t i = 1; i < (size_t)trace->rows; i++)
        if (halo_report_error_at(trace->values + i * trace->columns) > halo_report_error_at(worst))
            worst = trace->values + i * trace->columns;
    const double *at = worst + HALO_TRACE_POSITION, *before = worst == trace->values ? at : at - trace->columns;
    const double reach = 2 * (world->report->scenario->vehicle.radius + halo_report_error_at(worst));
    view picture = {.range = 2 * reach,
                    .plot = {.title = "Close-up at the largest error",
                             .x = {"Along the track (m)", .low = -reach, .high = reach},
                             .y = {"Away from the route (m)", .low = -reach / 2, .high = reach}}};
    double error[3], motion[3];
    for (int k = 0; k < 3; k++) {
        picture.origin[k] = worst[HALO_TRACE_NEAREST + k];
        error[k] = at[k] - picture.origin[k];
        motion[k] = at[k] - before[k];
    }
    if (!set_direction(picture.up, error))
        return;
    const double outward = along(picture.up, motion);
    for (int k = 0; k < 3; k++)
        motion[k] -= outward * picture.up[k];
    if (!set_direction(picture.right, motion))
        return;
    add_scene(world, &picture);
    add_points(
        world, &picture, at, 3,
        (halo_series){"vehicle", HALO_MARK_DISC, 0, .count = 1, .radius = world->report->scenario->vehicle.radius});
    halo_plot_write(&picture.plot, world->report->html);
}

static void enclose(scene *world, const double *points, int count, int stride) {
    for (size_t i = 0; i < (size_t)count; i++)
        for (int k = 0; k < 3; k++) {
            world->low[k] = fmin(world->low[k], points[i * stride + k]);
            world->high[k] = fmax(world->high[k], points[i * stride + k]);
        }
}

void halo_report_views(halo_report *report) {
    scene world = {report, &report->rivals[0]->evaluation.trace, .low = {INFINITY, INFINITY, INFINITY},
                   .high = {-INFINITY, -INFINITY, -INFINITY}};
    const halo_route *route = &world.subject->route;
    world.route_count = route->goal < MAX_ROUTE_POINTS ? route->goal + 2 : MAX_ROUTE_POINTS;
    world.route = halo_arena_take(&report->memory, world.route_count, sizeof *world.route);
    if (!world.route)
        return;
    for (int i = 0; i < world.route_count; i++) {
        const halo_reference reference =
            halo_route_at(route, route->goal * route->period * i / (world.route_count - 1));
        for (int k = 0; k < 3; k++)
            world.route[i][k] = reference.position[k];
    }
    enclose(&world, *world.route, world.route_count, 3);
    for (int i = 0; i < report->rival_count; i++) {
        const halo_trace *trace = &report->rivals[i]->evaluation.trace;
        enclose(&world, trace->values + HALO_TRACE_POSITION, trace->rows, trace->columns);
    }
    write_top(&world);
    write_side(&world);
    write_oblique(&world);
    write_close_up(&world);
}
