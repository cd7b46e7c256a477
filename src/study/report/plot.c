#include "study/report/plot.h"

#include "study/report/html.h"
#include "study/report/pen.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* px */
enum { WIDTH = 480, HEIGHT = 250, TOP = 10, RIGHT = 16, LINE = 19, DIGIT = 8, X_TICK_GAP = 80, Y_TICK_GAP = 44 };
enum { MAX_TICKS = 24 };

/* An axis, laid out. On a logarithmic one, `low` and `high` are logarithms. */
typedef struct {
    double low, high, length;
    bool logarithmic, flipped;
    int tick_count;
    double ticks[MAX_TICKS];
    char labels[MAX_TICKS][24];
} scale;

typedef struct {
    scale x, y;
    int width, height, left;
} frame;

void halo_plot_add(halo_plot *plot, halo_series series) {
    if (plot->series_count < HALO_PLOT_MAX_SERIES)
        plot->series[plot->series_count++] = series;
}

/* Point i, on the axes' own scales; false if it cannot be shown. */
static bool point_at(const frame *area, const halo_series *series, int i, double *x, double *y) {
    const size_t index = (size_t)i * series->stride;
    *x = area->x.logarithmic ? log10(series->x[index]) : series->x[index];
    *y = area->y.logarithmic ? log10(series->y[index]) : series->y[index];
    return isfinite(*x) && isfinite(*y);
}

static double place(const scale *axis, double value) {
    return (axis->flipped ? axis->high - value : value - axis->low) / (axis->high - axis->low) * axis->length;
}

static void hold(scale *axis, double low, double high) {
    axis->low = low < axis->low ? low : axis->low;
    axis->high = high > axis->high ? high : axis->high;
}

static scale start_scale(const halo_axis *axis, bool flipped) {
    scale made = {.low = INFINITY, .high = -INFINITY, .logarithmic = axis->logarithmic, .flipped = flipped};
    if (axis->low < axis->high)
        hold(&made, axis->logarithmic ? log10(axis->low) : axis->low,
             axis->logarithmic ? log10(axis->high) : axis->high);
    return made;
}

static void hold_series(frame *area, const halo_series *series) {
    double x, y;
    for (int i = 0; i < series->count; i++)
        if (point_at(area, series, i, &x, &y)) {
            hold(&area->x, x - series->radius, x + series->radius);
            hold(&area->y, y - series->radius, y + series->radius);
        }
}

/* Widens the axis about its middle. */
static void set_span(scale *axis, double span) {
    const double middle = (axis->low + axis->high) / 2;
    axis->low = middle - span / 2;
    axis->high = middle + span / 2;
}

static void add_margin(scale *axis, double share) {
    const double span = axis->high - axis->low, size = fabs(axis->high);
    set_span(axis, span > 1e-9 * fmax(size, 1) ? span * (1 + 2 * share) : fmax(size / 5, 1));
}

/* 1, 2 or 5 times a power of ten, near `rough`. */
static double round_step(double rough) {
    const double power = pow(10, floor(log10(rough))), leading = rough / power;
    return power * (leading < 1.5 ? 1 : leading < 3.5 ? 2 : leading < 7.5 ? 5 : 10);
}

static void add_tick(scale *axis, double value, bool thousands) {
    const double at = axis->logarithmic ? log10(value) : value;
    if (at < axis->low || at > axis->high || axis->tick_count == MAX_TICKS)
        return;
    const bool millions = thousands && fabs(value) >= 1e6;
    snprintf(axis->labels[axis->tick_count], sizeof *axis->labels, "%.10g%s",
             value / (millions    ? 1e6
                      : thousands ? 1e3
                                  : 1),
             millions                  ? "M"
             : thousands && value != 0 ? "k"
                                       : "");
    axis->ticks[axis->tick_count++] = at;
}

static void choose_ticks(scale *axis, double gap) {
    const double span = axis->high - axis->low, wanted = fmax(axis->length / gap, 2);
    axis->tick_count = 0;
    if (axis->logarithmic && span > 0.8) {
        const int skip = (int)ceil(span / wanted / 1.5);
        for (int decade = (int)floor(axis->low); decade <= axis->high; decade += skip) {
            add_tick(axis, pow(10, decade), false);
            if (span < 2.5) {
                add_tick(axis, 2 * pow(10, decade), false);
                add_tick(axis, 5 * pow(10, decade), false);
            }
        }
        return;
    }
    const double low = axis->logarithmic ? pow(10, axis->low) : axis->low;
    const double step = round_step((axis->logarithmic ? pow(10, axis->high) - low : span) / wanted);
    for (int i = 0; i < MAX_TICKS; i++)
        add_tick(axis, (floor(low / step) + i) * step, step >= 1e4);
}

static void make_true_scale(frame *area) {
    const double unit =
        fmax((area->x.high - area->x.low) / area->x.length, (area->y.high - area->y.low) / area->y.length);
    set_span(&area->x, unit * area->x.length);
    set_span(&area->y, unit * area->y.length);
}

static int widest_label(const scale *axis) {
    size_t widest = 3; /* so that neighbouring plots mostly line up */
    for (int i = 0; i < axis->tick_count; i++)
        widest = strlen(axis->labels[i]) > widest ? strlen(axis->labels[i]) : widest;
    return DIGIT * (int)widest;
}

/* Fits the axes into what the left margin leaves. */
static frame fit(const halo_plot *plot, frame area, int left) {
    area.left = left;
    area.x.length = area.width - left - RIGHT;
    area.y.length = area.height - TOP - (plot->bare ? 0 : plot->x.label ? 2 * LINE + 4 : LINE + 4);
    if (plot->true_scale)
        make_true_scale(&area);
    choose_ticks(&area.y, Y_TICK_GAP);
    choose_ticks(&area.x, plot->true_scale ? Y_TICK_GAP : X_TICK_GAP);
    const double needed = widest_label(&area.x) + 2 * DIGIT;
    if (area.x.tick_count * needed > area.x.length)
        choose_ticks(&area.x, 1.5 * needed);
    return area;
}

/* False if there is nothing to show. */
static bool lay_out(const halo_plot *plot, frame *area) {
    *area = (frame){.x = start_scale(&plot->x, plot->x.reversed),
                    .y = start_scale(&plot->y, !plot->y.reversed),
                    .width = plot->width ? plot->width : WIDTH,
                    .height = plot->height ? plot->height : HEIGHT};
    for (int i = 0; i < plot->series_count; i++)
        if (!plot->series[i].backdrop)
            hold_series(area, &plot->series[i]);
    if (!isfinite(area->x.high - area->x.low) || !isfinite(area->y.high - area->y.low))
        return false;
    if (plot->from_zero)
        hold(&area->y, 0, 0);
    add_margin(&area->x, plot->true_scale ? 0.05 : 0.005);
    add_margin(&area->y, 0.05);
    const int gutter = plot->y.label ? LINE + DIGIT : DIGIT;
    const frame trial = fit(plot, *area, gutter + 3 * DIGIT);
    *area = fit(plot, *area, plot->bare ? RIGHT : gutter + widest_label(&trial.y));
    return true;
}

static void write_text(halo_text *svg, double x, double y, const char *anchor, bool upright, const char *text) {
    halo_text_printf(svg, "<text transform=\"translate(%.1f %.1f)%s\" text-anchor=\"%s\">", x, y,
                     upright ? "rotate(-90)" : "", anchor);
    halo_html_text(svg, text);
    halo_text_add(svg, "</text>");
}

static void write_axes(const halo_plot *plot, const frame *area, halo_text *svg) {
    const scale *x = &area->x, *y = &area->y;
    const double bottom = TOP + y->length;
    halo_text_printf(svg, "<path class=\"grid\" d=\"M%d %dh%.0fv%.0fH%dz", area->left, TOP, x->length, y->length,
                     area->left);
    for (int i = 0; i < x->tick_count; i++)
        halo_text_printf(svg, "M%.1f %dV%.0f", area->left + place(x, x->ticks[i]), TOP, bottom);
    for (int i = 0; i < y->tick_count; i++)
        halo_text_printf(svg, "M%d %.1fh%.0f", area->left, TOP + place(y, y->ticks[i]), x->length);
    halo_text_add(svg, "\"/>");
    for (int i = 0; i < x->tick_count; i++)
        write_text(svg, area->left + place(x, x->ticks[i]), bottom + LINE - 2, "middle", false, x->labels[i]);
    for (int i = 0; i < y->tick_count; i++)
        write_text(svg, area->left - 5, TOP + place(y, y->ticks[i]) + 4, "end", false, y->labels[i]);
    if (plot->x.label)
        write_text(svg, area->left + x->length / 2, bottom + 2 * LINE - 2, "middle", false, plot->x.label);
    if (plot->y.label)
        write_text(svg, LINE - 6, TOP + y->length / 2, "middle", true, plot->y.label);
}

/* Leaves the tag open. */
static void open_mark(const halo_series *series, halo_text *svg) {
    static const char *const marks[] = {"line", "dashed", "faint", "wall", "dots", "disc", "dashed", "moving", "band"};
    static const char *const neutrals[] = {"ink", "soft", "hazard"};
    halo_text_printf(svg, "<%s class=\"%s ", series->mark == HALO_MARK_DISC ? "circle" : "path", marks[series->mark]);
    if (series->colour < 0)
        halo_text_printf(svg, "%s\"", neutrals[-1 - series->colour]);
    else
        halo_text_printf(svg, "c%d\"", series->colour % HALO_PLOT_COLOURS);
}

static bool is_rising(const halo_series *series) {
    for (size_t i = 1; i < (size_t)series->count; i++)
        if (series->x[i * series->stride] < series->x[(i - 1) * series->stride])
            return false;
    return true;
}

static void write_path(const frame *area, const halo_series *series, halo_text *svg) {
    const int stroke_points = series->mark == HALO_MARK_DOTS ? 1 : series->mark == HALO_MARK_FAINT ? 2 : series->count;
    halo_pen pen = {.svg = svg, .size = {area->x.length, area->y.length}, .rising = is_rising(series)};
    open_mark(series, svg);
    halo_text_printf(svg, " transform=\"scale(%g)\" d=\"", 1.0 / HALO_PEN_UNITS);
    double x, y;
    for (int i = 0; i < series->count; i++) {
        const bool shown = point_at(area, series, i, &x, &y);
        if (shown)
            halo_pen_to(&pen, (halo_pixel){place(&area->x, x), place(&area->y, y)});
        if (!shown || (i + 1) % stroke_points == 0)
            halo_pen_lift(&pen);
    }
    halo_text_add(svg, "\"/>\n");
}

/* Opens a group whose animation is eased through places on an axis or, without one, through angles. */
static void open_motion(const char *motion, const scale *axis, const double *values, const halo_series *series,
                        halo_text *svg) {
    halo_text_printf(svg, "<g class=\"%s\" style=\"animation-timing-function:linear(", motion);
    for (size_t i = 0; i < (size_t)series->count; i++) {
        const double value = values[i * series->stride];
        halo_text_printf(svg, "%s%.0f", i ? "," : "", axis ? place(axis, value) : value * 180 / M_PI);
    }
    halo_text_add(svg, ")\">");
}

static void write_moving(const frame *area, const halo_series *series, halo_text *svg) {
    open_motion("x", &area->x, series->x, series, svg);
    open_motion("y", &area->y, series->y, series, svg);
    if (series->heading)
        open_motion("turn", NULL, series->heading, series, svg);
    open_mark(series, svg);
    halo_text_add(svg,
                  series->heading ? " d=\"M0-11 7 7 0 3-7 7z\"/></g>" : " d=\"M0-5a5 5 0 0 0 0 10 5 5 0 0 0 0-10\"/>");
    halo_text_add(svg, "</g></g>\n");
}

static void write_series(const frame *area, const halo_series *series, halo_text *svg) {
    double x, y;
    if (series->mark == HALO_MARK_MOVING) {
        write_moving(area, series, svg);
    } else if (series->mark == HALO_MARK_UPRIGHT) {
        open_mark(series, svg);
        halo_text_printf(svg, " d=\"M%.1f 0v%.0f\"/>\n", place(&area->x, *series->x), area->y.length);
    } else if (series->mark != HALO_MARK_DISC && series->mark != HALO_MARK_TEXT) {
        write_path(area, series, svg);
    } else if (!point_at(area, series, 0, &x, &y)) {
        return;
    } else if (series->mark == HALO_MARK_TEXT) {
        write_text(svg, place(&area->x, x), place(&area->y, y) + 4, "middle", false, series->name);
    } else {
        open_mark(series, svg);
        halo_text_printf(svg, " cx=\"%.1f\" cy=\"%.1f\" r=\"%.2f\"/>\n", place(&area->x, x), place(&area->y, y),
                         series->radius / (area->x.high - area->x.low) * area->x.length);
    }
}

static bool has_point(const frame *area, const halo_series *series) {
    double x, y;
    for (int i = 0; i < series->count; i++)
        if (point_at(area, series, i, &x, &y))
            return true;
    return false;
}

static void write_legend(const halo_plot *plot, const frame *area, halo_text *html) {
    halo_text_add(html, "<span class=\"legend\">");
    for (int i = 0; i < plot->series_count; i++) {
        const halo_series *series = &plot->series[i];
        if (!series->name || series->mark == HALO_MARK_TEXT || !has_point(area, series))
            continue;
        halo_text_add(html, "<span><svg>");
        open_mark(series, html);
        halo_text_printf(html, " %s/></svg>",
                         series->mark == HALO_MARK_DISC   ? "cx=\"12\" cy=\"7\" r=\"5\""
                         : series->mark == HALO_MARK_DOTS ? "d=\"M12 7h0\""
                                                          : "d=\"M0 7h20\"");
        halo_html_text(html, series->name);
        halo_text_add(html, "</span>");
    }
    halo_text_add(html, "</span>");
}

void halo_plot_write(const halo_plot *plot, halo_text *html) {
    frame area;
    if (!lay_out(plot, &area))
        return;
    halo_text_add(html, "<figure><figcaption>");
    halo_html_text(html, plot->title);
    write_legend(plot, &area, html);
    halo_text_printf(html, "</figcaption>\n<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"", area.width,
                     area.height);
    halo_html_text(html, plot->title);
    halo_text_add(html, "\">");
    if (!plot->bare)
        write_axes(plot, &area, html);
    halo_text_printf(html, "\n<svg x=\"%d\" y=\"%d\" width=\"%.0f\" height=\"%.0f\">\n", area.left, TOP, area.x.length,
                     area.y.length);
    for (int i = plot->series_count - 1; i >= 0; i--)
        write_series(&area, &plot->series[i], html);
    halo_text_add(html, "</svg></svg></figure>\n");
}
