/* NOTE: wrong code: the value of an assignment, conversion on `_Complex`, at -O0 and -O
 * NOTE: finding 7a361b2ac170, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, complex
 * STDOUT: 0
 * XFAIL: subject=pcc -- line 1 of the output is `304573024`, and should be `0`
 */
int printf(const char *, ...);
int f1(int a) { return a; }
int main(void) {
    double _Complex a;
    printf("%d\n", f1(a = 0));
    return 0;
}
