// Stands in for the readers in a build without Arrow and the other formats' libraries.
#include "pathsweep/core/error.hpp"
#include "pathsweep/records/parquet.hpp"
#include "records/formats/formats.hpp"

namespace pathsweep::records {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& path) {
    throw InputError(path.string(), "this build cannot read tables or records: it has no Arrow",
                     "use a build without PATHSWEEP_SYNTHETIC_ONLY");
}

}  // namespace

std::unique_ptr<Source> open_source(const std::filesystem::path& path, const Wanted&) {
    refuse(path);
}
Opener opener_of(const std::filesystem::path& path) { refuse(path); }
Opener opener_of(ArrowArrayStream&, const std::string& name) { refuse(name); }
void write_parquet(const std::filesystem::path& path, const std::vector<ColumnView>&) {
    refuse(path);
}
std::string case_folded(std::string_view text) { return lowered(text); }

}  // namespace pathsweep::records
