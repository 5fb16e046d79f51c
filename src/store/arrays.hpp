#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "pathsweep/store/result.hpp"
#include "store/entry.hpp"
#include "store/hdf5.hpp"

// All tasks' arrays of one name lie end to end in one dataset, with an index beside it.
// A dataset for each would cost more than a tiny task does.
// A task's place in the index is its row of `tasks`; the rows of `earlier` follow.
namespace pathsweep::store {

/// `columns` is 0 for a task without this array.
struct ArrayIndex {
    std::vector<std::int64_t> start;
    std::vector<std::int32_t> rows;
    std::vector<std::int32_t> columns;

    [[nodiscard]] std::int64_t count(std::size_t place) const {
        return std::int64_t{rows[place]} * columns[place];
    }
};

[[nodiscard]] Array to_array(const Entry::NamedArray& view);

/// The arrays of one name.
class ArrayReader {
public:
    ArrayReader(const Hdf5File& file, const std::string& name);

    [[nodiscard]] Array at(std::size_t place) const;

private:
    const Hdf5File* file_;
    std::string dataset_;
    ArrayIndex index_;
    Shape shape_;
};

class ArrayWriter {
public:
    ArrayWriter(Hdf5File& file, std::size_t places) : file_(&file), places_(places) {}

    /// Before any add(): takes over all arrays of `earlier`, where each task had the place that
    /// `old_places` gives, or kNoRow. Returns the places whose arrays were damaged and are gone.
    [[nodiscard]] std::set<std::size_t> carry_over(const Hdf5File& earlier, const Rows& old_places);

    /// The same for each of several stores, whose places here are distinct. The values are not
    /// decompressed, and keep their checksums.
    void take_from(const Hdf5File& source, const Rows& old_places);

    /// Equal arrays that come close together, as one dataset's truth does, are stored once.
    void add(std::size_t place, const Entry::NamedArray& array);
    void finish();

private:
    struct Sink {
        ArrayIndex index;
        Array unwritten;
        std::int64_t size = 0;
        boost::unordered_flat_map<std::array<unsigned char, 16>, std::int64_t> start_by_hash;
    };

    Sink& sink_for(std::string_view name, bool holds_floats);
    static void point(Sink& sink, const Hdf5File& source, const ArrayIndex& old,
                      const Rows& old_places, std::int64_t shift);
    void flush(std::string_view name, Sink& sink);

    Hdf5File* file_;
    std::size_t places_;
    std::map<std::string, Sink, std::less<>> sinks_;
};

}  // namespace pathsweep::store
