/* NOTE: rejects valid code: passing '_Atomic(int)' to parameter of incompatible type 'unsigned long', at every level
 * NOTE: finding 33303ce91d21, in clang version 10.0.0
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: atomic
 * STDOUT: 000 0000000000000000
 * XFAIL: subject=clang-8 -- rejects-valid: passing '_Atomic(int)' to parameter of incompatible type 'unsigned long'
 * XFAIL: subject=clang-10 -- rejects-valid: passing '_Atomic(int)' to parameter of incompatible type 'unsigned long'
 */
int printf(const char *, ...);
static unsigned long sum;
__attribute__((noinline)) static void mix(unsigned long value) { sum = (sum ^ sum >> 23) * 31 + value; }
static void report(int unit) { printf("%03x %016lx\n", unit, sum); sum = 0; }
void f1(void) {
    _Atomic int a;
    mix(a = 0);
}
int main(void) {
    f1(); report(0);
    return 0;
}
