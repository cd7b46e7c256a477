/* Writes the data of an SVG path, leaving out the points that would not show. */
#ifndef HALO_STUDY_REPORT_PEN_H
#define HALO_STUDY_REPORT_PEN_H

#include "base/text.h"

/* Paths are written in whole numbers of this many units a pixel. */
enum { HALO_PEN_UNITS = 10 };

typedef struct {
    double x, y; /* px */
} halo_pixel;

/* Set `svg`, `size` and `rising`; the rest starts as zero. */
typedef struct {
    halo_text *svg;
    halo_pixel size; /* of the frame; what lies outside it is dropped */
    bool rising;     /* x never turns back, so a column of pixels needs only its lowest and highest point */

    int gathered;                       /* points in the present column */
    halo_pixel extremes[2];             /* its lowest and highest, in the order that they came */
    bool begun, down;                   /* a point has come; a stroke is open */
    halo_pixel last, anchor, direction; /* the straight run not yet written goes from `anchor` to `last` */
    double reach;                       /* px that it has gone along `direction`; 0 until that is known */
} halo_pen;

/* Continues the stroke, or starts one. */
void halo_pen_to(halo_pen *pen, halo_pixel point);
/* Ends the stroke. One of a single point is a dot. */
void halo_pen_lift(halo_pen *pen);

#endif
