/* NOTE: ABI mismatch: a call on `long double`, an aggregate, at -O2
 * NOTE: finding ee56149b423d, in gcc (Debian 12.2.0-14+deb12u1) 12.2.0
 * UNITS: caller.c checker.c
 * FOREIGN: caller.c
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: int128, floating, long-double, varargs
 * STDOUT: done
 * XFAIL: subject=gcc-9 && level=-O2 -- abi-mismatch: the program ends with signal 11 (SIGSEGV)
 * XFAIL: subject=gcc-11 && level=-O2 -- abi-mismatch: the program ends with signal 11 (SIGSEGV)
 * XFAIL: subject=gcc-13 && level=-O2 -- abi-mismatch: the program ends with signal 11 (SIGSEGV)
 * XFAIL: subject=gcc-14 && level=-O2 -- abi-mismatch: the program ends with signal 11 (SIGSEGV)
 * XFAIL: subject=gcc && level=-O2 -- abi-mismatch: the program ends with signal 11 (SIGSEGV)
 */
int printf(const char *, ...);
union S1 { long double a; __int128 b; };

void f(long p0, ...);
int main(void) {
    static union S1 p1;
    p1.a = 12.5L;
    f(11L, p1);
    printf("done\n");
    return 0;
}
