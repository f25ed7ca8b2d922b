#include "report/csv_file.h"

#include "common/text/csv.h"
#include "redis/cluster_ids.h"

#define PENDING_BYTES (1 << 16)

int csv_file_open(struct csv_file *table, const struct results *results, const char *name, const char *header,
                  struct error *error)
{
    *table = (struct csv_file){.raw = results->raw_csv};
    if (results->no_csv)
        return 0;
    int result = new_file_open_in(&table->file, results->folder, name, error);
    if (!result && header)
        fprintf(table->file.stream, "%s\n", header);
    return result;
}

static void write_pending(struct csv_file *table)
{
    if (table->pending.size && table->file.stream)
        fwrite(table->pending.bytes, 1, table->pending.size, table->file.stream);
    table->pending.size = 0;
}

int csv_file_close(struct csv_file *table, int result, struct error *error)
{
    write_pending(table);
    buffer_free(&table->pending);
    if (!result && table->file.stream)
        return new_file_commit(&table->file, error);
    new_file_discard(&table->file);
    return result;
}

static struct buffer *begin_cell(struct csv_file *table)
{
    if (table->is_within_row)
        buffer_append_byte(&table->pending, ',');
    table->is_within_row = true;
    return &table->pending;
}

void csv_file_text(struct csv_file *table, const char *text)
{
    if (table->raw)
        csv_append_cell(begin_cell(table), text, strlen(text));
    else
        csv_append_inert_cell(begin_cell(table), text);
}

void csv_file_plain(struct csv_file *table, const char *cells, size_t length)
{
    buffer_append(begin_cell(table), cells, length);
}

void csv_file_id(struct csv_file *table, const struct results *results, uint32_t record)
{
    if (results->has_special_ids)
        csv_file_text(table, results_id(results, record));
    else
        csv_file_plain(table, results_id(results, record), text_pool_length(&results->ids, record));
}

void csv_file_cluster_id(struct csv_file *table, const struct results *results, uint32_t record)
{
    uint32_t oldest = results->oldest.items[record];
    if (results->state->has_stable_ids)
        buffer_append_text(begin_cell(table), cluster_id_format(results->stable_ids.items[oldest]).text);
    else
        csv_file_id(table, results, oldest);
}

void csv_file_number(struct csv_file *table, uint64_t number)
{
    buffer_append_number(begin_cell(table), number);
}

void csv_file_score(struct csv_file *table, double score)
{
    csv_append_score(begin_cell(table), score);
}

void csv_file_end_row(struct csv_file *table)
{
    buffer_append_byte(&table->pending, '\n');
    table->is_within_row = false;
    if (table->pending.size >= PENDING_BYTES)
        write_pending(table);
}
