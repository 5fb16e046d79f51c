#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "pathsweep/core/files.hpp"
#include "pathsweep/store/column.hpp"

namespace pathsweep::store {

/// What a file's root attributes `format` and `format_version` say.
struct Format {
    const char* name;
    int version;
};

/// Of a one-dimensional dataset.
struct Shape {
    enum Kind { integers, reals, texts };
    Kind kind = reals;
    std::size_t size = 0;
    std::size_t width = 0;    ///< the bytes of each text; 0 where their lengths vary
    bool is_uniform = false;  ///< nothing is stored but the value that fills it
};

/// The few HDF5 operations that this module needs, which keeps HighFive in one source file.
/// It takes no file locks, since Lustre and NFS often refuse them. For one thread at a time.
class Hdf5File {
public:
    static constexpr std::size_t kChunkValues = 16384;  ///< of a dataset that append() makes

    /// Opens for reading. Throws an InputError if the file is of another format or a newer version.
    Hdf5File(const std::filesystem::path& path, Format format);
    ~Hdf5File();

    /// Has `fill` write `draft`, which then replaces `path` whole or not at all.
    static void replace(const std::filesystem::path& path, const std::filesystem::path& draft,
                        Format format, Access access, const std::function<void(Hdf5File&)>& fill);

    [[nodiscard]] int format_version() const;

    /// The members of a group; none if there is no such group.
    [[nodiscard]] std::vector<std::string> list(const std::string& group) const;
    [[nodiscard]] Shape shape(const std::string& name) const;

    /// T is std::string, Matrix, or a std::vector of std::string, double, or 32- or 64-bit
    /// integers.
    template <class T>
    [[nodiscard]] T read(const std::string& name) const;
    template <class T>
    void write(const std::string& name, const T& content);

    /// A dataset that takes no room, and that every reader sees as `size` times `cell`.
    void write_uniform(const std::string& name, std::size_t size, const Cell& cell);
    /// Texts of one width, end to end, each padded with zeros.
    void write_fixed_texts(const std::string& name, std::size_t width, std::span<const char> cells);
    void read_fixed_texts(const std::string& name, std::size_t start, std::span<char> cells) const;

    /// Takes a dataset of `source` as it is stored, without decompressing it.
    void copy(const Hdf5File& source, const std::string& name);

    /// The same onto the end of a dataset that append() has made, from its next whole chunk on.
    /// Returns where the values start.
    std::size_t append_chunks(const Hdf5File& source, const std::string& name);

    /// For datasets too large for memory. T is std::int32_t or float, or for reading also double.
    template <class T>
    void read_part(const std::string& name, std::size_t start, std::span<T> values) const;
    template <class T>
    void append(const std::string& name, std::span<const T> values);

    /// Throws the InputError for content that cannot be right.
    [[noreturn]] void refuse(const std::string& cause) const;

private:
    struct Handles;
    explicit Hdf5File(std::unique_ptr<Handles> handles);

    std::unique_ptr<Handles> handles_;
};

}  // namespace pathsweep::store
