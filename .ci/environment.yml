# Formatters, linters, and the type checker with the types of what analysis/ imports.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-22
  - gxx=15 # for nvcc, which refuses GCC 16
  - clang-tools=22
  - python=3.14
  - ruff
  - mypy
  - shellcheck
  - matplotlib-base
  - pandas-stubs
  - scipy-stubs
