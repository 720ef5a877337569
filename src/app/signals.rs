//! The signals that ask Axiom to stop.

use std::io;

use crate::base::Shutdown;

/// The handlers are in place when this returns, so that an early signal is not fatal.
pub fn watch() -> io::Result<Shutdown> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        // With a handler, which is never removed, a file-size limit is a write error and no death.
        let file_too_large = rustix::process::Signal::XFSZ.as_raw();
        drop(signal(SignalKind::from_raw(file_too_large))?);
        (
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
        )
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::windows::{ctrl_c, ctrl_close};
        (ctrl_c()?, ctrl_close()?)
    };
    let quit = Shutdown::default();
    let signalled = quit.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => signalled.request(),
            _ = terminate.recv() => signalled.request(),
        }
    });
    Ok(quit)
}
