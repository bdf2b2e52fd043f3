/* Text files, and the words and numbers in them, whatever the locale. */
#ifndef FF_FORMATS_TEXT_H
#define FF_FORMATS_TEXT_H

#include <foresim/base.h>
#include <stdbool.h>

#define FF_BLANKS " \t"
#define FF_BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    FF_PATH_SIZE = 8192,
    FF_NUMBER_SIZE = 40
};

typedef struct ff_lines {
    char *next;
    size_t number; /* Of the line last taken. */
} ff_lines;

/* The whole file, with a zero byte after it. The caller frees it. */
foresim_status ff_file_read(const char *path, int max_mebibytes, char **bytes, size_t *size);

/* The file as a string, without a byte-order mark. The caller frees it. */
foresim_status ff_text_read(const char *path, char **text);
foresim_status ff_text_read_up_to(const char *path, int max_mebibytes, char **text);

/* The next line that is not empty, trimmed in place; NULL at the end. */
char *ff_take_line(ff_lines *lines);

/* Add to a string in a buffer of `size` bytes, as much as fits. */
__attribute__((format(printf, 3, 4))) void ff_append(char *text, size_t size, const char *format,
                                                     ...);

/* As strcmp, but blind to the case of ASCII letters. */
int ff_compare_words(const char *a, const char *b);

/* Whether `word`, in any case, is one of `words`, which are in lower case with spaces between. */
bool ff_is_among(const char *word, const char *words);

/* A finite decimal number, with a point or a comma. */
bool ff_parse_number(const char *text, double *number);

/* Spell a finite number with a point, so that it parses to the same bits. Returns `text`. */
const char *ff_format_number(double number, char text[FF_NUMBER_SIZE]);

/* Whether a number's point or comma could as well group thousands, as in 1,234. */
bool ff_may_be_thousands(const char *number);

/* Whether `number` is whole and fits. */
bool ff_to_integer(double number, int32_t *integer);

/* `extension` includes its dot. Case is ignored. */
bool ff_has_extension(const char *path, const char *extension);

#endif
