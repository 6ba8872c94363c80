//! On Windows a brain and its children are in a job object, which the system kills when its handle closes.
//! That also happens if we are killed ourselves.

use std::{
    io,
    os::windows::{
        io::{AsRawHandle, HandleOrInvalid, HandleOrNull, OwnedHandle},
        process::CommandExt,
    },
    process::{Child, Command},
};

use win32job::{ExtendedLimitInfo, Job, utils::get_process_memory_info};
use windows_sys::Win32::System::{
    Diagnostics::ToolHelp::{
        CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
    },
    Threading::{
        CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenProcess, OpenThread,
        PROCESS_QUERY_INFORMATION, PROCESS_VM_READ, ResumeThread, THREAD_SUSPEND_RESUME,
    },
};

pub struct ProcessGroup(Option<Job>);

impl ProcessGroup {
    /// In a group of its own the brain does not get the console's Ctrl-C, and so does not seem
    /// to crash.
    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        // It runs no code until it is in the job, so no child of its own can stay outside.
        let mut child =
            command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED).spawn()?;
        let joined = job.assign_process(child.as_raw_handle() as isize).map_err(io::Error::from);
        if let Err(error) = joined.and_then(|()| resume(&child)) {
            child.kill()?;
            return Err(error);
        }
        Ok((child, Self(Some(job))))
    }

    pub fn kill(&mut self) {
        self.0 = None;
    }

    /// The peak working sets, as Piskvork measures.
    pub fn memory_bytes(&self) -> Option<u64> {
        let members = self.0.as_ref()?.query_process_id_list().ok()?;
        let peaks = members.into_iter().filter_map(|id| {
            let access = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ;
            // SAFETY: `OpenProcess` takes no pointer, and returns null or a handle that we own.
            let handle =
                unsafe { HandleOrNull::from_raw_handle(OpenProcess(access, 0, id as u32)) };
            let handle = OwnedHandle::try_from(handle).ok()?;
            Some(
                get_process_memory_info(handle.as_raw_handle() as isize).ok()?.peak_working_set_size
                    as u64,
            )
        });
        peaks.reduce(|sum, more| sum + more)
    }
}

/// Starts the thread of a process that was created suspended.
fn resume(child: &Child) -> io::Result<()> {
    let id = first_thread(child)?;
    // SAFETY: `OpenThread` takes no pointer, and returns null or a handle that we own.
    let thread = unsafe { HandleOrNull::from_raw_handle(OpenThread(THREAD_SUSPEND_RESUME, 0, id)) };
    let thread = OwnedHandle::try_from(thread).map_err(|_| io::Error::last_os_error())?;
    // SAFETY: the handle is an open thread's.
    match unsafe { ResumeThread(thread.as_raw_handle()) } {
        u32::MAX => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// The standard library does not hand it out, so it is looked for among all threads.
fn first_thread(child: &Child) -> io::Result<u32> {
    // SAFETY: the call takes no pointer, and returns the invalid handle or one that we own.
    let threads =
        unsafe { HandleOrInvalid::from_raw_handle(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) };
    let threads = OwnedHandle::try_from(threads).map_err(|_| io::Error::last_os_error())?;
    let mut entry =
        THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    let mut read: unsafe extern "system" fn(_, _) -> _ = Thread32First;
    // SAFETY: the handle is an open snapshot's, and `entry` states its own size.
    while unsafe { read(threads.as_raw_handle(), &raw mut entry) } != 0 {
        if entry.th32OwnerProcessID == child.id() {
            return Ok(entry.th32ThreadID);
        }
        read = Thread32Next;
    }
    Err(io::Error::last_os_error())
}
