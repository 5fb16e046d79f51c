#include "store/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/hash2/xxh3.hpp>
#include <cstring>
#include <utility>

#include "pathsweep/core/error.hpp"

namespace pathsweep::store {
namespace {

constexpr std::size_t kFlushValues = 16 * Hdf5File::kChunkValues;
constexpr std::size_t kArraysRemembered = 1 << 14;

std::string path_of(std::string_view name, const char* part) {
    return fmt::format("arrays/{}/{}", name, part);
}

Array empty_array(bool holds_floats, std::int64_t columns = 1) {
    Array array{.columns = columns};
    if (holds_floats) array.values = std::vector<float>();
    return array;
}

void append_to(Array& array, const Entry::NamedArray& view) {
    if (view.values.empty()) return;
    std::visit(
        [&](auto& values) {
            values.resize(values.size() + view.values.size());
            std::memcpy(&*(values.end() - view.values.size()), view.values.data(),
                        view.values.size_bytes());
        },
        array.values);
}

ArrayIndex read_index(const Hdf5File& file, std::string_view name, std::int64_t values) {
    ArrayIndex index{file.read<std::vector<std::int64_t>>(path_of(name, "start")),
                     file.read<std::vector<std::int32_t>>(path_of(name, "rows")),
                     file.read<std::vector<std::int32_t>>(path_of(name, "columns"))};
    const std::size_t places = index.start.size();
    bool fits = index.rows.size() == places && index.columns.size() == places;
    for (std::size_t place = 0; fits && place < places; ++place) {
        fits = index.start[place] >= 0 && index.count(place) >= 0 &&
               index.count(place) <= values - index.start[place];
    }
    if (!fits) file.refuse(path_of(name, "start") + " does not fit its values");
    return index;
}

/// Reads each chunk, which tests its checksum, and gives it to `use`. Returns the starts of the
/// damaged ones, for which `use` gets zeros.
template <class T, class Use>
std::set<std::int64_t> read_chunks(const Hdf5File& file, const std::string& dataset,
                                   const Use& use) {
    std::set<std::int64_t> damaged;
    std::vector<T> chunk;
    const std::size_t size = file.shape(dataset).size;
    for (std::size_t start = 0; start < size; start += Hdf5File::kChunkValues) {
        chunk.resize(std::min(Hdf5File::kChunkValues, size - start));
        try {
            file.read_part<T>(dataset, start, chunk);
        } catch (const InputError&) {
            std::ranges::fill(chunk, 0);
            damaged.insert(static_cast<std::int64_t>(start));
        }
        use(chunk);
    }
    return damaged;
}

/// Sound values are copied as they lie, since compressing them again takes ten times as long.
template <class T>
std::set<std::int64_t> copy_values(const Hdf5File& from, Hdf5File& to, const std::string& dataset) {
    if (read_chunks<T>(from, dataset, [](const auto&) {}).empty()) {
        to.copy(from, dataset);
        return {};
    }
    return read_chunks<T>(from, dataset, [&](const auto& chunk) { to.append<T>(dataset, chunk); });
}

}  // namespace

Array to_array(const Entry::NamedArray& view) {
    Array array = empty_array(view.holds_floats, view.columns);
    append_to(array, view);
    return array;
}

ArrayReader::ArrayReader(const Hdf5File& file, const std::string& name)
    : file_(&file), dataset_(path_of(name, "values")) {
    if (std::ranges::count(file.list("arrays"), name) == 0) return;
    shape_ = file.shape(dataset_);
    index_ = read_index(file, name, static_cast<std::int64_t>(shape_.size));
}

Array ArrayReader::at(std::size_t place) const {
    if (place >= index_.columns.size() || index_.columns[place] == 0) return {.columns = 0};
    Array array = empty_array(shape_.kind == Shape::reals, index_.columns[place]);
    std::visit(
        [&]<class T>(std::vector<T>& values) {
            values.resize(index_.count(place));
            file_->read_part<T>(dataset_, index_.start[place], values);
        },
        array.values);
    return array;
}

std::set<std::size_t> ArrayWriter::carry_over(const Hdf5File& earlier, const Rows& old_places) {
    std::set<std::size_t> lost;
    for (const std::string& name : earlier.list("arrays")) {
        const std::string dataset = path_of(name, "values");
        const Shape shape = earlier.shape(dataset);
        const bool holds_floats = shape.kind == Shape::reals;
        const std::set<std::int64_t> damaged =
            holds_floats ? copy_values<float>(earlier, *file_, dataset)
                         : copy_values<std::int32_t>(earlier, *file_, dataset);
        Sink& sink = sink_for(name, holds_floats);
        sink.size = static_cast<std::int64_t>(shape.size);
        const ArrayIndex old = read_index(earlier, name, sink.size);
        point(sink, earlier, old, old_places, 0);
        for (std::size_t place = 0; place < places_ && !damaged.empty(); ++place) {
            const std::uint32_t from = old_places[place];
            if (from == kNoRow) continue;
            const auto chunk =
                damaged.upper_bound(old.start[from] - std::int64_t{Hdf5File::kChunkValues});
            if (chunk != damaged.end() && *chunk < old.start[from] + old.count(from)) {
                lost.insert(place);
            }
        }
    }
    for (auto& entry : sinks_) {
        for (const std::size_t place : lost) entry.second.index.columns[place] = 0;
    }
    return lost;
}

void ArrayWriter::take_from(const Hdf5File& source, const Rows& old_places) {
    for (const std::string& name : source.list("arrays")) {
        const std::string dataset = path_of(name, "values");
        const Shape shape = source.shape(dataset);
        Sink& sink = sink_for(name, shape.kind == Shape::reals);
        flush(name, sink);  // which makes the dataset
        const auto start = static_cast<std::int64_t>(file_->append_chunks(source, dataset));
        const auto size = static_cast<std::int64_t>(shape.size);
        sink.size = start + size;
        point(sink, source, read_index(source, name, size), old_places, start);
    }
}

void ArrayWriter::point(Sink& sink, const Hdf5File& source, const ArrayIndex& old,
                        const Rows& old_places, std::int64_t shift) {
    for (std::size_t place = 0; place < old_places.size(); ++place) {
        const std::uint32_t from = old_places[place];
        if (from == kNoRow) continue;
        if (from >= old.start.size()) source.refuse("an array lacks tasks in its index");
        sink.index.start[place] = shift + old.start[from];
        sink.index.rows[place] = old.rows[from];
        sink.index.columns[place] = old.columns[from];
    }
}

ArrayWriter::Sink& ArrayWriter::sink_for(std::string_view name, bool holds_floats) {
    if (const auto found = sinks_.find(name); found != sinks_.end()) return found->second;
    Sink& sink = sinks_[std::string(name)];
    sink.index.start.resize(places_);
    sink.index.rows.resize(places_);
    sink.index.columns.resize(places_);
    sink.unwritten = empty_array(holds_floats);
    return sink;
}

void ArrayWriter::add(std::size_t place, const Entry::NamedArray& array) {
    if (array.columns == 0) return;
    Sink& sink = sink_for(array.name, array.holds_floats);
    boost::hash2::xxh3_128 hash;
    hash.update(array.values.data(), array.values.size_bytes());
    std::array<unsigned char, 16> key{};
    std::ranges::copy(hash.result(), key.begin());
    if (sink.start_by_hash.size() == kArraysRemembered) sink.start_by_hash.clear();
    const auto [stored, is_unseen] = sink.start_by_hash.try_emplace(key, sink.size);
    sink.index.start[place] = stored->second;
    sink.index.rows[place] = static_cast<std::int32_t>(std::ssize(array.values) / array.columns);
    sink.index.columns[place] = static_cast<std::int32_t>(array.columns);
    if (!is_unseen) return;
    append_to(sink.unwritten, array);
    sink.size += std::ssize(array.values);
    const auto size = [](const auto& values) { return values.size(); };
    if (std::visit(size, sink.unwritten.values) >= kFlushValues) flush(array.name, sink);
}

void ArrayWriter::flush(std::string_view name, Sink& sink) {
    std::visit(
        [&]<class T>(std::vector<T>& values) {
            file_->append<T>(path_of(name, "values"), values);
            values.clear();
        },
        sink.unwritten.values);
}

void ArrayWriter::finish() {
    for (auto& [name, sink] : sinks_) {
        flush(name, sink);
        file_->write(path_of(name, "start"), sink.index.start);
        file_->write(path_of(name, "rows"), sink.index.rows);
        file_->write(path_of(name, "columns"), sink.index.columns);
    }
    sinks_.clear();
}

}  // namespace pathsweep::store
