#include "tests/matching/crowd.h"

#include "datasets/change.h"
#include "datasets/vocabulary.h"
#include "tests/support/test.h"

#define DUPLICATE_EVERY 8

static const struct rule grammar[] = {
    {'d', "0|1|2|3|4|5|6|7|8|9"},
    {'1', "1|2|3|4|5|6|7|8|9"},
    {'g',
     "James|Mary|John|Linda|David|Susan|Thomas|Karen|Daniel|Nancy|Paul|Laura|Mark|Helen|Steven|Alice|Kevin|"
     "Emma|Brian|Julia|George|Ruth|Peter|Clara|Simon|Irene|Oscar|Naomi|Victor|Diana|Hugh|Paula|Felix|Wendy|"
     "Arthur|Sonia|Dennis|Carol|Frank|Gloria|Henry|Joyce|Keith|Megan|Louis|Olivia|Martin|Rachel|Neil|Tina"},
    {'f', "$s$u*6|Smith|Jones|Brown|Wilson|Taylor|Davis"},
    {'s',
     "Ash|Bar|Black|Brad|Cald|Clay|Cran|Dun|Fair|Gold|Had|Kirk|Lang|Mead|Oak|Pem|Rad|Shel|Stan|Thorn|Whit"},
    {'u', "ton|ley|ford|field|wood|well|worth|ham|bury|wick|more|dale|cott|croft|hurst|shaw|stead"},
    {'b', "19$y$d-$M-$D"},
    {'y', "4|5|6|7|8|9"},
    {'M', "01|02|03|04|05|06|07|08|09|10|11|12"},
    {'D', "0$1|1$d|2$y"},
    {'x', "F|M"},
    {'n', "$1$d$d$d$d$d$d$d$d"},
    {'e', "$s$u$d$d@mail.example|$g.$s$d$d@post.example"},
    {'p', "503-$y$d$d-$d$d$d$d|541-$y$d$d-$d$d$d$d|971-$y$d$d-$d$d$d$d"},
    {'a', "$1$d $s$u $r|$1$d$d $s$u $r"},
    {'r', "Street|Road|Avenue|Lane|Drive"},
    {'c',
     "Portland*3|Salem*2|Eugene*2|Bend|Medford|Albany|Corvallis|Astoria|Ashland|Newport|Roseburg|Tigard"},
    {'z', "0$y$d$d$d"},
    {'Z', "LS$1 $1$L$L|YO$1$d $1$L$L"},
    {'L', "A|B|D|E|F|G|H|J|N|P|R|S|T|W"},
    {'l', "4$y.$d$d$d$d$d$1,-12$1.$d$d$d$d$d$1"},
    {'O', "$s$u $w|$s$v $w"},
    {'v', "ix|tron|ora|via|tec|enta|con|axis"},
    {'w',
     "Freight|Foods|Dental|Insurance|Roofing|Software|Motors|Bakery|Printing|Engineering|Savings Bank|Cafe"},
    {'o', "$O Inc|$O LLC|$O Ltd|$O Corporation|$O"},
    {'P', "$g $f|$g $f|$g $f|$o"},
    {'t', "$s$v $q $L$1$d$d $k"},
    {'q', "Pro|Max|Air|Flex|Prime|Ultra|Core|Edge"},
    {'k', "Kettle|Toaster|Router|Monitor|Blender|Sander|Heater|Speaker"},
    {'m', "$1$d.99|$1$d$d.00|$1$d$d.50"},
    {'A', "$2 $2 $3"},
    {'2', "محمد|خالد|سعيد|يوسف|حسن|عمر|طارق|كريم|سامي|ماجد|وليد|نبيل|فهد|ناصر|بدر|زياد"},
    {'3', "الحربي|الزهراني|القحطاني|الشمري|الدوسري|المالكي|العتيبي|الغامدي|منصور|سليمان|درويش|حمدان"},
    {'H', "$4 $5"},
    {'4', "अमित|सुनील|राजेश|पूजा|नेहा|विजय|संजय|अनीता|मनोज|कविता|अजय|सुरेश|गीता|रवि|प्रिया|मोहन"},
    {'5', "शर्मा|वर्मा|गुप्ता|सिंह|यादव|मिश्रा|जोशी|पटेल|मेहता|चौहान|तिवारी|पांडे"},
    {'J', "$6$7 $8"},
    {'6', "ヤマ|タ|ナカ|イシ|フジ|マツ|オオ|キタ|ニシ|ハラ"},
    {'7', "ダ|モト|ムラ|カワ|ノ|グチ|シマ"},
    {'8', "タロウ|ケンジ|ユキ|アキラ|ミホ|サトシ|ナオミ|ヒロシ|ユウコ|マコト|エリ|ダイスケ"},
    {'K', "김$9$9*2|이$9$9|박$9$9|최$9$9|정$9$9|강$9$9|조$9$9"},
    {'9', "민|서|준|지|현|우|영|수|은|호|연|재|성|훈"},
    {'G', "$s$E*3|Müller|Schmidt|Schneider|Fischer|Weber|Becker"},
    {'E', "mann|berg|bach|stein|hofer|meier|hausen"},
    {'C', "株式会社$B$B$B$F*3|$B$B$B$F株式会社|有限会社$B$B$B$F"},
    {'B', "山|川|田|中|東|北|大|松|井|森|石|原|高|野|新|和|三|丸"},
    {'F', "工業|商事|建設|電機|物産|運輸|製薬|印刷"},
    {0},
};

const char *crowd_of(const char *pattern, unsigned count)
{
    struct vocabulary rows = {0};
    struct buffer csv = {0}, twin = {0};
    struct random random = {1};
    vocabularies_invent(&rows, &(struct recipe){.pattern = pattern, .size = count}, 1, grammar);
    for (unsigned row = 0; row < count; row++)
        buffer_format(&csv, "%u,%s\n", row, text_pool_get(&rows.values, row));
    for (unsigned row = 0; row < count; row += DUPLICATE_EVERY, twin.size = 0) {
        buffer_append_text(&twin, text_pool_get(&rows.values, row));
        change_cell(&twin, CHANGE_SUBSTITUTE, NULL, &random);
        buffer_format(&csv, "%u,%s\n", count + row, buffer_text(&twin));
    }
    buffer_free(&twin);
    vocabulary_free(&rows);
    return test_keep_text(&csv);
}
