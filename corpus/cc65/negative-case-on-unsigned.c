/* NOTE: rejects valid code: Range error, for `switch` on unsigned, at -O and -Osir
 * NOTE: finding a23485cf767a, in cl65 V2.18 - Debian 2.19-1
 * REQUIRES: 16-bit-int, 32-bit-long, 16-bit-pointers, unsigned-char, little-endian
 * STDOUT: 000 00000000
 * STDOUT: end
 * XFAIL: subject=cc65 -- rejects-valid: Range error
 */
void dissent_put(int);
static unsigned long sum;
static void mix(unsigned long value) { sum = (sum ^ sum >> 23) * 31 + value; }
static void hex(unsigned long value, int digits, int last) {
    while (digits--) dissent_put("0123456789abcdef"[(int)(value >> digits * 4) & 15]);
    dissent_put(last);
}
static void report(int unit) { hex(unit, 3, ' '); hex(sum, 8, '\n'); sum = 0; }
void f1(void) {
    switch (0U) {
    case -1:;
    }
}
int main(void) {
    f1(); report(0);
    dissent_put('e'); dissent_put('n'); dissent_put('d'); dissent_put('\n');
    return 0;
}
