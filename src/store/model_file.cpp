#include "pathsweep/store/model_file.hpp"

#include <fmt/format.h>

#include "pathsweep/core/digest.hpp"
#include "pathsweep/core/error.hpp"
#include "store/hdf5.hpp"

namespace pathsweep::store {
namespace {

constexpr Format kModelFormat{"pathsweep model", 2};

// The checksum lies after the end of the HDF5 file, where HDF5's readers pay it no heed. So it also
// covers the file's structure, and is checked before HDF5 can be misled by any damage to that.
constexpr std::string_view kBeforeChecksum = "\npathsweep checksum ";

std::string checksum_of(std::string_view bytes) {
    return fmt::format("{}{}\n", kBeforeChecksum, digest(bytes));
}

/// False for a file that ends in no checksum. Throws where it ends in a wrong one.
bool verify_checksum(const std::filesystem::path& path) {
    const std::string file = read_file(path);
    const std::size_t end = file.size() - std::min(file.size(), checksum_of("").size());
    const std::string_view checksum = std::string_view(file).substr(end);
    if (!checksum.starts_with(kBeforeChecksum)) return false;
    if (checksum == checksum_of({file.data(), end})) return true;
    throw InputError(path.string(), "this model is damaged or was edited: its checksum is wrong",
                     "restore it from a copy, or run 'pathsweep infer' again");
}

// Items are numbered, because a name may hold a slash or anything else that HDF5 would act on.
template <class T>
void write_named(Hdf5File& file, const std::string& group, const std::map<std::string, T>& items) {
    std::vector<std::string> names;
    for (const auto& [name, item] : items) {
        file.write(fmt::format("{}/{}", group, names.size()), item);
        names.push_back(name);
    }
    file.write(group + "/names", names);
}

template <class T>
void read_named(const Hdf5File& file, const std::string& group, std::map<std::string, T>& items) {
    const auto names = file.read<std::vector<std::string>>(group + "/names");
    for (std::size_t index = 0; index < names.size(); ++index) {
        items[names[index]] = file.read<T>(fmt::format("{}/{}", group, index));
    }
}

}  // namespace

void save_model(const std::filesystem::path& path, const ModelFile& model) {
    const std::filesystem::path unsealed = path.string() + ".unsealed";
    Hdf5File::replace(unsealed, unsealed.string() + ".part", kModelFormat, Access::owner_only,
                      [&](Hdf5File& file) {
                          write_named(file, "matrices", model.matrices);
                          write_named(file, "texts", model.texts);
                      });
    const std::string bytes = read_file(unsealed);
    std::filesystem::remove(unsealed);
    write_file(path, bytes + checksum_of(bytes), Access::owner_only);
}

LoadedModel load_model(const std::filesystem::path& path) {
    LoadedModel model{.has_checksum = verify_checksum(path)};
    const Hdf5File file(path, kModelFormat);
    model.format = file.format_version();
    read_named(file, "matrices", model.content.matrices);
    read_named(file, "texts", model.content.texts);
    return model;
}

}  // namespace pathsweep::store
