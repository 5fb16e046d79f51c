#include "records/formats/archive.hpp"

#include <fmt/format.h>

#include <utility>
// clang-format off: minizip's headers need this order
#include <minizip/mz.h>
#include <minizip/mz_strm.h>
#include <minizip/mz_zip.h>
#include <minizip/mz_zip_rw.h>
// clang-format on

#include "pathsweep/core/error.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {

Archive::Archive(std::filesystem::path path)
    : path_(std::move(path)),
      zip_(mz_zip_reader_create(), [](void* zip) { mz_zip_reader_delete(&zip); }) {
    // What is left of a cut-off workbook may lack the styles that make its numbers dates.
    mz_zip_reader_set_recover(zip_.get(), 0);
    if (mz_zip_reader_open_file(zip_.get(), path_.c_str()) != MZ_OK) refuse_damage();
    std::size_t entries = 0;
    for (auto status = mz_zip_reader_goto_first_entry(zip_.get()); status == MZ_OK;
         status = mz_zip_reader_goto_next_entry(zip_.get())) {
        if (++entries <= kMaxArchiveEntries) continue;
        throw InputError(
            path_.string(),
            fmt::format("this archive has more parts than the limit of {}", kMaxArchiveEntries),
            "save the sheet as CSV");
    }
}

bool Archive::has(const std::string& part) const {
    return mz_zip_reader_locate_entry(zip_.get(), part.c_str(), 1) == MZ_OK;
}

void Archive::read(const std::string& part, XmlReader& reader) const {
    mz_zip_file* entry = nullptr;
    if (!has(part) || mz_zip_reader_entry_get_info(zip_.get(), &entry) != MZ_OK) refuse_damage();
    const auto size = static_cast<std::size_t>(entry->uncompressed_size);
    if (size > kMaxUnpackedBytes ||
        (size > kMaxRowBytes &&
         std::cmp_greater(size / kMaxPackingRatio, entry->compressed_size))) {
        throw InputError(path_.string(),
                         fmt::format("a part of this workbook unpacks to more than the limit of {} "
                                     "MiB, or of {} times its size",
                                     kMaxUnpackedBytes >> 20U, kMaxPackingRatio),
                         "save the sheet as CSV");
    }
    if (mz_zip_reader_entry_open(zip_.get()) != MZ_OK) refuse_damage();
    std::string block(1U << 16U, '\0');
    // The stated size is held to, since the limits were checked against it.
    for (std::size_t left = size; left > 0;) {
        const std::int32_t count =
            mz_zip_reader_entry_read(zip_.get(), block.data(), static_cast<int>(block.size()));
        if (count <= 0 || std::cmp_greater(count, left)) refuse_damage();
        left -= count;
        reader.parse({block.data(), block.data() + count}, false);
    }
    // Closing compares the checksum.
    if (mz_zip_reader_entry_close(zip_.get()) != MZ_OK) refuse_damage();
    reader.parse("", true);
}

void Archive::refuse_damage() const {
    throw InputError(path_.string(), "this workbook or zip archive is cut off or damaged",
                     "copy it again, or save the sheet as CSV");
}

}  // namespace pathsweep::records
