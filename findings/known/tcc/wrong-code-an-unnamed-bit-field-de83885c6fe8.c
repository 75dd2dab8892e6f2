/* NOTE: wrong code: an unnamed bit-field
 * NOTE: finding de83885c6fe8, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: 1
 * XFAIL: subject=tcc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
struct S1 { signed int : 32; int b; };
int main(void) {
    struct S1 a = { 1 };
    printf("%d\n", a.b);
    return 0;
}
