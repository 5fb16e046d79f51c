#include "methods/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>

#include "pathsweep/core/digest.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/files.hpp"

namespace pathsweep::methods {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLargestScript = 1 << 20;
constexpr std::size_t kMostFiles = 1000;
constexpr std::size_t kVersionDigits = 16;

/// These belong to the machine. Any other program that is named by a path is the user's method,
/// and its content counts.
constexpr std::array<std::string_view, 22> kInterpreters{
    "python", "pypy",  "Rscript", "R",          "julia",     "sh",         "bash",   "dash",
    "zsh",    "perl",  "ruby",    "node",       "java",      "octave",     "matlab", "env",
    "uv",     "conda", "mamba",   "micromamba", "apptainer", "singularity"};

/// "python" for "/opt/env/bin/python3.12". It is empty for a program that is no interpreter.
std::string interpreter_name(const fs::path& program) {
    std::string name = program.filename();
    name.erase(name.find_last_not_of("0123456789.") + 1);
    return std::ranges::count(kInterpreters, name) > 0 ? name : "";
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    const fs::path rest = path.lexically_relative(folder);
    return !rest.empty() && *rest.begin() != "..";
}

fs::path name_for(const fs::path& spelling) {
    fs::path name;
    for (const fs::path& part : spelling.lexically_normal().relative_path()) {
        name /= part == ".." ? "__" : part;
    }
    return name;
}

/// Hidden files and Python's compiled modules come and go by themselves.
bool is_incidental(const fs::path& path) {
    return path.filename() == "__pycache__" || path.filename().string().starts_with('.');
}

}  // namespace

Program::Program(const Source& source)
    : directory_(fs::weakly_canonical(source.directory / ".")),
      snapshot_(source.snapshot),
      command_words_(source.command.size()) {
    if (!directory_.has_filename()) directory_ = directory_.parent_path();
    for (const std::string& text : source.command) {
        const bool is_installed = words_.empty() && (text.find('/') == std::string::npos ||
                                                     !interpreter_name(text).empty());
        words_.push_back(is_installed ? Word{text} : read_word(text));
    }
    for (const std::string& text : source.parameters) words_.push_back(read_word(text));
    files_in_words_ = files_.size();
    for (const std::string& spelling : source.files) take_files_under(spelling);
}

Program::Word Program::read_word(const std::string& text) {
    const std::size_t value = text.starts_with('-') ? text.find('=') + 1 : 0;
    const std::optional<std::size_t> file = take_file(text.substr(value));
    return {file ? text.substr(0, value) : text, file};
}

std::optional<std::size_t> Program::take_file(const fs::path& spelling) {
    std::error_code not_a_path;
    File file{.name = name_for(spelling)};
    const bool is_kept = !snapshot_.empty() && is_regular_file(snapshot_ / file.name, not_a_path);
    if (!is_kept && !is_regular_file(directory_ / spelling, not_a_path)) return std::nullopt;
    file.path = fs::weakly_canonical(directory_ / spelling);
    const fs::path source = is_kept ? snapshot_ / file.name : file.path;
    file.written = fs::last_write_time(source);
    file.size = fs::file_size(source);
    if (file.size <= kLargestScript) file.script = read_file(source);
    file.digest = file.script ? digest(*file.script) : file_digest(source);
    // A compiled program may find its libraries by its own place, so it stays there.
    if (file.script && file.script->find('\0') != std::string::npos) file.script.reset();
    files_.push_back(std::move(file));
    return files_.size() - 1;
}

void Program::take_files_under(const fs::path& spelling) {
    if (take_file(spelling)) return;
    std::set<fs::path> entries;
    const fs::path kept = snapshot_.empty() ? snapshot_ : snapshot_ / name_for(spelling);
    for (const fs::path& folder : {kept, directory_ / spelling}) {
        if (!is_directory(folder)) continue;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
            // Files that are new since the snapshot do not count, unless it could not hold them.
            const bool is_new = folder != kept && is_directory(kept) && entry.is_regular_file() &&
                                entry.file_size() <= kLargestScript &&
                                read_file(entry.path()).find('\0') == std::string::npos;
            if (!is_incidental(entry.path()) && !is_new) entries.insert(entry.path().filename());
        }
    }
    if (entries.empty() && !is_directory(directory_ / spelling)) {
        throw InputError("", fmt::format("there is no file or folder {:?}", spelling.string()),
                         "give a path from " + directory_.string());
    }
    for (const fs::path& entry : entries) {
        if (files_.size() >= kMostFiles) {
            throw InputError("", fmt::format("these are more than {} files", kMostFiles),
                             "name only the method's own code");
        }
        take_files_under(spelling / entry);
    }
}

bool Program::exists() const {
    const Word& first = words_.front();
    if (!first.file) return is_program(first.text, directory_);
    return !snapshot_.empty() || is_program(files_[*first.file].path, directory_);
}

std::string Program::version() const {
    std::string all;
    for (std::size_t at = 0; at < words_.size(); ++at) {
        const Word& word = words_[at];
        // Parameters are keys of their own, so only their files count here.
        if (at >= command_words_ && !word.file) continue;
        std::string text = word.text;
        const std::size_t folder = text.find(directory_.string() + '/');
        if (at == 0 && !interpreter_name(text).empty()) {
            text = interpreter_name(text);
        } else if (folder != std::string::npos) {
            text.erase(folder, directory_.string().size() + 1);
        }
        all += fmt::format("{:?} {}\n", text, word.file ? files_[*word.file].digest : "");
    }
    for (std::size_t at = files_in_words_; at < files_.size(); ++at) {
        all += fmt::format("{:?} {}\n", files_[at].path.filename().string(), files_[at].digest);
    }
    return digest(all).substr(0, kVersionDigits);
}

std::map<std::string, std::string> Program::scripts() const {
    std::map<std::string, std::string> scripts;
    for (const File& file : files_) {
        if (file.script) scripts[file.name] = *file.script;
    }
    return scripts;
}

/// A script finds its modules and data from its own place. So the copies lie in a likeness of their
/// folders, and of those up to the job's, in which everything else is a link to the original.
void Program::link_neighbours(const fs::path& root) const {
    std::set<fs::path> tops{directory_};
    for (const File& file : files_) {
        if (file.script) tops.insert(file.path.parent_path());
    }
    std::set<fs::path> folders;
    for (fs::path folder : tops) {
        const auto holds_it = [&](const fs::path& top) { return lies_in(folder, top); };
        while (std::ranges::any_of(tops, holds_it) && folders.insert(folder).second) {
            folder = folder.parent_path();
        }
    }
    for (const fs::path& folder : folders) fs::create_directories(root / folder.relative_path());
    for (const fs::path& folder : folders) {
        std::error_code ignored;  // the folder is gone or unreadable, or a copy has the name
        for (const fs::path& entry : fs::directory_iterator(folder, ignored)) {
            if (entry.filename() == "__pycache__") continue;
            fs::create_symlink(entry, root / entry.relative_path(), ignored);
        }
    }
}

Launch Program::install(const Workspace& workspace) const {
    const fs::path root = workspace.folder() / "snapshot";
    const auto place_of = [&](const File& file) {
        return file.script ? root / file.path.relative_path() : file.path;
    };
    for (const File& file : files_) {
        if (file.script) write_script(place_of(file), *file.script);
    }
    // Further files are opened by relative paths, which must lead to the copies too.
    const bool runs_inside = files_.size() > files_in_words_ || !is_directory(directory_);
    if (runs_inside || !scripts().empty()) link_neighbours(root);

    Launch launch{.directory = runs_inside ? root / directory_.relative_path() : directory_};
    for (const Word& word : words_) {
        launch.arguments.push_back(word.text +
                                   (word.file ? place_of(files_[*word.file]).string() : ""));
    }
    return launch;
}

void Program::require_unchanged() const {
    for (const File& file : files_) {
        if (file.script) continue;
        std::error_code gone;
        const bool untouched = fs::last_write_time(file.path, gone) == file.written &&
                               fs::file_size(file.path, gone) == file.size;
        if (untouched || (!gone && file_digest(file.path) == file.digest)) continue;
        throw std::runtime_error(fmt::format(
            "{} has changed since the run began; run the job again", file.path.string()));
    }
}

}  // namespace pathsweep::methods
