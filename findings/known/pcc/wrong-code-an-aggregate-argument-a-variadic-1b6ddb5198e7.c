/* NOTE: wrong code: an aggregate argument, a variadic function, over six arguments on a union, at -O0 and -O
 * NOTE: finding 1b6ddb5198e7, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: struct-argument, varargs
 * STDOUT: 0
 * STDOUT: 0
 * STDOUT: 1
 * XFAIL: subject=pcc -- line 3 of the output is `0`, and should be `1`
 */
#include <stdarg.h>
int printf(const char *, ...);
union S1 { int a; };
void f1(int a, int b, int c, ...) {
    {
        va_list ap;
        va_start(ap, c);
        printf("%d\n", va_arg(ap, int));
        printf("%d\n", va_arg(ap, int));
        va_arg(ap, union S1);
        printf("%d\n", va_arg(ap, int));
        va_end(ap);
    }
}
int main(void) {
    union S1 a = { 0 };
    f1(0, 0, 0, 0, 0, a, 1);
    return 0;
}
