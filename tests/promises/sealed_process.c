#include "sealed_process.h"

#include "watched_heap.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long locks;

/* The linker sends the library's locks here. tests/abi checks that it imports no other kind. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __real_pthread_mutex_lock(pthread_mutex_t *mutex);
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex);

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    locks++;
    return __real_pthread_mutex_lock(mutex);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* From here on, any system call but the last kills the process. */
static bool seal(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL),
    };
    const struct sock_fprog program = {COUNT(rules), rules};
    return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

verdict watch(bool (*work)(void *argument), void *argument)
{
    const pid_t child = fork();
    if (child == 0) {
        process_heap.allocations = locks = 0;
        if (!seal())
            _exit(UNWATCHED);
        const bool worked = work(argument);
        _exit(process_heap.allocations ? ALLOCATED : locks ? LOCKED : worked ? STEADY : FAILED);
    }
    int how;
    EXPECT(waitpid(child, &how, 0) == child);
    EXPECT(WIFEXITED(how) || WTERMSIG(how) == SIGSYS);
    return WIFEXITED(how) ? (verdict)WEXITSTATUS(how) : CALLED_THE_SYSTEM;
}
