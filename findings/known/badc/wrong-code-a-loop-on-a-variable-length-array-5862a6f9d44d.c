/* NOTE: wrong code: a loop on a variable-length array, at -O0 and -O
 * NOTE: finding 5862a6f9d44d, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: 000 0000000000000080
 * XFAIL: subject=badc-0.4.7 -- wrong-code: the program ends with signal 11 (SIGSEGV)
 */
int printf(const char *, ...);
static unsigned long sum;
__attribute__((noinline)) static void mix(unsigned long value) { sum = (sum ^ sum >> 23) * 31 + value; }
static void report(int unit) { printf("%03x %016lx\n", unit, sum); sum = 0; }
void f1(void) {
    int a = 0;
    for (; a != 2; a += 1) {
        int b = 1;
        int c[b];
        mix(sizeof(int[b]));
        int d;
    }
}
int main(void) {
    f1(); report(0);
    return 0;
}
