//! The loopback HTTP server under both simulators.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use jiff::fmt::rfc2822::DateTimePrinter;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::{Clock, Fault, Reply, Request};

/// A demo runs for days, so the log keeps only the latest requests.
const LOGGED_REQUESTS: usize = 2_000;
const LARGEST_BODY: usize = 16 << 20;

/// Serves a synchronous handler on 127.0.0.1, from its own thread, until dropped.
pub struct Server {
    port: u16,
    shared: Arc<Shared>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

type Hook = Box<dyn FnMut(&Request) -> Option<Fault> + Send>;

struct Shared {
    handler: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    clock: Clock,
    latency: Mutex<Duration>,
    hooks: Mutex<Vec<Hook>>,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    latest: VecDeque<Request>,
    count: usize,
}

impl Server {
    /// Listens on a free port. Every reply's `Date` header comes from `clock`.
    pub fn start(
        clock: Clock,
        handler: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> io::Result<Self> {
        Self::start_on(0, clock, handler)
    }

    pub fn start_on(
        port: u16,
        clock: Clock,
        handler: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let shared = Arc::new(Shared {
            handler: Box::new(handler),
            clock,
            latency: Mutex::default(),
            hooks: Mutex::default(),
            log: Mutex::default(),
        });
        let router = Router::new().fallback(answer).with_state(shared.clone());
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new()
            .name("simulator".to_owned())
            .spawn(move || {
                if let Err(error) = serve(listener, router, stopped) {
                    tracing::error!("A simulator stopped: {error}");
                }
            })?;
        Ok(Self {
            port,
            shared,
            running: Some((stop, thread)),
        })
    }

    /// Such as `http://127.0.0.1:4711`.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn clock(&self) -> &Clock {
        &self.shared.clock
    }

    /// Delays every reply. Concurrent requests wait side by side.
    pub fn set_latency(&self, latency: Duration) {
        *self.shared.latency.lock() = latency;
    }

    /// Runs `hook` before each request is handled; it may change the world, and return a fault.
    ///
    /// Hooks run one at a time, in the order added, and must not add or clear hooks.
    pub fn intercept(&self, hook: impl FnMut(&Request) -> Option<Fault> + Send + 'static) {
        self.shared.hooks.lock().push(Box::new(hook));
    }

    /// Answers the next `times` requests that `matches` accepts with `fault`.
    pub fn fail(
        &self,
        mut times: usize,
        fault: Fault,
        matches: impl Fn(&Request) -> bool + Send + 'static,
    ) {
        self.intercept(move |request| {
            (times > 0 && matches(request)).then(|| {
                times -= 1;
                fault.clone()
            })
        });
    }

    /// Removes all that [`Self::intercept`] and [`Self::fail`] added.
    pub fn clear_hooks(&self) {
        self.shared.hooks.lock().clear();
    }

    /// How many requests have ever arrived.
    pub fn request_count(&self) -> usize {
        self.shared.log.lock().count
    }

    /// The requests since the last call, oldest first; at most the latest 2,000.
    pub fn take_requests(&self) -> Vec<Request> {
        self.shared.log.lock().latest.drain(..).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

fn serve(listener: TcpListener, router: Router, stopped: oneshot::Receiver<()>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| {
            let _ = stream.set_nodelay(true);
        });
        tokio::select! {
            result = axum::serve(listener, router) => result,
            _ = stopped => Ok(()),
        }
    });
    // A handler that a test holds up must not hold up the drop.
    runtime.shutdown_background();
    result
}

async fn answer(State(shared): State<Arc<Shared>>, request: axum::extract::Request) -> Response {
    let (head, body) = request.into_parts();
    let Ok(body) = axum::body::to_bytes(body, LARGEST_BODY).await else {
        return StatusCode::BAD_REQUEST.into_response();
    };
    let request = Request::new(head, body);
    shared.log.lock().record(request.clone());
    let latency = *shared.latency.lock();
    if !latency.is_zero() {
        tokio::time::sleep(latency).await;
    }
    match tokio::task::spawn_blocking(move || shared.respond(&request)).await {
        Ok(Some(response)) => response,
        _ => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

impl Shared {
    fn respond(&self, request: &Request) -> Option<Response> {
        let mut fault = None;
        for hook in self.hooks.lock().iter_mut() {
            let injected = hook(request);
            fault = fault.or(injected);
        }
        let substitute = fault.as_ref().and_then(Fault::substitute);
        let reply = substitute.unwrap_or_else(|| (self.handler)(request));
        let date = DateTimePrinter::new().timestamp_to_rfc9110_string(&self.clock.now().into());
        let mut response = Response::builder()
            .status(reply.status)
            .header("Date", date.ok()?);
        for (name, value) in reply.headers {
            response = response.header(name, value);
        }
        let body = match fault {
            Some(fault) => fault.transmit(reply.body),
            None => reply.body.into(),
        };
        response.body(body).ok()
    }
}

impl Log {
    fn record(&mut self, request: Request) {
        if self.latest.len() == LOGGED_REQUESTS {
            self.latest.pop_front();
        }
        self.latest.push_back(request);
        self.count += 1;
    }
}
