#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "records/formats/xml_reader.hpp"

namespace pathsweep::records {

/// The zip archive that a workbook is. Nothing is unpacked to disk, or past the limits.
class Archive {
public:
    explicit Archive(std::filesystem::path path);

    [[nodiscard]] bool has(const std::string& part) const;
    /// Unpacks a part of XML into `reader`.
    void read(const std::string& part, XmlReader& reader) const;

private:
    [[noreturn]] void refuse_damage() const;

    std::filesystem::path path_;
    std::unique_ptr<void, void (*)(void*)> zip_;
};

}  // namespace pathsweep::records
