/* The first rows are split in each dialect. In each, a row can be the header if the rows below it have its
 * shape and those above it do not; among those, the one that reads most like names is taken. The dialect
 * that gives the best table wins. */
#include "spout/header.h"

#include "common/numbers.h"
#include "common/terms.h"

#define SEPARATORS "\t;|,"
#define MOST_ROWS 128
#define MOST_TITLES 40
#define MOST_CELLS_WEIGHED 64
#define LONGEST_NAME 64
/* The evidence of a name that no record would hold, which outweighs any other cells. */
#define CERTAIN (2 * MOST_CELLS_WEIGHED)

struct table {
    struct row rows[MOST_ROWS]; /* none is blank */
    uint64_t lines[MOST_ROWS];
    size_t count;
};

/* In whichever dialect. */
static bool is_blank(const struct row *row)
{
    size_t at = 0;
    while (at < row->length && row->text[at] && strchr(SEPARATORS " ", row->text[at]))
        at++;
    return at == row->length || row_is_blank(row);
}

static void split(struct sample sample, struct csv_dialect dialect, struct table *table)
{
    for (table->count = 0; table->count < MOST_ROWS && sample.size;) {
        struct row *row = &table->rows[table->count];
        if (!csv_parse_row(sample.text, sample.size, sample.is_all, dialect, row))
            break;
        table->lines[table->count] = sample.line;
        table->count += !is_blank(row);
        sample_pass(&sample, row);
    }
}

static size_t filled_cells(const struct row *row)
{
    size_t count = 0;
    for (size_t column = 0; column < row->starts.count; column++)
        count += *row_cell(row, column) != '\0';
    return count;
}

static bool has_shape_of(const struct row *row, const struct row *header)
{
    return !row->problem && csv_row_fits(row, (struct csv_dialect){.least_cells = row_filled_width(header),
                                                                   .most_cells = header->starts.count});
}

/* A number, date, phone number or e-mail address. */
static bool is_value(const char *cell)
{
    const char *at_sign = strchr(cell, '@');
    if (at_sign && at_sign > cell && strchr(at_sign, '.'))
        return true;
    return !cell[strspn(cell, "0123456789 +-.,:/()%$")] && strpbrk(cell, "0123456789");
}

/* CERTAIN for a cell that is one of the usual column names, 1 if it has such a word, and otherwise 0. */
static int usual_name_evidence(const char *cell)
{
    static const char *const usual[] = {
        " id ",       " name ",    " surname ",    " firstname ", " lastname ",  " address ",
        " email ",    " phone ",   " date ",       " dob ",       " zip ",       " postcode ",
        " title ",    " text ",    " nome ",       " sobrenome ", " cpf ",       " endereco ",
        " telefone ", " sexo ",    " nascimento ", " nombre ",    " apellido ",  " nom ",
        " prenom ",   " vorname ", " rec id ",     " record id ", " unique id ",
    };
    struct buffer words = {0};
    buffer_append_byte(&words, ' ');
    if (strnlen(cell, LONGEST_NAME) < LONGEST_NAME && !strpbrk(cell, ":@"))
        terms_append(&words, cell, strlen(cell));
    int evidence = 0;
    for (size_t i = 0; i < COUNT_OF(usual) && evidence < CERTAIN; i++)
        if (strstr(buffer_text(&words), usual[i]))
            evidence = strlen(usual[i]) == words.size ? CERTAIN : 1;
    buffer_free(&words);
    return evidence;
}

static int cell_evidence(const struct table *table, size_t header, size_t column)
{
    const struct row *names = &table->rows[header];
    const char *cell = row_cell(names, column);
    if (is_value(cell))
        return -1;
    int usual = usual_name_evidence(cell);
    if (usual || !*cell)
        return usual;
    size_t filled = 0, with_digits = 0;
    for (const struct row *row = names + 1; row < table->rows + table->count; row++) {
        bool is_header_again = row->length == names->length && !memcmp(row->text, names->text, row->length);
        if (is_header_again || column >= row->starts.count || !*row_cell(row, column))
            continue;
        if (!strcmp(row_cell(row, column), cell))
            return -1;
        filled++;
        with_digits += strpbrk(row_cell(row, column), "0123456789@") != NULL;
    }
    return with_digits > filled * 3 / 4 && !strpbrk(cell, "0123456789");
}

/* A row as the header. */
struct candidate {
    size_t row, fitting, untidy;
    int evidence;
    int rank; /* 0 for a row that reads like a record */
};

static struct candidate weigh(const struct table *table, size_t row)
{
    const struct row *header = &table->rows[row];
    struct candidate candidate = {.row = row, .untidy = header->is_untidy};
    size_t most_filled = 0;
    for (const struct row *below = header + 1; below < table->rows + table->count; below++) {
        candidate.fitting += has_shape_of(below, header);
        candidate.untidy += below->is_untidy;
        most_filled = max_size(most_filled, has_shape_of(below, header) ? filled_cells(below) : 0);
    }
    for (size_t column = 0; column < min_size(header->starts.count, MOST_CELLS_WEIGHED); column++)
        candidate.evidence += cell_evidence(table, row, column);
    bool is_sparse = filled_cells(header) <= max_size(1, most_filled / 2);
    candidate.rank = candidate.evidence < 0 ? 0 : 1 + 2 * (candidate.evidence > 0) + !is_sparse;
    return candidate;
}

static bool blank_line_follows(const struct table *table, size_t row)
{
    return table->lines[row + 1] > table->lines[row] + table->rows[row].line_count;
}

static bool has_only_titles_above(const struct table *table, size_t row)
{
    const struct row *header = &table->rows[row];
    for (size_t above = 0; above < row; above++) {
        const struct row *title = &table->rows[above];
        if (has_shape_of(title, header) && filled_cells(title) >= filled_cells(header) &&
            *title->text != '#' && !blank_line_follows(table, row - 1))
            return false;
    }
    return true;
}

static bool heads_a_table(const struct table *table, struct candidate candidate)
{
    if (candidate.evidence > CERTAIN / 2 && !candidate.row)
        return true;
    bool most_fit = 2 * candidate.fitting >= table->count - candidate.row - 1;
    return most_fit && (candidate.evidence > 0 || candidate.fitting >= candidate.row);
}

static struct candidate choose_row(const struct table *table, bool is_first_row)
{
    struct candidate best = weigh(table, 0);
    bool is_found = heads_a_table(table, best);
    for (size_t row = 1; !is_first_row && row < min_size(table->count, MOST_TITLES + 1); row++) {
        if (table->rows[row].problem || filled_cells(&table->rows[row]) < 2 ||
            !has_only_titles_above(table, row))
            continue;
        struct candidate next = weigh(table, row);
        bool is_better =
            next.rank != best.rank ? next.rank > best.rank : next.rank && next.evidence > best.evidence;
        if (heads_a_table(table, next) && (!is_found || is_better)) {
            best = next;
            is_found = true;
        }
    }
    return best;
}

/* What makes one dialect's table better than another's, the weightiest first. */
struct merit {
    long of[6];
};

static struct merit merit_of(const struct table *table, struct candidate candidate, enum quoting quoting)
{
    const struct row *header = &table->rows[candidate.row];
    size_t below = table->count - candidate.row - 1;
    if (header->starts.count < 2)
        return (struct merit){0};
    return (struct merit){{1, candidate.evidence > 0, 2 * (long)candidate.fitting - (long)below,
                           -(long)candidate.untidy, (long)header->starts.count,
                           quoting == QUOTING_SINGLE && *header->text == '\''}};
}

static bool is_greater(struct merit a, struct merit b)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(a.of) && a.of[i] == b.of[i])
        i++;
    return a.of[i] > b.of[i];
}

/* Reading quotes in a rare way would hide a stray one, so each needs a sign of its own. */
static bool is_worth_trying(struct sample sample, enum quoting quoting)
{
    if (quoting == QUOTING_SINGLE)
        return memchr(sample.text, '\'', sample.size) && !memchr(sample.text, '"', sample.size);
    if (quoting == QUOTING_BACKSLASH)
        return memmem(sample.text, sample.size, "\\\"", 2);
    return quoting == QUOTING_DOUBLE;
}

static void adopt(struct table *table, struct candidate candidate, struct csv_dialect dialect,
                  struct header *header)
{
    size_t row = candidate.row;
    struct row spare = header->row;
    *header = (struct header){
        .dialect = dialect,
        .row = table->rows[row],
        .line = table->lines[row],
        .has_titles = row > 0,
        .titles_are_odd = row && !blank_line_follows(table, row - 1) && *table->rows[row - 1].text != '#' &&
                          table->rows[row - 1].starts.count < table->rows[row].starts.count,
        .evidence = candidate.evidence,
        .rows_below = table->count - row - 1,
        .rows_that_fit = candidate.fitting,
    };
    table->rows[row] = spare;
}

void header_find(struct sample sample, char separator, enum quoting quoting, bool is_first_row,
                 struct header *header)
{
    const char given[] = {separator, '\0'};
    struct table *table = memory_zeroed(1, sizeof *table);
    struct merit best = {{-1}};
    *header = (struct header){.dialect.separator = ','};
    for (enum quoting tried = 0; tried < QUOTING_COUNT; tried++) {
        if (quoting == QUOTING_COUNT ? !is_worth_trying(sample, tried) : tried != quoting)
            continue;
        /* Commas are the likeliest to be mere text, so they lose a tie; but they win where nothing splits. */
        for (const char *at = separator ? given : SEPARATORS; *at; at++) {
            struct csv_dialect dialect = {.separator = *at, .quoting = tried};
            split(sample, dialect, table);
            if (!table->count)
                continue;
            struct candidate candidate = choose_row(table, is_first_row);
            struct merit merit = merit_of(table, candidate, tried);
            if (is_greater(merit, best) || (!best.of[0] && *at == ',' && tried == header->dialect.quoting)) {
                best = merit;
                adopt(table, candidate, dialect, header);
            }
        }
    }
    for (size_t row = 0; row < MOST_ROWS; row++)
        row_free(&table->rows[row]);
    free(table);
}

char header_guess_separator(const char *text, size_t size, bool is_all)
{
    struct header header;
    header_find((struct sample){.text = text, .size = size, .is_all = is_all}, 0, QUOTING_DOUBLE, true,
                &header);
    row_free(&header.row);
    return header.dialect.separator;
}
