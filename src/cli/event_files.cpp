#include "cli/event_files.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"

namespace pathsweep::cli {

EventFiles::EventFiles(const Invocation& invocation, const records::Options& reading,
                       std::size_t first)
    : paths(invocation.operands.begin() + static_cast<std::ptrdiff_t>(first),
            invocation.operands.end()),
      invocation_(invocation),
      reading_(reading) {}

records::Records EventFiles::read() const {
    const Control control = quiet_control(invocation_.threads);
    return invocation_.frame != nullptr
               ? records::read_stream(*invocation_.frame, nullptr, reading_, control)
               : records::read_events(paths, reading_, control);
}

records::Records EventFiles::read_and_warn() const {
    records::Records records = read();
    for (const auto& lines : {records.quality.notes, records::describe_rejected(records.quality),
                              records::describe_doubts(records.quality)}) {
        for (const std::string& line : lines) say(line + '\n');
    }
    return records;
}

std::vector<std::filesystem::path> EventFiles::all_events() const {
    std::vector<std::filesystem::path> all = paths;
    for (const records::Options& file : reading_.files) {
        if (!file.path.empty()) all.push_back(file.path);
    }
    return all;
}

std::string EventFiles::names() const {
    const std::vector<std::filesystem::path> all = all_events();
    const auto name_of = [](const std::filesystem::path& path) {
        return (path.has_filename() ? path : path.parent_path()).filename().string();
    };
    // Many files may be one for each patient, and named after them.
    if (all.size() > 2) return fmt::format("{} files", all.size());
    return name_of(all.front()) + (all.size() == 2 ? " and " + name_of(all.back()) : "");
}

std::vector<std::filesystem::path> EventFiles::all_read(
    std::vector<std::filesystem::path> others) const {
    for (std::filesystem::path& path : all_events()) others.push_back(std::move(path));
    if (!reading_.patient_table.empty()) others.push_back(reading_.patient_table);
    return others;
}

}  // namespace pathsweep::cli
