/* A point on the earth: its latitude and its longitude, as two words. */
#include "matching/compare/comparer.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"
#include "matching/values/code.h"

#define METRES_PER_DEGREE 111195.0

enum {
    EQUAL,   /* within 100 m */
    NEAR,    /* 1 km */
    SIMILAR, /* 10 km */
    DIFFERENT,
};

static const struct level levels[] = {
    [EQUAL] = LEVEL("equal", 0.85, 0.005, SAME),
    [NEAR] = LEVEL("near", 0.1, 0.005, PARTIAL),
    [SIMILAR] = LEVEL("similar", 0.03, 0.004, PARTIAL),
    [DIFFERENT] = LEVEL("different", 0.02, 0, NONE),
};

static struct agreement compare_points(struct field field, struct cell a, struct cell b)
{
    struct cell x = a, y = b;
    double a_north = number_of_cell(cell_take_word(&x)), b_north = number_of_cell(cell_take_word(&y));
    double east = (number_of_cell(x) - number_of_cell(y)) * cos(a_north * M_PI / 180);
    double metres = METRES_PER_DEGREE * hypot(a_north - b_north, east);
    if (metres > 10000)
        return agreement_at(DIFFERENT);
    return near_agreement(field, metres <= 100 ? EQUAL : metres <= 1000 ? NEAR : SIMILAR, a, b);
}

/* Geocoders put what they cannot find at 0, 0. */
static void finish_point(struct buffer *text)
{
    if (!cell_has_space(cell_of(text)))
        number_append(text, 0);
    if (cell_is(cell_of(text), "0 0"))
        text->size = 0;
}

static const struct fact_type point_fact = {
    .name = "point",
    .traits = FACT_SINGLE | FACT_OF_ADDRESS,
    LEVELS(levels),
    .sharing = {[RIVAL_RELATIVE] = SHARED_ALWAYS,
                [RIVAL_TWIN] = SHARED_ALWAYS,
                [RIVAL_BRANCH] = SHARED_NEVER,
                [RIVAL_LOOK_ALIKE] = SHARED_SELDOM},
    .compare = compare_points,
    .add_keys = keyring_add_fact,
    .finish = finish_point,
};

static void read_latitude(const struct role_input *input)
{
    double degrees;
    if (!input->own->size && number_read(input->text, &degrees))
        number_append(input->own, degrees);
}

static void read_longitude(const struct role_input *input)
{
    double degrees;
    if (cell_has_space(cell_of(input->own)) || !number_read(input->text, &degrees))
        return;
    if (!input->own->size)
        number_append(input->own, 0);
    number_append(input->own, degrees);
}

static bool fits(const struct column_stats *column)
{
    return column_lies_within(column, -180, 180);
}

const struct role latitude_role = {
    .name = "latitude",
    .traits = ROLE_OF_ADDRESS | ROLE_IDENTIFIES | ROLE_IN_DEGREES,
    .headers = "latitude, lat, latitud",
    .fits = fits,
    .fact = &point_fact,
    .read_order = -1,
    .read = read_latitude,
};

const struct role longitude_role = {
    .name = "longitude",
    .traits = ROLE_OF_ADDRESS | ROLE_IDENTIFIES | ROLE_IN_DEGREES,
    .headers = "longitude, lon, lng, long, longitud",
    .fits = fits,
    .fact = &point_fact,
    .read = read_longitude,
};
