#pragma once

namespace pathsweep::store {

/// Sets HDF5 up to work without file locks whatever the environment says, and to survive a full
/// disk. That affects the whole process, so only a program's main() calls it, before any other use
/// of HDF5.
void prepare_process();

}  // namespace pathsweep::store
