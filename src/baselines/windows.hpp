#pragma once

#include <algorithm>

#include "pathsweep/baselines/sequences.hpp"

namespace pathsweep::baselines {

/// Calls `visit(event, the events in its window)` for each event in order.
template <class Visit>
void for_each_window(const std::vector<std::size_t>& offsets, Window window, const Visit& visit) {
    std::size_t record = 0;
    for (std::size_t event = 0; event < offsets.back(); ++event) {
        record += event == offsets[record + 1] ? 1 : 0;
        visit(event,
              EventRange{event - std::min<std::size_t>(window.before, event - offsets[record]),
                         std::min(event + window.after + 1, offsets[record + 1])});
    }
}

}  // namespace pathsweep::baselines
