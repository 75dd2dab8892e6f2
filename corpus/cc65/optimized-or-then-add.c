/* NOTE: wrong code: a bitwise operator; a call, at -O and -Osir
 * NOTE: finding a48cb18a9efa, in cl65 V2.18 - Debian 2.19-1
 * REQUIRES: 16-bit-int, 32-bit-long, 16-bit-pointers, unsigned-char, little-endian
 * STDOUT: 000 00000001
 * STDOUT: end
 * XFAIL: subject=cc65 && (level=-O || level=-Osir) -- line 1 of the output is `000 000000e7`, and should be `000 00000001`
 */
void dissent_put(int);
static unsigned long sum;
static void mix(unsigned long value) { sum = (sum ^ sum >> 23) * 31 + value; }
static void hex(unsigned long value, int digits, int last) {
    while (digits--) dissent_put("0123456789abcdef"[(int)(value >> digits * 4) & 15]);
    dissent_put(last);
}
static void report(int unit) { hex(unit, 3, ' '); hex(sum, 8, '\n'); sum = 0; }
int f1(void) {
    int a = 0;
    int b = 0;
    int c;
    return (1 | b) + a;
}
void f2(void) { mix(f1()); }
int main(void) {
    f2(); report(0);
    dissent_put('e'); dissent_put('n'); dissent_put('d'); dissent_put('\n');
    return 0;
}
