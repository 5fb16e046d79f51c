#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace pathsweep::records {

[[nodiscard]] bool is_utf8_name(const std::string& encoding);

/// A file's text in blocks, decompressed and converted from `encoding` to UTF-8.
class TextStream {
public:
    TextStream(const std::filesystem::path& path, const std::string& encoding);
    TextStream(TextStream&&) noexcept;
    /// Text that is in memory already.
    explicit TextStream(std::string text);
    ~TextStream();

    /// Appends one block to `text`; false at the end. A block may end inside a character.
    bool append_to(std::string& text);

    [[nodiscard]] bool is_compressed() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace pathsweep::records
