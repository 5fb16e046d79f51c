// print_events FILE [KEY=VALUE]...: the log that a file is read as, for the Python tests.

#include <exception>

#include "records/listing.hpp"

int main(int count, char** words) try {
    using namespace pathsweep;
    options::Settings settings;
    for (int index = 2; index < count; ++index) {
        const std::string word = words[index];
        const std::size_t equals = word.find('=');
        settings[word.substr(0, equals)] = options::parse_word(word.substr(equals + 1), "probe");
    }
    options::Binder binder(settings);
    records::Options options;
    records::declare(binder, options);
    binder.finish();
    for (const std::string& line :
         records::listing(records::read_events(words[1], options, {2}).events)) {
        fmt::print("{}\n", line);
    }
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
