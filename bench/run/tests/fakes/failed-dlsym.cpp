// Looks for an optional symbol before anything is freed, as a sanitizer's runtime does. The next
// dlsym then frees the message of that failure.
#include <dlfcn.h>

namespace {

[[gnu::constructor]] void look_in_vain() { dlsym(RTLD_DEFAULT, "no_such_symbol"); }

}  // namespace
