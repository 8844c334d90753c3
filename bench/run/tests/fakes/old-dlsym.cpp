// dlsym as it is before glibc 2.34: its first call allocates a buffer for errors, or does without.
#include <dlfcn.h>

#include <cstdlib>

void* dlsym(void* handle, const char* name) noexcept {
  static void* volatile buffer = nullptr;
  if (buffer == nullptr) buffer = std::calloc(1, 32);
  using Lookup = void* (*)(void*, const char*);
  return reinterpret_cast<Lookup>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"))(handle, name);
}
