#include "records/formats/xml_reader.hpp"

#include <expat.h>
#include <fmt/format.h>

#include "pathsweep/core/error.hpp"
#include "records/cells/text.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

std::string_view XmlReader::Attributes::operator[](std::string_view name) const {
    for (const char** pair = pairs; *pair != nullptr; pair += 2) {
        if (without_prefix(pair[0]) == name) return pair[1];
    }
    return "";
}

/// An exception must not pass through expat, which is C.
template <class Work>
void XmlReader::guarded(void* self, const Work& work) {
    auto& reader = *static_cast<XmlReader*>(self);
    if (reader.failure_) return;
    try {
        work(reader);
    } catch (...) {
        reader.failure_ = std::current_exception();
        XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
}

XmlReader::XmlReader(std::filesystem::path file, const char* encoding)
    : file_(std::move(file)), parser_(XML_ParserCreate(encoding), &XML_ParserFree) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
            guarded(self, [&](XmlReader& reader) {
                reader.bytes_since_tag_ = 0;
                if (++reader.depth_ > kMaxXmlDepth) {
                    reader.refuse(
                        fmt::format("the XML nests deeper than the limit of {}", kMaxXmlDepth),
                        "export it without its nested attributes");
                }
                reader.open(without_prefix(name), {attributes});
            });
        },
        [](void* self, const char* name) {
            guarded(self, [&](XmlReader& reader) {
                reader.close(without_prefix(name));
                --reader.depth_;
            });
        });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* part, int size) {
        guarded(self, [&](XmlReader& reader) { reader.take_text({part, part + size}); });
    });
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto...) {
        guarded(self, [](XmlReader& reader) {
            reader.refuse("this format declares no XML entities, but this file does",
                          "export it again");
        });
    });
}

void XmlReader::parse(std::string_view block, bool is_last) {
    bytes_since_tag_ += block.size();
    if (XML_Parse(parser_.get(), block.data(), static_cast<int>(block.size()), is_last) !=
        XML_STATUS_OK) {
        if (failure_) std::rethrow_exception(failure_);
        refuse(fmt::format("the XML is cut off or malformed: {}",
                           XML_ErrorString(XML_GetErrorCode(parser_.get()))),
               "copy or export it again, or name its encoding with --encoding");
    }
    if (bytes_since_tag_ > kMaxRowBytes) {
        refuse(fmt::format("a tag is longer than the limit of {} MiB", kMaxRowBytes >> 20U),
               "export it without its long values");
    }
}

std::int64_t XmlReader::line() const {
    return static_cast<std::int64_t>(XML_GetCurrentLineNumber(parser_.get()));
}

void XmlReader::refuse(std::string cause, std::string remedy) const {
    throw InputError(place_of(file_, line()), std::move(cause), std::move(remedy));
}

}  // namespace pathsweep::records
