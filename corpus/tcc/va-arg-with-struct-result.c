/* NOTE: wrong code: an aggregate result, a variadic function, a call on a struct; static storage
 * NOTE: finding 41c9bd186ca7, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: struct-return, varargs
 * STDOUT: 1
 * XFAIL: subject=tcc -- line 1 of the output is `0`, and should be `1`
 */
#include <stdarg.h>
int printf(const char *, ...);
struct S1 { int a; long b; int c; };
struct S1 g1;
struct S1 f1(int a, ...) {
    {
        va_list ap;
        va_start(ap, a);
        printf("%d\n", va_arg(ap, int));
        va_end(ap);
    }
    return g1;
}
int main(void) {
    f1(0, 1);
    return 0;
}
