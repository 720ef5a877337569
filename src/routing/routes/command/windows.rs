//! Ties a program and its children to Axiom's life, on Windows.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};
use std::sync::Arc;

use process_wrap::std::{ChildWrapper, CommandWrap, CommandWrapper, CreationFlags, JobObject};
use win32job::{ExtendedLimitInfo, Job};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// A job whose processes the system ends when its last handle closes, as it does in a crash.
#[derive(Debug, Clone)]
pub(super) struct Tether(Arc<Job>);

/// Starts it in a job of its own, so that killing it ends its children too.
pub(super) fn spawn(command: Command) -> io::Result<(Box<dyn ChildWrapper>, Tether)> {
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
    let tether = Tether(Arc::new(job.map_err(io::Error::other)?));
    let mut flags = CreationFlags(Default::default());
    flags.0.0 = CREATE_NO_WINDOW;
    let mut command = CommandWrap::from(command);
    command.wrap(flags).wrap(tether.clone()).wrap(JobObject);
    Ok((command.spawn()?, tether))
}

impl Tether {
    /// The run is over. What a program leaves running on purpose may stay.
    pub fn release(self) {
        let no_limit = ExtendedLimitInfo::new();
        self.0.set_extended_limit_info(&no_limit).ok();
    }
}

impl CommandWrapper for Tether {
    /// The program is still suspended, so it has no child yet.
    fn post_spawn(
        &mut self,
        _command: &mut Command,
        child: &mut Child,
        _core: &CommandWrap,
    ) -> io::Result<()> {
        if let Err(error) = self.0.assign_process(child.as_raw_handle() as isize) {
            tracing::warn!("a command would outlive a crash: {error}");
        }
        Ok(())
    }
}
