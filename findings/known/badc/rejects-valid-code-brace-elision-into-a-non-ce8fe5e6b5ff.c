/* NOTE: rejects valid code: brace elision into a non-constant struct member is not supported [B4001] [unsupported], at -O0 and -O
 * NOTE: finding ce8fe5e6b5ff, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: dynamic-initializer
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: brace elision into a non-constant struct member is not supported [B4001] [unsupported]
 */
struct S2 { int a; };
struct S1 { int *a; struct S2 b; };
int main(void) {
    int a;
    (struct S1){ &a, 0 };
    return 0;
}
