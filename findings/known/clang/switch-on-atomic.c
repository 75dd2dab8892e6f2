/* NOTE: rejects valid code: statement requires expression of integer type ('_Atomic(int)' invalid), at every level
 * NOTE: finding 616e3375f242, in clang version 16.0.1
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: atomic
 * STDOUT: ""
 * XFAIL: subject=clang-8 -- rejects-valid: statement requires expression of integer type ('_Atomic(int)' invalid)
 * XFAIL: subject=clang-10 -- rejects-valid: statement requires expression of integer type ('_Atomic(int)' invalid)
 * XFAIL: subject=clang-16 -- rejects-valid: statement requires expression of integer type ('_Atomic(int)' invalid)
 */
int main(void) {
    _Atomic int a = 0;
    switch (a) {
    }
    return 0;
}
