// Workbooks are read with minizip and expat. FreeXL, the usual small library, reads text that a
// formula gave as 0, skips inline strings and takes every date to count from 1900.

#include "records/formats/workbook.hpp"

#include <fmt/format.h>

#include <functional>
#include <map>
#include <utility>

#include "records/cells/values.hpp"
#include "records/formats/csv_layout.hpp"
#include "records/formats/formats.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

/// Hands each element of a small part to a function, with the name of its parent.
class Elements final : public XmlReader {
public:
    using XmlReader::Attributes;
    using Take = std::function<void(std::string_view parent, std::string_view name, Attributes)>;

    static void read(const Workbook& book, const std::string& part, Take take) {
        Elements reader(book.path, std::move(take));
        if (book.archive.has(part)) book.archive.read(part, reader);
    }

private:
    Elements(const std::filesystem::path& path, Take take)
        : XmlReader(path), take_(std::move(take)) {}

    void open(std::string_view name, Attributes attributes) override {
        names_.resize(depth());
        take_(names_.back(), name, attributes);
        names_.emplace_back(name);
    }

    Take take_;
    std::vector<std::string> names_;
};

class SharedStrings final : public XmlReader {
public:
    SharedStrings(const std::filesystem::path& file, TextColumn& strings)
        : XmlReader(file), strings_(strings) {}

private:
    void open(std::string_view name, Attributes /*attributes*/) override {
        if (name == "rPh") is_phonetic_ = true;  // how Japanese text is spoken
        in_text_ = name == "t" && !is_phonetic_;
    }
    void take_text(std::string_view part) override {
        if (in_text_) text_ += part;
    }
    void close(std::string_view name) override {
        in_text_ = false;
        if (name == "rPh") is_phonetic_ = false;
        if (name == "si") strings_.push_back(std::exchange(text_, {}));
    }

    TextColumn& strings_;
    std::string text_;
    bool in_text_ = false;
    bool is_phonetic_ = false;
};

CellStyle style_of_format(std::string_view format) {
    // Quoted text, escaped letters and [colours or locales] are no fields.
    std::string fields;
    for (std::size_t at = 0; at < format.size() && format[at] != ';'; ++at) {
        if (format[at] == '"' || format[at] == '[') {
            at = std::min(format.find(format[at] == '"' ? '"' : ']', at + 1), format.size());
        } else if (format[at] == '\\' || format[at] == '_' || format[at] == '*') {
            ++at;
        } else {
            fields += lowered(format[at]);
        }
    }
    const bool is_zeros = fields.find_first_not_of('0') == std::string::npos;
    return {.is_date = fields.find_first_of("yd") != std::string::npos &&
                       fields.find_first_of("0#") >= fields.find("ss"),
            .has_clock = fields.find('h') != std::string::npos,
            .digits = is_zeros ? fields.size() : 0};
}

/// Formats below 164 are built in. Those from 27 and from 50 are East Asian dates.
CellStyle built_in_style(double id) {
    const auto among = [&](int first, int last) { return id >= first && id <= last; };
    return {.is_date = among(14, 17) || id == 22 || among(27, 31) || id == 36 || among(50, 58),
            .has_clock = id == 22};
}

void require_excel(const Workbook& book) {
    if (book.archive.has("xl/workbook.xml")) return;
    const bool is_sheet = book.archive.has("xl/workbook.bin") || book.archive.has("content.xml");
    throw InputError(book.path.string(),
                     is_sheet ? "this is a binary Excel or an OpenDocument workbook, which "
                                "pathsweep does not read"
                              : "this is a zip archive, which pathsweep does not read",
                     is_sheet ? "save it as .xlsx, or save the sheet as CSV"
                              : "unpack it, and name the file inside");
}

std::unique_ptr<Source> open_sheet(const std::filesystem::path& path, std::string csv,
                                   const Wanted& wanted) {
    TextStream stream(std::move(csv));
    std::string start;
    stream.append_to(start);
    return open_csv(path, std::move(stream), std::move(start), wanted);
}

}  // namespace

Workbook::Workbook(const std::filesystem::path& file) : path(file), archive(file) {
    using Attributes = Elements::Attributes;
    require_excel(*this);
    std::map<std::string, std::string, std::less<>> parts;
    Elements::read(*this, "xl/_rels/workbook.xml.rels", [&](auto, auto, Attributes attributes) {
        const std::string target(attributes["Target"]);
        const std::string part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
        if (attributes["Type"].ends_with("/worksheet")) parts.emplace(attributes["Id"], part);
        if (attributes["Type"].ends_with("/sharedStrings")) parts.emplace("/strings", part);
    });
    Elements::read(*this, "xl/workbook.xml", [&](auto parent, auto name, Attributes attributes) {
        if (name == "workbookPr" && parent == "workbook") {
            counts_from_1904 = attributes["date1904"] == "1" || attributes["date1904"] == "true";
        }
        const auto part = parts.find(attributes["id"]);
        if (name != "sheet" || part == parts.end()) return;
        if (sheets.size() == kMaxSheets) {
            throw InputError(path.string(),
                             fmt::format("there are more sheets than the limit of {}", kMaxSheets),
                             "save the sheet as CSV");
        }
        sheets.push_back({.name = std::string(attributes["name"]),
                          .part = part->second,
                          .is_hidden = attributes["state"].ends_with("idden")});
    });
    std::map<double, CellStyle> formats;
    Elements::read(*this, "xl/styles.xml", [&](auto parent, auto, Attributes attributes) {
        const double id = read_plain_number(attributes["numFmtId"]);
        if (parent == "numFmts") formats[id] = style_of_format(attributes["formatCode"]);
        if (parent == "cellXfs") {
            styles.push_back(formats.contains(id) ? formats[id] : built_in_style(id));
        }
    });
    if (const auto part = parts.find("/strings");
        part != parts.end() && archive.has(part->second)) {
        SharedStrings reader(path, strings);
        archive.read(part->second, reader);
    }
}

std::unique_ptr<Source> open_workbook(const std::filesystem::path& path, const Wanted& wanted) {
    const Workbook book(path);
    std::vector<std::string> all;
    all.reserve(book.sheets.size());
    for (const Sheet& sheet : book.sheets) all.push_back(sheet.name);

    // The sheet with the most wanted columns is read. Events that go on in a second sheet must not
    // be lost, so a tie is the user's to settle.
    std::unique_ptr<Source> best;
    std::vector<std::string> tied;
    std::size_t most_found = 0;
    std::size_t bytes = 0;
    for (const Sheet& sheet : book.sheets) {
        if (wanted.sheet.empty() ? sheet.is_hidden : lowered(sheet.name) != lowered(wanted.sheet)) {
            continue;
        }
        std::string csv = book.as_csv(sheet);
        bytes += csv.size();
        if (bytes > kMaxUnpackedBytes) {
            throw InputError(path.string(), "the sheets hold more than the limit of 1024 MiB",
                             "name one with --sheet (data.sheet)");
        }
        if (csv.empty()) continue;
        auto source = open_sheet(path, std::move(csv), wanted);
        const std::size_t found = count_wanted(source->names, wanted);
        if (found < most_found) continue;
        if (std::exchange(most_found, found) < found) tied.clear();
        tied.push_back(sheet.name);
        best = std::move(source);
    }
    if (tied.size() == 1) {
        if (all.size() > 1 && wanted.sheet.empty()) {
            best->notes.push_back(fmt::format("Of the workbook's sheets, number {} was read.",
                                              std::ranges::find(all, tied[0]) - all.begin() + 1));
        }
        return best;
    }
    throw InputError(
        path.string(),
        !tied.empty()          ? "the table could be in any of the sheets " + list_names(tied)
        : wanted.sheet.empty() ? "this workbook is empty, but for any hidden sheets"
                               : fmt::format("no sheet with cells is named {}; the sheets are {}",
                                             shown(wanted.sheet), list_names(all)),
        "name one with --sheet (data.sheet); to read several, name the file once for each, with "
        "--set data.file2.sheet=NAME and so on");
}

}  // namespace pathsweep::records
