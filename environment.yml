# The compiler and libraries that build pathsweep. build.sh installs them under .deps/.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx=16
  - cmake=4.4
  - ninja=1
  - ccache=4
  # The newest build without MKL, whose kernels are loaded by name and would miss the archive.
  - libtorch=2.13.*=cpu_generic*
  - openmpi=5.0
  # HDF5 2.2 and Arrow 25 are built on different releases of the AWS libraries.
  - hdf5=2.1.*=nompi*
  - highfive=3
  - eigen=5
  - libhwy=1.4
  - libboost-devel=1.91
  - tomlplusplus=3
  - libarrow=25.*=*cpu
  - libparquet=25
  - expat=2
  - readstat=1.1
  - minizip=4.0.10 # later builds overwrite GoogleTest with a copy of their own
  - libutf8proc=2
  - nlohmann_json=3.12
  - graphviz=14
  - inja=3.5
  - fmt=12
  - gtest=1.18
