#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pathsweep/cli/command.hpp"
#include "pathsweep/records/events.hpp"

namespace pathsweep::cli {

/// What a command's EVENTS... stand for: files and folders, or a data frame from Python.
class EventFiles {
public:
    /// They are the operands from the one numbered `first`. Both arguments must outlive this.
    EventFiles(const Invocation& invocation, const records::Options& reading,
               std::size_t first = 0);

    [[nodiscard]] records::Records read() const;
    /// Also says on standard error what the reader settled, left out or doubts.
    [[nodiscard]] records::Records read_and_warn() const;

    /// Without their folders, for a page that is shared.
    [[nodiscard]] std::string names() const;
    /// `others`, the events and the patient table: what no output may overwrite.
    [[nodiscard]] std::vector<std::filesystem::path> all_read(
        std::vector<std::filesystem::path> others = {}) const;

    std::vector<std::filesystem::path> paths;

private:
    /// With those that only the keys data.file2.path, ... name.
    [[nodiscard]] std::vector<std::filesystem::path> all_events() const;

    const Invocation& invocation_;
    const records::Options& reading_;
};

}  // namespace pathsweep::cli
