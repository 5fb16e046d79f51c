// Stands in for graphviz.cpp in a build without Graphviz.
#include "report/output/graphviz.hpp"

#include "pathsweep/core/error.hpp"

namespace pathsweep::report {
namespace {

[[noreturn]] void refuse() {
    throw InputError("", "this build cannot draw graphs: it has no Graphviz",
                     "use a build without PATHSWEEP_SYNTHETIC_ONLY");
}

}  // namespace

std::string escape_label(std::string_view) { refuse(); }
Layout lay_out(const std::string&) { refuse(); }
std::string draw_graph(const std::string&) { refuse(); }

}  // namespace pathsweep::report
