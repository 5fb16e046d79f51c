#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pathsweep::report {

/// A command's results, held in memory.
struct KeptFiles {
    std::vector<std::string> names;  ///< of all the files that the command can write
    std::map<std::string, std::string> contents;
};

/// A command's results in a folder that may also hold its earlier results and the user's files.
/// A hidden list in the folder says which files are the command's; no other is ever touched.
/// Files under private/ are for their owner alone.
class OutputFolder {
public:
    /// Makes the folder. `names` are all the files that the command can write there. Throws an
    /// InputError if it is not writable, or if one of them is an input or is the user's own file.
    OutputFolder(std::filesystem::path folder, std::string_view command,
                 std::vector<std::string> names, const std::vector<std::filesystem::path>& inputs);

    /// From now on write() fills `kept` and leaves the folder alone. Null changes nothing.
    void keep_in(KeptFiles* kept);
    [[nodiscard]] bool is_in_memory() const { return kept_ != nullptr; }

    void write(const std::string& name, std::string content);

    /// Contents by name.
    void write(const std::map<std::string, std::string>& files, int threads = 1);

    /// For a large file: its content is piece(0) to piece(count - 1), made a few at a time.
    void write_pieces(const std::string& name, std::size_t count, int threads,
                      const std::function<std::string(std::size_t)>& piece);

    /// The path of a file that the caller will write itself.
    [[nodiscard]] std::filesystem::path claim(const std::string& name);

    /// Removes the files of earlier runs that this one has not replaced.
    void remove_stale();

private:
    /// True if it was not on the list yet.
    bool add_to_list(const std::string& name);
    void save_list() const;

    std::filesystem::path folder_;
    std::filesystem::path list_;
    std::vector<std::string> names_;
    std::set<std::string> ours_;
    std::set<std::string> written_;
    KeptFiles* kept_ = nullptr;
};

}  // namespace pathsweep::report
