//! On Unix a brain and its children are a process group.

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command},
};

use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};

pub struct ProcessGroup(Pid);

impl ProcessGroup {
    /// In a group of its own the brain does not get the terminal's Ctrl-C, and so does not seem
    /// to crash.
    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        // Even if we are killed outright, the brain goes too.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
        unsafe {
            command.pre_exec(|| Ok(nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?));
        }
        let child = command.process_group(0).spawn()?;
        let group = Pid::from_raw(child.id().cast_signed());
        Ok((child, Self(group)))
    }

    pub fn kill(&mut self) {
        // It fails only if the group is already gone.
        let _ = killpg(self.0, Signal::SIGKILL);
    }

    /// Resident memory that no file backs. That is close to the judge's "unique set size", and
    /// costs microseconds where that costs milliseconds.
    #[cfg(target_os = "linux")]
    pub fn memory_bytes(&self) -> Option<u64> {
        let pids = std::fs::read_dir("/proc")
            .ok()?
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        let members =
            pids.filter(|&pid| nix::unistd::getpgid(Some(Pid::from_raw(pid))) == Ok(self.0));
        let kilobytes = members.filter_map(|pid| {
            let status = procfs::process::Process::new(pid).ok()?.status().ok()?;
            Some(status.rssanon? + status.rssshmem?)
        });
        kilobytes.reduce(|sum, more| sum + more).map(|kilobytes| 1024 * kilobytes)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn memory_bytes(&self) -> Option<u64> {
        None
    }
}
