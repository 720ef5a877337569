//! A webhook's other end, which refuses some first attempts and keeps all that it accepts.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use axiom::internals::simulator::{Clock, Reply, Server};
use parking_lot::Mutex;
use serde_json::Value;

const REFUSE_EVERY: usize = 20;

pub struct Receiver {
    server: Server,
    record: Arc<Mutex<Record>>,
}

#[derive(Default)]
struct Record {
    attempted: HashSet<String>,
    accepted: Vec<Value>,
    refusals: usize,
}

impl Receiver {
    pub fn start() -> io::Result<Self> {
        let record = Arc::new(Mutex::new(Record::default()));
        let shared = Arc::clone(&record);
        let server = Server::start(Clock::default(), move |request| {
            let mut record = shared.lock();
            let id = request.header("webhook-id").unwrap_or_default().to_owned();
            if record.attempted.insert(id) && record.attempted.len().is_multiple_of(REFUSE_EVERY) {
                record.refusals += 1;
                return Reply::empty(500);
            }
            let event = serde_json::from_slice(&request.body).unwrap_or_default();
            record.accepted.push(event);
            Reply::empty(204)
        })?;
        Ok(Self { server, record })
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// In the order accepted.
    pub fn events(&self) -> Vec<Value> {
        self.record.lock().accepted.clone()
    }

    pub fn refusals(&self) -> usize {
        self.record.lock().refusals
    }
}
