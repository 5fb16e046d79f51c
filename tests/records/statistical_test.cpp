#include <gmock/gmock.h>
#include <readstat.h>

#include "records/reading.hpp"

namespace pathsweep::records {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// How a package stores 2019-01-13, and 14:05 on that day.
struct Package {
    decltype(&readstat_begin_writing_dta) begin;
    const char* date_format;
    double date;
    double day;
    const char* moment_format;
    double moment;
    bool keeps_labels;
};

constexpr double kDaysSince1960 = 21'562;
constexpr double kSecondsSince1960 = kDaysSince1960 * 86'400 + 50'700;
constexpr double kSecondsSince1582 = 13'766'716'800;

const std::vector<Package> kPackages = {
    {readstat_begin_writing_dta, "%td", kDaysSince1960, 1, "%tc", 1000 * kSecondsSince1960, true},
    {readstat_begin_writing_sav, "DATE11", kSecondsSince1582, 86'400, "DATETIME20",
     kSecondsSince1582 + 50'700, true},
    {readstat_begin_writing_sas7bdat, "YYMMDD10", kDaysSince1960, 1, "DATETIME20",
     kSecondsSince1960, false},
    {readstat_begin_writing_xport, "DATE9", kDaysSince1960, 1, "DATETIME20", kSecondsSince1960,
     false}};

/// Three rows, of which the last has no code.
std::string written_by(const Package& package) {
    readstat_writer_t* writer = readstat_writer_init();
    readstat_set_data_writer(
        writer, [](const void* bytes, std::size_t size, void* text) -> ssize_t {
            static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
            return static_cast<ssize_t>(size);
        });
    const auto add = [&](const char* name, const char* format) {
        auto* variable = readstat_add_variable(writer, name, READSTAT_TYPE_DOUBLE, 8);
        if (format != nullptr) readstat_variable_set_format(variable, format);
        return variable;
    };
    auto* patient = readstat_add_variable(writer, "PATIENT", READSTAT_TYPE_STRING, 8);
    auto* date = add("TIME", package.date_format);
    auto* moment = add("STOP", package.moment_format);
    auto* code = add("CODE", nullptr);
    if (package.keeps_labels) {
        const bool is_stata = package.begin == readstat_begin_writing_dta;
        auto* labels = readstat_add_label_set(
            writer, is_stata ? READSTAT_TYPE_INT32 : READSTAT_TYPE_DOUBLE, "codes");
        if (is_stata) {
            readstat_label_int32_value(labels, 1, "Biopsy");
        } else {
            readstat_label_double_value(labels, 1, "Biopsy");
        }
        readstat_variable_set_label_set(code, labels);
    }
    std::string content;
    EXPECT_EQ(package.begin(writer, &content, 3), READSTAT_OK);
    for (int row = 0; row < 3; ++row) {
        readstat_begin_row(writer);
        readstat_insert_string_value(writer, patient, "007");
        readstat_insert_double_value(writer, date, package.date - row * package.day);
        readstat_insert_double_value(writer, moment, package.moment);
        if (row == 2) {
            readstat_insert_missing_value(writer, code);
        } else {
            readstat_insert_double_value(writer, code, row == 0 ? 1 : 12345678901);
        }
        readstat_end_row(writer);
    }
    EXPECT_EQ(readstat_end_writing(writer), READSTAT_OK);
    readstat_writer_free(writer);
    return content;
}

TEST(StatisticalPackages, GiveTheirDatesLabelsAndMissingValues) {
    for (const Package& package : kPackages) {
        const Records records = read(written_by(package), {.end = "stop"});
        EXPECT_THAT(listing(records.events),
                    ElementsAre("2|007|2019-01-12..2019-01-13 14:05:00|12345678901",
                                std::string("1|007|2019-01-13..2019-01-13 14:05:00|") +
                                    (package.keeps_labels ? "Biopsy" : "1")))
            << package.date_format;
        EXPECT_THAT(describe_rejected(records.quality),
                    ElementsAre("1 row left out, no code: line 3"));
    }
}

TEST(StatisticalPackages, ALabelledColumnStillHasItsNumbers) {
    const Records records = read(written_by(kPackages[0]), {.code = {"stop"}, .numeric = {"code"}});
    EXPECT_EQ(records.events.numeric[0].values.back(), 1);
}

TEST(StatisticalPackages, ACutOffFileIsRefused) {
    for (const Package& package : kPackages) {
        const std::string whole = written_by(package);
        EXPECT_THAT(refusal(whole.substr(0, whole.size() - 41)), HasSubstr("cut off"))
            << package.date_format;
    }
}

}  // namespace
}  // namespace pathsweep::records
