/* NOTE: wrong code: `-`, pointer arithmetic on a variable-length array, a long integer, an array; nested aggregates, at -O0
 * NOTE: finding f030028c8c0f, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: 0
 * XFAIL: subject=chibicc -- line 1 of the output is `-422193935236464`, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    int a = 1;
    int b[1][a];
    printf("%ld\n", b - b);
    return 0;
}
