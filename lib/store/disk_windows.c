/* Windows reads a path of `char` in a legacy code page, so each is widened first. */
#include "store/disk.h"

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

typedef wchar_t wide_path[FS_MAX_PATH_SIZE];

/* Passes `succeeded` on, and on failure turns Windows' error into errno. */
static bool noted(BOOL succeeded)
{
    if (succeeded)
        return true;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        errno = EACCES;
        break;
    case ERROR_NO_UNICODE_TRANSLATION:
        errno = EILSEQ;
        break;
    case ERROR_INSUFFICIENT_BUFFER:
        errno = ENAMETOOLONG;
        break;
    case ERROR_INVALID_NAME:
        errno = EINVAL;
        break;
    default:
        errno = EIO;
    }
    return false;
}

static bool widen(const char *path, wide_path wide)
{
    return noted(
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, FS_MAX_PATH_SIZE));
}

bool fs_disk_look_up(const char *path, fs_disk_entry *entry)
{
    wide_path wide;
    WIN32_FILE_ATTRIBUTE_DATA facts;
    if (!widen(path, wide) || !noted(GetFileAttributesExW(wide, GetFileExInfoStandard, &facts)))
        return false;
    *entry = (fs_disk_entry){
        .is_regular = !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY),
        .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
    };
    return true;
}

FILE *fs_disk_open(const char *path)
{
    wide_path wide;
    return widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

/* A new file takes its permissions from its folder. msvcrt's fopen has no mode "x". */
FILE *fs_disk_create(const char *path, const fs_disk_entry *like)
{
    (void)like;
    wide_path wide;
    if (!widen(path, wide))
        return NULL;
    const int descriptor =
        _wopen(wide, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    if (descriptor < 0)
        return NULL;
    FILE *file = _fdopen(descriptor, "wb");
    if (!file) {
        _close(descriptor);
        _wremove(wide);
    }
    return file;
}

bool fs_disk_sync(FILE *file)
{
    return _commit(_fileno(file)) == 0;
}

bool fs_disk_rename(const char *from, const char *to)
{
    wide_path wide_from;
    wide_path wide_to;
    return widen(from, wide_from) && widen(to, wide_to) &&
           noted(
               MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
}

void fs_disk_remove(const char *path)
{
    wide_path wide;
    if (widen(path, wide))
        _wremove(wide);
}

void fs_disk_explain(char *reason, size_t size)
{
    (void)strerror_s(reason, size, errno);
}
