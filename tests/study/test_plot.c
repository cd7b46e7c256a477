#include "check.h"
#include "study/report/pen.h"
#include "study/report/plot.h"

#include <stdlib.h>

enum { MANY = 200000, MAX_DRAWN = 4000 };

typedef struct {
    int count;
    halo_pixel points[MAX_DRAWN], low, high;
} drawing;

/* Reads path data back, as a browser would. */
static void read_path(const char *data, drawing *drawn) {
    *drawn = (drawing){.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    halo_pixel at = {0};
    for (char *next = (char *)data; *next && *next != '"'; next += *next == 'l') {
        if (*next == 'M') {
            at = (halo_pixel){0};
            next++;
        }
        at.x += strtod(next, &next) / HALO_PEN_UNITS;
        at.y += strtod(next, &next) / HALO_PEN_UNITS;
        assert_true(drawn->count < MAX_DRAWN);
        drawn->points[drawn->count++] = at;
        drawn->low = (halo_pixel){fmin(drawn->low.x, at.x), fmin(drawn->low.y, at.y)};
        drawn->high = (halo_pixel){fmax(drawn->high.x, at.x), fmax(drawn->high.y, at.y)};
    }
}

static void draw(halo_pixel point_at(int i), bool rising, drawing *drawn) {
    halo_text svg = {0};
    halo_pen pen = {.svg = &svg, .size = {400, 400}, .rising = rising};
    for (int i = 0; i <= MANY; i++)
        halo_pen_to(&pen, point_at(i));
    halo_pen_lift(&pen);
    read_path(svg.data ? svg.data : "", drawn);
    halo_text_free(&svg);
}

static halo_pixel noise_with_two_spikes(int i) {
    return (halo_pixel){400.0 * i / MANY, i == 70001 ? 390 : i == 70003 ? 7 : 200 + 30 * sin(i)};
}

TEST(a_long_history_is_thinned_and_keeps_its_spikes) {
    drawing drawn;
    draw(noise_with_two_spikes, true, &drawn);
    assert_below(drawn.count, 2 * 401);
    assert_near(drawn.low.y, 7, 0.3);
    assert_near(drawn.high.y, 390, 0.3);
}

static halo_pixel circle(int i) {
    return (halo_pixel){200 + 150 * cos(2 * M_PI * i / MANY), 200 + 150 * sin(2 * M_PI * i / MANY)};
}

TEST(a_curve_stays_within_half_a_pixel) {
    drawing drawn;
    draw(circle, false, &drawn);
    assert_between(drawn.count, 20, 200);
    for (int i = 1; i < drawn.count; i++) {
        const halo_pixel a = drawn.points[i - 1], b = drawn.points[i];
        assert_near(hypot((a.x + b.x) / 2 - 200, (a.y + b.y) / 2 - 200), 150, 0.5);
    }
}

static halo_pixel there_and_back(int i) { return (halo_pixel){350 - 600.0 * abs(i - MANY / 2) / MANY, 100}; }

TEST(a_path_that_doubles_back_keeps_its_far_end) {
    drawing drawn;
    draw(there_and_back, false, &drawn);
    assert_int_equal(drawn.count, 3);
    assert_near(drawn.points[1].x, 350, 0.3);
    assert_near(drawn.points[2].x, 50, 0.1);
}

static halo_pixel scribble_beside_the_frame(int i) { return (halo_pixel){600 + 50 * sin(i), 200 + 50 * cos(3 * i)}; }

TEST(what_is_outside_the_frame_is_dropped) {
    drawing drawn;
    draw(scribble_beside_the_frame, false, &drawn);
    assert_int_equal(drawn.count, 0);
}

static char *plotted(halo_plot plot, const double *pairs, int count, const char *name) {
    halo_text html = {0};
    halo_plot_add(&plot, (halo_series){.name = name, .count = count, .stride = 2, .x = pairs, .y = pairs + 1});
    halo_plot_write(&plot, &html);
    return html.data;
}

static void read_line(const char *html, drawing *drawn) {
    static const char start[] = "scale(0.1)\" d=\"";
    assert_contains(html, start);
    read_path(strstr(html, start) + strlen(start), drawn);
}

TEST(true_scale_keeps_proportions_far_from_the_origin) {
    const double corner[] = {5e5, 6e6, 5e5 + 30, 6e6, 5e5 + 30, 6e6 + 10};
    char *html = plotted((halo_plot){.title = "", .true_scale = true}, corner, 3, NULL);
    drawing drawn;
    read_line(html, &drawn);
    assert_near((drawn.high.x - drawn.low.x) / (drawn.high.y - drawn.low.y), 3, 0.01);
    assert_true(drawn.points[2].y < drawn.points[1].y);
    assert_contains(html, ">6000010<");
    free(html);
}

TEST(a_logarithmic_axis_spaces_decades_evenly_and_leaves_a_gap_at_zero) {
    const double falling[] = {0, 1, 1, 0.1, 1.5, 0, 2, 0.1, 9, 0.001};
    char *html = plotted((halo_plot){.title = "", .y.logarithmic = true}, falling, 5, NULL);
    drawing drawn;
    read_line(html, &drawn);
    assert_int_equal(drawn.count, 4);
    assert_near((drawn.points[3].y - drawn.points[2].y) / (drawn.points[1].y - drawn.points[0].y), 2, 0.01);
    assert_contains(html, ">0.01<");
    free(html);
}

TEST(a_constant_is_drawn_and_nothing_is_not) {
    const double level[] = {0, 0, 1, 0}, unknown[] = {0, NAN, 1, INFINITY};
    char *html = plotted((halo_plot){.title = ""}, level, 2, NULL);
    assert_null(strstr(html, "nan"));
    assert_contains(html, ">-0.4<");
    free(html);
    assert_null(plotted((halo_plot){.title = ""}, unknown, 2, NULL));
}

TEST(names_stay_text) {
    const double line[] = {0, 0, 1, 1};
    char *html = plotted((halo_plot){.title = "\"><b>", .x.label = "<b>", .y.label = "<b>"}, line, 2, "<b>&'");
    assert_null(strstr(html, "<b>"));
    assert_contains(html, "aria-label=\"&#34;&#62;&#60;b&#62;\"");
    assert_contains(html, "&#60;b&#62;&#38;&#39;");
    free(html);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_history_is_thinned_and_keeps_its_spikes),
        cmocka_unit_test(a_curve_stays_within_half_a_pixel),
        cmocka_unit_test(a_path_that_doubles_back_keeps_its_far_end),
        cmocka_unit_test(what_is_outside_the_frame_is_dropped),
        cmocka_unit_test(true_scale_keeps_proportions_far_from_the_origin),
        cmocka_unit_test(a_logarithmic_axis_spaces_decades_evenly_and_leaves_a_gap_at_zero),
        cmocka_unit_test(a_constant_is_drawn_and_nothing_is_not),
        cmocka_unit_test(names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
