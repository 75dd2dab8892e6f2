/* NOTE: wrong code: `!`, a cast, a test for zero on `_Bool`
 * NOTE: finding 83756586693b, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool
 * STDOUT: 4
 * XFAIL: subject=tcc -- line 1 of the output is `1`, and should be `4`
 */
int printf(const char *, ...);
int main(void) {
    int a;
    printf("%lu\n", sizeof(!(_Bool)a));
    return 0;
}
