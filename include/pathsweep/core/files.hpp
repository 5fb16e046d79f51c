#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace pathsweep {

/// Whatever describes single patients is for its owner alone.
enum class Access { shared, owner_only };

/// Makes the directory and its parents, or throws an InputError that says why it cannot.
void make_directory(const std::filesystem::path& path, Access access = Access::shared);

/// Replaces the file whole or not at all, even if the process is killed or the disk is full.
void write_file(const std::filesystem::path& path, std::string_view content,
                Access access = Access::shared);

/// The same for content too large to hold, which `produce` hands to its argument piece by piece.
using PutPiece = std::function<void(std::string_view)>;
void write_file_in_pieces(const std::filesystem::path& path,
                          const std::function<void(const PutPiece&)>& produce, Access access);

/// The whole file, or an InputError that says why it cannot be read.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

}  // namespace pathsweep
