extern const int factor;
const int factor = FACTOR;  // NOLINT(readability-redundant-declaration)
