//! Processes.

use computer_use_core::Pid;
use windows::Win32::Foundation::{E_ACCESSDENIED, FILETIME, HANDLE, STILL_ACTIVE};
use windows::Win32::Security::*;
use windows::Win32::System::Diagnostics::ToolHelp::*;
use windows::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows::Win32::System::Threading::*;
use windows::core::{Owned, PWSTR, s, w};

use super::string;
use crate::system::{Process, ProcessEntry};

pub fn process(pid: Pid) -> Option<Process> {
    let mut path = vec![0; 32_768];
    let (mut path_length, mut code) = (path.len() as u32, 0);
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: each buffer goes with its length, and `Owned` closes the handle.
    unsafe {
        let process = match OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, pid) {
            Ok(process) => Owned::new(process),
            Err(error) => return (error.code() == E_ACCESSDENIED).then(Process::default),
        };
        GetExitCodeProcess(*process, &mut code).ok().filter(|()| code == STILL_ACTIVE.0 as u32)?;
        _ = GetProcessTimes(*process, &mut created, &mut exited, &mut kernel, &mut user);
        let named = QueryFullProcessImageNameW(
            *process,
            PROCESS_NAME_WIN32,
            PWSTR(path.as_mut_ptr()),
            &mut path_length,
        );
        Some(Process {
            started: u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime),
            executable: named.is_ok().then(|| string(&path)),
            model_id: model_id(*process),
            integrity: integrity(*process),
        })
    }
}

/// The function is looked up while running, because Wine lacks it.
fn model_id(process: HANDLE) -> Option<String> {
    type Get = unsafe extern "system" fn(HANDLE, *mut u32, *mut u16) -> i32;
    let mut id = [0; 256];
    let mut length = id.len() as u32;
    // SAFETY: that is the function's type in appmodel.h, and the buffer goes with its length.
    let status = unsafe {
        let found =
            GetProcAddress(GetModuleHandleW(w!("kernel32.dll")).ok()?, s!("GetApplicationUserModelId"))?;
        std::mem::transmute::<unsafe extern "system" fn() -> isize, Get>(found)(
            process,
            &mut length,
            id.as_mut_ptr(),
        )
    };
    (status == 0).then(|| string(&id))
}

fn integrity(process: HANDLE) -> Option<u32> {
    // Room for the label and the longest SID, aligned for the pointer in it.
    let (mut token, mut label, mut size) = (Owned::<HANDLE>::default(), [0u64; 16], 0);
    let (room, label) = (size_of_val(&label) as u32, label.as_mut_ptr());
    // SAFETY: the SID points into the label, and its last subauthority is the level.
    unsafe {
        OpenProcessToken(process, TOKEN_QUERY, &mut *token).ok()?;
        GetTokenInformation(*token, TokenIntegrityLevel, Some(label.cast()), room, &mut size).ok()?;
        let sid = (*label.cast::<TOKEN_MANDATORY_LABEL>()).Label.Sid;
        Some(*GetSidSubAuthority(sid, (*GetSidSubAuthorityCount(sid)).checked_sub(1)?.into()))
    }
}

pub fn processes() -> Vec<ProcessEntry> {
    let mut entry = PROCESSENTRY32W { dwSize: size_of::<PROCESSENTRY32W>() as u32, ..Default::default() };
    let mut all = Vec::new();
    // SAFETY: `entry` says how long it is, and `Owned` closes the handle.
    unsafe {
        let Ok(snapshot) = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0).map(|handle| Owned::new(handle))
        else {
            return all;
        };
        let mut found = Process32FirstW(*snapshot, &mut entry);
        while found.is_ok() {
            let file = string(&entry.szExeFile);
            all.push(ProcessEntry { pid: entry.th32ProcessID, parent: entry.th32ParentProcessID, file });
            found = Process32NextW(*snapshot, &mut entry);
        }
    }
    all
}
