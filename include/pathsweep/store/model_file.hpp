#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "pathsweep/core/matrix.hpp"

namespace pathsweep::store {

/// A fitted model, and whatever else is needed to apply it. Names may be any text.
struct ModelFile {
    NamedMatrices matrices;
    std::map<std::string, std::vector<std::string>> texts;

    bool operator==(const ModelFile&) const = default;
};

/// Writes one HDF5 file that only its owner can read, whole or not at all. A checksum of all its
/// bytes follows them.
void save_model(const std::filesystem::path& path, const ModelFile& model);

struct LoadedModel {
    ModelFile content;
    int format = 0;
    bool has_checksum = false;  ///< format 1 had none, and a tool that rewrites HDF5 drops it
};

/// Throws an InputError for a file that is no model, is of a newer format, or does not match its
/// checksum.
[[nodiscard]] LoadedModel load_model(const std::filesystem::path& path);

}  // namespace pathsweep::store
