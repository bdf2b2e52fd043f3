/*
 * What files need from the operating system. Paths are UTF-8. A call that fails returns false or
 * NULL, and sets errno.
 */
#ifndef FS_STORE_DISK_H
#define FS_STORE_DISK_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    FS_MAX_PATH_SIZE = 4096
};

typedef struct fs_disk_entry {
    bool is_regular;
    uint32_t permissions;
    uint64_t size;
} fs_disk_entry;

bool fs_disk_look_up(const char *path, fs_disk_entry *entry);
FILE *fs_disk_open(const char *path);

/* A file that does not exist yet, with the permissions of `like` unless that is NULL. */
FILE *fs_disk_create(const char *path, const fs_disk_entry *like);

bool fs_disk_sync(FILE *file);

/* Replaces `to` in one step. */
bool fs_disk_rename(const char *from, const char *to);
void fs_disk_remove(const char *path);

/* What errno means. */
void fs_disk_explain(char *reason, size_t size);

#endif
