#include "geometry/frame.h"

#include "base/status.h"

foresim_status fs_check_points(const char *name, const double *points, size_t length)
{
    if (!points)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", name);
    if (length % 2 != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s has length %zu, expected pairs of x and y", name,
                       length);
    for (size_t i = 0; i < length; i++)
        if (!isfinite(points[i]))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s[%zu] is %s", name, i,
                           isnan(points[i]) ? "NaN" : "infinite");
    return FORESIM_OK;
}
