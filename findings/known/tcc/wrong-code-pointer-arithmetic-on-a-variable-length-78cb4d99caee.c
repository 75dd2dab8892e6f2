/* NOTE: wrong code: pointer arithmetic on a variable-length array, a pointer to an array
 * NOTE: finding 78cb4d99caee, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: 0
 * XFAIL: subject=tcc -- line 1 of the output is `-1515870811`, and should be `0`
 */
int printf(const char *, ...);
__attribute__((noinline)) void scribble(void) { volatile char junk[1024]; static int i; for (i = 0; i < 1024; i++) junk[i] = -91; }
void f1(void) {
    int a = 1;
    int b[3][a];
    b[2][0] = 0;
    int (*c)[a] = b;
    c += 2;
    printf("%d\n", (*c)[0]);
}
int main(void) {
    scribble(); f1();
    return 0;
}
