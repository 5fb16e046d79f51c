#pragma once

#include <cstddef>

// Far above real files, so that a wrong file is refused before it fills the memory.
// docs/records.md lists them.
namespace pathsweep::records {

inline constexpr std::size_t kMaxFieldBytes = 65'536;   ///< in a column that is read
inline constexpr std::size_t kMaxRowBytes = 16 << 20U;  ///< also one XML tag
inline constexpr std::size_t kMaxColumns = 20'000;
inline constexpr std::size_t kMaxVocabulary = 1'000'000;
inline constexpr std::size_t kMaxRows = 2'000'000'000;
inline constexpr std::size_t kMaxXmlDepth = 100;
inline constexpr std::size_t kMaxLinesAboveHeader = 50;
inline constexpr std::size_t kMaxFurtherHeaders = 5;
inline constexpr std::size_t kMaxParts = 100'000;  ///< files in a folder
inline constexpr std::size_t kMaxArchiveEntries = 10'000;
inline constexpr std::size_t kMaxUnpackedBytes = 1U
                                                 << 30U;  ///< a workbook's part, or sheet as text
inline constexpr std::size_t kMaxPackingRatio = 200;      ///< of a part above 16 MiB
inline constexpr std::size_t kMaxSheetRows = 1'048'576;   ///< Excel's own limits
inline constexpr std::size_t kMaxSheetColumns = 16'384;
inline constexpr std::size_t kMaxSheets = 100;
inline constexpr std::size_t kMaxPatientColumns = 2'000;

}  // namespace pathsweep::records
