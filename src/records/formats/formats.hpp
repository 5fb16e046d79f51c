#pragma once

#include "records/formats/source.hpp"
#include "records/formats/text_stream.hpp"

struct ArrowArrayStream;

// Each format's reader.
namespace pathsweep::records {

// `start` is the text that was taken from `stream` already.
[[nodiscard]] std::unique_ptr<Source> open_csv(const std::filesystem::path& path, TextStream stream,
                                               std::string start, const Wanted& wanted);
[[nodiscard]] std::unique_ptr<Source> open_xes(const std::filesystem::path& path, TextStream stream,
                                               std::string start, const Wanted& wanted);

[[nodiscard]] std::unique_ptr<Source> open_parquet(const std::filesystem::path& path,
                                                   const Wanted& wanted);
[[nodiscard]] std::unique_ptr<Source> open_feather(const std::filesystem::path& path);
[[nodiscard]] std::unique_ptr<Source> open_workbook(const std::filesystem::path& path,
                                                    const Wanted& wanted);

enum class Package { sas, sas_transport, stata, spss, spss_portable };
[[nodiscard]] std::unique_ptr<Source> open_statistical(const std::filesystem::path& path,
                                                       Package package, const Wanted& wanted);

[[nodiscard]] std::unique_ptr<Source> open_parts(const std::filesystem::path& folder,
                                                 const Wanted& wanted);

/// `frame` must outlive the source.
[[nodiscard]] std::unique_ptr<Source> open_frame(const Frame& frame);
/// Takes over the stream's batches, without a copy. `name` stands for a path in messages.
[[nodiscard]] Opener opener_of(ArrowArrayStream& stream, const std::string& name);

}  // namespace pathsweep::records
