/* All that a freestanding program needs of the simulator. */
#include <unistd.h>

void dissent_put(int byte)
{
    char character = (char)byte;
    write(1, &character, 1);
}
