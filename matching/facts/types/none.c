/* A column that is no evidence: row keys, timestamps, statuses, notes. */
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"

/* The number at the end of the cell, as in "c1007". */
static uint32_t last_number(struct cell cell)
{
    uint32_t digits = 0;
    while (digits < min_u32(cell.length, 9) && is_digit(cell.text[cell.length - 1 - digits]))
        digits++;
    return cell_number(cell_end(cell, digits));
}

/* No value repeats, and the values either count the rows or are too long for anyone to type. */
static bool is_row_key(const struct column_stats *column)
{
    if (column->filled < ENOUGH_VALUES || column->distinct < column->filled ||
        column->shapes[SHAPE_LETTERS] > 0.1 || column->shapes[SHAPE_DATE] > 0.6)
        return false;
    uint32_t least = UINT32_MAX, most = 0, hashes = 0;
    for (uint32_t value = 0; value < column->values.count; value++) {
        struct cell cell = column_cell(column, value);
        least = min_u32(least, last_number(cell));
        most = max_u32(most, last_number(cell));
        hashes += cell.length >= 32 && strspn(cell.text, "0123456789abcdef ") == cell.length;
    }
    return hashes == column->distinct || (column->mean_words < 4 && most - least >= column->filled / 2 &&
                                          most - least <= 4 * (uint64_t)column->all_rows);
}

static bool recognises(const struct column_stats *column)
{
    return column->shapes[SHAPE_TIMESTAMP] > 0.5 || is_row_key(column);
}

const struct role none_role = {
    .name = "none",
    .traits = ROLE_SHARED_BY_MANY | ROLE_NOT_IN_WHOLE,
    .headers = "created, updated, modified, inserted, imported, loaded, deleted, timestamp, last seen, "
               "last login, last contact, status, source, source system, note, notes, comment, comments, "
               "remark, remarks, uuid, guid, row, rownum, index, batch, version, criado, criacao, "
               "atualizado, atualizacao, alterado, alteracao, cadastrado, data cadastro, situacao, origem,"
               " fonte, observacao, observacoes, obs, creado, actualizado, actualizacion, modificado, "
               "fuente, origen, notas, observaciones, comentarios, erstellt, geandert, bemerkung, amount, "
               "balance, saldo, source+id, source+name, file+name, record+id, record+number, row+id, "
               "row+number, order+id, order+number, transaction+id, invoice+number, date+created, "
               "date+updated, date+modified",
    .recognises = recognises,
    .specificity = 90,
};
