/* An IP address, of version 4 or 6, as the hexadecimal digits of its bytes. A household or an office shares
 * one and people change theirs, so it often says little, and learning finds out how much. */
#include <arpa/inet.h>

#include "matching/compare/comparer.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"

#define VERSION_4_BYTES 4
#define VERSION_6_BYTES 16

enum {
    EQUAL,
    SAME_NETWORK, /* the first 24 bits agree, or in version 6 the first 64 */
    DIFFERENT,
};

static const struct level levels[] = {
    [EQUAL] = LEVEL("equal", 0.3, 0.002, SAME),
    [SAME_NETWORK] = LEVEL("same_network", 0.1, 0.005, PARTIAL),
    [DIFFERENT] = LEVEL("different", 0.6, 0, NONE),
};

static struct cell network_of(struct cell address)
{
    return cell_beginning(address, address.length == 2 * VERSION_4_BYTES ? 6 : 16);
}

static struct agreement compare_addresses(struct field field, struct cell a, struct cell b)
{
    return cells_identical(network_of(a), network_of(b))
               ? agreement_of(SAME_NETWORK, rarity_of(field, network_of(a)))
               : agreement_at(DIFFERENT);
}

static const struct fact_type ip_fact = {
    .name = "ip_address",
    .traits = FACT_OF_OCCUPANT | FACT_COMMON | FACT_VAGUE,
    LEVELS(levels),
    .sharing = {[RIVAL_RELATIVE] = SHARED_MOSTLY, [RIVAL_TWIN] = SHARED_MOSTLY},
    .compare = compare_addresses,
    .counted_part = network_of,
};

/* Returns how many bytes the address has, or 0 if the text is none. */
static size_t parse(const char *text, uint8_t bytes[VERSION_6_BYTES])
{
    struct in6_addr address;
    if (inet_pton(AF_INET, text, bytes) == 1)
        return VERSION_4_BYTES;
    if (inet_pton(AF_INET6, text, &address) != 1)
        return 0;
    size_t size = IN6_IS_ADDR_V4MAPPED(&address) ? VERSION_4_BYTES : VERSION_6_BYTES;
    memcpy(bytes, address.s6_addr + VERSION_6_BYTES - size, size);
    return size;
}

/* The addresses that mean "none" and "this machine" are fillers. */
static void read_address(const struct role_input *input)
{
    static const uint8_t zeros[VERSION_6_BYTES];
    uint8_t bytes[VERSION_6_BYTES];
    size_t size = parse(input->text, bytes);
    if (!size || !memcmp(bytes, zeros, size - 1) || (size == VERSION_4_BYTES && *bytes == 127))
        return;
    for (size_t i = 0; i < size; i++)
        buffer_format(input->own, "%02x", bytes[i]);
}

static bool looks_like(const struct sampled_value *value)
{
    uint8_t bytes[VERSION_6_BYTES];
    return value->digits && parse(value->text, bytes);
}

static bool has_addresses(const struct column_stats *column)
{
    return column_share(column, &ip_address_role) > 0.6;
}

const struct role ip_address_role = {
    .name = "ip_address",
    .traits = ROLE_UNMISTAKABLE | ROLE_NOT_IN_WHOLE,
    .headers = "ip, ip address, ipv 4, ipv 6, remote addr, endereco ip, direccion ip",
    .looks_like = looks_like,
    .fits = has_addresses,
    .recognises = has_addresses,
    .specificity = 98,
    .fact = &ip_fact,
    .read = read_address,
};
