// Stands in for the readers in a build without Arrow and Expat.
#include "pathsweep/core/error.hpp"
#include "pathsweep/records/parquet.hpp"
#include "records/formats/source.hpp"

namespace pathsweep::records {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& path) {
    throw InputError(path.string(), "this build cannot read tables or records: it has no Arrow",
                     "use a build without PATHSWEEP_SYNTHETIC_ONLY");
}

}  // namespace

// NOLINTBEGIN(performance-unnecessary-value-param): the readers' own signatures
struct TextStream::State {};

TextStream::TextStream(const std::filesystem::path& path, const std::string&) { refuse(path); }
TextStream::TextStream(std::string) { refuse({}); }
TextStream::TextStream(TextStream&&) noexcept = default;
TextStream::~TextStream() = default;
bool TextStream::append_to(std::string&) { refuse({}); }
bool is_utf8_name(const std::string&) { refuse({}); }

std::unique_ptr<Source> open_csv(const std::filesystem::path& path, TextStream, std::string,
                                 const Wanted&) {
    refuse(path);
}

std::unique_ptr<Source> open_xes(const std::filesystem::path& path, TextStream, std::string,
                                 const Wanted&, bool) {
    refuse(path);
}

std::unique_ptr<Source> open_parquet(const std::filesystem::path& path) { refuse(path); }
void write_parquet(const std::filesystem::path& path, const std::vector<ColumnView>&) {
    refuse(path);
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace pathsweep::records
