/* NOTE: wrong code: an empty string, at -O0 and -O
 * NOTE: finding bd5fa2b7e5e7, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 0
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is missing, and should be `0`
 */
int printf(const char *, ...);
struct S1 { signed char a[1]; };
int main(void) {
    struct S1 a = { "" };
    printf("%d\n", a.a[0]);
    return 0;
}
