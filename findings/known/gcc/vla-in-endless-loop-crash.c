/* NOTE: crash: Segmentation fault, for a variable-length array, an array, nested aggregates; a loop, at -O2, -O3, -Os, -O2 -march=native and -O3 -march=native
 * NOTE: finding bcc305a3806f, in gcc (GCC) 11.1.0
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: ""
 * XFAIL: subject=gcc-11 && (level=-O2 || level=-O3 || level=-Os || level="-O2 -march=native" || level="-O3 -march=native") -- crash: Segmentation fault
 */
int printf(const char *, ...);
void f1(void) {
    int a = 0;
    for (; 1; a += 1) {
        int b = a;
        int c[1][b];
        c[0][0] = 0;
        printf("%d\n", 0);
    }
}
int main(void) {
    return 0;
}
