#include <gmock/gmock.h>

#include <map>

#include "pathsweep/records/table.hpp"
#include "records/reading.hpp"

namespace pathsweep::records {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Csv, EveryWayOfSavingGivesTheSameLog) {
    const std::map<std::string, std::string> forms = {
        {"clean", "patient,time,code\nNA,2,0744\n007,1,INF\nNA,1,744\n"},
        {"semicolons", "patient;time;code\nNA;2;0744\n007;1;INF\nNA;1;744\n"},
        {"tabs", "patient\ttime\tcode\nNA\t2\t0744\n007\t1\tINF\nNA\t1\t744\n"},
        {"bars", "patient|time|code\nNA|2|0744\n007|1|INF\nNA|1|744\n"},
        {"BOM and CRLF", "\xEF\xBB\xBFpatient,time,code\r\nNA,2,0744\r\n007,1,INF\r\nNA,1,744\r\n"},
        {"CR", "patient,time,code\rNA,2,0744\r007,1,INF\rNA,1,744\r"},
        {"no last break", "patient,time,code\nNA,2,0744\n007,1,INF\nNA,1,744"},
        {"titles",
         "Export, by ward, 2019, "
         "all\nPatient,all\n\npatient;time;code\nNA;2;0744\n007;1;INF\nNA;1;744\n"},
        {"sep line", "sep=;\npatient;time;code\nNA;2;0744\n007;1;INF\nNA;1;744\n"},
        {"empty rows", "\npatient,time,code\n\nNA,2,0744\n,,\n007,1,INF\n  \nNA,1,744\n,,,,\n\n"},
        {"header case", "PATIENT,Time,cOde\nNA,2,0744\n007,1,INF\nNA,1,744\n"},
        {"padding",
         "patient , time , code\n NA ,\t2 , 0744\xC2\xA0\n007 , 1 , INF\nNA , 1 , 744 \n"},
        {"quotes",
         "\"patient\",\"time\",\"code\"\n\"NA\",\"2\",\"0744\"\n\"007\",1,INF\nNA,1,744\n"},
        {"padded quotes",
         "patient, \"time\", code, note\nNA, 2, \"0744\", \"a, b\"\n007, 1, INF,\nNA, 1, 744,\n"},
        {"rows end in a comma", "patient,time,code\nNA,2,0744,\n007,1,INF,\nNA,1,744,\n"},
        {"header ends in a comma", "patient,time,code,\nNA,2,0744\n007,1,INF\nNA,1,744\n"},
        {"other columns",
         ",code,note,time,patient\n0,0744,\"a\n\"\"b\"\"\",2,NA\n1,INF,5\" "
         "nail,1,007\n2,744,,1,NA\n"},
        {"process mining",
         "case:concept:name,time:timestamp,concept:name\nNA,2,0744\n007,1,INF\nNA,1,744\n"},
    };
    for (const auto& [form, content] : forms) {
        const Records records = read(content);
        EXPECT_THAT(listing(records.events),
                    ElementsAre("2|007|1|INF", "3|NA|1|744", "1|NA|2|0744"))
            << form;
        EXPECT_THAT(records.events.categorical[0].vocabulary, ElementsAre("0744", "744", "INF"));
        EXPECT_EQ(records.quality.rows, 3) << form;
    }
}

TEST(Csv, TextIsUtf8UnlessAnEncodingIsNamed) {
    const std::string latin = "patient,code\nP1,tea\nP1,caf\xE9\n";
    EXPECT_THAT(refusal(latin), AllOf(HasSubstr("events:3"), HasSubstr("--encoding")));
    EXPECT_THAT(events_of(latin, {.encoding = "windows-1252"}),
                ElementsAre("1|P1|0|tea", "2|P1|1|café"));
    EXPECT_THAT(refusal(latin, {.encoding = "runic"}),
                HasSubstr("\"runic\" is not a known encoding"));
}

TEST(Csv, RejectedRowsKeepTheirLinesAndTheirRowNumbers) {
    const Records records = read(
        "Title\npatient,time,code,note\nP1,1,A,\"two\nlines\"\n\n,2,B,\nP1,3\nP9,4,,\nP1,,Z,\n"
        "patient,time,code,note\nP1,soon,Z,\n,,,only a note\nP1,5,C,\n");
    EXPECT_THAT(listing(records.events), ElementsAre("1|P1|1|A", "9|P1|5|C"));
    EXPECT_THAT(records.events.categorical[0].vocabulary, ElementsAre("A", "C"));
    EXPECT_EQ(records.quality.rows, 9);
    EXPECT_THAT(describe_rejected(records.quality),
                ElementsAre("1 row left out, more or fewer fields than the header: line 7",
                            "1 row left out, the header again: line 10",
                            "2 rows left out, no patient id: lines 6, 12",
                            "1 row left out, no code: line 8", "1 row left out, no time: line 9",
                            "1 row left out, a time that cannot be read: line 11"));
}

TEST(Csv, AStrayQuoteNeverSwallowsRows) {
    for (const char* rest :
         {"P2,2,B\nP3,3,C\n", "P2,2,B\nP3,3,C\"\nP4,4,D\n", "P2,\"2,B\nP3,3,C\n"}) {
        EXPECT_THAT(refusal(fmt::format("patient,time,code\nP0,0,A\nP1,1,\"A\n{}", rest)),
                    AllOf(HasSubstr("events:3"), HasSubstr("quote")));
    }
}

TEST(Csv, AFileOfMostlyRejectedRowsIsRefused) {
    EXPECT_THAT(
        refusal("patient,time,code\nP1,1,A\n" + repeated("P1,week 2,A\n", 101)),
        AllOf(HasSubstr("101 of its 102 rows"), HasSubstr("events:3"), HasSubstr("\"week 2\"")));
    EXPECT_THAT(refusal("patient,time,code\n"), HasSubstr("no events"));
    EXPECT_THAT(refusal(""), HasSubstr("empty"));
    EXPECT_THAT(refusal("PK\x03\x04..."), HasSubstr("save the sheet as CSV"));
}

TEST(Columns, AMissingOneNamesThoseThatArePresentAndTheOption) {
    EXPECT_THAT(refusal("Report\nSubject;Dx\nsubject1;A\nsubject2;B\n"),
                AllOf(HasSubstr("\"Subject\", \"Dx\""), HasSubstr("--patient")));
    EXPECT_THAT(refusal("patient,dx\nP1,A\n", {.code = {"icd"}}),
                AllOf(HasSubstr("\"icd\""), HasSubstr("--code")));
    EXPECT_THAT(refusal("patient,code,code\nP1,A,B\n"), HasSubstr("columns 2 and 3"));
}

TEST(Columns, OneMessageAsksForAllThatNeedNaming) {
    EXPECT_THAT(refusal("Member,Service Date,Procedure\nm,2019-01-13,a\n"),
                AllOf(HasSubstr("--patient"), HasSubstr("--code"), HasSubstr("--time")));
}

TEST(Messages, SayWhyAFileCannotBeOpened) {
    EXPECT_THAT(refusal_of([] { (void)read_events("no-such-events.csv", {}); }),
                HasSubstr("No such file"));
}

TEST(Columns, FileOrderServesOnlyWhereNoColumnLooksLikeTimes) {
    const std::string dated = "patient,Visit Date,code\nP1,2019-01-14,B\nP1,2019-01-13,A\n";
    EXPECT_THAT(refusal(dated), AllOf(HasSubstr("\"Visit Date\""), HasSubstr("--time none")));
    EXPECT_THAT(events_of(dated, {.time = "none"}), ElementsAre("1|P1|0|B", "2|P1|1|A"));
    EXPECT_THAT(events_of(dated, {.time = "visit date"}),
                ElementsAre("2|P1|2019-01-13|A", "1|P1|2019-01-14|B"));
    const Records timeless = read("patient,code\nP1,B\nP1,A\n");
    EXPECT_EQ(timeless.events.time_scale, TimeScale::none);
    EXPECT_EQ(timeless.quality.tied.events, 0);
}

TEST(Columns, FurtherCodesTitlesAndGroupsNeedNoOption) {
    const std::string content =
        "patient,admission,code,CODE2,ccs1,code_title,ccs1_title\nP1,1,B,x,7,,Heart\nP1,1,B,,7,"
        "Bypass,Heart\nP1,2,A,y,,,\n";
    const Records records = read(content);
    EXPECT_THAT(listing(records.events), ElementsAre("1|P1|0|B|x|7", "2|P1|1|B||7", "3|P1|2|A|y|"));
    EXPECT_THAT(records.labels, ElementsAre(CodeLabel{}, CodeLabel{{"Bypass", 1}, {"Heart", 1}}));
    EXPECT_THAT(read(content, {.code = {"code2"}}).labels, ElementsAre(CodeLabel{}, CodeLabel{}));
}

TEST(Columns, ACodeTakesTheTitleThatMostOfItsPatientsHave) {
    const Records records = read(
        "patient,code,code_title\nP1,A,Aardvark\nP1,A,Aardvark\nP1,A,Aardvark\nP2,A,Scan\nP3,A,"
        "Scan\nP4,B,Scan\n");
    EXPECT_THAT(records.labels, ElementsAre(CodeLabel{{"Scan", 3}}, CodeLabel{{"Scan", 3}}));
}

TEST(Messages, NeverShowAPatientId) {
    EXPECT_THAT(refusal("MRN771,2019-01-13,A\nMRN772,2019-01-14,B\n"),
                AllOf(HasSubstr("header"), Not(HasSubstr("MRN"))));
    EXPECT_THAT(refusal("MRN771,A\nMRN772,B\n"), AllOf(HasSubstr("header"), Not(HasSubstr("MRN"))));
    EXPECT_THAT(refusal("patient,time,code\nMRN771,MRN771,A\n"),
                AllOf(HasSubstr("not a time"), Not(HasSubstr("MRN"))));
    EXPECT_THAT(refusal("patient,code\nMRN771,A\n", {.code = {"patient"}}),
                HasSubstr("holds the patient ids"));
}

TEST(Limits, AreNamedWhenPassed) {
    EXPECT_EQ(events_of("patient,code\nP," + std::string(65'536, 'x')).size(), 1);
    EXPECT_THAT(refusal("patient,code\nP," + std::string(65'537, 'x')),
                HasSubstr("limit of 65536 bytes"));
    EXPECT_THAT(refusal("patient,code\nP," + std::string(18 << 20, 'x')),
                HasSubstr("limit of 16 MiB"));
    EXPECT_THAT(refusal(std::string(2 << 20, 'x')), HasSubstr("limit of 1 MiB"));
    EXPECT_THAT(refusal("patient,code" + repeated(",x", 20'000)), HasSubstr("limit of 20000"));
    EXPECT_THAT(refusal("<log>" + repeated("<list>", 100)), HasSubstr("limit of 100"));
    EXPECT_THAT(refusal("<log a='" + std::string(18 << 20, 'x')), HasSubstr("limit of 16 MiB"));
    std::string codes = "patient,code\n";
    for (int code = 0; code <= 1'000'000; ++code) codes += "P," + std::to_string(code) + "\n";
    EXPECT_THAT(refusal(codes), HasSubstr("limit of 1000000"));
}

TEST(Table, GivesColumnsInTheOrderAskedFor) {
    const Table table =
        read_table(SavedFile("Stage;ROW\n\nx;7\n0.5;8.0\n").path, {"row"}, {"weight", "stage"});
    EXPECT_THAT(table.lines, ElementsAre(3, 4));
    EXPECT_EQ(table.integer(0, 1), 8);
    EXPECT_EQ(table.columns[1][1], "");
    EXPECT_EQ(table.number(2, 1), 0.5);
    EXPECT_THAT(refusal_of([&] { return table.integer(2, 0); }),
                HasSubstr("events:3: \"x\" is not a whole number"));
    EXPECT_EQ(read_table(SavedFile("from,to\n").path, {"from", "to"}).row_count(), 0);
    EXPECT_THAT(refusal_of([] { return read_table(SavedFile("from,to\n1,2\n3\n").path, {"to"}); }),
                HasSubstr("events:3"));
}

}  // namespace
}  // namespace pathsweep::records
