#include "pathsweep/records/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "records/cells/text.hpp"
#include "records/cells/values.hpp"
#include "records/steps/times.hpp"

namespace pathsweep::records {
namespace {

const options::Value kNoText{std::string()};
const options::Value kNoList{options::Value::List{}};

void check_time_format(options::Binder& data, const std::string& format) {
    if (format.empty() || format == kPlainNumbers || find_epoch(format) != nullptr) return;
    // strptime takes %s in the machine's own zone.
    if (format.find('%') != std::string::npos && format.find("%s") == std::string::npos) return;
    data.reject("time_format", fmt::format("{} is not a format of times", shown(format)),
                "give a pattern such as %d.%m.%Y %H:%M, or one of number, excel, sas and unix");
}

/// The keys that can differ from file to file.
void declare_file(options::Binder& data, Options& options) {
    data.add("patient", options.patient, "The column of patient ids, if not named patient");
    data.add("time", options.time, "The column of times, if not named time; none keeps file order");
    data.add("code", options.code,
             "A column of codes, the main one first, if not code, code2, ...");
    data.add("numeric", options.numeric, "A column of measurements");
    data.add("title", options.title, "The column of the main code's titles, if not code_title");
    data.add("group", options.group, "The column of the main code's groups, if not code_group");
    data.add("encoding", options.encoding, "The file's encoding, such as windows-1252 or utf-16");
    data.add_choice("date_order", options.date_order,
                    {{"auto", DateOrder::automatic},
                     {"day-first", DateOrder::day_first},
                     {"month-first", DateOrder::month_first}},
                    "How to read 01/02/2024: day-first or month-first");
    data.add_choice("decimal", options.decimal,
                    {{"auto", DecimalMark::automatic},
                     {"point", DecimalMark::point},
                     {"comma", DecimalMark::comma}},
                    "The decimal mark: point or comma");
    data.add("end", options.end, "The column of the times when events end").neutral_at(kNoText);
    data.add("fallback", options.fallback, "The column to use where the main code is missing")
        .neutral_at(kNoText);
    data.add("lifecycle", options.lifecycle,
             "The column that says start, complete, schedule, ...; none makes each row an event")
        .neutral_at(kNoText);
    data.add("time_format", options.time_format,
             "How times are written: a pattern such as %d%m%y, or number, excel, sas or unix")
        .neutral_at(kNoText);
    check_time_format(data, options.time_format);
    data.add("missing", options.missing, "A further word for a missing value").neutral_at(kNoList);
    data.add("sheet", options.sheet, "The workbook's sheet to read").neutral_at(kNoText);
}

void declare_matching(options::Binder& data, const char* key, Matching& field, const char* help) {
    data.add_choice(
            key, field,
            {{"auto", Matching::automatic}, {"exact", Matching::exact}, {"loose", Matching::loose}},
            help)
        .neutral_at({std::string("auto")});
}

/// Declares the sections file1, file2, ... up to the last that has a key.
void declare_files(options::Binder& data, Options& options) {
    constexpr std::size_t kMostSkipped = 20;
    static const std::vector<options::Declaration> keys = [] {
        options::Binder binder;
        Options file;
        binder.add("path", file.path, "");
        declare_file(binder, file);
        return binder.declarations();
    }();
    options.files.clear();
    const Options common = options;
    for (std::size_t number = 1; number <= options.files.size() + kMostSkipped; ++number) {
        options::Binder section = data.section(fmt::format("file{}", number));
        if (std::ranges::none_of(keys, [&](const auto& key) { return section.given(key.key); })) {
            continue;
        }
        options.files.resize(number, common);
        section.add("path", options.files.back().path, "This file of events");
        declare_file(section, options.files.back());
    }
}

}  // namespace

void declare(options::Binder& data, Options& options) {
    declare_file(data, options);
    declare_matching(data, "ids", options.ids,
                     "Whether ids that differ in letter case or leading zeros are one: exact or "
                     "loose");
    declare_matching(data, "spelling", options.spelling,
                     "Whether codes that differ in letter case, spacing or a dot are one: exact or "
                     "loose");
    data.add_choice("date_only", options.date_only,
                    {{"same-visit", DateOnly::same_visit}, {"midnight", DateOnly::midnight}},
                    "A date among times of day makes its day one visit, or stands at midnight")
        .neutral_at({std::string("same-visit")});
    data.add("domain", options.domain, "An OMOP table to take events from").neutral_at(kNoList);
    data.add("roll_up", options.roll_up,
             "Replaces OMOP concepts by an ancestor: ingredient, or a concept's id")
        .neutral_at(kNoList);
    data.add("patient_table", options.patient_table, "A file with one row a patient")
        .neutral_at(kNoText);
    declare_files(data, options);
}

}  // namespace pathsweep::records
