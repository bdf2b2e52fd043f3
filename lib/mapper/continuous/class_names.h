/* A handle's own copy of the names of its classes. */
#ifndef FS_MAPPER_CONTINUOUS_CLASS_NAMES_H
#define FS_MAPPER_CONTINUOUS_CLASS_NAMES_H

#include "base/object.h"

#include <stdbool.h>

enum {
    FS_NAME_SIZE = 64
};

typedef struct fs_class_names {
    size_t count;
    const char **list;
    char (*text)[FS_NAME_SIZE];
} fs_class_names;

/* Refuse a name that is NULL, empty or too long, is not UTF-8, or holds a control character. */
foresim_status fs_class_names_check(const char *const *names, size_t count);

void fs_class_names_lay_out(fs_class_names *names, fs_arena *arena);
void fs_class_names_copy(const fs_class_names *names, const char *const *from);

/* The first of `names` that matches `name`, or -1. */
int32_t fs_class_names_find(const char *const *names, size_t count, const char *name);

/* Files hold the names as one text, a line for each. It takes at most count FS_NAME_SIZE bytes. */
void fs_class_names_join(const fs_class_names *names, char *text);

/* Copy the line at `*text` to `name`, and move on to the next. False if it is too long. */
bool fs_class_names_next(const char **text, char name[FS_NAME_SIZE]);

#endif
