#include "pathsweep/report/output_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <boost/scope/scope_exit.hpp>
#include <exception>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/files.hpp"
#include "pathsweep/core/parallel.hpp"

namespace pathsweep::report {
namespace {

namespace fs = std::filesystem;

Access access_of(std::string_view name) {
    return name.starts_with("private/") ? Access::owner_only : Access::shared;
}

void make_writable_directory(const fs::path& path, Access access) {
    make_directory(path, access);
    if (::access(path.c_str(), W_OK | X_OK) != 0) {
        throw InputError(path.string(), "cannot write in this folder",
                         "give --out a folder that you can write to");
    }
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder, std::string_view command,
                           std::vector<std::string> names, const std::vector<fs::path>& inputs)
    : folder_(std::move(folder)),
      list_(folder_ / fmt::format(".pathsweep-{}", command)),
      names_(std::move(names)) {
    std::error_code absent;
    const std::string listed = "\n" + (fs::exists(list_, absent) ? read_file(list_) : "");
    for (const std::string& name : names_) {
        const fs::path path = folder_ / name;
        if (!fs::exists(path, absent)) continue;
        for (const fs::path& input : inputs) {
            if (!fs::equivalent(path, input, absent)) continue;
            throw InputError(path.string(), "a result would replace this input",
                             "give --out another folder");
        }
        if (listed.find("\n" + name + "\n") == std::string::npos || fs::is_directory(path)) {
            throw InputError(
                path.string(),
                fmt::format("a result would replace this file, which '{}' did not write", command),
                "give --out another folder, or move the file");
        }
        ours_.insert(name);
    }
    make_writable_directory(folder_, Access::shared);
    if (std::ranges::count(names_, Access::owner_only, access_of) > 0) {
        make_writable_directory(folder_ / "private", Access::owner_only);
    }
}

void OutputFolder::keep_in(KeptFiles* kept) {
    kept_ = kept;
    if (kept_ != nullptr) kept_->names = names_;
}

void OutputFolder::write(const std::string& name, std::string content) {
    if (kept_ != nullptr) {
        kept_->contents[name] = std::move(content);
    } else {
        write_file(claim(name), content, access_of(name));
    }
}

void OutputFolder::write_pieces(const std::string& name, std::size_t count, int threads,
                                const std::function<std::string(std::size_t)>& piece) {
    const auto produce = [&](const PutPiece& put) {
        // Pieces are begun in order, so the one whose turn it is has always been begun.
        std::atomic<std::size_t> turn = 0;
        parallel_for(count, threads, [&](std::size_t at) {
            std::string text;
            std::exception_ptr failure;
            try {
                text = piece(at);
            } catch (...) {
                failure = std::current_exception();
            }
            for (std::size_t now = turn; now != at; now = turn) turn.wait(now);
            const boost::scope::scope_exit pass_on([&] {
                ++turn;
                turn.notify_all();
            });
            if (failure) std::rethrow_exception(failure);
            put(text);
        });
    };
    if (kept_ != nullptr) {
        std::string& content = kept_->contents[name] = "";
        produce([&](std::string_view text) { content += text; });
    } else {
        write_file_in_pieces(claim(name), produce, access_of(name));
    }
}

void OutputFolder::write(const std::map<std::string, std::string>& files, int threads) {
    if (kept_ != nullptr) {
        for (const auto& [name, content] : files) kept_->contents[name] = content;
        return;
    }
    bool has_new = false;
    std::vector<std::pair<std::string_view, std::string_view>> contents;
    for (const auto& [name, content] : files) {
        has_new |= add_to_list(name);
        contents.emplace_back(name, content);
    }
    if (has_new) save_list();
    parallel_for(contents.size(), threads, [&](std::size_t at) {
        const auto [name, content] = contents[at];
        write_file(folder_ / name, content, access_of(name));
    });
}

bool OutputFolder::add_to_list(const std::string& name) {
    if (std::ranges::find(names_, name) == names_.end()) {
        throw std::logic_error(name + " was not checked when its folder was opened");
    }
    written_.insert(name);
    return ours_.insert(name).second;
}

fs::path OutputFolder::claim(const std::string& name) {
    // Listed before it exists, so that a run killed at any moment can be repeated.
    if (add_to_list(name)) save_list();
    const fs::path path = folder_ / name;
    make_directory(path.parent_path(), access_of(name));
    return path;
}

void OutputFolder::remove_stale() {
    for (const std::string& name : ours_) {
        if (!written_.contains(name)) fs::remove(folder_ / name);
    }
    ours_ = written_;
    save_list();
}

void OutputFolder::save_list() const {
    write_file(list_, fmt::format("{}\n", fmt::join(ours_, "\n")));
}

}  // namespace pathsweep::report
