/* Numbers as text, many times quicker than by printf. A list of paths has millions of them. */
#ifndef DRIVER_DECIMAL_H
#define DRIVER_DECIMAL_H

enum {
    DECIMAL_ROOM = 25 /* Bytes that a number may take. */
};

/* Write what "%.12g" would, with no zero byte after it, and return the end. */
char *write_decimal(char *text, double number);

/* Likewise, but slowly, and with digits enough to read back as the same double. */
char *write_exact_decimal(char *text, double number);

#endif
