#pragma once

#include <unistd.h>

#include <fstream>

#include "pathsweep/core/error.hpp"
#include "records/listing.hpp"

// Reads text as if it were a user's file.
namespace pathsweep::records {

using Lines = std::vector<std::string>;

/// Its name has no extension, as the format is told from the content.
struct SavedFile {
    std::filesystem::path path = testing::TempDir() + fmt::format("{}-events", getpid());

    explicit SavedFile(const std::string& content) {
        std::ofstream(path, std::ios::binary) << content;
    }
    ~SavedFile() {
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
    }
};

inline Records read(const std::string& content, const Options& options = {}, int threads = 1) {
    return read_events(SavedFile(content).path, options, {threads});
}

inline Lines events_of(const std::string& content, const Options& options = {}) {
    return listing(read(content, options).events);
}

template <class Work>
std::string refusal_of(const Work& work) {
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

inline std::string refusal(const std::string& content, const Options& options = {}) {
    return refusal_of([&] { read(content, options); });
}

inline std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    for (std::size_t time = 0; time < times; ++time) all += text;
    return all;
}

inline constexpr const char* kLog = R"(<?xml version="1.0" encoding="UTF-8"?>
<log><global scope="event"><string key="concept:name" value="__INVALID__"/></global>
<string key="concept:name" value="The log"/>
<trace><event><date key="time:timestamp" value="2019-01-13T06:00:00Z"/><int key="dose" value="2"/>
  <string key="concept:name" value="A &amp; B"><string key="concept:name" value="nested"/></string></event>
 <event><date key="time:timestamp" value="2019-01-13T10:00:00+05:00"/><float key="dose" value="0.5"/>
  <int key="concept:name" value="0744"/></event>
 <event><date key="time:timestamp" value="2019-01-14T00:00:00Z"/></event>
 <string key="concept:name" value="007"/><string key="ward" value="North"/></trace>
<trace><string key="concept:name" value="empty"/></trace>
</log>)";

}  // namespace pathsweep::records
