#include "check.h"
#include "io/timestamp.h"

static double parsed(const char *text, halo_date_order order) {
    double seconds;
    return halo_timestamp_parse(text, order, &seconds) ? seconds : NAN;
}

/* The values are those of GNU date. */
TEST(dates_give_unix_time) {
    const double moment = 1560618759;
    assert_near(parsed("2019-06-15T17:12:39Z", HALO_ORDER_UNKNOWN), moment, 0);
    assert_near(parsed("2019/06/15 19:42:39.25+02:30", HALO_ORDER_UNKNOWN), moment + 0.25, 0);
    assert_near(parsed("2019-06-15 12:12:39 -0500", HALO_ORDER_UNKNOWN), moment, 0);
    assert_near(parsed("15.06.2019 17:12:39,5", HALO_ORDER_UNKNOWN), moment + 0.5, 0);
    assert_near(parsed("15/06/2019 17:12:39", HALO_DAY_FIRST), moment, 0);
    assert_near(parsed("6/15/2019 17:12:39 UTC", HALO_MONTH_FIRST), moment, 0);
    assert_near(parsed("2000-02-29 00:00:00", HALO_ORDER_UNKNOWN), 951782400, 0);
    assert_near(parsed("1970-01-01 00:00:01", HALO_ORDER_UNKNOWN), 1, 0);
    assert_near(parsed("1:02:03.5", HALO_ORDER_UNKNOWN), 3723.5, 0);
}

TEST(what_could_be_misread_is_refused) {
    static const char *const texts[] = {"05/06/2019 17:12:39",
                                        "2019-02-29 00:00:00",
                                        "2019-13-01 00:00:00",
                                        "15.06.19 17:12:39",
                                        "2019-06-15",
                                        "17:12",
                                        "24:00:00",
                                        "2019-06-15 05:12:39 PM",
                                        "2019-06-15 17:12:39 CET",
                                        "2019-06/15 17:12:39",
                                        ""};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_true(isnan(parsed(texts[i], HALO_ORDER_UNKNOWN)));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(dates_give_unix_time),
                                       cmocka_unit_test(what_could_be_misread_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
