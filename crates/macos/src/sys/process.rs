//! libproc.h

use std::ffi::{OsStr, c_int};
use std::mem::{self, MaybeUninit};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use computer_use_core::Pid;

use super::private_symbol;
use crate::system::Process;

/// From sys/proc_info.h: the process has a controlling terminal.
const PROC_FLAG_CONTROLT: u32 = 0x80;
const MAX_CHILDREN: usize = 4096;

/// # Safety
/// `T` is the structure that `flavor` fills.
unsafe fn info<T>(pid: c_int, flavor: c_int) -> Option<T> {
    let (mut info, size) = (MaybeUninit::<T>::zeroed(), size_of::<T>() as c_int);
    unsafe {
        (libc::proc_pidinfo(pid, flavor, 0, info.as_mut_ptr().cast(), size) == size)
            .then(|| info.assume_init())
    }
}

pub fn process(pid: Pid) -> Option<Process> {
    let pid = c_int::try_from(pid).ok()?;
    // SAFETY: each flavor goes with its structure. Only the short one is given for another user's process.
    let short: libc::proc_bsdshortinfo = unsafe { info(pid, libc::PROC_PIDT_SHORTBSDINFO) }?;
    let full: Option<libc::proc_bsdinfo> = unsafe { info(pid, libc::PROC_PIDTBSDINFO) };
    let command: Vec<_> =
        short.pbsi_comm.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0).collect();
    Some(Process {
        started: full.map_or(0, |full| full.pbi_start_tvsec * 1_000_000 + full.pbi_start_tvusec),
        command: String::from_utf8_lossy(&command).into_owned(),
        executable: executable(pid),
        // SAFETY: it takes only a number.
        session: unsafe { libc::getsid(pid) }.try_into().ok(),
        has_terminal: short.pbsi_flags & PROC_FLAG_CONTROLT != 0,
        zombie: short.pbsi_status == libc::SZOMB,
    })
}

fn executable(pid: c_int) -> Option<PathBuf> {
    let mut path = [0u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the buffer has the size that is given.
    let length = unsafe { libc::proc_pidpath(pid, path.as_mut_ptr().cast(), path.len() as u32) };
    (length > 0).then(|| OsStr::from_bytes(&path[..length as usize]).into())
}

pub fn children(pid: Pid) -> Vec<Pid> {
    let mut pids: Vec<Pid> = vec![0; MAX_CHILDREN];
    // SAFETY: the size is given in bytes. What comes back is a count of pids.
    let count = unsafe {
        libc::proc_listchildpids(pid as c_int, pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as c_int)
    };
    pids.truncate(count.try_into().unwrap_or(0));
    pids
}

pub fn responsible_pid() -> Option<Pid> {
    type ResponsibleFor = unsafe extern "C" fn(libc::pid_t) -> libc::pid_t;
    let code = private_symbol(c"responsibility_get_pid_responsible_for_pid")?;
    // SAFETY: that is the function's type.
    let responsible_for: ResponsibleFor = unsafe { mem::transmute(code) };
    unsafe { responsible_for(libc::getpid()) }.try_into().ok()
}
