/* NOTE: rejects valid code: too many initializers for struct S1 [B3022] [invalid-initializer], at -O0 and -O
 * NOTE: finding 0bcf274e29f9, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: too many initializers for struct S1 [B3022] [invalid-initializer]
 */
struct S1 { int a[2]; };
int main(void) {
    struct S1 a = { .a[0] = 0, 0 };
    return 0;
}
