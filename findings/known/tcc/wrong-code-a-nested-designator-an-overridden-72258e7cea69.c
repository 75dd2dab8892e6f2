/* NOTE: wrong code: a nested designator, an overridden initializer on a union
 * NOTE: finding 72258e7cea69, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: 0
 * XFAIL: subject=tcc -- line 1 of the output is `1`, and should be `0`
 */
int printf(const char *, ...);
union S1 { int a; int b[2]; };
int main(void) {
    union S1 a = { 1, .b[1] = 0 };
    printf("%d\n", a.a);
    return 0;
}
