#pragma once

#include "pathsweep/cluster/cluster.hpp"

namespace pathsweep::methods {

/// For a method that gives points: declares the keys under "method.cluster".
[[nodiscard]] inline cluster::Options declare_clustering(const options::Binder& method,
                                                         cluster::Options defaults) {
    options::Binder section = method.section("cluster");
    cluster::declare(section, defaults);
    return defaults;
}

}  // namespace pathsweep::methods
