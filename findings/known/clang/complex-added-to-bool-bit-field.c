/* NOTE: wrong code: `__real__`, `__imag__` or an imaginary literal, compound assignment on `_Bool`, a bit-field, at -O0 and -O3 -march=native
 * NOTE: finding 07b8a866616d, in clang version 16.0.1
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool, floating, complex, bit-field, complex-part
 * STDOUT: 1
 * XFAIL: subject=clang-8 -- line 1 of the output is `0`, and should be `1`
 * XFAIL: subject=clang-10 -- line 1 of the output is `0`, and should be `1`
 * XFAIL: subject=clang-16 -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
struct S1 { signed int a : 1; _Bool b : 1; };
int main(void) {
    struct S1 a = { 0 };
    a.b += 1.0i;
    printf("%d\n", a.b);
    return 0;
}
