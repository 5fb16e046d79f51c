#include "report/output/graphviz.hpp"

#include <gvc.h>

#include <array>
#include <boost/scope/defer.hpp>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "report/output/text.hpp"

// NOLINTBEGIN(readability-identifier-naming): Graphviz's names
extern "C" gvplugin_library_t gvplugin_core_LTX_library;
extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;
// NOLINTEND(readability-identifier-naming)

namespace pathsweep::report {

std::string escape_label(std::string_view text) {
    std::string escaped;
    for (const char letter : escape_markup(text)) {
        // Graphviz would read \N as the node's name.
        escaped.append(letter == '\\' ? 2 : 1, letter);
    }
    return escaped;
}

std::string draw_graph(const std::string& dot) {
    // Graphviz keeps its state in globals.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const std::array<lt_symlist_t, 3> plugins{
        {{"gvplugin_core_LTX_library", &gvplugin_core_LTX_library},
         {"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library},
         {nullptr, nullptr}}};
    const std::unique_ptr<GVC_t, int (*)(GVC_t*)> context(gvContextPlugins(plugins.data(), 0),
                                                          &gvFreeContext);
    // Its warnings quote labels, and only say that a width was estimated.
    const boost::scope::defer_guard restore([level = agseterr(AGERR)] { agseterr(level); });
    const std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> graph(agmemread(dot.c_str()), &agclose);
    if (!graph || gvLayout(context.get(), graph.get(), "dot") != 0) {
        throw std::runtime_error("Graphviz could not lay out a figure");
    }
    char* data = nullptr;
    std::size_t size = 0;
    const int status = gvRenderData(context.get(), graph.get(), "svg", &data, &size);
    const std::unique_ptr<char, void (*)(char*)> rendered(data, &gvFreeRenderData);
    gvFreeLayout(context.get(), graph.get());
    if (status != 0) throw std::runtime_error("Graphviz could not draw a figure");
    const std::string_view document(data, size);
    return std::string(document.substr(document.find("<svg")));
}

}  // namespace pathsweep::report
