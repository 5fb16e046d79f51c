// print_events FILE... [KEY=VALUE]...: the log that files are read as, for the Python tests.
// The key "show" asks for the titles, the patient table or the observation periods instead.

#include <exception>

#include "records/listing.hpp"

namespace pathsweep::records {
namespace {

void print_patients(const EventLog& events) {
    for (const auto& [text, values, holds_dates] : events.patient_table) {
        for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
            if (text.codes[patient] == kMissingCode) continue;
            const TimeScale scale = holds_dates ? TimeScale::seconds : TimeScale::number;
            fmt::print("{}|{}|{}|{}\n", text.name, events.patient_ids[patient],
                       text.vocabulary[text.codes[patient]],
                       values.empty() ? "" : format_time(values[patient], scale));
        }
    }
}

void print(const Records& records, const std::string& part) {
    const EventLog& events = records.events;
    if (part == "patients") {
        print_patients(events);
    } else if (part == "titles") {
        for (std::size_t code = 0; code < records.labels.size(); ++code) {
            const auto& [words, patients] = records.labels[code].title;
            fmt::print("{}|{}|{}\n", events.categorical[0].vocabulary[code], words, patients);
        }
    } else if (part == "periods") {
        for (const auto& [patient, start, end] : records.observation) {
            fmt::print("{}|{}|{}\n", events.patient_ids[patient],
                       format_time(start, events.time_scale), format_time(end, events.time_scale));
        }
    } else {
        for (const std::string& line : listing(events)) fmt::print("{}\n", line);
    }
}

}  // namespace
}  // namespace pathsweep::records

int main(int count, char** words) try {
    using namespace pathsweep;
    options::Settings settings;
    std::vector<std::filesystem::path> files;
    for (int index = 1; index < count; ++index) {
        const std::string word = words[index];
        const std::size_t equals = word.find('=');
        if (equals == std::string::npos || word.starts_with('/')) {
            files.emplace_back(word);
        } else {
            settings[word.substr(0, equals)] =
                options::parse_word(word.substr(equals + 1), "probe");
        }
    }
    options::Binder binder(settings);
    records::Options options;
    records::declare(binder, options);
    std::string part;
    binder.add("show", part, "");
    binder.add("patient_columns", options.patient_columns, "");
    binder.finish();
    records::print(records::read_events(files, options, {2}), part);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
