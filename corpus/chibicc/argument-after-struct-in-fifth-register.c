/* NOTE: wrong code: an aggregate argument, a call; static storage, at -O0, -O1, -O2, -O3, -Os and -O
 * NOTE: finding b68de5fccd1f, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: struct-argument
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
struct S1 { int a; };
struct S1 g1;
void f1(int a, int b, int c, int d, struct S1 e, int f) { printf("%d\n", f); }
int main(void) {
    f1(0, 0, 0, 0, g1, 1);
    return 0;
}
