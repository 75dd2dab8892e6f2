#include <stdarg.h>
int printf(const char *, ...);
union S1 { long double a; __int128 b; };

void f(long p0, ...) {
    va_list list;
    union S1 p1;
    va_start(list, p0);
    p1 = va_arg(list, union S1);
    va_end(list);
    if (p1.a != 12.5L) printf("f: p1.a: expected 12.5L, got %.3f\n", (double)p1.a);
}
