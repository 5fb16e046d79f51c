#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <memory>
#include <string_view>

struct XML_ParserStruct;

namespace pathsweep::records {

/// Expat, within the limits on depth and on a tag's length, and without entity declarations.
class XmlReader {
public:
    /// `encoding` overrules the one that the document declares, unless it is null.
    explicit XmlReader(std::filesystem::path file, const char* encoding = nullptr);
    XmlReader(const XmlReader&) = delete;
    XmlReader& operator=(const XmlReader&) = delete;
    virtual ~XmlReader() = default;

    /// Takes the document's next block.
    void parse(std::string_view block, bool is_last);

protected:
    struct Attributes {
        const char** pairs;

        /// The value, or "" if there is none.
        [[nodiscard]] std::string_view operator[](std::string_view name) const;
    };

    // Names come without their namespace's prefix.
    virtual void open(std::string_view name, Attributes attributes) = 0;
    virtual void close(std::string_view /*name*/) {}
    virtual void take_text(std::string_view /*part*/) {}

    /// Of the element that opens or closes; the root has 1.
    [[nodiscard]] std::size_t depth() const { return depth_; }
    [[nodiscard]] std::int64_t line() const;

private:
    template <class Work>
    static void guarded(void* self, const Work& work);
    [[noreturn]] void refuse(std::string cause, std::string remedy) const;

    std::filesystem::path file_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
    std::exception_ptr failure_;
    std::size_t depth_ = 0;
    std::size_t bytes_since_tag_ = 0;
};

}  // namespace pathsweep::records
