#include <arrow/array/array_base.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <gmock/gmock.h>
#include <parquet/arrow/writer.h>
#include <unistd.h>

#include "pathsweep/core/error.hpp"
#include "records/reading.hpp"

namespace pathsweep::records {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Column {
    std::string name;
    std::shared_ptr<arrow::DataType> type;
    std::string json;
};

class Parquet : public testing::Test {
protected:
    static std::shared_ptr<arrow::Table> table_of(const std::vector<Column>& columns) {
        arrow::FieldVector fields;
        arrow::ArrayVector arrays;
        for (const auto& [name, type, json] : columns) {
            fields.push_back(arrow::field(name, type));
            arrays.push_back(arrow::json::ArrayFromJSONString(type, json).ValueOrDie());
        }
        return arrow::Table::Make(arrow::schema(fields), arrays);
    }

    void save(const std::vector<Column>& columns) const {
        constexpr int kRowsAGroup = 2;
        ASSERT_TRUE(parquet::arrow::WriteTable(
                        *table_of(columns), arrow::default_memory_pool(),
                        arrow::io::FileOutputStream::Open(path).ValueOrDie(), kRowsAGroup,
                        parquet::default_writer_properties(),
                        parquet::ArrowWriterProperties::Builder().store_schema()->build())
                        .ok());
    }
    void TearDown() override { std::filesystem::remove(path); }

    const std::string path = testing::TempDir() + fmt::format("{}-events.parquet", getpid());
};

TEST_F(Parquet, GivesTheLogOfTheSameCsv) {
    const auto csv = read(
        "patient,time,code\nNA,2019-01-14 09:30,0744\n007,2019-01-13,café\nNA,2019-01-13,744\n");
    for (const auto& time : {arrow::timestamp(arrow::TimeUnit::NANO),
                             arrow::timestamp(arrow::TimeUnit::MILLI, "Asia/Tokyo")}) {
        save({{"nested", arrow::struct_({{"a", arrow::int8()}, {"b", arrow::int8()}}),
               "[[1,2],[1,2],[1,2]]"},
              {"Code", arrow::dictionary(arrow::int32(), arrow::utf8()),
               R"(["0744", "café", "744"])"},
              {"time", time, R"(["2019-01-14 09:30", "2019-01-13", "2019-01-13"])"},
              {"patient", arrow::utf8(), R"(["NA", "007", " NA "])"}});
        EXPECT_EQ(listing(read_events(path, {}).events), listing(csv.events));
    }
}

TEST_F(Parquet, NumbersNullsAndFaults) {
    save({{"patient", arrow::int64(), "[4611686018427387905, null, 7]"},
          {"time", arrow::date32(), "[0, 1, 31]"},
          {"code", arrow::float64(), "[744.0, 1.0, 2.5]"},
          {"dose", arrow::float64(), "[1.125, 2.0, null]"},
          {"lists", arrow::list(arrow::int8()), "[[1], [], []]"}});
    const Records records = read_events(path, {.numeric = {"dose"}});
    EXPECT_THAT(listing(records.events), ElementsAre("1|4611686018427387905|1970-01-01|744|1.125",
                                                     "3|7|1970-02-01|2.5|nan"));
    EXPECT_THAT(records.quality.rejected.at(0).lines, ElementsAre(2));

    const auto read_lists = [&] { return read_events(path, {.code = {"lists"}}).quality.rows; };
    EXPECT_THAT(read_lists, ThrowsMessage<InputError>(HasSubstr("holds lists")));
    std::filesystem::resize_file(path, std::filesystem::file_size(path) - 20);
    EXPECT_THAT(read_lists, ThrowsMessage<InputError>(HasSubstr("cut off")));
}

TEST_F(Parquet, AStreamOfBatchesIsReadAsTheSameFileWouldBe) {
    const std::vector<Column> columns = {
        {"patient", arrow::utf8_view(), R"(["b", "a", "b"])"},
        {"time", arrow::timestamp(arrow::TimeUnit::SECOND), "[1500000000, 1500000001, 1400000000]"},
        {"code", arrow::dictionary(arrow::int8(), arrow::int64()), "[7, 8, null]"},
        {"nothing", arrow::null(), "[null, null, null]"}};
    const auto stream_of = [](const std::shared_ptr<arrow::Table>& table) {
        auto batches = std::make_shared<arrow::TableBatchReader>(table);
        batches->set_chunksize(2);
        ArrowArrayStream stream{};
        EXPECT_TRUE(arrow::ExportRecordBatchReader(batches, &stream).ok());
        return stream;
    };
    ArrowArrayStream events = stream_of(table_of(columns));
    ArrowArrayStream patients = stream_of(table_of(
        {{"patient", arrow::utf8(), R"(["b", "a"])"}, {"age", arrow::int8(), "[70, 60]"}}));
    const Records records = read_stream(events, &patients, {.code = {"code", "nothing"}});
    EXPECT_THAT(listing(records.events),
                ElementsAre("2|a|2017-07-14 02:40:01|8|", "1|b|2017-07-14 02:40:00|7|"));
    EXPECT_THAT(records.events.patient_table.at(0).values, ElementsAre(60, 70));
    EXPECT_EQ(events.release, nullptr);
}

}  // namespace
}  // namespace pathsweep::records
