/* Rows that any reader would call the same, or not, planted in a crowd of ordinary ones. */
#include "tests/matching/crowd.h"
#include "tests/matching/people.h"

#define CROWD 400

/* A planted row's id begins with a letter. Rows with one letter are one entity. */
struct planting {
    const char *name, *header, *crowd, *rows;
};

static void check_planting(const struct planting *planting, const char *rows)
{
    deduplicate(test_format("id,%s\n%s%s", planting->header, crowd_of(planting->crowd, CROWD), rows));
    const char *wrong = process_output(
        WORDS("awk", "-F,",
              "NR > 1 && $1 ~ /^[a-z]/ {"
              "    for (id in cluster) if ((substr(id, 1, 1) == substr($1, 1, 1)) != (cluster[id] == $2))"
              "        printf \"%s and %s are %s; \", id, $1, cluster[id] == $2 ? \"together\" : \"apart\";"
              "    cluster[$1] = $2; seen++ }"
              "END { print seen }",
              "out/clusters.csv"));
    ck_assert_msg(!strcmp(wrong, test_format("%zu\n", count_lines(rows))), "%s: %.600s", planting->name,
                  wrong);
}

static const struct planting names[] = {
    {"nicknames", "first,last,born,zip", "$g,$f,$b,$z",
     "a1,Margaret,Ellery,1961-08-14,04106\na2,Peggy,Ellery,1961-08-14,04106\n"
     "b1,William,Tasker,1978-01-30,05401\nb2,Bill,Tasker,1978-01-30,05401\n"
     "c1,Francisco,Ibarra,1990-12-03,06103\nc2,Paco,Ibarra,1990-12-03,06103\n"},
    {"the family name first", "name,born,city", "$g $f,$b,$c",
     "a1,Nora Pickering,1983-04-19,Salem\na2,\"Pickering, Nora\",1983-04-19,Salem\n"
     "b1,Ivan Smith,1957-10-02,Bend\nb2,\"SMITH, IVAN\",1957-10-02,Bend\n"},
    {"a family name that leads without a comma", "name,address,city,phone", "$g $f,$a,$c,$p",
     "a1,Trần Quốc Bảo,17 Hàng Gai,Ashby,503-555-0171\na2,Bao Quoc Tran,17 Hang Gai,Ashby,503-555-0171\n"
     "b1,Trần Quốc Khánh,17 Hàng Gai,Ashby,503-555-8840\n"},
    {"a patronymic, in two scripts", "name,born,city", "$g $f,$b,$c",
     "a1,Чижов Фёдор Ильясович,1971-04-09,Ashby\na2,Fedor Chizhov,1971-04-09,Ashby\n"
     "b1,Чижов Глеб Ильясович,1974-11-23,Ashby\n"},
    {"aliases", "name,also_known_as,born,city", "$g $f,,$b,$c",
     "a1,Odile Ferrant,Nora Vask; Edda Lune,1958-02-17,Ashby\na2,Edda Lune,,1958-02-17,Ashby\n"
     "b1,Nora Lune,,1958-02-17,Ashby\n"},
    {"an owner and the firm, with no column to say which is which", "name,address,city,phone", "$P,$a,$c,$p",
     "a1,Nora Pickering,17 Alder Road,Ashby,503-555-0171\na2,Nora Pickerin,17 Alder Rd,Ashby,503-555-0171\n"
     "b1,Nora Pickering Plumbing LLC,17 Alder Road,Ashby,503-555-0171\n"
     "b2,\"Nora Pickering Plumbing, L.L.C.\",17 Alder Road,Ashby,\n"},
    {"a former address", "name,address,city,previous_address,previous_zip", "$g $f,$a,$c,$a,$z",
     "a1,James Tasker,17 Alder Road,Ashby,,\na2,James Tasker,902 Quarry Lane,Bend,17 Alder Rd,04106\n"
     "b1,James Tasker,55 Kiln Street,Salem,8 Weir Avenue,05401\n"},
    {"an array of addresses", "name,address", "$g $f,\"$a, $c, $a, $c\"",
     "a1,James Tasker,\"17 Alder Road, Ashby\"\na2,James Tasker,\"902 Quarry Lane, Bend, 17 Alder Rd, "
     "Ashby\"\n"
     "b1,James Tasker,\"55 Kiln Street, Salem, 8 Weir Avenue, Bend\"\n"},
    {"a model code in other wording", "title,price", "$t,$m",
     "a1,Orvane KX-4471B cordless drill with two batteries and a case,89.00\n"
     "a2,NEW Orvane power tool kit KX4471B free shipping,84.50\n"
     "b1,Orvane KX-4480B cordless drill with two batteries and a case,89.00\n"},
    {"married names", "first,last,born,phone", "$g,$f,$b,$p",
     "a1,Edith,Lovell,1972-02-11,503-611-2048\na2,Edith,Lovell-Okafor,1972-02-11,503-611-2048\n"
     "b1,Laura,Quill,1985-09-27,541-733-9015\nb2,Laura,Santoro,1985-09-27,541-733-9015\n"},
    {"names alone", "first,last", "$g,$s$u$u",
     "a1,Gordon,Ellery\na2,GORDON,ellery\nb1,James,Tasker\nc1,James,Ibarra\nd1,James,Lovell\n"},
    {"German spellings", "vorname,nachname,strasse,ort", "$g,$G,$s$Estraße $1$d,$c",
     "a1,Björn,Größmann,Mühlenstraße 8,Lübeck\na2,Bjoern,Groessmann,Muehlenstrasse 8,Luebeck\n"},
    {"Arabic letter forms", "الاسم,الميلاد,المدينة", "$A,$b,$c",
     "a1,أسامة يحيى عطية,1966-05-09,Salem\na2,اسامه يحيي عطيه,1966-05-09,Salem\n"},
    {"Hindi vowel signs", "नाम,जन्म,फोन", "$H,$b,$p",
     "a1,कमल भाटिया,1970-03-12,503-620-1187\na2,कमल भाटिया,1970-03-12,\nb1,कोमल "
     "भाटिया,1994-11-25,971-845-3302\n"},
    {"kana", "フリガナ,生年月日,市", "$J,$b,$c",
     "a1,コバヤシ サクラ,1981-07-16,Bend\na2,こばやし さくら,1981-07-16,Bend\n"
     "b1,ワタナベ ゴロウ,1959-02-21,Salem\nb2,ﾜﾀﾅﾍﾞ ｺﾞﾛｳ,1959-02-21,Salem\n"
     "c1,ハセガワ リン,1992-10-05,Eugene\nc2,ハセガワリン,1992-10-05,Eugene\n"},
    {"Korean names", "이름,생년월일,도시", "$K,$b,$c",
     "a1,윤다솜,1987-06-18,Bend\na2,윤 "
     "다솜,1987-06-18,Bend\nb1,한태양,1975-01-24,Salem\nc1,한태희,1993-09-07,Salem\n"},
};

static const struct planting values[] = {
    {"a spreadsheet's serial number", "name,date_of_birth,city", "$g $f,$b,$c",
     "a1,Nora Pickering,1970-01-02,Salem\na2,Nora Pickering,25570,Salem\n"},
    {"a timestamp", "name,date_of_birth,city", "$g $f,$b,$c",
     "a1,Nora Pickering,1983-04-19,Salem\na2,Nora Pickering,1983-04-19T00:00:00-05:00,Salem\n"},
    {"a year of two digits", "name,date_of_birth,city", "$g $f,$b,$c",
     "a1,Nora Pickering,1983-04-19,Salem\na2,Nora Pickering,04/19/83,Salem\n"},
    {"the day or the month first", "name,date_of_birth,city", "$g $f,$b,$c",
     "a1,Nora Pickering,1983-04-19,Salem\na2,Nora Pickering,4/19/1983,Salem\n"
     "b1,Ivan Tasker,1957-10-02,Bend\nb2,Ivan Tasker,02.10.1957,Bend\n"},
    {"part of a date", "name,born,zip", "$g $f,$b,$z",
     "a1,Nora Pickering,1983-04-19,04106\na2,Nora Pickering,1983-04,04106\n"
     "b1,Ivan Tasker,1957-10-02,05401\nb2,Ivan Tasker,1957,05401\n"},
    {"a filler for a date", "first,last,born,address,city", "$g,$f,$b,$a,$c",
     "a1,Nora,Pickering,1983-04-19,7 Quarry Lane,Salem\na2,Nora,Pickering,1900-01-01,7 Quarry Lane,Salem\n"
     "b1,Ivan,Tasker,1900-01-01,52 Ferry Road,Bend\nc1,Edith,Tasker,1900-01-01,918 Cannery Street,Bend\n"},
    {"fillers for nearly everything", "first,last,sex,born,phone,address,city", "$g,$f,$x,$b,$p,$a,$c",
     "a1,UNKNOWN,UNKNOWN,M,1964-12-01,000-000-0000,unknown,Salem\n"
     "b1,UNKNOWN,UNKNOWN,M,1988-05-23,000-000-0000,unknown,Salem\n"},
    {"lost zeros", "member,card,zip", "$g $f,00$d$d$d$d$d$d,$z",
     "a1,Nora Pickering,00041977,04106\na2,Nora Pickering,41977,4106\n"},
    {"one lost zero", "owner,parcel,zip", "$g $f,0$d$d$d$d$d$d$d,$z",
     "a1,Ivan Tasker,07720415,05401\na2,Ivan Tasker,7720415,5401\n"},
    {"codes saved as floats", "name,zip,phone", "$g $f,$z,503$y$d$d$d$d$d$d",
     "a1,Nora Pickering,04106,5036112048\na2,Nora Pickering,4106.0,5036112048.0\n"},
    {"spellings of a phone", "first,last,phone", "$g,$f,$p",
     "a1,Mary,Smith,503-611-2048\na2,Mary,Smith,+1 (503) 611 "
     "2048\nb1,John,Jones,541-733-9015\nb2,John,Jones,541.733.9015\n"},
    {"an array of addresses", "name,addresses", "$g $f,\"$a, $c, $z\"",
     "a1,Odile Ferrant,\"6 Weir Lane, Ashby, 97201, 482 Kiln Road, Norwick, 04106\"\n"
     "a2,Odile Ferant,\"6 Weir Lane, Ashby, 97201\"\n"},
    {"a phone's extension", "first,last,phone", "$g,$f,$p",
     "a1,Mary,Smith,503-611-2048\na2,Mary,Smith,503-611-2048 ext. 310\n"},
    {"several phones in a cell", "first,last,phones,city", "$g,$f,$p; $p,$c",
     "a1,Mary,Smith,503-611-2048; 971-845-3302,Bend\na2,Mary,Smith,971-845-3302,Bend\n"
     "b1,John,Jones,541-733-9015; 503-620-1187,Salem\nb2,John,Jones,503-620-1187; 971-402-7764,Salem\n"},
    {"spellings of a mailbox", "name,email,phone", "$g $f,$e,$p",
     "a1,Mary Smith,marysmith71@mail.example,503-611-2048\na2,Mary Smith,Mary.Smith.71+shop@MAIL.example,\n"},
    {"an e-mail and little else", "name,email,phone,city", "$g $f,$e,$p,$c",
     "a1,Nora Pickering,npickering83@mail.example,503-611-2048,Salem\na2,Nora,npickering83@mail.example,,\n"
     "b1,Ivan Tasker,ivan.tasker57@post.example,541-733-9015,Bend\nb2,,ivan.tasker57@post.example,,\n"},
};

static const struct planting relatives[] = {
    {"twins", "given,family,born,sex,patient_number,address,zip", "$g,$f,$b,$x,$n,$a,$z",
     "a1,Nora,Pickering,1999-04-19,F,481220937,7 Quarry Lane,04106\n"
     "b1,Ivan,Pickering,1999-04-19,M,730518264,7 Quarry Lane,04106\n"
     "c1,Edith,Lovell,1996-02-11,F,265901473,52 Ferry Road,05401\n"
     "d1,Bianca,Lovell,1996-02-11,F,918347620,52 Ferry Road,05401\n"},
    {"newborn twins with the next record numbers", "given,family,born,sex,mrn,address,zip",
     "$g,$f,$b,$x,$n,$a,$z",
     "a1,Baby Girl A,Orrin,2024-03-02,F,48211907,6 Weir Lane,97201\n"
     "b1,Baby Girl B,Orrin,2024-03-02,F,48211908,6 Weir Lane,97201\n"
     "c1,Tessa Boy A,Maddock,2024-06-11,M,51300419,82 Kiln Road,04106\n"
     "d1,Tessa Boy B,Maddock,2024-06-11,M,51300420,82 Kiln Road,04106\n"},
    {"ages a generation apart", "name,age,address,city,phone", "$g $f,$y$d,$a,$c,$p",
     "a1,Otavio Brandao Lins,71,40 Weir Lane,Ashby,503-555-0171\n"
     "b1,Otavio Brandao Lins Filho,41,40 Weir Lane,Ashby,971-555-8840\n"
     "b2,Otavio Brandao Lins Filho,42,40 Weir Lane,Ashby,971-555-8840\n"},
    {"a name and nothing else in common", "first,last,email,phone,address,city,zip", "$g,$f,$e,$p,$a,$c,$z",
     "a1,Isolde,Quarrender,wren41@mail.example,503-555-0171,6 Weir Lane,Ashby,97201\n"
     "b1,Isolde,Quarrender,tobl77@post.example,207-555-8840,82 Kiln Road,Norwick,04106\n"},
    {"spouses", "first,last,sex,email,phone,address,city", "$g,$f,$x,$e,$p,$a,$c",
     "a1,Nora,Tasker,F,nora.t@mail.example,503-611-2048,7 Quarry Lane,Salem\n"
     "b1,Ivan,Tasker,M,itasker57@post.example,503-611-2048,7 Quarry Lane,Salem\n"},
    {"a father and a son", "name,born,address,city,phone", "$g $f,$b,$a,$c,$p",
     "a1,Gordon Ellery Sr,1951-03-08,52 Ferry Road,Bend,541-733-9015\n"
     "b1,Gordon Ellery Jr,1982-11-17,52 Ferry Road,Bend,541-733-9015\n"},
    {"namesakes and a row that fits both", "first,last,born,national_id,city,zip", "$g,$f,$b,$n,$c,$z",
     "a1,Edith,Lovell,1972-02-11,481220937,Salem,04106\nc1,Edith,Lovell,,,Salem,04106\n"
     "b1,Edith,Lovell,1995-08-30,730518264,Salem,04106\n"},
    {"strangers who share one name", "first,last,email", "$g,$f,$e",
     "a1,Nora,Pickering,npickering83@mail.example\na2,Nora,Pickring,npickering83@mail.example\n"
     "b1,Ivan,Pickering,ivan.pickering@mail.example\nc1,Nora,Tasker,nora.tasker@mail.example\n"},
    {"a move", "first,last,email,phone,address,city,zip", "$g,$f,$e,$p,$a,$c,$z",
     "a1,Mary,Smith,msmith71@mail.example,503-611-2048,7 Quarry Lane,Salem,04106\n"
     "a2,Mary,Smith,msmith71@mail.example,503-611-2048,918 Cannery Street,Astoria,09733\n"},
};

static const struct planting things[] = {
    {"legal forms", "company", "$o",
     "a1,Zenbrook Freight Inc\na2,Zenbrook Freight\nb1,Quillon Foods Ltd\nb2,Quillon Foods Limited\n"
     "c1,Ombra Roofing LLC\nd1,Tivoli Roofing LLC\n"},
    {"abbreviations", "name,city", "$o,$c",
     "a1,Zenbrook International Services,Salem\na2,ZENBROOK INTL SVCS,Salem\n"
     "b1,Quillon Manufacturing Company,Bend\nb2,Quillon Mfg Co,Bend\n"},
    {"initials", "name,city", "$o,$c",
     "a1,KRV Motors,Salem\na2,K.R.V. Motors,Salem\nb1,Ombra Motors,Salem\n"},
    {"one telling word", "name,city,phone", "$o,$c,$p",
     "a1,East Harbor Savings Bank,Astoria,503-611-2048\nb1,West Harbor Savings Bank,Astoria,971-845-3302\n"},
    {"legal forms without spaces", "会社名,所在地", "$C,$c",
     "a1,株式会社青葉桜電機,Salem\na2,青葉桜電機,Salem\nb1,白鳥峰運輸株式会社,Bend\nb2,(株)白鳥峰運輸,Bend\n"
     "c1,株式会社黒岩浜印刷,Bend\nd1,株式会社若草岬印刷,Bend\n"},
    {"branches of a chain", "name,website,address,city,lat,lon", "$O,$s$v.example,$a,$c,$l",
     "a1,Zenbrook Bakery,zenbrook.example,7 Quarry Lane,Salem,44.942901,-123.035096\n"
     "b1,Zenbrook Bakery,zenbrook.example,52 Ferry Road,Bend,44.058173,-121.315310\n"
     "c1,Zenbrook Bakery,zenbrook.example,918 Cannery Street,Astoria,46.187884,-123.831253\n"},
    {"tenants of one building", "name,address,city,phone", "$o,$a,$c,$p",
     "a1,Pellam Noodle Bar,900 Quay Street,Ashby,503-555-0171\nb1,Oster Wine Room,900 Quay "
     "Street,Ashby,503-555-0171\n"
     "b2,The Oster Wine Room,900 Quay St,Ashby,503-555-0171\n"},
    {"numbers in names", "company,address,city", "$o,$a,$c",
     "a1,Harlop Income Fund VI LP,900 Quay Street,Ashby\nb1,Harlop Income Fund VII LP,900 Quay Street,Ashby\n"
     "b2,Harlop Income Fund 7,900 Quay St,Ashby\nc1,Wexcombe Wind One LLC,12 Kiln Road,Norwick\n"
     "d1,Wexcombe Wind Three LLC,12 Kiln Road,Norwick\n"},
    {"an owner and the firm", "kind,name,address,city", "Company,$o,$a,$c",
     "a1,Individual,Imre Halvorsk,6 Weir Lane,Ashby\nb1,Company,Imre Halvorsk Ltd,6 Weir Lane,Ashby\n"},
    {"a trading name", "company,dba,address,city", "$o,,$a,$c",
     "a1,Marlop Holdings LLC,Quay Street Bakery,900 Quay Street,Ashby\na2,Quay Street Bakery,,900 Quay "
     "St,Ashby\n"},
    {"post office boxes", "address,postcode", "$a,$Z",
     "a1,P.O. Box 418,AB1 2CD\na2,Post Office Box 418,AB1 2CD\na3,Box #418,AB1 2CD\nb1,PO Box 419,AB1 2CD\n"},
    {"coordinates", "name,latitude,longitude", "$O,$l",
     "a1,Zenbrook Cafe,44.942901,-123.035096\na2,Zenbrook Cafe,44.943,-123.035\n"
     "b1,Quillon Dental,46.187884,-123.831253\nb2,Quillon Dental,46.187702,-123.831411\n"},
    {"house numbers", "address,postcode", "$a,$Z",
     "a1,7 Quarry Street,LS4 2XY\na2,7 Quarry St,LS4 2XY\nb1,52 Ferry Road,YO10 5QQ\nc1,54 Ferry Road,YO10 "
     "5QQ\n"},
    {"flats", "address,postcode", "Flat $1 $a,$Z",
     "a1,\"Flat 3, 7 Quarry Road\",LS4 2XY\na2,\"Flat 3, 7 Quarry Rd\",LS4 2XY\n"
     "b1,\"Flat 1, 52 Ferry Lane\",YO10 5QQ\nc1,\"Flat 2, 52 Ferry Lane\",YO10 5QQ\n"},
    {"models of a product", "product,category,price", "$t,$k,$m",
     "a1,Zenbrook Swift K210 Kettle,Kettle,39.99\nb1,Zenbrook Swift K220 Kettle,Kettle,54.50\n"
     "c1,Quillon View 24 inch Monitor,Monitor,149.00\nd1,Quillon View 27 inch Monitor,Monitor,219.00\n"},
};

TEST_EVERY_CASE(a_name_is_known_in_its_other_forms, COUNT_OF(names))
{
    check_planting(&names[_i], names[_i].rows);
}

TEST_EVERY_CASE(a_value_is_known_however_a_program_wrote_it, COUNT_OF(values))
{
    check_planting(&values[_i], values[_i].rows);
}

TEST_EVERY_CASE(people_are_told_from_their_relatives_and_namesakes, COUNT_OF(relatives))
{
    check_planting(&relatives[_i], relatives[_i].rows);
}

TEST_EVERY_CASE(firms_places_and_products_are_told_from_their_look_alikes, COUNT_OF(things))
{
    check_planting(&things[_i], things[_i].rows);
}

/* After the warm-up, whether it comes before, between or after the two that it fits. */
TEST_EACH(a_row_that_fits_two_people_joins_neither_as_it_comes, 3)
{
    const char *rows[] = {"a1,Edith,Lovell,1972-02-11,481220937,Salem,04106\n",
                          "b1,Edith,Lovell,1995-08-30,730518264,Salem,04106\n"};
    const char *sparse = "c1,Edith,Lovell,,,Salem,04106\n";
    write_text("in.csv", test_format("id,first,last,born,national_id,city,zip\n%s%s%s%s%s%s",
                                     crowd_of("$g,$f,$b,$n,$c,$z", CROWD), _i == 0 ? sparse : "", rows[0],
                                     _i == 1 ? sparse : "", rows[1], _i == 2 ? sparse : ""));
    doppel_ok("train", "in.csv");
    doppel_ok("run", "in.csv", "--model", "model.json", "--state", "state");
    assert_contains(read_text("out/clusters.csv"), "\nc1,c1,");
    ck_assert_str_eq(
        process_output(WORDS("grep", "-c", "^[abc]1,[abc]1,", "out/pairs.csv", "out/clusters.csv")),
        "out/pairs.csv:0\nout/clusters.csv:3\n");
    expect_success(
        doppel_with_input("id_a,id_b,decision\nb1,c1,different\n", "decide", "-", "--state", "state"));
    assert_contains(doppel_ok("explain", "a1", "c1", "--state", "state").out, "cluster      the same");
}

TEST(the_occupants_names_are_no_evidence_of_an_address)
{
    const char *rows = "a1,Odile,Ferrant,6 Weir Lane,97201\na2,Imre,Halvorsk,6 Weir Ln,97201\n";
    deduplicate(test_format("id,first,last,address,zip\n%s%s", crowd_of("$g,$f,$a,$z", CROWD), rows),
                "--entity", "address");
    assert_contains(read_text("out/clusters.csv"), "\na2,a1,");
    const char *explained = doppel_ok("explain", "a1", "a2", "in.csv", "--entity", "address").out;
    assert_lacks(explained, "different");
}

TEST(thirty_spellings_of_one_person_are_one_cluster)
{
    const char *rows = "";
    for (size_t i = 0; i < 30; i++) {
        char row[] = "Henrietta,Pickering,1983-04-19,7 Quarry Lane,Salem,503-611-2048";
        static const size_t letters[] = {2, 4, 7, 12, 14, 17, 34, 36, 42, 47};
        row[letters[i % COUNT_OF(letters)]] = (char)('x' + i / COUNT_OF(letters));
        rows = test_format("%sa%zu,%s\n", rows, i, row);
    }
    check_planting(
        &(struct planting){"a large group", "first,last,born,address,city,phone", "$g,$f,$b,$a,$c,$p", NULL},
        rows);
}
