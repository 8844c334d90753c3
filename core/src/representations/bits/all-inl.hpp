// The code that the vector kernels share. Each file needs the ones before it.
// clang-format off
#include "pext-inl.hpp"
#include "strip-inl.hpp"
#include "word-inl.hpp"
#include "coding-inl.hpp"
#include "gather-inl.hpp"
#include "guess-inl.hpp"
#include "look-inl.hpp"
