/* NOTE: wrong code: an initializer list on a bit-field, an array, nested aggregates; a variable index; comparison, at -O2, -O3, -O2 -flto, -O2 -march=native and -O3 -march=native
 * NOTE: finding 09a4004484d6, in gcc (conda-forge gcc 13.1.0-0) 13.1.0
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: -1
 * XFAIL: subject=gcc-13 && (level=-O2 || level=-O3 || level="-O2 -flto" || level="-O2 -march=native" || level="-O3 -march=native") -- line 1 of the output is `1`, and should be `-1`
 */
int printf(const char *, ...);
struct S1 { signed int a : 1; };
int main(void) {
    int a = 0;
    struct S1 b[32] = { { 1 } };
    for (int c = 0; c != 32; c += 1) a += b[c].a;
    printf("%d\n", a);
    return 0;
}
