/* NOTE: crash: Cannot generate code, node 0x55c434df6ad0 op =, for a bit-counting builtin, at -O0 and -O
 * NOTE: finding 106a92e846ea, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-builtin
 * STDOUT: bit-builtin 1
 * XFAIL: subject=pcc -- crash: Cannot generate code, node 0x55bbde8ecad0 op =
 */
int printf(const char *, ...);
static void say(const char *text) { printf("%s", text); }
volatile unsigned probe63x = 2;
static int probe63(void) { return __builtin_popcount(probe63x) + __builtin_parity(probe63x) + __builtin_ctz(probe63x) + __builtin_ffs(probe63x) == 5 && __builtin_clz(probe63x) && __builtin_popcountl(probe63x) + __builtin_parityl(probe63x) + __builtin_ctzl(probe63x) + __builtin_ffsl(probe63x) == 5 && __builtin_clzl(probe63x) && __builtin_popcountll(probe63x) + __builtin_parityll(probe63x) + __builtin_ctzll(probe63x) + __builtin_ffsll(probe63x) == 5 && __builtin_clzll(probe63x); }
int main(void) {
    say(probe63() ? "bit-builtin 1\n" : "bit-builtin 0\n");
    return 0;
}
