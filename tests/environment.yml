# Python, the peers that tests and benchmarks compare with, and what analysis/ needs.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.14
  - pip
  - pytest
  - h5py
  - pandas
  - pyarrow-core
  - networkx
  - scikit-learn
  - hdbscan
  - hmmlearn
  - gensim
  - matplotlib-base
  - umap-learn
  - setuptools
  - libparquet
  - openpyxl
  - nanobind=2
  - patchelf
  - polars
  - selenium
