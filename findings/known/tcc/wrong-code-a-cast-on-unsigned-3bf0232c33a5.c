/* NOTE: wrong code: a cast on unsigned; `~`
 * NOTE: finding 3bf0232c33a5, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 4294967295
 * XFAIL: subject=tcc -- line 1 of the output is `-1`, and should be `4294967295`
 */
int printf(const char *, ...);
int main(void) {
    int a = 0;
    printf("%ld\n", (long)~(unsigned)(a && 1));
    return 0;
}
