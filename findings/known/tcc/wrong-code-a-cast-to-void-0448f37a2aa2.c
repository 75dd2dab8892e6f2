/* NOTE: wrong code: `?:`, a cast to `void`
 * NOTE: finding 0448f37a2aa2, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 0
 * XFAIL: subject=tcc -- line 1 of the output is missing, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    int a = 0;
    (a ? 0 : 0) ? (void)0 : (void)0;
    printf("%d\n", 0);
    return 0;
}
