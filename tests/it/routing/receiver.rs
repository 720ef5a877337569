//! A webhook's receiver on loopback.

use std::sync::Arc;

use axiom::internals::simulator::{Clock, Reply, Request, Server};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::text;
use crate::support::eventually;

pub struct Receiver {
    server: Server,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Receiver {
    pub fn accepting() -> Self {
        Self::answering(|_| Reply::empty(204))
    }

    pub fn answering(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::on_port(0, answer)
    }

    pub fn on_port(port: u16, answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        let server = Server::start_on(port, Clock::default(), move |request| {
            log.lock().push(request.clone());
            answer(request)
        });
        Self {
            server: server.unwrap(),
            requests,
        }
    }

    /// Refuses with a 503 that asks for an hour's wait, until the switch is turned on.
    pub fn switched() -> (Self, Arc<Mutex<bool>>) {
        let switch = Arc::new(Mutex::new(false));
        let is_on = Arc::clone(&switch);
        let answer = move |_: &Request| {
            if *is_on.lock() {
                Reply::empty(204)
            } else {
                busy()
            }
        };
        (Self::answering(answer), switch)
    }

    /// Answers nothing until the sender is dropped.
    pub fn hanging() -> (Self, crossbeam_channel::Sender<()>) {
        let (release, released) = crossbeam_channel::bounded(0);
        let receiver = Self::answering(move |_| {
            released.recv().ok();
            Reply::empty(204)
        });
        (receiver, release)
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn route(&self) -> Value {
        json!({"type": "webhook", "url": self.url()})
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().clone()
    }

    /// All requests, once there are at least `count`.
    #[track_caller]
    pub fn wait_for(&self, count: usize) -> Vec<Request> {
        eventually("requests", || {
            Some(self.requests()).filter(|it| it.len() >= count)
        })
    }

    /// The `sourceEventId` in each request.
    pub fn names(&self) -> Vec<String> {
        self.requests().iter().map(name).collect()
    }
}

/// The long wait leaves each further attempt to the test.
pub fn busy() -> Reply {
    Reply::empty(503).with_header("Retry-After", 3600)
}

pub fn body(request: &Request) -> Value {
    serde_json::from_slice(&request.body).unwrap()
}

pub fn name(request: &Request) -> String {
    text(&body(request)["sourceEventId"]).to_owned()
}
