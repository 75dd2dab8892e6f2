/* All that a freestanding program needs of the board. On hardware, write to a UART here. */
#include <semihost.h>

void dissent_put(int byte) { sys_semihost_putc((char)byte, 0); }
