/* NOTE: crash: in fold_convert_loc, at fold-const.c, for ordering, compound assignment, a variable index, a loop on a variable-length array, at -O3 -march=native with -ftracer
 * NOTE: finding 043bcd576ed2, in gcc (GCC) 11.1.0
 * FLAGS: -ftracer
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: 0
 * STDOUT: 0
 * STDOUT: 0
 * XFAIL: subject=gcc-11 && (level=-O2 || level=-O3 || level="-O2 -flto" || level="-O2 -march=native" || level="-O3 -march=native") -- crash: in fold_convert_loc, at fold-const.c
 */
int printf(const char *, ...);
int main(void) {
    int a = 0;
    int b = 3;
    while (b) {
        b -= 1;
        int c = b + 1;
        int d[1][c];
        for (; a < 2; a += 1) d[0][a] = 1;
        printf("%d\n", 0);
    }
    return 0;
}
