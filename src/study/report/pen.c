#include "study/report/pen.h"

#include <math.h>

#define TOLERANCE 0.2 /* px by which a dropped point may lie off the run's direction */
#define FAR 1e7       /* px; browsers draw nothing reliably beyond */

static long units(double pixels) { return lround(HALO_PEN_UNITS * fmin(fmax(pixels, -FAR), FAR)); }

static void write_run(halo_pen *pen) {
    halo_text_printf(pen->svg, " %ld %ld", units(pen->last.x) - units(pen->anchor.x),
                     units(pen->last.y) - units(pen->anchor.y));
    pen->anchor = pen->last;
    pen->reach = 0;
}

static void open_stroke(halo_pen *pen) {
    halo_text_printf(pen->svg, "M%ld %ldl", units(pen->last.x), units(pen->last.y));
    pen->anchor = pen->last;
    pen->reach = 0;
    pen->down = true;
}

static void close_stroke(halo_pen *pen) {
    if (pen->down)
        write_run(pen);
    pen->down = false;
}

/* Reumann and Witkam's simplification: a run lasts while points keep to its first direction and do not turn back. */
static void extend_run(halo_pen *pen, halo_pixel point) {
    if (pen->reach > 0) {
        const double x = point.x - pen->anchor.x, y = point.y - pen->anchor.y;
        const double along = x * pen->direction.x + y * pen->direction.y,
                     across = x * pen->direction.y - y * pen->direction.x;
        if (fabs(across) <= TOLERANCE && along >= pen->reach - TOLERANCE) {
            pen->reach = fmax(pen->reach, along);
            return;
        }
        write_run(pen);
    }
    const double x = point.x - pen->anchor.x, y = point.y - pen->anchor.y, length = sqrt(x * x + y * y);
    if (length > 2 * TOLERANCE) {
        pen->direction = (halo_pixel){x / length, y / length};
        pen->reach = length;
    }
}

/* A bit for each side of the frame that the point lies beyond. */
static int sides_beyond(const halo_pen *pen, halo_pixel point) {
    return (point.x < -1) | (point.x > pen->size.x + 1) << 1 | (point.y < -1) << 2 | (point.y > pen->size.y + 1) << 3;
}

static void draw_to(halo_pen *pen, halo_pixel point) {
    if (!pen->begun) {
        pen->begun = true;
        pen->last = point;
    }
    if (sides_beyond(pen, pen->last) & sides_beyond(pen, point)) {
        close_stroke(pen);
    } else {
        if (!pen->down)
            open_stroke(pen);
        extend_run(pen, point);
    }
    pen->last = point;
}

static void draw_column(halo_pen *pen) {
    for (int i = 0; i < 2 && i < pen->gathered; i++)
        draw_to(pen, pen->extremes[i]);
    pen->gathered = 0;
}

void halo_pen_to(halo_pen *pen, halo_pixel point) {
    if (!pen->rising) {
        draw_to(pen, point);
        return;
    }
    halo_pixel *extremes = pen->extremes;
    if (floor(point.x) != floor(extremes[0].x))
        draw_column(pen);
    if (pen->gathered++ == 0) {
        extremes[0] = extremes[1] = point;
    } else if ((point.y - extremes[0].y) * (point.y - extremes[1].y) >= 0) {
        if (fabs(point.y - extremes[1].y) > fabs(point.y - extremes[0].y))
            extremes[0] = extremes[1];
        extremes[1] = point;
    }
}

void halo_pen_lift(halo_pen *pen) {
    draw_column(pen);
    close_stroke(pen);
    pen->begun = false;
}
