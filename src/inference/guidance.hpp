#pragma once

#include <string>
#include <vector>

#include "pathsweep/inference/inference.hpp"

// The files in which a user says what they know of the stages (docs/guiding.md).
namespace pathsweep::inference {

/// What --pin and --examples say.
struct Guidance {
    Guide guide;
    std::vector<std::string> names;  ///< of the guide's stages
    std::vector<std::string> notes;  ///< on lines that matched nothing
};

/// Throws an InputError for a file that contradicts itself or matches no event.
[[nodiscard]] Guidance read_guidance(const EventLog& events, const Options& options);

/// Gives the guide's stages their names in a result of fit().
void apply_guidance(const Guidance& guidance, Result& result);

/// What --names says.
class Renaming {
public:
    /// Reads the file, so that a fault in it shows before a fit. An empty path renames nothing.
    explicit Renaming(const std::string& path);

    /// Joined stages take the place of the first of them, and the edges are inferred again.
    void apply(const EventLog& events, Result& result) const;

private:
    struct Line {
        std::string place;
        std::string stage;  ///< its number, or the name that it has
        std::string name;
    };

    std::vector<Line> lines_;
};

}  // namespace pathsweep::inference
