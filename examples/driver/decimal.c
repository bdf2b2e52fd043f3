#include "decimal.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Numbers in this range have no exponent, and all that scales them is exact as a double. */
#define SMALLEST 1e-3
#define LARGEST 1e9

/* The least whole number of twelve digits. */
#define TWELVE_DIGITS 1e11

/* Scaling a number to twelve digits moves it by less than a tenth of this. */
#define NEAR_A_TIE 1e-3

static char *write_by_printf(char *text, double number)
{
    return text + snprintf(text, DECIMAL_ROOM, "%.12g", number);
}

/* The last `count` digits of `value`, with zeros in front if it has fewer. */
static char *write_digits(char *text, uint64_t value, int count)
{
    for (int i = count - 1; i >= 0; i--, value /= 10)
        text[i] = (char)('0' + value % 10);
    return text + count;
}

static char *write_whole(char *text, uint64_t value)
{
    int count = 1;
    for (uint64_t power = 10; power <= value; power *= 10)
        count++;
    return write_digits(text, value, count);
}

/* `digits` / `scale`, which is 10^`decimals`, with no zeros at the end of the fraction. */
static char *write_scaled(char *text, uint64_t digits, uint64_t scale, int decimals)
{
    text = write_whole(text, digits / scale);
    uint64_t fraction = digits % scale;
    if (fraction == 0)
        return text;
    for (; fraction % 10000 == 0; fraction /= 10000)
        decimals -= 4;
    for (; fraction % 10 == 0; fraction /= 10)
        decimals--;
    *text = '.';
    return write_digits(text + 1, fraction, decimals);
}

char *write_decimal(char *text, double number)
{
    const double size = fabs(number);
    char *after_sign = text + (signbit(number) != 0);
    *text = '-';
    if (size < LARGEST && size == (double)(int64_t)size)
        return write_whole(after_sign, (uint64_t)(int64_t)size);
    if (!(size >= SMALLEST && size < LARGEST))
        return write_by_printf(text, number);

    int decimals = 3;
    int64_t scale = 1000;
    for (; size * (double)scale < TWELVE_DIGITS; scale *= 10)
        decimals++;
    const double scaled = size * (double)scale;
    const int64_t below = (int64_t)scaled;
    const double rest = scaled - (double)below;
    if (fabs(rest - 0.5) < NEAR_A_TIE)
        return write_by_printf(text, number);
    return write_scaled(after_sign, (uint64_t)below + (rest > 0.5), (uint64_t)scale, decimals);
}

/* Fifteen digits give back a number as it was typed, and seventeen any double. */
char *write_exact_decimal(char *text, double number)
{
    const int length = snprintf(text, DECIMAL_ROOM, "%.15g", number);
    if (strtod(text, NULL) == number)
        return text + length;
    return text + snprintf(text, DECIMAL_ROOM, "%.17g", number);
}
