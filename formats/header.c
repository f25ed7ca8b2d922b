/* Finds the separator, the quoting and the header row by trying them all on the first rows.
 *
 * The rows are split into a grid with each separator and quoting. In a grid, a row is a candidate for the
 * header if the rows below it have its shape and those above it, the titles, do not. Each candidate gets
 * evidence for the cells that read like column names, and against for those that read like values, and the
 * best one is chosen. The grid whose chosen row heads the most regular table wins. If a second row could be
 * the header just as well, it is reported as a rival, so that the user can be asked. */
#include "formats/header.h"

#include "common/base/numbers.h"
#include "common/text/terms.h"
#include "common/tuples/record.h"
#include "formats/names.h"

#define SEPARATORS "\t;|,"
#define MOST_ROWS 128
#define MOST_TITLES 40
#define MOST_CELLS_WEIGHED 64
#define LONGEST_NAME 64
/* The evidence that a cell such as "id" gives for a header. No record would hold it, so it outweighs all the
 * other cells together. */
#define CERTAIN (2 * HEADER_SIGN * MOST_CELLS_WEIGHED)

struct grid {
    struct row rows[MOST_ROWS]; /* none is blank */
    uint64_t lines[MOST_ROWS];
    size_t count;
};

/* Whether the row is empty with any of the separators, not only the one being tried. */
static bool is_blank(const struct row *row)
{
    size_t at = 0;
    while (at < row->length && row->text[at] && strchr(SEPARATORS " ", row->text[at]))
        at++;
    return at == row->length || row_is_blank(row);
}

static void split(struct sample sample, struct csv_dialect dialect, struct grid *grid)
{
    for (grid->count = 0; grid->count < MOST_ROWS && sample.size;) {
        struct row *row = &grid->rows[grid->count];
        if (!csv_parse_row(sample.text, sample.size, sample.is_all, dialect, row))
            break;
        grid->lines[grid->count] = sample.line;
        grid->count += !is_blank(row);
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

/* What a cell suggests about its row: the first three signs point to a header, the last two to a record. */
enum sign {
    SIGN_NONE,
    SIGN_USUAL_NAME,
    SIGN_USUAL_WORD,  /* as in "Full name", but also in "Date Palm Ltd" */
    SIGN_OVER_DIGITS, /* words, above cells that mostly have digits */
    SIGN_VALUE,
    SIGN_LIKE_BELOW, /* it recurs below, or is a value in the form of most of those below */
    SIGN_COUNT,
};

static enum sign sign_of_wording(const char *cell)
{
    /* Each name has a space on both sides, as the cell's words do, so that only whole words match. */
    char usual[] =
        " id | name | surname | firstname | lastname | address | email | phone | date | dob | zip |"
        " postcode | title | text | nome | sobrenome | cpf | endereco | telefone | sexo | nombre |"
        " apellido | nom | prenom | vorname | rec id | record id | unique id | data nascimento |"
        " data de nascimento | dt nascimento ";
    struct buffer words = {0};
    buffer_append_byte(&words, ' ');
    if (strnlen(cell, LONGEST_NAME) < LONGEST_NAME && !strpbrk(cell, ":@"))
        terms_append(&words, cell, strlen(cell));
    /* "Nascimento" alone is as often a surname as the column of birth dates, so it is only a hint. */
    enum sign sign = strcmp(buffer_text(&words), " nascimento ") ? SIGN_NONE : SIGN_USUAL_WORD;
    for (char *rest = usual, *name; sign != SIGN_USUAL_NAME && (name = strsep(&rest, "|"));)
        if (strstr(buffer_text(&words), name))
            sign = strlen(name) == words.size ? SIGN_USUAL_NAME : SIGN_USUAL_WORD;
    buffer_free(&words);
    return sign;
}

static bool has_form_of(const char *value, const char *other)
{
    return strchr(value, '@') ? strchr(other, '@') != NULL
                              : strlen(value) == strlen(other) && is_value(other);
}

/* A row, weighed as the header. */
struct candidate {
    size_t row, fitting, untidy; /* its index; how many rows below have its shape; how many have odd quotes */
    bool comes_again[MOST_ROWS]; /* which of the rows below repeat it */
    int usual_names;             /* how many of its cells are names such as "id" */
    bool has_values;
    int evidence;
    int rank; /* higher is likelier; 0 for a row that reads like a record */
};

static enum sign sign_of_cell(const struct grid *grid, const struct candidate *candidate, size_t column)
{
    const char *cell = row_cell(&grid->rows[candidate->row], column);
    enum sign sign = is_value(cell) ? SIGN_VALUE : sign_of_wording(cell);
    if (!*cell || (sign == SIGN_USUAL_NAME && !column))
        return sign;
    size_t filled = 0, with_digits = 0, alike = 0;
    for (size_t row = candidate->row + 1; row < grid->count; row++) {
        const char *below = column < grid->rows[row].starts.count ? row_cell(&grid->rows[row], column) : "";
        if (candidate->comes_again[row] || !*below)
            continue;
        if (sign != SIGN_VALUE && !strcmp(below, cell))
            return SIGN_LIKE_BELOW;
        filled++;
        with_digits += strpbrk(below, "0123456789@") != NULL;
        alike += sign == SIGN_VALUE && has_form_of(cell, below);
    }
    if (alike > filled / 2)
        return SIGN_LIKE_BELOW;
    bool is_over_digits = with_digits > filled * 3 / 4 && !strpbrk(cell, "0123456789@");
    return is_over_digits && sign != SIGN_USUAL_NAME ? SIGN_OVER_DIGITS : sign;
}

static void weigh_cells(const struct grid *grid, struct candidate *candidate)
{
    const struct row *header = &grid->rows[candidate->row];
    int signs[SIGN_COUNT] = {0};
    for (size_t column = 0; column < min_size(header->starts.count, MOST_CELLS_WEIGHED); column++)
        signs[sign_of_cell(grid, candidate, column)]++;
    /* A single usual name among cells that resemble those below is probably a value, like "ID" for Idaho. In
     * the first column it still counts, since a header such as "id,2023,2024" looks the same. */
    bool is_stray = signs[SIGN_USUAL_NAME] == 1 && signs[SIGN_LIKE_BELOW] &&
                    sign_of_wording(row_cell(header, 0)) != SIGN_USUAL_NAME;
    int values = signs[SIGN_VALUE] + signs[SIGN_LIKE_BELOW];
    candidate->usual_names = is_stray ? 0 : signs[SIGN_USUAL_NAME];
    candidate->has_values = values > 0;
    candidate->evidence = CERTAIN * candidate->usual_names + is_stray + signs[SIGN_USUAL_WORD] +
                          HEADER_SIGN * (signs[SIGN_OVER_DIGITS] - values);
}

static struct candidate weigh(const struct grid *grid, size_t row)
{
    const struct row *header = &grid->rows[row];
    struct candidate candidate = {.row = row, .untidy = header->is_untidy};
    struct names names = {0};
    for (size_t column = 0; column < min_size(header->starts.count, RECORD_MOST_FIELDS); column++)
        names_add(&names, row_cell(header, column));
    size_t most_filled = 0;
    for (const struct row *below = header + 1; below < grid->rows + grid->count; below++) {
        candidate.comes_again[below - grid->rows] = names_match(&names, below) != NAMES_DIFFER;
        candidate.fitting += has_shape_of(below, header);
        candidate.untidy += below->is_untidy;
        most_filled = max_size(most_filled, has_shape_of(below, header) ? filled_cells(below) : 0);
    }
    weigh_cells(grid, &candidate);
    bool is_sparse = filled_cells(header) <= max_size(1, most_filled / 2);
    candidate.rank = candidate.evidence < 0 ? 0 : 1 + 2 * (candidate.evidence > 0) + !is_sparse;
    return candidate;
}

static uint64_t blank_lines_above(const struct grid *grid, size_t row)
{
    return grid->lines[row] - grid->lines[row - 1] - grid->rows[row - 1].line_count;
}

static bool has_only_titles_above(const struct grid *grid, size_t row)
{
    const struct row *header = &grid->rows[row];
    for (size_t above = 0; above < row; above++) {
        const struct row *title = &grid->rows[above];
        if (has_shape_of(title, header) && title->starts.count <= header->starts.count &&
            filled_cells(title) >= filled_cells(header) && *title->text != '#' &&
            !blank_lines_above(grid, row))
            return false;
    }
    return true;
}

/* Whether a row below the best so far is worth weighing against it. */
static bool is_eligible(const struct grid *grid, size_t row, const struct candidate *best)
{
    return row <= MOST_TITLES && !best->comes_again[row] && !grid->rows[row].problem &&
           filled_cells(&grid->rows[row]) >= 2 && has_only_titles_above(grid, row);
}

static bool most_rows_fit(const struct grid *grid, const struct candidate *candidate)
{
    return 2 * candidate->fitting >= grid->count - candidate->row - 1;
}

static bool heads_a_table(const struct grid *grid, const struct candidate *candidate)
{
    return most_rows_fit(grid, candidate) &&
           (candidate->evidence > 0 || candidate->fitting >= candidate->row);
}

static bool is_better(const struct grid *grid, const struct candidate *next, const struct candidate *best)
{
    /* A title line such as "Title,Client list" holds a usual column name. It still loses to a later, wider
     * header, if most rows do not fit under it. */
    if (!most_rows_fit(grid, best) && next->evidence >= HEADER_SIGN &&
        row_filled_width(&grid->rows[next->row]) > grid->rows[best->row].starts.count)
        return true;
    return next->rank != best->rank ? next->rank > best->rank : next->rank && next->evidence > best->evidence;
}

static struct candidate choose_row(const struct grid *grid, bool is_first_row)
{
    struct candidate best = weigh(grid, 0);
    bool is_found = best.usual_names || heads_a_table(grid, &best);
    for (size_t row = 1; !is_first_row && row < grid->count; row++) {
        if (!is_eligible(grid, row, &best))
            continue;
        struct candidate next = weigh(grid, row);
        if (heads_a_table(grid, &next) && (!is_found || is_better(grid, &next, &best))) {
            best = next;
            is_found = true;
        }
    }
    return best;
}

/* How much likelier `candidate` is than `other` to be the header: each scores a point for every usual column
 * name, and loses one if it holds values such as numbers. */
static int lead_over(const struct candidate *candidate, const struct candidate *other)
{
    return (candidate->usual_names - candidate->has_values) - (other->usual_names - other->has_values);
}

/* Looks above the chosen row for one that could be the true header, and returns its line, or 0.
 *
 * Rows up there that have the table's shape may be titles, or they may be the header and the first records.
 * They count as titles only if the chosen row has more usual column names than the first of them: one more if
 * there is one such row, and two more if there are several. */
static uint64_t find_rival_above(const struct grid *grid, const struct candidate *chosen)
{
    const struct row *header = &grid->rows[chosen->row];
    size_t least_filled = chosen->usual_names ? filled_cells(header) : filled_cells(header) / 2 + 1;
    size_t first = 0, count = 0;
    for (size_t row = 0; row < chosen->row; row++) {
        const struct row *title = &grid->rows[row];
        if (has_shape_of(title, header) && filled_cells(title) >= least_filled && *title->text != '#' &&
            !count++)
            first = row;
    }
    if (!count)
        return 0;
    struct candidate rival = weigh(grid, first);
    return lead_over(chosen, &rival) < (count > 1 ? 2 : 1) ? grid->lines[first] : 0;
}

/* Whether more blank lines come before the row than after it. It must not be the last row. */
static bool is_set_apart(const struct grid *grid, size_t row)
{
    return blank_lines_above(grid, row) > blank_lines_above(grid, row + 1);
}

static bool starts_its_own_table(const struct grid *grid, const struct candidate *rival,
                                 const struct candidate *chosen)
{
    const struct row *row = &grid->rows[rival->row], *header = &grid->rows[chosen->row];
    bool is_apart = is_set_apart(grid, rival->row);
    bool has_other_shape =
        filled_cells(row) > filled_cells(header) || row->starts.count != header->starts.count;
    if (rival->has_values || !heads_a_table(grid, rival))
        return false;
    if (lead_over(chosen, rival) >= 2)
        return rival->evidence >= HEADER_SIGN && is_apart && !most_rows_fit(grid, chosen);
    if (rival->evidence >= HEADER_SIGN)
        return is_apart || has_other_shape;
    return is_apart && filled_cells(row) > filled_cells(header);
}

/* The chosen row may be a title such as "Name,Client list". Returns the line of a later header, or 0. */
static uint64_t find_rival_below(const struct grid *grid, const struct candidate *chosen)
{
    for (size_t row = chosen->row + 1; row + 1 < grid->count; row++) {
        if (!is_eligible(grid, row, chosen))
            continue;
        struct candidate rival = weigh(grid, row);
        if (starts_its_own_table(grid, &rival, chosen))
            return grid->lines[row];
    }
    return 0;
}

/* Whether the chosen row may be a title, with the header below it. If the table holds only words, its header
 * looks like any record, and the only sign is a blank line between the two. */
static bool may_be_title(const struct grid *grid, const struct candidate *chosen)
{
    size_t next = chosen->row + 1;
    return chosen->usual_names < 2 && next + 1 < grid->count && is_set_apart(grid, next) &&
           !weigh(grid, next).has_values;
}

/* Scores by which one grid beats another. They are compared in order, and a later one only breaks a tie. */
struct grid_score {
    long of[6];
};

static struct grid_score score_grid(const struct grid *grid, struct candidate candidate, enum quoting quoting)
{
    const struct row *header = &grid->rows[candidate.row];
    size_t below = grid->count - candidate.row - 1;
    if (header->starts.count < 2)
        return (struct grid_score){0};
    return (struct grid_score){{1, candidate.evidence > 0, 2 * (long)candidate.fitting - (long)below,
                                -(long)candidate.untidy, (long)header->starts.count,
                                quoting == QUOTING_SINGLE && *header->text == '\''}};
}

static bool is_greater(struct grid_score a, struct grid_score b)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(a.of) && a.of[i] == b.of[i])
        i++;
    return a.of[i] > b.of[i];
}

/* Single and backslash quoting are tried only if the text shows signs of them. Otherwise they might win
 * merely by making sense of one stray quote. */
static bool is_worth_trying(struct sample sample, enum quoting quoting)
{
    if (quoting == QUOTING_SINGLE)
        return memchr(sample.text, '\'', sample.size) && !memchr(sample.text, '"', sample.size);
    if (quoting == QUOTING_BACKSLASH)
        return memmem(sample.text, sample.size, "\\\"", 2);
    return quoting == QUOTING_DOUBLE;
}

static uint64_t find_rival(const struct grid *grid, const struct candidate *chosen)
{
    uint64_t line = find_rival_above(grid, chosen);
    return line ? line : find_rival_below(grid, chosen);
}

static void adopt(struct grid *grid, struct candidate candidate, struct csv_dialect dialect,
                  struct header *header)
{
    size_t row = candidate.row;
    struct row spare = header->row;
    *header = (struct header){
        .dialect = dialect,
        .row = grid->rows[row],
        .line = grid->lines[row],
        .rival_line = find_rival(grid, &candidate),
        .may_be_title = may_be_title(grid, &candidate),
        .has_titles = row > 0,
        .titles_are_odd = row && !blank_lines_above(grid, row) && *grid->rows[row - 1].text != '#' &&
                          grid->rows[row - 1].starts.count < grid->rows[row].starts.count,
        .evidence = candidate.evidence,
        .rows_below = grid->count - row - 1,
        .rows_that_fit = candidate.fitting,
    };
    grid->rows[row] = spare;
}

void header_find(struct sample sample, char separator, enum quoting quoting, bool is_first_row,
                 struct header *header)
{
    const char given[] = {separator, '\0'};
    struct grid *grid = memory_zeroed(1, sizeof *grid);
    struct grid_score best = {{-1}};
    *header = (struct header){.dialect.separator = ','};
    for (enum quoting tried = 0; tried < QUOTING_COUNT; tried++) {
        if (quoting == QUOTING_COUNT ? !is_worth_trying(sample, tried) : tried != quoting)
            continue;
        /* A comma is the separator most likely to be ordinary text, so it is tried last and loses a tie. But
         * if no separator splits the rows, the comma is chosen. */
        for (const char *at = separator ? given : SEPARATORS; *at; at++) {
            struct csv_dialect dialect = {.separator = *at, .quoting = tried};
            split(sample, dialect, grid);
            if (!grid->count)
                continue;
            struct candidate candidate = choose_row(grid, is_first_row);
            struct grid_score score = score_grid(grid, candidate, tried);
            if (is_greater(score, best) || (!best.of[0] && *at == ',' && tried == header->dialect.quoting)) {
                best = score;
                adopt(grid, candidate, dialect, header);
            }
        }
    }
    for (size_t row = 0; row < MOST_ROWS; row++)
        row_free(&grid->rows[row]);
    free(grid);
}
