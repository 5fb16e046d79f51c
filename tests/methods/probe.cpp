// methods_probe FOLDER KEY=VALUE...: fits a method to synthetic records on one thread, and writes
// the records, the model and the result as raw floats, for comparison with Python's libraries.
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <limits>
#include <span>

#include "pathsweep/methods/catalogue.hpp"
#include "pathsweep/methods/stages.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace {

using namespace pathsweep;

template <class Number>
Matrix column_of(const std::vector<Number>& numbers) {
    Matrix column(numbers.size(), 1);
    std::ranges::copy(numbers, column.values.begin());
    return column;
}

/// getrusage() would report the size of the process that started this one, if that is larger.
double peak_megabytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kilobytes = std::numeric_limits<double>::infinity();
    status >> kilobytes;
    return kilobytes / 1024;
}

NamedMatrices probe(options::Binder& binder) {
    synthetic::Options generator;
    options::Binder data_keys = binder.section("data");
    options::Binder method_keys = binder.section("method");
    synthetic::declare(data_keys, generator);
    const auto method = methods::bind_method(method_keys);
    std::int64_t seed = 1;
    int repeats = 1;
    bool given = true;
    bool stages = true;
    binder.add("seed", seed, "Of the records and the fit");
    binder.add("repeats", repeats, "Fits, of which the fastest is timed").at_least(1);
    binder.add("given", given, "Tell the method the stage count");
    binder.add("stages", stages, "Find the stages, which may mean clustering");
    binder.finish();

    const synthetic::Dataset data = synthetic::generate(generator, seed);
    const methods::Context context{
        .seed = static_cast<std::uint64_t>(seed),
        .stage_count = given ? std::optional(generator.vertices) : std::nullopt,
        .generator = method->traits().needs_generator ? &data.model : nullptr};
    methods::Fit fit;
    double seconds = std::numeric_limits<double>::max();
    for (int repeat = 0; repeat < repeats; ++repeat) {
        const std::clock_t start = std::clock();
        fit = method->fit(data.events, context);
        seconds = std::min(seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }

    NamedMatrices arrays = fit.model;
    arrays["seconds"] = column_of(std::vector{seconds});
    arrays["peak_megabytes"] = column_of(std::vector{peak_megabytes()});
    arrays["loss"] = column_of(fit.loss_curve);
    arrays["offsets"] = column_of(data.events.offsets);
    arrays["truth"] = column_of(data.truth.stages);
    for (const auto& variable : data.events.categorical) {
        arrays["data_" + variable.name] = column_of(variable.codes);
    }
    if (const auto* points = std::get_if<Matrix>(&fit.output)) arrays["points"] = *points;
    if (stages) {
        arrays["stages"] = column_of(find_stages(*method, fit, data.events, context).labels);
    }
    return arrays;
}

}  // namespace

int main(int count, char** words) try {
    options::Settings settings;
    for (const std::string_view word : std::span(words + 2, words + count)) {
        const std::size_t equals = word.find('=');
        settings[std::string(word.substr(0, equals))] =
            options::parse_word(word.substr(equals + 1), "probe");
    }
    options::Binder binder(settings);
    for (const auto& [name, array] : probe(binder)) {
        std::ofstream(fmt::format("{}/{}.{}", words[1], name, array.columns), std::ios::binary)
            .write(reinterpret_cast<const char*>(array.values.data()),
                   static_cast<std::streamsize>(array.values.size() * sizeof(float)));
    }
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
