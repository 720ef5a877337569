//! An instance's life: open the folder, serve until told to stop, and close it again.

use std::net::{Ipv4Addr, TcpListener};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io, thread};

use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use tokio::runtime::Runtime;

use super::{FolderLock, Instance, InstanceFile, identity, random_token, restore};
use crate::api;
use crate::base::Shutdown;
use crate::base::allocator::release_freed_memory;
use crate::service::Service;
use crate::store::check_store;

/// How long requests, and then polls and deliveries, get to finish. The store survives being cut off.
const GRACE: Duration = Duration::from_millis(1500);

pub struct Options {
    pub port: Option<u16>,
    pub is_demo: bool,
}

/// Runs an instance until a signal or a request stops it. `on_ready` is called once it listens.
pub fn run(
    lock: &FolderLock,
    options: &Options,
    on_ready: impl FnOnce(&Instance) -> Result<()>,
) -> Result<()> {
    let runtime = new_runtime()?;
    let quit = {
        let _context = runtime.enter();
        watch_signals().context("cannot watch for signals")?
    };
    // The listener outlives a restart, during which requests wait instead of failing.
    let (listener, token) = identity::listen(lock.data_dir(), options.port)?;
    let mut on_ready = Some(on_ready);
    let outcome = loop {
        let instance = Instance::new(url_of(&listener)?, token.clone(), options.is_demo);
        let session = Session::open(lock, instance)?;
        // After a restore, the demo shows whatever the backup holds.
        if options.is_demo && on_ready.is_some() {
            session.instance.sample_data.load(&session.service)?;
        }
        lock.announce(&InstanceFile {
            url: session.instance.url.clone(),
            token: token.clone(),
            pid: std::process::id(),
        })?;
        tracing::info!(
            version = env!("CARGO_PKG_VERSION"),
            url = session.instance.url,
            "started"
        );
        if let Some(on_ready) = on_ready.take() {
            on_ready(&session.instance)?;
        }

        let serving = runtime.spawn(session.serve(listener.try_clone()?));
        let failure = runtime.block_on(async {
            tokio::select! {
                () = quit.requested() => None,
                () = session.service.shutdown.requested() => None,
                Err(error) = session.begin_work() => Some(error),
            }
        });
        session.service.shutdown.request();
        let restarts = session.instance.is_restart_wanted() && !quit.is_requested();
        if !restarts {
            lock.withdraw();
        }
        let served = runtime.block_on(serving);
        session.close();
        if !restarts {
            break failure.map_or_else(|| Ok(served??), Err);
        }
    };
    tracing::info!("stopped");
    runtime.shutdown_background();
    outcome
}

/// The API on a private port, for one command while no instance runs. It polls and routes nothing
/// by itself.
pub struct OneOffServer {
    running: Option<(Runtime, Session)>,
    pub url: String,
    pub token: String,
    _lock: FolderLock,
}

impl OneOffServer {
    pub fn start(lock: FolderLock) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let (url, token) = (url_of(&listener)?, random_token()?);
        let session = Session::open(&lock, Instance::new(url.clone(), token.clone(), false))?;
        session.service.store.check()?;
        let runtime = new_runtime()?;
        runtime.spawn(session.serve(listener));
        Ok(Self {
            running: Some((runtime, session)),
            url,
            token,
            _lock: lock,
        })
    }
}

impl Drop for OneOffServer {
    fn drop(&mut self) {
        if let Some((runtime, session)) = self.running.take() {
            session.service.shutdown.request();
            runtime.shutdown_timeout(GRACE);
            session.close();
        }
    }
}

/// One opening of the store.
struct Session {
    service: Arc<Service>,
    instance: Arc<Instance>,
}

impl Session {
    fn open(lock: &FolderLock, instance: Instance) -> Result<Self> {
        let data_dir = lock.data_dir();
        let _ = fs::remove_dir_all(data_dir.scratch_dir());
        restore::finish(lock)?;
        let open = || {
            let service = Service::open(data_dir.clone(), &|progress| {
                tracing::info!("upgrading the store: {progress:?}")
            })?;
            if let Err(error) = instance.sample_data.resume(&service) {
                tracing::warn!("{error:#}");
            }
            anyhow::Ok(service)
        };
        // A large store is read before it is checked, and redb may panic on a damaged page.
        let service = panic::catch_unwind(AssertUnwindSafe(open)).unwrap_or_else(|cause| {
            check_store(&data_dir.store_path())?;
            panic::resume_unwind(cause)
        })?;
        Ok(Self {
            service,
            instance: Arc::new(instance),
        })
    }

    /// Begins to poll, route and purge, once every page of the store has been checked.
    async fn begin_work(&self) -> Result<()> {
        let store = self.service.store.clone();
        tokio::task::spawn_blocking(move || store.check()).await??;
        release_freed_memory();
        self.service.start()?;
        Ok(self.service.clone().keep_applying_retention()?)
    }

    /// Answers requests until the app's shutdown.
    fn serve(&self, listener: TcpListener) -> impl Future<Output = io::Result<()>> + use<> {
        let router = api::router(self.service.clone(), self.instance.clone());
        let shutdown = self.service.shutdown.clone();
        async move {
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|connection| {
                let _ = connection.set_nodelay(true);
            });
            let signal = shutdown.clone();
            let server = axum::serve(listener, router)
                .with_graceful_shutdown(async move { signal.requested().await });
            tokio::select! {
                served = server => served,
                () = async { shutdown.requested().await; tokio::time::sleep(GRACE).await } => Ok(()),
            }
        }
    }

    /// A poll that hangs in a call is left behind rather than waited for.
    fn close(self) {
        let (done, stopped) = std::sync::mpsc::channel();
        thread::spawn(move || {
            self.service.stop();
            self.instance.sample_data.stop();
            drop(self);
            let _ = done.send(());
        });
        if stopped.recv_timeout(GRACE * 2).is_err() {
            tracing::info!("left work unfinished; it is taken up at the next start");
        }
    }
}

fn url_of(listener: &TcpListener) -> io::Result<String> {
    Ok(format!("http://{}", listener.local_addr()?))
}

fn new_runtime() -> io::Result<Runtime> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(2).enable_all().build()
}

/// The handlers are in place when this returns, so that an early signal is not fatal.
fn watch_signals() -> io::Result<Shutdown> {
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
