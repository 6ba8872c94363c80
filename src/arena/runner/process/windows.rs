//! On Windows a brain's family is a job object, which the system kills when its handle closes.
//! That also happens if we are killed ourselves.

use std::{
    io,
    os::windows::{
        io::{AsRawHandle, HandleOrNull, OwnedHandle},
        process::CommandExt,
    },
    process::{Child, Command},
};

use win32job::{ExtendedLimitInfo, Job, utils::get_process_memory_info};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_VM_READ,
};

pub struct Family(Option<Job>);

impl Family {
    /// In a group of its own the brain does not get the console's Ctrl-C, and so does not seem
    /// to crash.
    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // A process that has already exited cannot be assigned, and need not be.
        if let Err(error) = job.assign_process(child.as_raw_handle() as isize)
            && child.try_wait()?.is_none()
        {
            child.kill()?;
            return Err(error.into());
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
