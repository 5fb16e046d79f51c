#include "report/output/graphviz.hpp"

#include <gvc.h>

#include <algorithm>
#include <array>
#include <boost/scope/defer.hpp>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>

#include "report/output/text.hpp"

// NOLINTBEGIN(readability-identifier-naming): Graphviz's names
extern "C" gvplugin_library_t gvplugin_core_LTX_library;
extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;
// NOLINTEND(readability-identifier-naming)

namespace pathsweep::report {
namespace {

/// Calls use(context, graph) while the graph is laid out.
template <class Use>
auto with_layout(const std::string& dot, const Use& use) {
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
    const boost::scope::defer_guard release([&] { gvFreeLayout(context.get(), graph.get()); });
    return use(context.get(), graph.get());
}

}  // namespace

std::string escape_label(std::string_view text) {
    std::string escaped;
    for (const char letter : escape_markup(text)) {
        // Graphviz would read \N as the node's name.
        escaped.append(letter == '\\' ? 2 : 1, letter);
    }
    return escaped;
}

std::string draw_graph(const std::string& dot) {
    return with_layout(dot, [](GVC_t* context, Agraph_t* graph) {
        char* data = nullptr;
        std::size_t size = 0;
        const int status = gvRenderData(context, graph, "svg", &data, &size);
        const std::unique_ptr<char, void (*)(char*)> rendered(data, &gvFreeRenderData);
        if (status != 0) throw std::runtime_error("Graphviz could not draw a figure");
        const std::string_view document(data, size);
        return std::string(document.substr(document.find("<svg")));
    });
}

Layout lay_out(const std::string& dot) {
    return with_layout(dot, [](GVC_t* /*context*/, Agraph_t* graph) {
        const boxf bounds = GD_bb(graph);
        const auto point = [&](pointf at) { return Point{at.x - bounds.LL.x, bounds.UR.y - at.y}; };
        Layout layout{.size = {bounds.UR.x - bounds.LL.x, bounds.UR.y - bounds.LL.y}};
        std::string id = "id";
        for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
            layout.centres[agnameof(node)] = point(ND_coord(node));
            for (Agedge_t* edge = agfstout(graph, node); edge != nullptr;
                 edge = agnxtout(graph, edge)) {
                if (ED_spl(edge) == nullptr)
                    throw std::runtime_error("Graphviz could not route an arrow");
                const bezier& spline = ED_spl(edge)->list[0];
                Layout::Arrow& arrow = layout.arrows[agget(edge, id.data())];
                for (const pointf at : std::span(spline.list, spline.size))
                    arrow.curve.push_back(point(at));
                if (spline.sflag != 0) std::ranges::reverse(arrow.curve);
                arrow.tip = point(spline.sflag != 0 ? spline.sp : spline.ep);
            }
        }
        return layout;
    });
}

}  // namespace pathsweep::report
