#include "records/formats/text_stream.hpp"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/util/compression.h>
#include <arrow/util/io_util.h>
#include <fmt/format.h>
#include <iconv.h>

#include <cerrno>
#include <system_error>

#include "pathsweep/core/error.hpp"
#include "records/cells/text.hpp"

namespace pathsweep::records {
namespace {

// Small enough to stay in the cache from parsing to coding.
constexpr std::size_t kBlockBytes = 1U << 20U;

arrow::Compression::type compression_of(std::string_view start) {
    if (start.starts_with("\x1F\x8B")) return arrow::Compression::GZIP;
    if (start.starts_with("\x28\xB5\x2F\xFD")) return arrow::Compression::ZSTD;
    if (start.starts_with("\x04\x22\x4D\x18")) return arrow::Compression::LZ4_FRAME;
    if (start.starts_with("BZh") && start.ends_with("1AY&SY")) return arrow::Compression::BZ2;
    return arrow::Compression::UNCOMPRESSED;
}

}  // namespace

bool is_utf8_name(const std::string& encoding) {
    const std::string name = lowered(encoding);
    return name == "utf-8" || name == "utf8" || name == "utf-8-sig";
}

struct TextStream::State {
    std::filesystem::path path;
    std::string encoding;
    std::unique_ptr<arrow::util::Codec> codec;
    std::shared_ptr<arrow::io::InputStream> input;
    std::unique_ptr<void, int (*)(iconv_t)> converter{nullptr, &iconv_close};
    std::string unconverted;

    template <class T>
    T checked(arrow::Result<T> result) const {
        if (result.ok()) return std::move(result).ValueUnsafe();
        const int number = arrow::internal::ErrnoFromStatus(result.status());
        throw InputError(
            path.string(),
            fmt::format(
                "{}: {}",
                codec ? "this compressed file is cut off or damaged" : "cannot read this file",
                number != 0 ? std::generic_category().message(number) : result.status().message()),
            codec ? "copy or download it again" : "check its path and its permissions");
    }

    bool read(std::string& bytes) const {
        const std::size_t start = bytes.size();
        bytes.resize(start + kBlockBytes);
        bytes.resize(start + checked(input->Read(kBlockBytes, bytes.data() + start)));
        return bytes.size() > start;
    }

    bool convert(std::string& text) {
        const bool more = read(unconverted);
        char* from = unconverted.data();
        std::size_t left = unconverted.size();
        std::size_t room = 4 * left;
        text.resize(text.size() + room);
        char* to = text.data() + text.size() - room;
        const bool stopped = iconv(converter.get(), &from, &left, &to, &room) == std::size_t(-1);
        if (stopped && (errno != EINVAL || !more)) {
            throw InputError(path.string(), fmt::format("this is not {} text", encoding),
                             "name the file's encoding with --encoding (data.encoding)");
        }
        text.resize(text.size() - room);
        unconverted.erase(0, unconverted.size() - left);
        return more;
    }
};

TextStream::TextStream(const std::filesystem::path& path, const std::string& encoding)
    : state_(std::make_unique<State>(State{.path = path, .encoding = encoding})) {
    State& state = *state_;
    const auto file = state.checked(arrow::io::ReadableFile::Open(path.string()));
    const auto compression = compression_of(state.checked(file->Read(10))->ToString());
    state.input = state.checked(
        arrow::io::RandomAccessFile::GetStream(file, 0, state.checked(file->GetSize())));
    if (compression != arrow::Compression::UNCOMPRESSED) {
        state.codec = state.checked(arrow::util::Codec::Create(compression));
        state.input =
            state.checked(arrow::io::CompressedInputStream::Make(state.codec.get(), state.input));
    }
    if (is_utf8_name(encoding)) return;
    // Python spells it latin-1, which iconv does not know.
    iconv_t converter =
        iconv_open("UTF-8", lowered(encoding) == "latin-1" ? "latin1" : encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw InputError("data.encoding",
                         fmt::format("{} is not a known encoding", shown(encoding)),
                         "use a name such as utf-8, utf-16, windows-1252 or latin1");
    }
    state.converter.reset(converter);
}

TextStream::TextStream(std::string text) : state_(std::make_unique<State>()) {
    state_->input =
        std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(std::move(text)));
}

TextStream::TextStream(TextStream&&) noexcept = default;
TextStream::~TextStream() = default;

bool TextStream::is_compressed() const { return state_->codec != nullptr; }

bool TextStream::append_to(std::string& text) {
    return state_->converter ? state_->convert(text) : state_->read(text);
}

}  // namespace pathsweep::records
