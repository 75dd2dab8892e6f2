/* NOTE: wrong code: braces around one value on a string
 * NOTE: finding d3bc4c80f4c2, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 97
 * XFAIL: subject=chibicc -- line 1 of the output is `4210708`, and should be `97`
 */
int printf(const char *, ...);
int main(void) {
    int a[1] = { L"a" };
    printf("%d\n", a[0]);
    return 0;
}
