#include "common/tuples/audit.h"

json_t *audit_to_json(const struct audit *audit)
{
    json_t *draws = json_array();
    for (size_t i = 0; i < audit->draws.count; i++) {
        const struct draw *draw = &audit->draws.items[i];
        json_array_append_new(draws, json_pack("[IIbff]", (json_int_t)draw->earlier, (json_int_t)draw->later,
                                               draw->is_inside, draw->weight, draw->strength));
    }
    return json_pack("{sI sI so}", "records", (json_int_t)audit->records, "handed_out",
                     (json_int_t)audit->handed_out, "draws", draws);
}

bool audit_from_json(const json_t *json, struct audit *audit)
{
    json_int_t records, handed_out, earlier, later;
    json_t *draws;
    if (json_unpack((json_t *)json, "{sI sI so}", "records", &records, "handed_out", &handed_out, "draws",
                    &draws) ||
        records < 0 || records > UINT32_MAX || (size_t)handed_out > json_array_size(draws))
        return false;
    for (size_t i = 0; i < json_array_size(draws); i++) {
        int is_inside;
        double weight, strength;
        if (json_unpack(json_array_get(draws, i), "[IIbFF]", &earlier, &later, &is_inside, &weight,
                        &strength) ||
            earlier < 0 || earlier >= later || later >= records)
            return false;
        array_push(&audit->draws, {(uint32_t)earlier, (uint32_t)later, is_inside, weight, strength});
    }
    audit->records = (uint32_t)records;
    audit->handed_out = (size_t)handed_out;
    return true;
}

void audit_free(struct audit *audit)
{
    array_free(&audit->draws);
    *audit = (struct audit){0};
}

bool audit_is_repeat(const struct audit *audit, size_t place)
{
    const struct draw *draws = audit->draws.items;
    for (size_t i = 0; i < place; i++)
        if (draws[i].earlier == draws[place].earlier && draws[i].later == draws[place].later)
            return true;
    return false;
}

bool audit_has_handed_out(const struct audit *audit, uint32_t earlier, uint32_t later)
{
    for (size_t i = 0; i < audit->handed_out; i++)
        if (audit->draws.items[i].earlier == earlier && audit->draws.items[i].later == later)
            return true;
    return false;
}
