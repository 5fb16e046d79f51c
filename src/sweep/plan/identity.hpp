#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pathsweep/options/binder.hpp"
#include "pathsweep/store/table.hpp"

// Task ids and methods' seeds are made from these identities, so stores depend on every byte that
// goes into one. docs/store.md gives the rules, and tests/sweep/ids.csv pins the outcome.
namespace pathsweep::sweep {

/// One combination of the values of some keys.
struct Variant {
    std::vector<std::pair<std::string, store::Cell>> settings;  ///< resolved, defaults included
    std::vector<options::Declaration> declared;  ///< the same, if the request keeps them
    std::string identity;                        ///< a digest of all that can change a result
    std::string fit_identity;                    ///< of the share of that which can change a fit
    /// The first variant of its part with this identity, and with this fit_identity.
    std::uint32_t first_with_identity = 0;
    std::uint32_t first_with_fit = 0;
};

/// Keys that start with one of `after_fit` are left out of the fit's identity.
void resolve(Variant& variant, std::vector<options::Declaration> declared, std::string_view version,
             std::initializer_list<std::string_view> after_fit = {});

}  // namespace pathsweep::sweep
