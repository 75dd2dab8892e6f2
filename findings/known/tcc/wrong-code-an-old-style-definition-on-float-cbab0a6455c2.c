/* NOTE: wrong code: an old-style definition on `float`
 * NOTE: finding cbab0a6455c2, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, old-style
 * STDOUT: 1
 * XFAIL: subject=tcc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
void f1(a) float a; { printf("%d\n", a == 1.0f); }
int main(void) {
    f1(1.0f);
    return 0;
}
