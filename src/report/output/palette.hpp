#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace pathsweep::report {

inline constexpr std::string_view kInk = "#1f2933";
inline constexpr std::string_view kFaintInk = "#5f6b78";
inline constexpr std::string_view kNeutral = "#e4e7eb";

struct Swatch {
    std::string_view fill;
    std::string_view ink;  ///< of text on it
};

inline constexpr std::size_t kSwatchCount = 12;

/// Paul Tol's muted scheme, whose colours stay apart in colour blindness. Three more follow it.
/// They then repeat, so a colour comes with a number or a name wherever there is room.
[[nodiscard]] constexpr Swatch swatch(std::size_t index) {
    constexpr std::array<Swatch, kSwatchCount> kSwatches{{{"#332288", "#ffffff"},
                                                          {"#88ccee", "#000000"},
                                                          {"#117733", "#ffffff"},
                                                          {"#ddcc77", "#000000"},
                                                          {"#882255", "#ffffff"},
                                                          {"#44aa99", "#000000"},
                                                          {"#cc6677", "#000000"},
                                                          {"#999933", "#000000"},
                                                          {"#aa4499", "#ffffff"},
                                                          {"#ee8866", "#000000"},
                                                          {"#663333", "#ffffff"},
                                                          {"#ffccdd", "#000000"}}};
    return kSwatches[index % kSwatches.size()];
}

/// For groups of patients: Okabe and Ito's darker colours, which no stage has.
[[nodiscard]] constexpr std::string_view group_colour(std::size_t index) {
    constexpr std::array<std::string_view, 6> kColours{"#0072b2", "#d55e00", "#009e73",
                                                       "#000000", "#cc79a7", "#e69f00"};
    return kColours[index % kColours.size()];
}

}  // namespace pathsweep::report
