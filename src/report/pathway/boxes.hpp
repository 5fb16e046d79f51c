#pragma once

#include <string>
#include <vector>

#include "report/output/canvas.hpp"
#include "report/output/graphviz.hpp"
#include "report/pathway/views.hpp"

namespace pathsweep::report {

/// The boxes of the pathway's figure: what each says, and the room that it takes.
class StageBoxes {
public:
    StageBoxes(const Summary& summary, const Detail& detail);

    /// Whether they give times beside their codes.
    [[nodiscard]] bool have_times() const { return with_times_; }

    /// Large enough for any population.
    [[nodiscard]] Point size_of(int stage) const;

    /// The box's text for the whole cohort, as a label for Graphviz.
    [[nodiscard]] std::string dot_label(int stage) const;

    void draw(Canvas& canvas, Point centre, int stage, const Population& population) const;

private:
    struct Line {
        std::string text;
        std::string share;
        std::string time;
        Lettering look;
        int badge = -1;  ///< the stage whose number starts it
    };

    static void add_wrapped(std::vector<Line>& lines, Line line, std::size_t letters, double room);
    void add_codes(std::vector<Line>& lines, int number, const Population& population) const;
    [[nodiscard]] std::vector<Line> lines_of(int stage, const Population& population) const;
    [[nodiscard]] double text_room() const;
    [[nodiscard]] std::string time_of(const CodeShare& code) const;
    /// With a space before it, and for any population.
    [[nodiscard]] double widest_time() const;

    const Summary& summary_;
    const Detail& detail_;
    std::vector<Step> members_;
    bool is_roomy_;
    bool with_times_;
    double time_width_;
};

}  // namespace pathsweep::report
