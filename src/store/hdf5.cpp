#include "store/hdf5.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <highfive/highfive.hpp>
#include <map>
#include <system_error>
#include <type_traits>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/matrix.hpp"
#include "pathsweep/store/process.hpp"
#include "store/descriptor.hpp"

namespace pathsweep::store {
namespace {

namespace fs = std::filesystem;
namespace h5 = HighFive;

struct NoLocks {
    static void apply(hid_t list) { H5Pset_file_locking(list, false, true); }
};

struct Checksums {
    static void apply(hid_t list) { H5Pset_fletcher32(list); }
};

struct FillValue {
    hid_t type;
    const void* value;

    void apply(hid_t list) const { H5Pset_fill_value(list, type, value); }
};

h5::DataType fixed_text(std::size_t width) {
    return h5::FixedLengthStringType(width, h5::StringPadding::NullPadded, h5::CharacterSet::Utf8);
}

/// The size of a dataset's chunks, and then its filters.
std::vector<hsize_t> encoding_of(const h5::DataSet& dataset) {
    const h5::DataSetCreateProps properties = dataset.getCreatePropertyList();
    std::vector<hsize_t> encoding(1);
    H5Pget_chunk(properties.getId(), 1, encoding.data());
    for (int filter = 0; filter < H5Pget_nfilters(properties.getId()); ++filter) {
        encoding.push_back(H5Pget_filter2(properties.getId(), filter, nullptr, nullptr, nullptr, 0,
                                          nullptr, nullptr));
    }
    return encoding;
}

h5::File open_file(const fs::path& path, h5::File::AccessMode mode) {
    h5::FileAccessProps properties;
    properties.add(NoLocks{});
    return h5::File(path.string(), mode, properties);
}

h5::File open_checked(const fs::path& path, Format format) {
    const h5::SilenceHDF5 silence;
    if (::access(path.c_str(), R_OK) != 0) {
        throw InputError(path.string(),
                         "cannot read this file: " + std::generic_category().message(errno),
                         "check its path and its permissions");
    }
    const std::string cause = fmt::format("this is not a {}, or it is damaged", format.name);
    const char* const remedy = "name another file; this one was left as it is";
    try {
        h5::File file = open_file(path, h5::File::ReadOnly);
        if (file.getAttribute("format").read<std::string>() != format.name) {
            throw InputError(path.string(), cause, remedy);
        }
        const int version = file.getAttribute("format_version").read<int>();
        if (version > format.version) {
            throw InputError(path.string(),
                             fmt::format("its format version is {}, and this build reads up to {}",
                                         version, format.version),
                             "use a newer pathsweep");
        }
        return file;
    } catch (const h5::Exception&) {
        throw InputError(path.string(), cause, remedy);
    }
}

}  // namespace

void prepare_process() {
    // It would override NoLocks.
    ::unsetenv("HDF5_USE_FILE_LOCKING");
    // At exit HDF5 would try again to close a file that a full disk has broken, and crash.
    H5dont_atexit();
}

struct Hdf5File::Handles {
    h5::File file;
    /// Kept open, so that each keeps its cache of decompressed chunks.
    std::map<std::string, h5::DataSet> long_datasets;

    h5::DataSet& long_dataset(const std::string& name) {
        if (!long_datasets.contains(name)) long_datasets.emplace(name, file.getDataSet(name));
        return long_datasets.at(name);
    }

    [[noreturn]] void refuse(const std::string& cause) const {
        throw InputError(file.getName(), "this file is damaged: " + cause,
                         "restore it from a copy, or make it again under another name");
    }

    template <class Read>
    auto reading(const Read& read) {
        const h5::SilenceHDF5 silence;
        try {
            return read();
        } catch (const h5::Exception& error) {
            refuse(error.what());
        }
    }
};

void Hdf5File::refuse(const std::string& cause) const { handles_->refuse(cause); }

Hdf5File::Hdf5File(const fs::path& path, Format format)
    : handles_(std::make_unique<Handles>(Handles{open_checked(path, format)})) {}

Hdf5File::Hdf5File(std::unique_ptr<Handles> handles) : handles_(std::move(handles)) {}

Hdf5File::~Hdf5File() = default;

void Hdf5File::replace(const fs::path& path, const fs::path& draft, Format format, Access access,
                       const std::function<void(Hdf5File&)>& fill) {
    const h5::SilenceHDF5 silence;
    // The draft has its permissions before it has any content.
    fs::remove(draft);
    const Descriptor descriptor(draft, O_CREAT | O_EXCL, access);
    try {
        Hdf5File file(std::make_unique<Handles>(Handles{open_file(draft, h5::File::Truncate)}));
        file.handles_->file.createAttribute("format", std::string(format.name));
        file.handles_->file.createAttribute("format_version", format.version);
        fill(file);
        file.handles_->file.flush();
    } catch (const h5::Exception& error) {
        fs::remove(draft);
        throw std::runtime_error(
            fmt::format("cannot write {}: {}\n  check the free space and the quota of its disk",
                        path.string(), error.what()));
    }
    descriptor.sync();
    fs::rename(draft, path);
    Descriptor(fs::absolute(path).parent_path(), O_DIRECTORY).sync();
}

int Hdf5File::format_version() const {
    return handles_->reading(
        [&] { return handles_->file.getAttribute("format_version").read<int>(); });
}

std::vector<std::string> Hdf5File::list(const std::string& group) const {
    return handles_->reading([&] {
        return handles_->file.exist(group) ? handles_->file.getGroup(group).listObjectNames()
                                           : std::vector<std::string>();
    });
}

Shape Hdf5File::shape(const std::string& name) const {
    return handles_->reading([&] {
        const h5::DataSet dataset = handles_->file.getDataSet(name);
        const h5::DataType type = dataset.getDataType();
        Shape shape{.size = dataset.getElementCount(),
                    .width = type.isFixedLenStr() ? type.getSize() : 0,
                    .is_uniform = H5Dget_storage_size(dataset.getId()) == 0};
        if (type.getClass() == h5::DataTypeClass::String) shape.kind = Shape::texts;
        if (type.getClass() == h5::DataTypeClass::Integer) shape.kind = Shape::integers;
        return shape;
    });
}

template <class T>
T Hdf5File::read(const std::string& name) const {
    return handles_->reading([&] {
        const h5::DataSet dataset = handles_->file.getDataSet(name);
        if constexpr (std::is_same_v<T, Matrix>) {
            const std::vector<std::size_t> shape = dataset.getDimensions();
            if (shape.size() != 2) refuse(name + " is no matrix");
            Matrix matrix(shape[0], shape[1]);
            dataset.read_raw(matrix.values.data());
            return matrix;
        } else {
            // HighFive cannot read an empty list of texts.
            return dataset.getElementCount() == 0 ? T() : dataset.read<T>();
        }
    });
}

template <class T>
void Hdf5File::write(const std::string& name, const T& content) {
    if constexpr (std::is_same_v<T, Matrix>) {
        handles_->file.createDataSet<float>(name, h5::DataSpace({content.rows, content.columns}))
            .write_raw(content.values.data());
    } else {
        handles_->file.createDataSet(name, content);
    }
}

void Hdf5File::write_uniform(const std::string& name, std::size_t size, const Cell& cell) {
    const auto* text = std::get_if<std::string>(&cell);
    const h5::DataType type = text != nullptr ? fixed_text(std::max<std::size_t>(text->size(), 1))
                                              : h5::create_datatype<double>();
    h5::DataSetCreateProps properties;
    properties.add(FillValue{type.getId(), text != nullptr ? static_cast<const void*>(text->c_str())
                                                           : &std::get<double>(cell)});
    handles_->file.createDataSet(name, h5::DataSpace(size), type, properties);
}

void Hdf5File::write_fixed_texts(const std::string& name, std::size_t width,
                                 std::span<const char> cells) {
    const h5::DataType type = fixed_text(width);
    handles_->file.createDataSet(name, h5::DataSpace(cells.size() / width), type)
        .write_raw(cells.data(), type);
}

void Hdf5File::read_fixed_texts(const std::string& name, std::size_t start,
                                std::span<char> cells) const {
    handles_->reading([&] {
        const h5::DataSet& dataset = handles_->long_dataset(name);
        const h5::DataType type = dataset.getDataType();
        dataset.select({start}, {cells.size() / type.getSize()}).read_raw(cells.data(), type);
    });
}

void Hdf5File::copy(const Hdf5File& source, const std::string& name) {
    // HDF5 2.1 overruns a buffer if it finds chunks of the source in an open dataset's cache.
    source.handles_->long_datasets.erase(name);
    h5::LinkCreateProps links;
    links.add(h5::CreateIntermediateGroup(true));
    if (H5Ocopy(source.handles_->file.getId(), name.c_str(), handles_->file.getId(), name.c_str(),
                H5P_DEFAULT, links.getId()) < 0) {
        h5::HDF5ErrMapper::ToException<h5::DataSetException>("Unable to copy " + name);
    }
    handles_->long_dataset(name);
}

std::size_t Hdf5File::append_chunks(const Hdf5File& source, const std::string& name) {
    h5::DataSet& to = handles_->long_dataset(name);
    const h5::DataSet& from = source.handles_->long_dataset(name);
    if (!(to.getDataType() == from.getDataType()) || encoding_of(to) != encoding_of(from)) {
        source.refuse(name + " is not stored as pathsweep stores it");
    }
    const auto check = [&](herr_t status) {
        if (status < 0)
            h5::HDF5ErrMapper::ToException<h5::DataSetException>("Unable to copy " + name);
    };
    const std::size_t start =
        (to.getElementCount() + kChunkValues - 1) / kChunkValues * kChunkValues;
    const std::size_t size = from.getElementCount();
    to.resize({start + size});
    std::vector<char> bytes;
    for (hsize_t offset = 0; offset < size; offset += kChunkValues) {
        hsize_t stored = 0;
        check(H5Dget_chunk_storage_size(from.getId(), &offset, &stored));
        bytes.resize(stored);
        std::uint32_t skipped_filters = 0;
#if H5_VERSION_GE(2, 0, 0)
        std::size_t room = bytes.size();
        check(H5Dread_chunk2(from.getId(), H5P_DEFAULT, &offset, &skipped_filters, bytes.data(),
                             &room));
#else
        check(H5Dread_chunk(from.getId(), H5P_DEFAULT, &offset, &skipped_filters, bytes.data()));
#endif
        const hsize_t place = start + offset;
        check(H5Dwrite_chunk(to.getId(), H5P_DEFAULT, skipped_filters, &place, bytes.size(),
                             bytes.data()));
    }
    return start;
}

template <class T>
void Hdf5File::read_part(const std::string& name, std::size_t start, std::span<T> values) const {
    handles_->reading([&] {
        handles_->long_dataset(name).select({start}, {values.size()}).read_raw(values.data());
    });
}

template <class T>
void Hdf5File::append(const std::string& name, std::span<const T> values) {
    auto& open = handles_->long_datasets;
    if (!open.contains(name)) {
        h5::DataSetCreateProps properties;
        properties.add(h5::Chunking({kChunkValues}));
        // Labels shrink twentyfold. Embeddings would hardly shrink, and slowly.
        if (std::is_integral_v<T>) {
            properties.add(h5::Shuffle());
            properties.add(h5::Deflate(1));
        }
        properties.add(Checksums{});
        const h5::DataSpace growing({0}, {h5::DataSpace::UNLIMITED});
        open.emplace(name, handles_->file.createDataSet<T>(name, growing, properties));
    }
    h5::DataSet& dataset = open.at(name);
    const std::size_t start = dataset.getElementCount();
    dataset.resize({start + values.size()});
    dataset.select({start}, {values.size()}).write_raw(values.data());
}

template std::string Hdf5File::read(const std::string&) const;
template Matrix Hdf5File::read(const std::string&) const;
template std::vector<std::string> Hdf5File::read(const std::string&) const;
template std::vector<double> Hdf5File::read(const std::string&) const;
template std::vector<std::int64_t> Hdf5File::read(const std::string&) const;
template std::vector<std::int32_t> Hdf5File::read(const std::string&) const;
template void Hdf5File::write(const std::string&, const std::vector<std::int32_t>&);
template void Hdf5File::write(const std::string&, const std::string&);
template void Hdf5File::write(const std::string&, const Matrix&);
template void Hdf5File::write(const std::string&, const std::vector<std::string>&);
template void Hdf5File::write(const std::string&, const std::vector<double>&);
template void Hdf5File::write(const std::string&, const std::vector<std::int64_t>&);
template void Hdf5File::read_part(const std::string&, std::size_t, std::span<std::int32_t>) const;
template void Hdf5File::read_part(const std::string&, std::size_t, std::span<float>) const;
template void Hdf5File::read_part(const std::string&, std::size_t, std::span<double>) const;
template void Hdf5File::append(const std::string&, std::span<const std::int32_t>);
template void Hdf5File::append(const std::string&, std::span<const float>);

}  // namespace pathsweep::store
