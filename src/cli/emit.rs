//! `axiom emit`.

use std::cell::RefCell;
use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::value::RawValue;
use ureq::http::Method;

use super::client::{Client, segment};
use super::event_file::{self, Position};
use super::output::{count, plain, say};
use crate::api::MAX_BODY_BYTES;
use crate::app::desktop;
use crate::base::DataDir;
use crate::sources::intake::{MAX_EVENTS, Reception};

const READ_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  axiom emit deploys events.jsonl
  echo '{"$schema": "/axiom/note/1.0.0", "title": "Hello"}' | axiom emit deploys"#)]
pub struct Args {
    /// The id of an intake source
    source: String,
    /// JSON or JSON Lines; - reads standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

pub fn run(args: &Args, data_dir: &DataDir) -> Result<ExitCode> {
    let (name, input) = event_file::open(&args.file)?;
    let sender = RefCell::new(Sender {
        data_dir,
        client: None,
        path: format!("/internal/event-sources/{}/emit", segment(&args.source)),
        name: &name,
        body: Vec::new(),
        positions: Vec::new(),
        tally: Tally::default(),
    });
    let input = SendingBeforeWaiting {
        input,
        sender: &sender,
    };
    let input = BufReader::with_capacity(READ_BYTES, input);
    let read = event_file::read(input, &mut |position, event| match event {
        Ok(json) => sender.borrow_mut().add(position, json),
        Err(error) => {
            sender.borrow_mut().refuse(position, &[error.to_string()]);
            Ok(())
        }
    });
    let mut sender = sender.into_inner();
    let sent = sender.send();
    let tally = sender.tally;
    if !tally.is_empty() {
        say(tally)?;
    }
    (read.and(sent)).with_context(|| format!("cannot send all of {name}"))?;
    ensure!(!tally.is_empty(), "{name} holds no events");
    Ok(ExitCode::from(u8::from(tally.refused > 0)))
}

/// Gathers events into requests.
struct Sender<'a> {
    data_dir: &'a DataDir,
    /// Made for the first request, so that no folder is held while the input is awaited.
    client: Option<Client>,
    path: String,
    name: &'a str,
    /// A JSON array that lacks its end, with a position for each event in it.
    body: Vec<u8>,
    positions: Vec<Position>,
    tally: Tally,
}

impl Sender<'_> {
    fn add(&mut self, position: Position, json: &RawValue) -> io::Result<()> {
        let needed = json.get().len() + "[]".len();
        if needed > MAX_BODY_BYTES {
            self.refuse(position, &["$: is over the limit of 4 MiB".to_owned()]);
            return Ok(());
        }
        if self.positions.len() == MAX_EVENTS || self.body.len() + needed > MAX_BODY_BYTES {
            self.send()?;
        }
        let separator = if self.body.is_empty() { b'[' } else { b',' };
        self.body.push(separator);
        self.body.extend(json.get().as_bytes());
        self.positions.push(position);
        Ok(())
    }

    fn send(&mut self) -> io::Result<()> {
        let positions = std::mem::take(&mut self.positions);
        if positions.is_empty() {
            return Ok(());
        }
        let reception = (self.post()).map_err(|error| io::Error::other(format!("{error:#}")))?;
        self.tally.stored += reception.stored;
        self.tally.repeated += reception.repeated;
        for refused in reception.refused {
            self.refuse(positions[refused.index], &refused.errors);
        }
        for index in reception.differing {
            let warning = "warning: an event with this id was stored before, with other content";
            self.tell(positions[index], warning);
        }
        Ok(())
    }

    fn post(&mut self) -> Result<Reception> {
        let mut body = std::mem::take(&mut self.body);
        body.push(b']');
        let client = match &mut self.client {
            Some(client) => client,
            none => none.insert(Client::connect(self.data_dir)?),
        };
        client.parse(client.send(Method::POST, &self.path, &[], body)?)
    }

    fn refuse(&mut self, position: Position, errors: &[String]) {
        self.tally.refused += 1;
        errors.iter().for_each(|error| self.tell(position, error));
    }

    fn tell(&self, position: Position, message: &str) {
        desktop::tell(plain(&format!("{}: {position}: {message}", self.name)));
    }
}

/// Sends what is gathered before each read, so that events from a slow pipe do not wait for more.
struct SendingBeforeWaiting<'a, 'b, R> {
    input: R,
    sender: &'a RefCell<Sender<'b>>,
}

impl<R: Read> Read for SendingBeforeWaiting<'_, '_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.sender.borrow_mut().send()?;
        self.input.read(buffer)
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    stored: usize,
    repeated: usize,
    refused: usize,
}

impl Tally {
    fn is_empty(self) -> bool {
        self.stored + self.repeated + self.refused == 0
    }
}

/// `Stored 2 events; 1 stored before; 1 refused.`
impl std::fmt::Display for Tally {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Stored {}", count(self.stored as u64, "event"))?;
        for (number, fate) in [(self.repeated, "stored before"), (self.refused, "refused")] {
            if number > 0 {
                write!(formatter, "; {number} {fate}")?;
            }
        }
        formatter.write_str(".")
    }
}
