#include "pathsweep/methods/catalogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "methods/makers.hpp"
#include "pathsweep/core/error.hpp"

namespace pathsweep::methods {
namespace {

struct Entry {
    std::string_view name;
    std::unique_ptr<Method> (*make)();
};

constexpr std::array kCatalogue{
    // clang-format off
    Entry{"defrag", make_defrag},
    Entry{"segment", make_segment},
    Entry{"codes", make_codes},
    Entry{"ghmm", make_ghmm},
    Entry{"hmm", make_hmm},
    Entry{"lda", make_lda},
    Entry{"nmf", make_nmf},
    Entry{"pca", make_pca},
    Entry{"w2v", make_w2v},
    Entry{"random", make_random},
    Entry{"slices", make_slices},
    Entry{"oracle", make_oracle},
    Entry{"command", make_command},
    // clang-format on
};

InputError no_such_method(const options::Setting* given) {
    const std::string choose = fmt::format("choose one of {}", fmt::join(method_names(), ", "));
    if (given == nullptr) return {"method.name", "no method is named", choose};
    const std::string closest = options::closest_name(to_text(given->value), method_names());
    return {
        given->place + ": method.name", fmt::format("there is no method {}", to_toml(given->value)),
        closest.empty() ? choose : fmt::format("did you mean {}? Otherwise {}", closest, choose)};
}

}  // namespace

std::vector<std::string> method_names() {
    std::vector<std::string> names;
    names.reserve(kCatalogue.size());
    for (const Entry& entry : kCatalogue) names.emplace_back(entry.name);
    return names;
}

std::unique_ptr<Method> bind_method(options::Binder& method, std::string_view default_name) {
    const options::Setting* given = method.given("name");
    std::string name(default_name);
    const auto* entry = std::ranges::find(
        kCatalogue, given != nullptr ? to_text(given->value) : name, &Entry::name);
    if (entry == kCatalogue.end()) throw no_such_method(given);

    method.add("name", name, "How stages are found").one_of(method_names());
    std::unique_ptr<Method> bound = entry->make();
    bound->bind(method);
    bool decode = false;
    method.add("decode", decode, "Sharpen the method's stages with segment's model of the records");
    return decode ? with_decoding(std::move(bound), method) : std::move(bound);
}

}  // namespace pathsweep::methods
