/* CSV as people save it, from a file and from a pipe. */
#include "common/base/random.h"
#include "common/text/csv.h"
#include "formats/row.h"
#include "tests/formats/transcript.h"

#define PEOPLE "id|name|city\n1|ana paz|natal\n2|rui luz|recife\n"

static const char *const same_people[] = {
    "id,name,city\n1,ana paz,natal\n2,rui luz,recife",
    "id,name,city\r\n1,ana paz,natal\r\n2,rui luz,recife\r\n\x1a",
    "id,name,city\r1,ana paz,natal\r2,rui luz,recife\r",
    "id,name,city\r\r\n1,ana paz,natal\r\r\n2,rui luz,recife\r\r\n",
    "\ufeff\"id\";\"name\";\"city\"\n\"1\";\"ana paz\";\"natal\"\n2;rui luz;recife\n",
    "id\tname\tcity\n1\tana paz\tnatal\n2\trui luz\trecife\n",
    "id | name    | city\n1  | ana paz | natal\n2  | rui luz | recife\n",
    "id, name, city\n1,   ana paz, \"natal\" \n2,\trui luz, recife\n",
    "'id','name','city'\n'1','ana paz','natal'\n'2','rui luz','recife'\n",
    "sep=:\r\nid:name:city\r\n1:ana paz:natal\r\n2:rui luz:recife\r\n",
    "\" id\",name\u00a0,\"city\n\"\n1,ana paz,natal\n2,rui luz,recife\n",
    "\n\nid,name,city\n\n1,ana paz,natal\n,,\n  \n2,rui luz,recife\n\n",
    "id,name,city,\n1,ana paz,natal\n2,rui luz,recife,,\n",
    ",id,name,,city,,\n,1,ana paz,,natal,,\n,2,rui luz,,recife,,\n",
    "Patients\nid,name,city\n1,ana paz,natal\n2,rui luz,recife\n",
    "Patients\nof March\nby name\nin full\n\nid;name;city\n1;ana paz;natal\n2;rui luz;recife\n",
    "Patients,,\nExported:,2024-03-01,\n,,\nid,name,city\n1,ana paz,natal\n2,rui luz,recife\n",
    "Patients, north, south, east\nid,name,city\n1,ana paz,natal\n2,rui luz,recife\n",
    "# made by hand, in March, 2024\nid,name,city\n1,ana paz,natal\n2,rui luz,recife\n",
    "\"Patients\nid,name,city\n1,ana paz,natal\n2,rui luz,recife\n",
    "Title,Patients\nDate,2024-03-01\n\nid,name,city\n1,ana paz,natal\n2,rui luz,recife\n",
    "Report,Patients,March\nBy,Eva,North\n\nid,name,city\n1,ana paz,natal\n2,rui luz,recife\n",
    "Person,,Place\nid,name,city\n1,ana paz,natal\n2,rui luz,recife\n",
};

TEST_EACH(a_resaved_file_reads_as_the_clean_one, COUNT_OF(same_people))
{
    ck_assert_str_eq(transcript(bytes_of(same_people[_i]), NULL), PEOPLE);
}

/* The text, its transcript, and perhaps options. */
static const char *const tables[][3] = {
    {"a,b\n1,\"x, \"\"y\"\"\"\n2,\"\"\n", "a|b\n1|x, \"y\"\n2|\n"},
    {"a,b\r\n\"up \r\ndown\",1\r\n3\r\n", "a|b\nup \r\ndown|1\n!4: it has 1 cell, and the header has 2 "
                                          "(--pad-rows takes the last ones as empty)\n"},
    {"id,size\n1,5\" disk\n2,O'Neil\n", "id|size\n1|5\" disk\n2|O'Neil\n"},
    {"id,name\n1,\"the \\\"Boss\\\", jr\"\n", "id|name\n1|the \"Boss\", jr\n"},
    {"id,path\n1,\"C:\\\"\n", "id|path\n1|C:\\\n"},
    {"id,name\n1,'Paz, Ana'\n", "id|name\n1|Paz, Ana\n"},
    {"id,name\n1,'t Hooft\n2,'s Gravesande\n", "id|name\n1|'t Hooft\n2|'s Gravesande\n"},
    {"id,name\n1,\"ana\n2,\"rui\n", "id|name\n1|\"ana\n2|\"rui\n", "quoting=none"},
    {"id;name;kg\n1;Paz, Ana;61,5\n2;Luz, Rui;80,0\n", "id|name|kg\n1|Paz, Ana|61,5\n2|Luz, Rui|80,0\n"},
    {"id,tags\n1,a;b;c\n2,d;e;f\n", "id|tags\n1|a;b;c\n2|d;e;f\n"},
    {"Surname, first;town\nPaz, Ana;natal\n", "Surname, first|town\nPaz, Ana|natal\n"},
    {"id name\n1 \"ana paz\"\n", "id|name\n1|ana paz\n", "separator=space"},
    {"name\nana\nrui\n", "name\nana\nrui\n"},
    {"name\nPaz, Ana\n", "name\nPaz, Ana\n", "separator=none"},
    {"name,name,name_2,\na,b,c,d\n", "name|name_2|name_2_3|column_4\na|b|c|d\n"},
    {",name\n0,ana\n1,rui\n", "column_1|name\n0|ana\n1|rui\n"},
    {"id,2023,2024,2025\n1,5,6,7\n", "id|2023|2024|2025\n1|5|6|7\n"},
    {"名簿\n\n番号,氏名\n1,山田\n", "番号|氏名\n1|山田\n"},
    {"1,ana\n2,rui\n", "column_1|column_2\n1|ana\n2|rui\n", "no_header=true"},
    {"Title\n1;ana\n", "id|name\n1|ana\n", "columns=id,name header_line=2"},
    {"1990,1991\n5,6\n", "1990|1991\n5|6\n", "header_line=1"},
    {"id,name,city\n1,ana\n2,rui \n", "id|name|city\n1|ana|\n2|rui|\n", "pad_rows=true"},
    {"id,name\n", "id|name\n"},
    {"id,name\n1,ana,x,y\n", "id|name\n!2: it has 4 cells, and the header has 2\n"},
    {"id,name\n1,ana\n\ufeffid,name\n2,rui\n", "id|name\n1|ana\n!3: it repeats the header\n2|rui\n"},
    {"id,first\n1,ana\nID,First\n2,rui\n", "id|first\n1|ana\n!3: it repeats the header\n2|rui\n"},
    {"rec_id,região\n1,sul\n\nRec ID,REGIAO\n2,norte\n",
     "rec_id|região\n1|sul\n!4: it repeats the header\n2|norte\n"},
    {",name\n0,ana\n,name\n", "column_1|name\n0|ana\n!3: it repeats the header\n"},
    {"age,first,last\n31,ana,paz\nage,last,first\n",
     "age|first|last\n31|ana|paz\n!3: it repeats the header in another order\n"},
    {"id,first\nid,id\n", "id|first\nid|id\n"},
    {"id,name\n1,\"Cy \"The Man\" Young\"\n2,\"Big\" Joe\n3,\"Big\" Joe \"Jr\"\n4,\"5\" disk\"\n5,\"Young, "
     "\"Cy\"\"\n",
     "id|name\n1|Cy \"The Man\" Young\n2|\"Big\" Joe\n3|\"Big\" Joe \"Jr\"\n4|5\" disk\n5|Young, \"Cy\"\n"},
    {"id,2023,2024\n1,1500,1600\n", "id|2023|2024\n1|1500|1600\n"},
    {"land,name,2023\nbr,ana,5\n", "land|name|2023\nbr|ana|5\n"},
    {"who,town\nana,rio\n\nEva do Nascimento,natal\nrui,lima\n",
     "who|town\nana|rio\nEva do Nascimento|natal\nrui|lima\n"},
    {",town,road\nEva do Nascimento,natal,a\nana,rio,b\n",
     "column_1|town|road\nEva do Nascimento|natal|a\nana|rio|b\n"},
    {"name,phone\n\nana,none\nrui,123\n", "name|phone\nana|none\nrui|123\n"},
    {"name,born\r\r\nana,unknown\r\r\nrui,1980\r\r\n", "name|born\nana|unknown\nrui|1980\n"},
    {"Title,Client list\nDate,2024-01-01\n\nwho,town,born\nana,rio,1980\nrui,lima,1975\neva,natal,1960\n",
     "who|town|born\nana|rio|1980\nrui|lima|1975\neva|natal|1960\n"},
    {"id,name\n1,\"ana\n2,rui\n3,\"eva\"\n",
     "id|name\n!2: a quote opens and does not close (--quoting none reads quotes as text)\n2|rui\n3|eva\n"},
};

TEST_EACH(a_table_gives_its_cells, COUNT_OF(tables))
{
    ck_assert_str_eq(transcript(bytes_of(tables[_i][0]), tables[_i][2]), tables[_i][1]);
}

static const struct {
    struct bytes bytes;
    const char *message, *options;
} refusals[] = {
    {BYTES(""), .message = "!in is empty"},
    {BYTES("\n\xa0"), .message = "!in:2: the header has no names"},
    {BYTES(",,\n,,\n"), .message = "!in has no header row"},
    {BYTES("1,ana,1990-01-02\n2,rui,1985-03-04\n"),
     .message = "!in:1: this reads like a record, not a header; add --no-header"},
    {BYTES("ana,natal\nrui,natal\n"), .message = "--no-header"},
    {BYTES("ana,ana@example.com\n"), .message = "--no-header"},
    {BYTES("Eva,Nascimento,1980-01-02\nAna,Paz,1981-03-04\n"), .message = "!in:1: this reads like a record"},
    {BYTES("Nascimento,Eva,eva@example.com\nPaz,Ana,ana@example.com\n"), .message = "--no-header"},
    {BYTES("Eva,Boise,ID,83702\nAna,Reno,NV,89501\n"), .message = "--no-header"},
    {BYTES("Eva,email\nAna,post\nRui,email\n"), .message = "--no-header"},
    {BYTES("who,town\nana,rio\n\nDate Palm Ltd,natal\nrui,lima\n"),
     .message = "!in:4: either this or line 1 could be the header; give its line with --header-line"},
    {BYTES(",town,born\nana,rio,unknown\nrui,lima,1975\n"), .message = "!in:2: either this or line 1"},
    {BYTES("id,town\n1,rio\n2,lima\n\nid,name\n3,ana\n"), .message = "!in:5: either this or line 1"},
    {BYTES("Name,Client list\n\nwho,born\nana,1980\nrui,1975\n"), .message = "!in:1: either this or line 3"},
    {BYTES("Nome,Relatorio mensal,\nwho,town,born\nana,rio,1980\n"),
     .message = "!in:1: either this or line 2"},
    {BYTES("Title,Client list,Date,2024-01-01\n\nwho,born\nana,1980\n"),
     .message = "!in:1: either this or line 3"},
    {BYTES("Title,Client list\n\nwho,town,road\nana,rio,a\n"), .message = "!in:1: either this or line 3"},
    {BYTES("Nome,Relatorio mensal,\nwho,born\nana,1980\n"), .message = "!in:1: either this or line 2"},
    {BYTES("Title,Client list,Date,Monday\n\nwho,born\nana,1980\n"),
     .message = "!in:1: either this or line 3"},
    {BYTES("who,where\n1,ana,natal\n2,rui,recife\n"), .message = "name every column"},
    {BYTES("Clients\nPaz, Ana\nLuz, Rui\n"),
     .message = "!in:2: this may be the header, under a title, or a row"},
    {BYTES("id,name\n"), .message = "!in has no line 9", "header_line=9"},
    {BYTES("id,name\n"), .message = "!--separator: \"ab\" cannot", "separator=ab"},
    {BYTES("PK\3\4\24\0\6\0"), .message = "!in is a spreadsheet"},
    {BYTES("\xfd\x37zXZ\0\0\4"), .message = "xzcat FILE"},
    {BYTES("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\0\0\1\0"), .message = "!in is not text"},
};

TEST_EACH(what_is_unclear_is_refused_with_the_way_out, COUNT_OF(refusals))
{
    assert_contains(transcript(refusals[_i].bytes, refusals[_i].options), refusals[_i].message);
}

TEST(a_nul_spoils_only_its_row)
{
    ck_assert_str_eq(transcript((struct bytes)BYTES("id,name\n1,a\0b\n2,rui\n"), NULL),
                     "id|name\n!2: it holds a NUL byte\n2|rui\n");
}

TEST(late_text_in_a_column_that_seemed_blank_is_not_dropped)
{
    const char *padding = text_repeated(test_format("%s\n", text_repeated(" ", 1 << 20)), 5);
    assert_contains(transcript_of_file(bytes_of(test_format("id,,name\n1,,ana\n%s2,x,rui\n", padding)), NULL),
                    "1|ana\n!8: it has text in column 2");
}

TEST(rows_and_columns_have_limits)
{
    const char *cell = text_repeated("x", ROW_MOST_BYTES + 9);
    assert_contains(transcript_of_file(bytes_of(cell), NULL),
                    "!in:1: the line is longer than the limit of 4 MB");
    assert_contains(transcript_of_file(bytes_of(test_format("id,name\n1,ana\n2,%s\n", cell)), NULL),
                    "1|ana\n!in:3: the line is longer than the limit of 4 MB");
    assert_contains(transcript_of_file(bytes_of(test_format("id%s\n", text_repeated(",a", 4096))), NULL),
                    "!in:1: there are 4097 columns, and the limit is 4096");
}

/* The rows span several of the reader's windows. */
TEST_EACH(what_the_writer_quotes_comes_back, 3)
{
    static const char *const pieces[] = {"a", "bc", " ", ",", ";", "\"", "\n", "\r\n", "'", "ã", "山", "\\"};
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    struct random random = {(uint64_t)_i};
    struct buffer file = {0}, expected = {0}, cell = {0};
    buffer_append_text(&file, "id,name,note\n");
    buffer_append_text(&expected, "id|name|note\n");
    for (int row = 0; row < 30000; row++) {
        buffer_format(&file, "%d", row);
        buffer_format(&expected, "%d", row);
        for (int column = 0; column < 2; column++, cell.size = 0) {
            for (uint64_t left = random_below(&random, 6); left--;)
                buffer_append_text(&cell, pieces[random_below(&random, COUNT_OF(pieces))]);
            buffer_append_byte(&file, ',');
            csv_append_cell(&file, buffer_text(&cell), cell.size);
            buffer_format(&expected, "|%s", cell.bytes);
        }
        buffer_append_text(&file, line_ends[_i]);
        buffer_append_byte(&expected, '\n');
    }
    buffer_free(&cell);
    assert_same_lines(transcript_of_file(bytes_of(test_keep_text(&file)), NULL), test_keep_text(&expected));
}

static const char *const lists[][2] = {
    {"\ufeff529.982.247-25\r\n\r\n1,2\n\"3\"", "cpf\n529.982.247-25\n1,2\n3\n"},
    {"191\n\nname;CPF\nana;1\n", "cpf\n191\nname;CPF\nana;1\n"},
    {"name;CPF\nana;1;x\nrui\nname;CPF\n", "name|CPF\nana|1\nrui|\nname|CPF\n"},
    {"cpf,name\n1,\x88\xa2\xa0\xad\xae\n2,\x8f\xf1\xe2\xe0\n",
     "cpf|name\n1|\x88\xa2\xa0\xad\xae\n2|\x8f\xf1\xe2\xe0\n"},
    {"", "cpf\n"},
};

TEST_EACH(a_list_may_be_bare_or_a_table_and_its_other_cells_do_not_matter, COUNT_OF(lists))
{
    const struct reading reading = {.is_lenient = true, .list_column = "cpf"};
    ck_assert_str_eq(transcript_with(bytes_of(lists[_i][0]), &reading), lists[_i][1]);
}
