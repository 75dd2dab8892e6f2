/* NOTE: wrong code: an aggregate argument, an aggregate result
 * NOTE: finding 30eb93bd3997, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: struct-argument, struct-return
 * STDOUT: 0
 * XFAIL: subject=tcc -- line 1 of the output is `1`, and should be `0`
 */
int printf(const char *, ...);
struct S1 { int a; int b; int c; };
struct S1 f1(struct S1 a) { return a; }
int main(void) {
    struct S1 a = { 0 };
    f1(a);
    printf("%d\n", a.a);
    return 0;
}
