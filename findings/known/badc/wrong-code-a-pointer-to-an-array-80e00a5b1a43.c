/* NOTE: wrong code: a pointer to an array, at -O0 and -O
 * NOTE: finding 80e00a5b1a43, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 8
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `4`, and should be `8`
 */
int printf(const char *, ...);
int main(void) {
    int (*(*a)[1])[2];
    printf("%lu\n", sizeof(*a[0][0]));
    return 0;
}
