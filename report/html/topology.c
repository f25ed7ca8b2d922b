/* The topology as a picture, and its nodes' figures as a table. */
#include "common/base/numbers.h"
#include "report/html/parts.h"

enum {
    MOST_NODES = 32,
    BOX_WIDTH = 104,
    BOX_HEIGHT = 58,
    COLUMN_WIDTH = 124,
    ROW_HEIGHT = 72,
    LETTERS_THAT_FIT = 11,
};

struct box {
    const char *id;
    const struct box *upstream;
    const json_t *figures; /* the run's, or NULL */
    int column, row;
};

struct picture {
    struct box boxes[MOST_NODES];
    size_t count;
    int columns, rows;
};

static const json_t *figures_of(const json_t *nodes, const char *id)
{
    for (size_t i = 0; i < json_array_size(nodes); i++)
        if (!strcmp(text_in(json_array_get(nodes, i), "id"), id))
            return json_array_get(nodes, i);
    return NULL;
}

/* A node's first child stands to its right, in the same row. Each other child starts a new row. */
static void place(struct picture *picture, const json_t *streams, const json_t *nodes, const char *id,
                  const struct box *upstream)
{
    if (picture->count == MOST_NODES)
        return;
    struct box *box = &picture->boxes[picture->count++];
    picture->rows += !upstream || upstream != box - 1;
    *box = (struct box){id, upstream, figures_of(nodes, id), upstream ? upstream->column + 1 : 0,
                        picture->rows - 1};
    picture->columns += box->column == picture->columns;
    for (size_t i = 0; i < json_array_size(streams); i++)
        if (!strcmp(text_in(json_array_get(streams, i), "from"), id))
            place(picture, streams, nodes, text_in(json_array_get(streams, i), "to"), box);
}

static bool is_traced(const struct box *box)
{
    return json_object_get(box->figures, "true_pairs_out");
}

static uint64_t true_pairs_beyond(const struct box *box, const struct box *other)
{
    uint64_t own = count_in(box->figures, "true_pairs_out"),
             others = count_in(other->figures, "true_pairs_out");
    return own > others ? own - others : 0;
}

static uint64_t true_pairs_lost(const struct box *box)
{
    return true_pairs_beyond(box->upstream, box);
}

/* The score bolt looks for candidates too, and may find more than it loses. */
static uint64_t true_pairs_gained(const struct box *box)
{
    return box->upstream && is_traced(box) ? true_pairs_beyond(box, box->upstream) : 0;
}

static void draw_box(FILE *out, const struct box *box)
{
    fprintf(out, "<g transform='translate(%d %d)'>", box->column * COLUMN_WIDTH, box->row * ROW_HEIGHT);
    const int middle = BOX_HEIGHT / 2, gap = COLUMN_WIDTH - BOX_WIDTH;
    if (box->upstream && box->upstream->row == box->row)
        fprintf(out, "<path d='M%d %dH-1m-6-4l6 4-6 4'/>", -gap, middle);
    else if (box->upstream)
        fprintf(out, "<path d='M%d %dV%dH-1m-6-4l6 4-6 4'/>", -gap - BOX_WIDTH / 2,
                (box->upstream->row - box->row) * ROW_HEIGHT + BOX_HEIGHT, middle);
    bool loses = box->upstream && is_traced(box) && true_pairs_lost(box);
    fprintf(out, "<rect width='%d' height='%d' rx='6'%s/><text x='%d' y='%d' class='name'%s>", BOX_WIDTH,
            BOX_HEIGHT, loses ? " class='loses'" : "", BOX_WIDTH / 2, box->figures ? 19 : middle + 5,
            strlen(box->id) > LETTERS_THAT_FIT ? " textLength='96' lengthAdjust='spacingAndGlyphs'" : "");
    markup_text(out, box->id);
    fputs("</text>", out);
    bool is_leaf = !strcmp(text_in(box->figures, "emits"), "nothing");
    if (box->figures)
        fprintf(out, "<text x='%d' y='35'>%s %s</text>", BOX_WIDTH / 2,
                GROUPED_IN(box->figures, is_leaf ? "tuples_in" : "tuples_out"), is_leaf ? "in" : "out");
    if (loses)
        fprintf(out, "<text x='%d' y='50' class='lost'>%s true lost</text>", BOX_WIDTH / 2,
                text_grouped(true_pairs_lost(box)).text);
    else if (true_pairs_gained(box))
        fprintf(out, "<text x='%d' y='50'>%s true gained</text>", BOX_WIDTH / 2,
                text_grouped(true_pairs_gained(box)).text);
    fputs("</g>\n", out);
}

static void write_counters(FILE *out, const json_t *figures)
{
    const char *name, *separator = "";
    const json_t *count;
    json_object_foreach(json_object_get(figures, "counters"), name, count)
    {
        fprintf(out, "%s%s&nbsp;", separator, text_grouped((uint64_t)json_integer_value(count)).text);
        for (const char *at = name; *at; at++)
            markup_bytes(out, *at == '_' ? " " : at, 1);
        separator = ", ";
    }
}

static void write_row(FILE *out, const struct box *box, bool has_losses)
{
    uint64_t in = count_in(box->figures, "tuples_in"), emitted = count_in(box->figures, "tuples_out");
    bool filters = box->upstream && box->upstream->upstream && in >= emitted;
    fputs("<tr><th>", out);
    markup_text(out, box->id);
    if (count_in(box->figures, "parallelism") > 1)
        fprintf(out, " ×%s", GROUPED_IN(box->figures, "parallelism"));
    if (count_in(box->figures, "shards") > 1)
        fprintf(out, " in %s shards", GROUPED_IN(box->figures, "shards"));
    fprintf(out, "</th><td>%s</td><td>%s</td><td>%s</td>", text_grouped(in).text,
            filters ? text_grouped(in - emitted).text : "", text_grouped(emitted).text);
    if (has_losses && true_pairs_gained(box))
        fprintf(out, "<td>%s gained</td>", text_grouped(true_pairs_gained(box)).text);
    else if (has_losses)
        fprintf(out, "<td>%s</td>",
                box->upstream && is_traced(box) ? text_grouped(true_pairs_lost(box)).text : "");
    fprintf(out, "<td>%.2f&nbsp;s</td><td class='words'>", real_in(box->figures, "busy_seconds"));
    write_counters(out, box->figures);
    fputs("</td></tr>\n", out);
}

static void write_table(FILE *out, const struct picture *picture, const json_t *run, bool has_clusters)
{
    bool makes_pairs = picture->columns > 2, has_losses = makes_pairs && is_traced(&picture->boxes[0]);
    fprintf(out,
            "<table><thead><tr><th>Node</th><th>In</th><th>Dropped</th><th>Out</th>%s<th>Busy</th><td></td></"
            "tr></thead>\n",
            has_losses ? "<th>True pairs lost</th>" : "");
    for (size_t i = 0; i < picture->count; i++)
        write_row(out, &picture->boxes[i], has_losses);
    fprintf(out, "</table>\n<p class='note'>For run %s alone.", GROUPED_IN(run, "number"));
    if (makes_pairs)
        fputs(" Records go in to blocking, and the members of their blocks come out; after that, pairs.",
              out);
    if (has_losses)
        fprintf(out, " The run's records brought %s true pairs.",
                GROUPED_IN(picture->boxes[0].figures, "true_pairs_out"));
    if (has_losses && has_clusters)
        fputs(" One that a bolt lost can still end in one cluster, through a third record.", out);
    fputs("</p>\n", out);
}

void page_write_topology(FILE *out, const json_t *report)
{
    const json_t *topology = json_object_get(report, "topology"), *run = json_object_get(report, "run");
    struct picture picture = {0};
    place(&picture, json_object_get(topology, "streams"), json_object_get(run, "nodes"),
          text_in(json_array_get(json_object_get(topology, "spouts"), 0), "id"), NULL);
    int width = (picture.columns - 1) * COLUMN_WIDTH + BOX_WIDTH + 2;
    fprintf(out,
            "<section id='topology'><h2>Through the topology</h2>\n<svg role='img' viewBox='-1 -1 %d %d' "
            "width='%d'><title>The topology</title>\n",
            width, (picture.rows - 1) * ROW_HEIGHT + BOX_HEIGHT + 2, width);
    for (size_t i = 0; i < picture.count; i++)
        draw_box(out, &picture.boxes[i]);
    fputs("</svg>\n", out);
    if (json_is_object(run))
        write_table(out, &picture, run, json_object_get(report, "clusters"));
    else
        fputs("<p class='note'>The nodes' figures are stored when a run ends, and the latest has not.</p>\n",
              out);
    fputs("</section>\n", out);
}
