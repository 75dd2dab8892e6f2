/* NOTE: rejects valid code: Incompatible types, for `?:`; static storage, at -O and -Osir
 * NOTE: finding 15ea237d8dc0, in cl65 V2.18 - Debian 2.19-1
 * REQUIRES: 16-bit-int, 32-bit-long, 16-bit-pointers, unsigned-char, little-endian
 * STDOUT: 000 00000000
 * STDOUT: end
 * XFAIL: subject=cc65 -- rejects-valid: Incompatible types
 */
void dissent_put(int);
static unsigned long sum;
static void mix(unsigned long value) { sum = (sum ^ sum >> 23) * 31 + value; }
static void hex(unsigned long value, int digits, int last) {
    while (digits--) dissent_put("0123456789abcdef"[(int)(value >> digits * 4) & 15]);
    dissent_put(last);
}
static void report(int unit) { hex(unit, 3, ' '); hex(sum, 8, '\n'); sum = 0; }
struct S1 { int a; };
static struct S1 g1;
struct S1 g2;
void f1(void) { 0 ? g2 : g1; }
int main(void) {
    f1(); report(0);
    dissent_put('e'); dissent_put('n'); dissent_put('d'); dissent_put('\n');
    return 0;
}
