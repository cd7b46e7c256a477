/* Charts as inline SVG, styled by html.c. Describe a plot, add series that point at your data, and write it. A line
 * is thinned to what the picture can show and keeps every peak, so a chart stays small however long the run. */
#ifndef HALO_STUDY_REPORT_PLOT_H
#define HALO_STUDY_REPORT_PLOT_H

#include "base/text.h"

enum { HALO_PLOT_MAX_SERIES = 64, HALO_PLOT_COLOURS = 6 };

typedef enum {
    HALO_MARK_LINE,
    HALO_MARK_DASHED,
    HALO_MARK_FAINT, /* separate strokes, each between a pair of points */
    HALO_MARK_WALL,
    HALO_MARK_DOTS,
    HALO_MARK_DISC,    /* one circle of `radius`, for a plot at true scale */
    HALO_MARK_UPRIGHT, /* a line across the plot, at one x */
    HALO_MARK_MOVING,  /* a dot that visits the points in even steps of a playback: see study/report/playback.h */
    HALO_MARK_BAND,    /* the area within its points */
    HALO_MARK_TEXT     /* `name`, at one point */
} halo_mark;

/* Colours from 0 tell series apart. */
enum { HALO_COLOUR_INK = -1, HALO_COLOUR_SOFT = -2, HALO_COLOUR_HAZARD = -3 };

/* A point that is not finite leaves a gap. A series with no point to show stays out of the legend. */
typedef struct {
    const char *name; /* in the legend; may be NULL */
    halo_mark mark;
    int colour;
    int count, stride; /* point i is x[i * stride], y[i * stride] */
    const double *x, *y;
    double radius;
    const double *heading; /* or NULL: makes a moving dot an arrow; rad clockwise from up, never wrapped */
    bool backdrop;         /* the axes do not grow to hold it */
} halo_series;

typedef struct {
    const char *label;
    double low, high; /* the axis holds these besides the data, unless they are equal */
    bool logarithmic, reversed;
} halo_axis;

typedef struct {
    const char *title;
    int width, height; /* px; zero for the usual size */
    halo_axis x, y;
    bool from_zero;  /* the y axis holds zero */
    bool true_scale; /* a unit is as long on one axis as on the other */
    bool bare;       /* no axes are drawn */
    int series_count;
    halo_series series[HALO_PLOT_MAX_SERIES]; /* the first is drawn on top */
} halo_plot;

void halo_plot_add(halo_plot *plot, halo_series series);
/* Appends a <figure>, or nothing if there is no point to show. */
void halo_plot_write(const halo_plot *plot, halo_text *html);

#endif
