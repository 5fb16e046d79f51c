#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "methods/subprocess.hpp"

namespace pathsweep::methods {

/// A user's command line, with the files that it names as they were when this was made.
/// Scripts run from copies, so that a later edit cannot reach a result.
class Program {
public:
    struct Source {
        std::vector<std::string> command;
        std::vector<std::string> parameters;  ///< the words that follow it
        std::vector<std::string> files;       ///< further files and folders that it needs
        std::filesystem::path directory;      ///< absolute; relative paths start here
        /// If given, a folder of scripts() that are taken in the place of the present ones.
        std::filesystem::path snapshot;
    };

    Program() = default;
    /// Throws an InputError if a file cannot be read.
    explicit Program(const Source& source);

    /// Whether the first word can be run.
    [[nodiscard]] bool exists() const;

    /// Changes with the command and with its files' contents, but not with where those lie.
    [[nodiscard]] std::string version() const;

    /// The contents of the files that are copied, by names that are safe below any folder.
    [[nodiscard]] std::map<std::string, std::string> scripts() const;

    /// Copies the scripts into the workspace, and says how to run them from there.
    [[nodiscard]] Launch install(const Workspace& workspace) const;

    /// Throws if a file that is too large to copy, or is no text, has changed.
    void require_unchanged() const;

private:
    struct File {
        std::filesystem::path path;
        std::string name;
        std::string digest;
        std::optional<std::string> script;
        /// Of a file that runs where it lies.
        std::filesystem::file_time_type written;
        std::uintmax_t size = 0;
    };

    struct Word {
        std::string text;                 ///< before the file's path, if it names one
        std::optional<std::size_t> file;  ///< in files_
    };

    [[nodiscard]] std::optional<std::size_t> take_file(const std::filesystem::path& spelling);
    void take_files_under(const std::filesystem::path& spelling);
    [[nodiscard]] Word read_word(const std::string& text);
    void link_neighbours(const std::filesystem::path& root) const;

    std::filesystem::path directory_;
    std::filesystem::path snapshot_;
    std::vector<Word> words_;
    std::size_t command_words_ = 0;
    std::vector<File> files_;
    std::size_t files_in_words_ = 0;
};

}  // namespace pathsweep::methods
