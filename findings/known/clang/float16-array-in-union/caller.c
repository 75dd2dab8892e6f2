/* NOTE: wrong code: the last element of a union of `_Float16` and `float` is not passed
 * UNITS: caller.c checker.c
 * REQUIRES: float16
 * STDOUT: done
 * XFAIL: family=clang -- p0.a[2] arrives as 0
 */
int printf(const char *, ...);
union S1 { _Float16 a[3]; float b; };

void f(union S1 p0);
int main(void) {
    static union S1 p0;
    p0.a[0] = (_Float16)11.5;
    p0.a[1] = (_Float16)12.5;
    p0.a[2] = (_Float16)13.5;
    f(p0);
    printf("done\n");
    return 0;
}
