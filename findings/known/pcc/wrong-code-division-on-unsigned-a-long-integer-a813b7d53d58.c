/* NOTE: wrong code: division on unsigned, a long integer; `sizeof`, at -O0 and -O
 * NOTE: finding a813b7d53d58, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 4611686018427387903
 * XFAIL: subject=pcc -- line 1 of the output is `0`, and should be `4611686018427387903`
 */
int printf(const char *, ...);
int main(void) {
    int a = -1;
    printf("%lu\n", a / sizeof(int));
    return 0;
}
