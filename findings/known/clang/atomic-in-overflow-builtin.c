/* NOTE: rejects valid code: operand argument to overflow builtin must be an integer ('_Atomic(int)' invalid), at -O0 and -O3 -march=native
 * NOTE: finding afa251cc5a05, in clang version 10.0.0
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: atomic, overflow-builtin
 * STDOUT: ""
 * XFAIL: subject=clang-8 -- rejects-valid: operand argument to overflow builtin must be an integer ('_Atomic(int)' invalid)
 * XFAIL: subject=clang-10 -- rejects-valid: operand argument to overflow builtin must be an integer ('_Atomic(int)' invalid)
 */
int main(void) {
    _Atomic int a = 0;
    int b;
    __builtin_mul_overflow(0, a, &b);
    return 0;
}
