// x86's pext, which closes any holes in a word at once. Highway has no such operation.

// Highway's AVX2 target includes BMI2.
#define FRIENDS4_HAS_PEXT (HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2)

/// AMD's families 15h and 17h run pext in microcode, in 18 to 300 cycles instead of 3.
inline bool has_fast_pext() {
#if FRIENDS4_HAS_PEXT && !defined(FRIENDS4_QUICK_BUILD)  // Test builds use even a slow pext.
  if (__builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h")) return false;
#endif
  return FRIENDS4_HAS_PEXT;
}

#if FRIENDS4_HAS_PEXT
/// Sets `bits[i] = pext(bits[i], kept[i])` for each 64-bit word of two arrays of vectors.
template <class Vectors>
HWY_INLINE void pext_each_word(Vectors& bits, Vectors& kept) {
  // An empty asm forces the arrays into memory. Taking words from registers would need shuffles.
  asm("" : "+m"(bits), "+m"(kept));
  FRIENDS4_UNROLL(16)
  for (std::size_t offset = 0; offset < sizeof bits; offset += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::uint64_t mask = 0;
    std::memcpy(&word, reinterpret_cast<std::byte*>(&bits) + offset, sizeof word);
    std::memcpy(&mask, reinterpret_cast<std::byte*>(&kept) + offset, sizeof mask);
    word = _pext_u64(word, mask);
    std::memcpy(reinterpret_cast<std::byte*>(&bits) + offset, &word, sizeof word);
  }
  asm("" : "+m"(bits));
}
#endif
