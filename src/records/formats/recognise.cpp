// Tells a file's format by its content, not by its name.

#include <fmt/format.h>

#include <array>

#include "records/formats/formats.hpp"

namespace pathsweep::records {
namespace {

using namespace std::string_view_literals;

bool has_at(std::string_view start, std::size_t offset, std::string_view signature) {
    return start.size() > offset && start.substr(offset).starts_with(signature);
}

struct UnreadFormat {
    std::size_t offset;
    std::string_view signature;
    const char* name;
    const char* remedy;
};

constexpr const char* kUnpack = "unpack it, and name the file inside";
constexpr const char* kFromR = "load it in R, and save the table with write.csv()";
constexpr const char* kFromDatabase = "export the table of events as CSV or Parquet";

constexpr auto kUnreadFormats = std::to_array<UnreadFormat>({
    {0, "\xD0\xCF\x11\xE0", "an Excel 97-2003 workbook, or a workbook with a password",
     "save it as .xlsx without a password, or save the sheet as CSV"},
    {0,
     "\xFD"
     "7zXZ",
     "compressed with xz", "unpack it with xz -d"},
    {0, "7z\xBC\xAF", "a 7-Zip archive", kUnpack},
    {0, "Rar!\x1A", "a RAR archive", kUnpack},
    {257, "ustar\0"sv, "a tar archive", kUnpack},
    {257, "ustar  \0"sv, "a tar archive", kUnpack},
    {0, "X\n\0\0\0"sv, "an R data file (.rds)", kFromR},
    {0, "RDX2\n", "an R workspace (.RData)", kFromR},
    {0, "RDX3\n", "an R workspace (.RData)", kFromR},
    {0, "SQLite format 3", "an SQLite database", kFromDatabase},
    {8, "DUCK@\0"sv, "a DuckDB database", kFromDatabase},
    {4, "Standard Jet DB", "an Access database", kFromDatabase},
    {4, "Standard ACE DB", "an Access database", kFromDatabase},
    {0, "**COMPRESSED**", "a SAS CPORT file",
     "restore it with PROC CIMPORT, and name the .sas7bdat"},
    {0, "Obj\x01", "an Avro file", "convert it to Parquet, as Spark can"},
    {0, "ORC\n", "an ORC file", "convert it with pandas: read_orc(), then to_parquet()"},
    {0, "ORC\x11", "an ORC file", "convert it with pandas: read_orc(), then to_parquet()"},
    {0, "FEA1", "a Feather file of version 1",
     "convert it with pandas: read_feather(), then to_parquet()"},
    {0, "\x89HDF", "an HDF5 file", kFromDatabase},
    {0, "\x80\x04\x95", "a Python pickle", "load it in Python, and save it with to_parquet()"},
    {0, "\x80\x05\x95", "a Python pickle", "load it in Python, and save it with to_parquet()"},
    {0, "%PDF-", "a PDF document", "ask for the table as CSV"},
    {0, "MSH|^~", "a stream of HL7 messages", "flatten it to a table with one row an event"},
});

[[noreturn]] void refuse(const std::filesystem::path& path, std::string_view format,
                         const char* remedy) {
    throw InputError(path.string(),
                     fmt::format("this is {}, which pathsweep does not read", format), remedy);
}

std::optional<Package> package_of(std::string_view start) {
    if (has_at(start, 12, "\xC2\xEA\x81\x60")) return Package::sas;
    if (start.starts_with("HEADER RECORD*******LIB")) return Package::sas_transport;
    if (start.starts_with("$FL2") || start.starts_with("$FL3")) return Package::spss;
    if (has_at(start, 40, "ASCII SPSS PORT FILE")) return Package::spss_portable;
    // Before Stata 13: the format's number, the byte order, and a 1.
    const bool is_old_stata = start.size() > 3 && start[0] >= 104 && start[0] <= 115 &&
                              (start[1] == 1 || start[1] == 2) && start[2] == 1;
    if (is_old_stata || start.starts_with("<stata_dta>")) return Package::stata;
    return std::nullopt;
}

/// Null for a file of text.
Opener binary_opener(const std::filesystem::path& path, std::string_view start) {
    for (const auto& [offset, signature, name, remedy] : kUnreadFormats) {
        if (has_at(start, offset, signature)) refuse(path, name, remedy);
    }
    if (start.starts_with("PAR1\x15")) return std::bind_front(open_parquet, path);
    if (start.starts_with("PK\x03\x04")) return std::bind_front(open_workbook, path);
    if (start.starts_with("ARROW1\0"sv))
        return [path](const Wanted&) { return open_feather(path); };
    if (const auto package = package_of(start)) {
        return std::bind_front(open_statistical, path, *package);
    }
    return nullptr;
}

std::unique_ptr<Source> open_text(const std::filesystem::path& path, TextStream stream,
                                  std::string start, const Wanted& wanted) {
    if (start.starts_with("\xEF\xBB\xBF")) start.erase(0, 3);
    const std::string_view text = trimmed(start);
    if (text.starts_with('<') && text.find("<log") != std::string_view::npos) {
        return open_xes(path, std::move(stream), std::move(start), wanted);
    }
    const std::string head = lowered(text.substr(0, 16));
    for (const char* tag : {"<?xml", "<html", "<!doctype", "<table"}) {
        if (!head.starts_with(tag)) continue;
        refuse(path, "HTML, or XML other than XES", "open it in a spreadsheet, and save it as CSV");
    }
    const std::string_view inner = trimmed(text.substr(std::min<std::size_t>(1, text.size())));
    if ((text.starts_with('{') && inner.starts_with('"')) ||
        (text.starts_with('[') && inner.starts_with('{'))) {
        refuse(path, "JSON, such as FHIR", "flatten it to CSV or Parquet with one row an event");
    }
    return open_csv(path, std::move(stream), std::move(start), wanted);
}

std::unique_ptr<Source> open_file(const std::filesystem::path& path, const Wanted& wanted) {
    TextStream bytes(path, "utf-8");
    std::string start;
    bytes.append_to(start);
    if (const Opener open = binary_opener(path, start)) {
        if (!bytes.is_compressed()) return open(wanted);
        throw InputError(path.string(), "only CSV and XES are read while they are compressed",
                         kUnpack);
    }
    if (is_utf8_name(wanted.encoding)) {
        return open_text(path, std::move(bytes), std::move(start), wanted);
    }
    TextStream converted(path, wanted.encoding);
    start.clear();
    converted.append_to(start);
    return open_text(path, std::move(converted), std::move(start), wanted);
}

}  // namespace

std::unique_ptr<Source> open_source(const std::filesystem::path& path, const Wanted& wanted) {
    std::error_code absent;
    auto source = is_directory(path, absent) ? open_parts(path, wanted) : open_file(path, wanted);
    source->takes_long_cells |= wanted.sample_rows > 0;
    return source;
}

Opener opener_of(const std::filesystem::path& path) { return std::bind_front(open_source, path); }

}  // namespace pathsweep::records
