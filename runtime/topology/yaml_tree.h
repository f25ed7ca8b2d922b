/* A YAML document as a small tree that remembers its lines.
 *
 * libyaml accepts repeated keys, alias cycles and any depth. This refuses them, and refuses aliases that
 * expand to more than a topology could need. Merge keys (<<) are applied. In a value, ${NAME} stands for an
 * environment variable, and $${ for a plain ${. */
#pragma once

#include <stdbool.h>

#include "common/base/error.h"
#include "common/containers/array.h"

enum yaml_kind {
    YAML_IS_SCALAR,
    YAML_IS_LIST,
    YAML_IS_MAP
};

struct yaml_item {
    enum yaml_kind kind;
    size_t line;                     /* from 1 */
    char *text;                      /* of a scalar; NULL for a value left blank, ~ or null */
    ARRAY(struct yaml_item *) items; /* of a list; of a map, its keys and values in turn */
    char *anchor;
    bool is_merge_key;
    size_t weight; /* items in it with the aliases expanded; 0 until it is complete */
};

struct yaml_tree {
    struct yaml_item *root;
    ARRAY(struct yaml_item *) all;
};

/* `source` names the text in errors. Free the tree even after a failure. */
int yaml_tree_parse(struct yaml_tree *tree, const char *source, const char *text, size_t size,
                    struct error *error);
void yaml_tree_free(struct yaml_tree *tree);

/* The value of `key` in a map, or NULL. */
const struct yaml_item *yaml_item_get(const struct yaml_item *map, const char *key);

/* A usage error that starts with "SOURCE:LINE: ". */
void yaml_format_error(struct error *error, const char *source, size_t line, const char *format, ...)
    PRINTF_LIKE(4);
#define error_at(...) (yaml_format_error(__VA_ARGS__), error_result())
