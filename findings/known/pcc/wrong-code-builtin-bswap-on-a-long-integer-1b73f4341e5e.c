/* NOTE: wrong code: `__builtin_bswap` on a long integer, at -O0 and -O
 * NOTE: finding 1b73f4341e5e, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: byte-swap
 * STDOUT: 141836999983103
 * XFAIL: subject=pcc -- line 1 of the output is `18446744073709551615`, and should be `141836999983103`
 */
int printf(const char *, ...);
int main(void) {
    printf("%lu\n", __builtin_bswap64(-8388608L));
    return 0;
}
