/* NOTE: wrong code: static storage, an overridden initializer
 * NOTE: finding a4bca2646425, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: 0
 * XFAIL: subject=tcc -- line 1 of the output is `1`, and should be `0`
 */
int printf(const char *, ...);
int g1[1] = { 1, [0] = 0 };
int main(void) {
    printf("%d\n", g1[0]);
    return 0;
}
