#include "pathsweep/core/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "pathsweep/core/error.hpp"

namespace pathsweep {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

}  // namespace

void make_directory(const fs::path& path, Access access) {
    std::error_code error;
    fs::create_directories(path, error);
    if (!error && access == Access::owner_only) fs::permissions(path, fs::perms::owner_all, error);
    if (error) {
        throw InputError(path.string(), "cannot make this folder: " + error.message(),
                         "choose a place that you can write to");
    }
}

void write_file(const fs::path& path, std::string_view content, Access access) {
    write_file_in_pieces(path, [&](const PutPiece& put) { put(content); }, access);
}

void write_file_in_pieces(const fs::path& path, const std::function<void(const PutPiece&)>& produce,
                          Access access) {
    const std::string draft = path.string() + ".part";
    // A leftover draft would keep its old permissions.
    ::unlink(draft.c_str());
    const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                  access == Access::owner_only ? 0600 : 0666);
    const File file(descriptor < 0 ? nullptr : ::fdopen(descriptor, "wb"), &std::fclose);
    const auto require = [&](bool done) {
        if (done) return;
        const int cause = errno;
        throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
    };
    try {
        require(file != nullptr);
        produce([&](std::string_view piece) {
            require(piece.empty() || std::fwrite(piece.data(), piece.size(), 1, file.get()) == 1);
            // The disk then works while the next piece is made, and fsync has less to wait for.
            ::sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        });
        require(std::fflush(file.get()) == 0 && ::fsync(descriptor) == 0 &&
                std::rename(draft.c_str(), path.c_str()) == 0);
    } catch (...) {
        ::unlink(draft.c_str());
        throw;
    }
}

std::string read_file(const fs::path& path) {
    const File file(std::fopen(path.c_str(), "rbe"), &std::fclose);
    std::string content;
    std::array<char, 65536> block{};
    while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        content.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    }
    if (!file || std::ferror(file.get()) != 0) {
        throw InputError(path.string(),
                         "cannot read this file: " + std::generic_category().message(errno),
                         "check its path and its permissions");
    }
    return content;
}

}  // namespace pathsweep
