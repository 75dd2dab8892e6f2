/* NOTE: wrong code: a designator, brace elision, at -O0 and -O
 * NOTE: finding 55c377a25131, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: 0
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `1`, and should be `0`
 */
int printf(const char *, ...);
struct S2 { int a; int b; int c; };
struct S1 { int a; struct S2 b; int c; };
int main(void) {
    struct S1 a = { 0, 0, .c = 1 };
    printf("%d\n", a.b.c);
    return 0;
}
