/* NOTE: wrong code: an enum
 * NOTE: finding 74e7b580119d, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: enum
 * STDOUT: 000 ffffffffffffffff
 * XFAIL: subject=chibicc -- line 1 of the output is `000 00000000ffffffff`, and should be `000 ffffffffffffffff`
 */
int printf(const char *, ...);
static unsigned long sum;
static void mix(unsigned long value) { sum = (sum ^ sum >> 23) * 31 + value; }
static void report(int unit) { printf("%03x %016lx\n", unit, sum); sum = 0; }
enum E1 { E1a = -1 };
void f1(void) {
    enum E1 a = -1;
    mix(a + 0);
}
int main(void) {
    f1(); report(0);
    return 0;
}
