#include "formats/text.h"

#include "formats/c_locale.h"
#include "formats/report.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DIGITS "0123456789"
#define TYPOGRAPHIC_MINUS "\xe2\x88\x92"

enum {
    MAX_TEXT_MEBIBYTES = 64,
    MAX_NUMBER_LENGTH = 64,
    MAX_EXACT_DIGITS = 15
};

static foresim_status read_into(const char *path, char *bytes, size_t size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return FF_SYSTEM_ERROR("open");
    const size_t read = fread(bytes, 1, size, file);
    (void)fclose(file);
    bytes[size] = '\0';
    return read == size ? FORESIM_OK : FF_FAIL(FORESIM_ERROR_IO, "could not be read to its end");
}

foresim_status ff_file_read(const char *path, int max_mebibytes, char **bytes, size_t *size)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return FF_SYSTEM_ERROR("open");
    if (!S_ISREG(facts.st_mode))
        return FF_FAIL(FORESIM_ERROR_IO, "is a folder, a pipe or a device, expected a file");
    if (facts.st_size > (off_t)max_mebibytes << 20)
        return FF_MALFORMED("has %lld bytes; the limit is %d MiB", (long long)facts.st_size,
                            max_mebibytes);

    *size = (size_t)facts.st_size;
    *bytes = malloc(*size + 1);
    const foresim_status status = *bytes ? read_into(path, *bytes, *size) : FF_OUT_OF_MEMORY();
    if (status != FORESIM_OK)
        free(*bytes);
    return status;
}

foresim_status ff_text_read(const char *path, char **text)
{
    return ff_text_read_up_to(path, MAX_TEXT_MEBIBYTES, text);
}

foresim_status ff_text_read_up_to(const char *path, int max_mebibytes, char **text)
{
    size_t size;
    FF_TRY(ff_file_read(path, max_mebibytes, text, &size));
    if (strlen(*text) != size) {
        free(*text);
        return FF_MALFORMED("is binary or UTF-16, expected text saved as UTF-8");
    }
    const size_t mark = strlen(FF_BYTE_ORDER_MARK);
    if (strncmp(*text, FF_BYTE_ORDER_MARK, mark) == 0)
        memmove(*text, *text + mark, size + 1 - mark);
    return FORESIM_OK;
}

char *ff_take_line(ff_lines *lines)
{
    while (*lines->next) {
        char *line = lines->next + strspn(lines->next, FF_BLANKS);
        char *end = line + strcspn(line, "\r\n");
        lines->next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        lines->number++;
        while (end > line && strchr(FF_BLANKS, end[-1]))
            end--;
        *end = '\0';
        if (*line)
            return line;
    }
    return NULL;
}

void ff_append(char *text, size_t size, const char *format, ...)
{
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

static int folded(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter | 0x20 : (unsigned char)letter;
}

int ff_compare_words(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return folded(*a) - folded(*b);
}

bool ff_is_among(const char *word, const char *words)
{
    while (*words) {
        size_t i = 0;
        while (word[i] && word[i] != ' ' && folded(word[i]) == words[i])
            i++;
        if (!word[i] && (words[i] == ' ' || !words[i]))
            return true;
        words += strcspn(words, " ");
        words += *words == ' ';
    }
    return false;
}

/*
 * Most numbers are a few digits with no exponent. Their digits and their power of ten are both
 * exact as doubles, so one division gives the same bits as strtod, in a tenth of the time.
 */
static bool parse_short_number(const char *text, double *number)
{
    const bool is_negative = *text == '-';
    int64_t digits = 0;
    int64_t divisor = 1;
    int count = 0;
    bool has_mark = false;
    for (const char *c = text + is_negative; *c; c++) {
        if (*c >= '0' && *c <= '9' && count++ < MAX_EXACT_DIGITS) {
            digits = 10 * digits + (*c - '0');
            divisor *= has_mark ? 10 : 1;
        } else if ((*c == '.' || *c == ',') && !has_mark) {
            has_mark = true;
        } else {
            return false;
        }
    }
    if (count > 0)
        *number = (is_negative ? -(double)digits : (double)digits) / (double)divisor;
    return count > 0;
}

bool ff_parse_number(const char *text, double *number)
{
    if (parse_short_number(text, number))
        return true;
    double sign = 1;
    if (strncmp(text, TYPOGRAPHIC_MINUS, strlen(TYPOGRAPHIC_MINUS)) == 0) {
        text += strlen(TYPOGRAPHIC_MINUS);
        sign = -1;
    }
    const size_t length = strlen(text);
    if (length == 0 || length > MAX_NUMBER_LENGTH || strspn(text, DIGITS "+-eE.,") != length)
        return false;

    char pointed[MAX_NUMBER_LENGTH + 1];
    memcpy(pointed, text, length + 1);
    char *comma = strchr(pointed, ',');
    if (comma)
        *comma = '.';
    char *end;
    const ff_locale host = ff_locale_leave();
    *number = sign * strtod(pointed, &end);
    ff_locale_return(host);
    return *end == '\0' && isfinite(*number);
}

const char *ff_format_number(double number, char text[FF_NUMBER_SIZE])
{
    char shortest[FF_NUMBER_SIZE];
    const ff_locale host = ff_locale_leave();
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(shortest, sizeof shortest, "%.*g", digits, number);
        if (strtod(shortest, NULL) == number)
            break;
    }
    ff_locale_return(host);
    /* The point is always there: to YAML 1.1 readers, 1e-06 is a word. */
    const int whole = (int)strspn(shortest, "-" DIGITS);
    (void)snprintf(text, FF_NUMBER_SIZE, "%.*s%s%s", whole, shortest,
                   shortest[whole] == '.' ? "" : ".0", shortest + whole);
    return text;
}

bool ff_may_be_thousands(const char *number)
{
    const char *digits = number + strcspn(number, DIGITS ".,");
    const size_t whole = strspn(digits, DIGITS);
    if (whole < 1 || whole > 3 || *digits == '0' || (digits[whole] != '.' && digits[whole] != ','))
        return false;
    const char *group = digits + whole + 1;
    return strspn(group, DIGITS) == 3 && group[3] == '\0';
}

bool ff_to_integer(double number, int32_t *integer)
{
    if (number != round(number) || fabs(number) > INT32_MAX)
        return false;
    *integer = (int32_t)number;
    return true;
}

bool ff_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && ff_compare_words(dot, extension) == 0;
}
