#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "report/output/palette.hpp"
#include "report/output/text.hpp"

namespace pathsweep::report {

struct Box {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
};

struct Lettering {
    std::string_view anchor = "start";  ///< or "middle" or "end"
    std::string_view ink = kInk;
    double size = 12;
    bool is_bold = false;
};

inline constexpr std::string_view kLetteringOfCanvas =
    R"(font-family="Helvetica,Arial,sans-serif" font-size="13")";
inline constexpr std::string_view kBackdrop =
    R"(<rect width="100%" height="100%" fill="#ffffff"/>)";

/// Builds an SVG chart of boxes and text.
class Canvas {
public:
    void box(const Box& box, std::string_view fill, std::string_view outline = "#ffffff") {
        shapes_ += fmt::format(
            R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}" stroke="{}"/>)"
            "\n",
            box.x, box.y, box.width, box.height, fill, outline);
    }

    /// `steps` are SVG path data.
    void path(std::string_view steps, std::string_view ink, std::string_view fill = "none") {
        shapes_ += fmt::format("<path d=\"{}\" stroke=\"{}\" fill=\"{}\"/>\n", steps, ink, fill);
    }

    void line(std::string_view steps, std::string_view ink, double width, bool is_dashed = false) {
        shapes_ += fmt::format(R"(<path d="{}" stroke="{}" stroke-width="{:.1f}" fill="none"{}/>)",
                               steps, ink, width, is_dashed ? R"( stroke-dasharray="5 3")" : "");
    }

    void area(std::string_view steps, std::string_view fill, double opacity) {
        shapes_ +=
            fmt::format(R"(<path d="{}" fill="{}" fill-opacity="{}"/>)", steps, fill, opacity);
    }

    /// The shapes until end_part() share a tooltip. On a page, selecting them shows the elements
    /// whose ids are in `details`.
    void begin_part(std::string_view tooltip, std::string_view details = "") {
        shapes_ += details.empty() ? "<g>" : fmt::format(R"(<g data-details="{}">)", details);
        shapes_ += fmt::format("<title>{}</title>", escape_markup(tooltip));
    }
    void end_part() { shapes_ += "</g>\n"; }

    /// One line, centred on `y`.
    void label(double x, double y, std::string_view words, const Lettering& look = {}) {
        shapes_ += fmt::format(R"(<text x="{:.0f}" y="{:.1f}" font-size="{}" fill="{}")", x,
                               y + 0.35 * look.size, look.size, look.ink);
        if (look.anchor != "start") shapes_ += fmt::format(R"( text-anchor="{}")", look.anchor);
        if (look.is_bold) shapes_ += R"( font-weight="bold")";
        shapes_ += fmt::format(">{}</text>", escape_markup(words));
    }

    /// A paragraph of small print, so that a figure explains itself away from its page. Returns the
    /// height at which it ends.
    double note(double x, double y, double width, std::string_view words) {
        for (const std::string& one : wrap_to_width(words, width, 11)) {
            label(x, y + 7, one, {.ink = kFaintInk, .size = 11});
            y += 14;
        }
        return y + 3;
    }

    void disc(double x, double y, double radius, std::string_view fill,
              std::string_view outline = "none") {
        shapes_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" stroke="{}"/>)"
                               "\n",
                               x, y, radius, fill, outline);
    }

    /// One line, centred on `y`. `anchor` is "start", "middle" or "end".
    void text(double x, double y, std::string_view words, std::string_view anchor = "middle",
              std::string_view ink = kInk) {
        shapes_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)"
                               "\n",
                               x, y + 4.5, anchor, ink, escape_markup(words));
    }

    void tile(const Box& area, const Swatch& colours, std::string_view words) {
        box(area, colours.fill);
        if (words.empty()) return;
        text(area.x + area.width / 2, area.y + area.height / 2, words, "middle", colours.ink);
    }

    [[nodiscard]] std::string svg(double width, double height, std::string_view title) const {
        return fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
            R"(viewBox="0 0 {0:.0f} {1:.0f}" {2} style="--width:{0:.0f}px"><title>{3}</title>{4})"
            "\n{5}</svg>\n",
            width, height, kLetteringOfCanvas, escape_markup(title), kBackdrop, shapes_);
    }

    [[nodiscard]] const std::string& shapes() const { return shapes_; }

private:
    std::string shapes_;
};

}  // namespace pathsweep::report
