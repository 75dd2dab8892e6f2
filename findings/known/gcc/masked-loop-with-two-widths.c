/* NOTE: wrong code: `noinline`, pointer arithmetic, static storage on a narrow integer, at -O3 -march=native with --param=vect-partial-vector-usage=2
 * NOTE: finding 2235df220ab7, in gcc (conda-forge gcc 14.1.0-1) 14.1.0
 * FLAGS: --param=vect-partial-vector-usage=2
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: noinline
 * STDOUT: 1
 * UNSUPPORTED: subject=gcc-7, subject=gcc-9 -- they lack the parameter
 * XFAIL: subject=gcc-14 && level="-O3 -march=native" -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int g1[2];
__attribute__((noinline)) void f1(int a) {
    int *b;
    for (b = g1; b != g1 + a; b += 1) b[0] = (signed char)b[0] + 1 + b[1];
}
int main(void) {
    f1(1);
    printf("%d\n", g1[0]);
    return 0;
}
