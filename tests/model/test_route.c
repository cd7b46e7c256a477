#include "check.h"
#include "math/real.h"
#include "model/route.h"

static const double DEGREE = HALO_PI / 180;

/* A metre north in 2 s while the heading goes from 179 to -179 degrees; then the tail, at rest. */
static halo_route across_the_seam(void) {
    static halo_route_sample samples[2 + HALO_ROUTE_TAIL];
    for (int i = 0; i < 2 + HALO_ROUTE_TAIL; i++) {
        samples[i][0] = i > 0 ? (int32_t)HALO_ROUTE_METRE : 0;
        samples[i][3] = (int32_t)((i > 0 ? -179 : 179) * DEGREE * HALO_ROUTE_RADIAN);
    }
    return (halo_route){.samples = (const halo_route_sample *)samples, .goal = 1, .period = 2, .origin = {10, 20, 30}};
}

TEST(from_179_to_minus_179_degrees_turns_2) {
    assert_near(wrap_angle(-179 * DEGREE - 179 * DEGREE), 2 * DEGREE, 1e-14);
    const halo_route route = across_the_seam();
    assert_near(halo_route_at(&route, 0.5).turn_rate, DEGREE, 1e-8);
    assert_near(halo_route_at(&route, 0.5).heading, 179.5 * DEGREE, 1e-8);
    assert_near(halo_route_at(&route, 1.5).heading, -179.5 * DEGREE, 1e-8);
}

TEST(a_reference_lies_on_its_chord_and_is_clamped_to_the_ends) {
    const halo_route route = across_the_seam();
    const halo_reference at = halo_route_at(&route, 0.5);
    assert_near(at.position[0], 10.25, 1e-12);
    assert_near(at.position[2], 30, 0);
    assert_near(at.velocity[0], 0.5, 1e-12);
    assert_near(halo_route_at(&route, -1).position[0], 10, 0);
    assert_near(halo_route_at(&route, NAN).position[0], 10, 0);
    assert_near(halo_route_at(&route, INFINITY).position[0], 11, 0);
    assert_near(halo_route_at(&route, 1e300).velocity[0], 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(from_179_to_minus_179_degrees_turns_2),
        cmocka_unit_test(a_reference_lies_on_its_chord_and_is_clamped_to_the_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
