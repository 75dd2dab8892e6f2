/* NOTE: wrong code: `-` on unsigned, a narrow integer, `char`, at -O and -Osir
 * NOTE: finding e6d1350ac79a, in cl65 V2.18 - Debian 2.19-1
 * REQUIRES: 16-bit-int, 32-bit-long, 16-bit-pointers, unsigned-char, little-endian
 * STDOUT: 000 ffffffff
 * STDOUT: end
 * XFAIL: subject=cc65 -- line 1 of the output is `000 0000ffff`, and should be `000 ffffffff`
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
    unsigned char a = 1;
    mix(0 - a);
}
int main(void) {
    f1(); report(0);
    dissent_put('e'); dissent_put('n'); dissent_put('d'); dissent_put('\n');
    return 0;
}
