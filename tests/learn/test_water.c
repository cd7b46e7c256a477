#include "check.h"
#include "learn/identify/water.h"

/* The check values of UNESCO technical paper 44, whose temperatures are on the scale of 1968. */
TEST(salinity_and_density_match_the_published_values) {
    const double old_scale = 1 / 1.00024, standard = 4.2914;
    assert_near(halo_salinity(standard, 15 * old_scale, 0), 35, 1e-5);
    assert_near(halo_salinity(1.2 * standard, 20 * old_scale, 2000), 37.245628, 1e-5);
    assert_near(halo_salinity(0.65 * standard, 5 * old_scale, 1500), 27.995347, 1e-5);
    assert_near(halo_surface_density(0, 5 * old_scale), 999.96675, 1e-5);
    assert_near(halo_surface_density(35, 5 * old_scale), 1027.67547, 1e-5);
    assert_near(halo_surface_density(35, 25 * old_scale), 1023.34306, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(salinity_and_density_match_the_published_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
