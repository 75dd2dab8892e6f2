/* NOTE: wrong code: `?:` without a middle, the value of an assignment, conversion on `char`
 * NOTE: finding e8765ea5a6be, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: elvis
 * STDOUT: -128
 * XFAIL: subject=tcc -- line 1 of the output is `128`, and should be `-128`
 */
int printf(const char *, ...);
int main(void) {
    signed char a;
    printf("%d\n", (a = 128) ?: 0);
    return 0;
}
