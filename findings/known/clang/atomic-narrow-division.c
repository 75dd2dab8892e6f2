/* NOTE: wrong code: compound assignment on `_Atomic`, a narrow integer, at every level
 * NOTE: finding b83b5b5534c1, in clang version 23.1.3
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: atomic
 * STDOUT: 0
 * XFAIL: subject=clang-8 -- line 1 of the output is `127`, and should be `0`
 * XFAIL: subject=clang-10 -- line 1 of the output is `127`, and should be `0`
 * XFAIL: subject=clang-16 -- line 1 of the output is `127`, and should be `0`
 * XFAIL: subject=clang-23 -- line 1 of the output is `127`, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    _Atomic signed char a = -1;
    a /= 2;
    printf("%d\n", a);
    return 0;
}
