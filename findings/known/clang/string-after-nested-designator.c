/* NOTE: wrong code: a nested designator, a value after a designator on a string, at -O0
 * NOTE: finding 390f7b8bb051, in Debian clang version 22.1.8 (1~deb12u1)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: 97
 * XFAIL: subject=clang-8 -- line 1 of the output is `0`, and should be `97`
 * XFAIL: subject=clang-10 -- line 1 of the output is `0`, and should be `97`
 * XFAIL: subject=clang-16 -- line 1 of the output is `0`, and should be `97`
 * XFAIL: subject=clang-23 -- crash: signal 6 (SIGABRT) (EmitArrayConstant)
 * XFAIL: subject=clang-22 -- line 1 of the output is `0`, and should be `97`
 */
int printf(const char *, ...);
int main(void) {
    signed char a[2][1] = { [0][0] = 0, "a" };
    printf("%d\n", a[1][0]);
    return 0;
}
