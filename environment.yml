# Everything that ./run needs, without apt or root:
#   conda env create -f environment.yml && conda activate friends4
name: friends4
channels: [conda-forge, nodefaults]
dependencies:
  # To build
  - cxx-compiler
  - cmake
  - ninja
  - benchmark
  - cli11
  - fmt
  - gmock
  - gtest
  - libboost-devel
  - libhwy
  - nlohmann_json
  - rapidcheck
  # To fuzz
  - clangxx
  - compiler-rt
  - llvm-tools
  - unzip
  # To investigate regressions
  - ccache
  - git
  - lld
  - make
  - valgrind
  # To check solutions in other languages
  - nodejs
  - openjdk
  - python
