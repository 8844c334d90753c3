// As in jemalloc and tcmalloc, operator new does not go through malloc.
#include <malloc.h>

#include <cstddef>

void* operator new(std::size_t bytes) { return valloc(bytes); }
