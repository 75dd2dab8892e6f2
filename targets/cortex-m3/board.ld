/* The memory that a program may use. The link fails if code or data do not fit. */
__flash = 0x00000000;
__flash_size = 256K;
__ram = 0x20000000;
__ram_size = 128K;
__stack_size = 32K;

INCLUDE picolibc.ld
