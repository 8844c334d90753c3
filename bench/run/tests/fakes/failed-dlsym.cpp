// Looks for an optional symbol before anything is freed, as a sanitizer's runtime does. The next
// dlsym then frees the message of that failure.
#include <dlfcn.h>

namespace {

[[maybe_unused]] void* const volatile missing = dlsym(RTLD_DEFAULT, "no_such_symbol");

}  // namespace
