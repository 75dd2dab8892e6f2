/* NOTE: wrong code: a designator range
 * NOTE: finding b9419f886a8d, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator, designator-range
 * STDOUT: ""
 * XFAIL: subject=tcc -- wrong-code: the program ends with signal 11 (SIGSEGV)
 */
void f1(void) {
    int a[2][1] = { [0 ... 1] = { 0 } };
}
int main(void) {
    f1();
    return 0;
}
