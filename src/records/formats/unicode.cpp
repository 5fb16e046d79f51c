#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "records/cells/text.hpp"

namespace pathsweep::records {

std::string case_folded(std::string_view text) {
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
        return lowered(text);
    }
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size = utf8proc_map(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
        static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | UTF8PROC_COMPAT));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, &std::free);
    return size < 0 ? lowered(text) : std::string(bytes, bytes + size);
}

}  // namespace pathsweep::records
