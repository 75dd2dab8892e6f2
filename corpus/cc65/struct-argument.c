/* NOTE: wrong code: an aggregate argument, at -O and -Osir
 * NOTE: finding b60110519cfa, in cl65 V2.18 - Debian 2.19-1
 * REQUIRES: 16-bit-int, 32-bit-long, 16-bit-pointers, unsigned-char, little-endian
 * REQUIRES: struct-argument
 * STDOUT: struct-argument 1
 * XFAIL: subject=cc65 -- line 1 of the output is `struct-argument 0`, and should be `struct-argument 1`
 */
void dissent_put(int);
static void say(const char *text) { while (*text) dissent_put(*text++); }
struct probe33s { int a[3]; } probe33x;
static int probe33f(struct probe33s s) { return s.a[2]; }
static int probe33(void) { probe33x.a[2] = 1; return probe33f(probe33x); }
int main(void) {
    say(probe33() ? "struct-argument 1\n" : "struct-argument 0\n");
    return 0;
}
