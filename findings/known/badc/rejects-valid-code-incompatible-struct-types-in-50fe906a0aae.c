/* NOTE: rejects valid code: incompatible struct types in argument 1 of `f1` (param=struct S1, arg=struct S1) [B3025] [incompatible-types], at -O0 and -O
 * NOTE: finding 50fe906a0aae, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: struct-argument, old-style
 * STDOUT: 0
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: incompatible struct types in argument 1 of `f1` (param=struct S1, arg=struct S1) [B3025] [incompatible-types]
 */
int printf(const char *, ...);
struct S1 { int a; };
int f1(a) const struct S1 a; { return 0; }
int main(void) {
    struct S1 a = { 0 };
    printf("%d\n", f1(a));
    return 0;
}
