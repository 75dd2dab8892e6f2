/* NOTE: wrong code: an aggregate copy on a union
 * NOTE: finding b4d2936a197e, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 0
 * XFAIL: subject=chibicc -- line 1 of the output is `1543243112`, and should be `0`
 */
int printf(const char *, ...);
union S1 { int a; };
int main(void) {
    union S1 a = { 0 };
    union S1 b = a;
    printf("%d\n", b.a);
    return 0;
}
