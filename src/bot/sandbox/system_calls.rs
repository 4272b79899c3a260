//! The system calls that an entry may make. What is not listed fails, so a new kernel opens no new door.
//!
//! Landlock does not guard a file's permissions, owner, times or attributes, so no call that changes those is here.

use std::collections::BTreeMap;
use std::ops::Range;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Open files.
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev, SYS_lseek,
    SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_fstat, SYS_fstatfs, SYS_getdents64, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_copy_file_range, SYS_pipe2, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown,
    SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_flock,
    // Paths.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd, SYS_chdir,
    SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_symlinkat, SYS_linkat, SYS_umask,
    // Waiting, and time.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_futex,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_sched_yield, SYS_restart_syscall,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    // Its own processes and threads.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack,
    SYS_setpgid, SYS_setsid,
    // Facts about itself and the machine.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getgroups,
    SYS_getresuid, SYS_getresgid, SYS_getrusage, SYS_getpriority, SYS_getcpu, SYS_getrandom, SYS_uname, SYS_sysinfo,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max,
    // The filter is applied in two parts, and a further one can only take away.
    SYS_seccomp,
];

/// The older forms of those calls, which only x86-64 has.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_HERE: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir, SYS_rmdir, SYS_unlink,
    SYS_rename, SYS_renameat, SYS_symlink, SYS_link, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create,
    SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time, SYS_fork, SYS_vfork, SYS_getpgrp, SYS_getrlimit, SYS_arch_prctl,
];
/// `renameat`, which the libc crate does not name for Arm.
#[cfg(target_arch = "aarch64")]
const ALLOWED_HERE: &[c_long] = &[38];

const SIGNALLING: [c_long; 3] = [SYS_kill, SYS_tkill, SYS_tgkill];
/// A C library tries these recent calls first, and goes back to older ones if it is told that they do not exist.
const RECENT: Range<c_long> = SYS_clone3..512;

/// The condition that argument `index`, cut down to the bits of `mask`, is `value`.
type Condition = (u8, c_int, c_int);
const ALL_BITS: c_int = !0;

/// The calls that are allowed only with some arguments, each with its alternatives.
fn conditional() -> Vec<(c_long, Vec<Condition>)> {
    let one_of = |index, values: &[c_int]| values.iter().map(|&value| (index, ALL_BITS, value)).collect();
    // An older Landlock lets a file that is opened for reading be emptied.
    let opening = |flags| vec![(flags, O_TRUNC, 0), (flags, O_ACCMODE, O_WRONLY), (flags, O_ACCMODE, O_RDWR)];
    vec![
        (SYS_openat, opening(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, opening(1)),
        // No leases, which hold up another's `open`, and no owners, which are sent signals.
        (SYS_fcntl, one_of(1, &[F_GETLK, F_SETLK, F_SETLKW])),
        (SYS_fcntl, one_of(1, &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL])),
        (SYS_ioctl, one_of(1, &[TCGETS, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX].map(|request| request as c_int))),
        // A pair of datagram sockets could also write to any other.
        (SYS_socketpair, vec![(1, 0xf, SOCK_STREAM), (1, 0xf, SOCK_SEQPACKET)]),
        // Shared memory that no file backs would be counted against no limit.
        (SYS_mmap, vec![(3, MAP_SHARED, 0), (3, MAP_ANONYMOUS, 0)]),
        // Each new process is traced, and is the child of its maker.
        (SYS_clone, vec![(0, CLONE_NEWUSER | CLONE_PARENT | CLONE_UNTRACED, 0)]),
        // These two may be about the calling process only.
        (SYS_prlimit64, one_of(0, &[0])),
        (SYS_sched_setaffinity, one_of(0, &[0])),
        (SYS_prctl, one_of(0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_NO_NEW_PRIVS])),
    ]
}

/// Restricts the calling thread.
pub(super) fn restrict(may_signal: bool) -> Result<(), seccompiler::Error> {
    let signalling = SIGNALLING.iter().filter(|_| may_signal);
    let always = ALLOWED.iter().chain(ALLOWED_HERE).chain(signalling);
    let mut allowed: BTreeMap<c_long, Vec<SeccompRule>> = always.map(|&call| (call, Vec::new())).collect();
    for (call, alternatives) in conditional() {
        for (index, mask, value) in alternatives {
            let masked = SeccompCmpOp::MaskedEq((mask as u32).into());
            let condition = SeccompCondition::new(index, SeccompCmpArgLen::Dword, masked, (value as u32).into())?;
            allowed.entry(call).or_default().push(SeccompRule::new(vec![condition])?);
        }
    }
    let unknown = RECENT.filter(|call| !allowed.contains_key(call)).map(|call| (call, Vec::new())).collect();

    // Where both filters give an error, that of the later one counts.
    apply(allowed, SeccompAction::Allow, SeccompAction::Errno(EPERM as u32))?;
    apply(unknown, SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow)
}

fn apply(
    calls: BTreeMap<c_long, Vec<SeccompRule>>,
    for_these: SeccompAction,
    for_others: SeccompAction,
) -> Result<(), seccompiler::Error> {
    let filter = SeccompFilter::new(calls, for_others, for_these, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
