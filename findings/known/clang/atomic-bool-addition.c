/* NOTE: wrong code: compound assignment on `_Bool`, `_Atomic`, at every level
 * NOTE: finding c351af566a8c, in clang version 16.0.1
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool, atomic
 * STDOUT: 1
 * XFAIL: subject=clang-8 -- line 1 of the output is `0`, and should be `1`
 * XFAIL: subject=clang-10 -- line 1 of the output is `0`, and should be `1`
 * XFAIL: subject=clang-16 -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    _Atomic _Bool a = 1;
    a += 1;
    printf("%d\n", a);
    return 0;
}
