/*
 * FS_ASSERT states what the library's own code keeps true, whatever the host passes in. It is live
 * in builds with the tests, and absent from a release, which never aborts.
 */
#ifndef FS_BASE_INVARIANT_H
#define FS_BASE_INVARIANT_H

#ifdef FS_CHECK_INVARIANTS
#undef NDEBUG
#include <assert.h>
#define FS_ASSERT(condition) assert(condition)
#else
/* Not evaluated, but still compiled, so that what it names counts as used. */
#define FS_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
