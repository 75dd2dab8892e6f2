/* NOTE: crash: major internal compiler error, for a variadic function on `long double`, at -O0 and -O
 * NOTE: finding 4431e7be5540, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double, varargs
 * STDOUT: ""
 * XFAIL: subject=pcc -- crash: major internal compiler error
 */
#include <stdarg.h>
struct S1 { long double a; };
void f1(int a, ...) {
    {
        va_list ap;
        va_start(ap, a);
        va_arg(ap, struct S1);
        va_end(ap);
    }
}
int main(void) {
    return 0;
}
