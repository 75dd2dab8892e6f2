/* Built at each level, to see which levels give different code. It is never run. */
int first[64], second[64], third[64];
volatile int knob;

static int weigh(int value, int scale) {
    int step, sum = 0;
    for (step = 0; step < 6; step++)
        sum += (value >> step) * scale / 7;
    return sum;
}

void blend(int *out, const int *in, int count, int mode) {
    int at;
    for (at = 0; at < count; at++) {
        if (mode)
            out[at] = in[at] + second[at & 63];
        else
            out[at] = in[at] * 3 - out[at];
    }
}

int depth(int n) {
    return n < 2 ? n : depth(n - 1) + depth(n - 2);
}

int main(void) {
    int at, total = 2 * 3 + 0;
    for (at = 0; at < 64; at++)
        third[at] = first[at] + weigh(at, knob);
    blend(first, third, knob, knob);
    if (0)
        total = depth(3);
    return total * 8 + weigh(knob, 3) + depth(knob);
}
