/* NOTE: wrong code: a variadic function on `__int128`, at every level
 * NOTE: finding 722419c8b37c, in clang version 10.0.0
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: int128, varargs
 * STDOUT: 1
 * XFAIL: subject=clang-8 -- line 1 of the output is `0`, and should be `1`
 * XFAIL: subject=clang-10 -- line 1 of the output is `0`, and should be `1`
 * XFAIL: subject=clang-16 -- line 1 of the output is `0`, and should be `1`
 */
#include <stdarg.h>
int printf(const char *, ...);
void f1(int a, ...) {
    {
        va_list ap;
        va_start(ap, a);
        va_arg(ap, int);
        va_arg(ap, int);
        va_arg(ap, int);
        va_arg(ap, int);
        printf("%d\n", va_arg(ap, __int128) == (__int128)0x0);
        va_end(ap);
    }
}
int main(void) {
    f1(0, 0, 0, 0, 0, (__int128)0);
    return 0;
}
