/* NOTE: crash: at parse.c:1413, for static storage on `long double`
 * NOTE: finding ca706b45acbd, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double
 * STDOUT: ""
 * XFAIL: subject=chibicc -- crash: at parse.c:1413
 */
long double g1 = 0;
int main(void) {
    return 0;
}
