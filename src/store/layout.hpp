#pragma once

#include <memory>

#include "pathsweep/store/store.hpp"
#include "store/hdf5.hpp"

// Where a store's job and tables lie in its HDF5 file.
namespace pathsweep::store {

inline constexpr Format kStoreFormat{"pathsweep store", 1};

/// The path of a store to write, made canonical. Some other file is refused with an InputError,
/// before anything is made beside it.
[[nodiscard]] std::filesystem::path checked_for_writing(const std::filesystem::path& path);

/// Whether the store has held real records, or its owner has closed it to others.
[[nodiscard]] bool is_private(const std::filesystem::path& store, const Job& job);

/// The tables keep the file open, and read each column on its first use.
[[nodiscard]] Contents read_contents(const std::shared_ptr<const Hdf5File>& file);
void write_contents(Hdf5File& file, const Contents& contents);

}  // namespace pathsweep::store
