//! A program, together with every process that it starts. Unix calls this a process group, and
//! Windows calls it a job.

use std::io;
use std::process::{Command, ExitStatus};

#[cfg(unix)]
pub struct Group(std::process::Child);

#[cfg(unix)]
impl Group {
    /// A program that has just been copied can be busy for a moment, if another thread starts a
    /// process while the copy is open.
    pub fn start(mut command: Command) -> io::Result<Group> {
        const TRIES: usize = 100;
        const BETWEEN_TRIES: std::time::Duration = std::time::Duration::from_millis(2);
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        for _ in 1..TRIES {
            match command.spawn() {
                Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                    std::thread::sleep(BETWEEN_TRIES)
                }
                result => return result.map(Group),
            }
        }
        command.spawn().map(Group)
    }

    /// How the first program has ended, or `None` while it runs.
    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }

    pub fn end(mut self) -> io::Result<()> {
        use rustix::process::{Pid, Signal, kill_process_group};
        // This fails only if no process of the group is left.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        // The program may have moved to another group.
        let _ = self.0.kill();
        self.0.wait().map(drop)
    }
}

#[cfg(windows)]
pub struct Group(Box<dyn process_wrap::std::ChildWrapper>);

#[cfg(windows)]
impl Group {
    pub fn start(command: Command) -> io::Result<Group> {
        use process_wrap::std::{CommandWrap, JobObject};
        CommandWrap::from(command)
            .wrap(JobObject)
            .spawn()
            .map(Group)
    }

    /// How the first program has ended, or `None` while it runs.
    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }

    /// This waits until all have ended, because Windows cannot remove a folder that is in use.
    pub fn end(mut self) -> io::Result<()> {
        self.0.kill()
    }
}
