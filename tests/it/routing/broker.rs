//! A Kafka broker on loopback that knows ApiVersions 3, Metadata 1 and Produce 3.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::merged;

const PRODUCE: i16 = 0;
const METADATA: i16 = 3;
const API_VERSIONS: i16 = 18;
const UNKNOWN_TOPIC: i16 = 3;
const BATCH_HEADER_BYTES: usize = 61;
pub const PARTITIONS: i32 = 3;

pub struct Broker {
    pub address: String,
    pub state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    pub records: Vec<Record>,
    /// The error codes with which it refuses the next records.
    pub refusals: Vec<i16>,
    /// Takes records, and never confirms them.
    pub hangs: bool,
    pub accepted_connections: usize,
    pub open_connections: usize,
    topics: Vec<String>,
    is_stopped: bool,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub topic: String,
    pub partition: i32,
    pub key: String,
    pub value: Value,
    pub headers: BTreeMap<String, String>,
}

impl Broker {
    pub fn with_topics(topics: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let state = Arc::new(Mutex::new(State {
            topics: topics.iter().map(|it| it.to_string()).collect(),
            ..State::default()
        }));
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            let streams = listener.incoming().flatten();
            for stream in streams.take_while(|_| !shared.lock().is_stopped) {
                let state = Arc::clone(&shared);
                state.lock().accepted_connections += 1;
                state.lock().open_connections += 1;
                thread::spawn(move || {
                    serve(stream, &state).ok();
                    state.lock().open_connections -= 1;
                });
            }
        });
        Self { address, state }
    }

    pub fn route(&self, members: Value) -> Value {
        merged(json!({"type": "kafka", "brokers": [self.address]}), members)
    }

    pub fn records(&self) -> Vec<Record> {
        self.state.lock().records.clone()
    }
}

impl Drop for Broker {
    fn drop(&mut self) {
        self.state.lock().is_stopped = true;
        TcpStream::connect(&self.address).ok();
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let port = stream.local_addr()?.port();
    loop {
        let mut length = [0; 4];
        stream.read_exact(&mut length)?;
        let mut bytes = vec![0; u32::from_be_bytes(length) as usize];
        stream.read_exact(&mut bytes)?;
        let (mut request, mut reply) = (Reader(&bytes), Writer::default());
        let (api, _version) = (request.i16(), request.i16());
        reply.i32(request.i32());
        let _client_id = request.string();
        let mut state = state.lock();
        match api {
            API_VERSIONS => versions(&mut reply),
            METADATA => state.metadata(&mut request, &mut reply, port),
            _ => state.produce(&mut request, &mut reply),
        }
        if !(api == PRODUCE && state.hangs) {
            stream.write_all(&[&(reply.0.len() as u32).to_be_bytes(), &reply.0[..]].concat())?;
        }
    }
}

fn versions(reply: &mut Writer) {
    let known = [(PRODUCE, 3), (METADATA, 1), (API_VERSIONS, 3)];
    reply.i16(0).bytes(&[known.len() as u8 + 1]);
    for (api, version) in known {
        reply.i16(api).i16(version).i16(version).bytes(&[0]);
    }
    reply.i32(0).bytes(&[0]);
}

impl State {
    fn metadata(&self, request: &mut Reader<'_>, reply: &mut Writer, port: u16) {
        let asked = match request.i32() {
            -1 => self.topics.clone(),
            count => (0..count).map(|_| request.string()).collect(),
        };
        let (node, no_rack) = (1, -1);
        reply.i32(1).i32(node).string("127.0.0.1").i32(port.into());
        reply.i16(no_rack).i32(node).i32(asked.len() as i32);
        for topic in asked {
            let (error, partitions) = match self.topics.contains(&topic) {
                true => (0, PARTITIONS),
                false => (UNKNOWN_TOPIC, 0),
            };
            reply.i16(error).string(&topic).bytes(&[0]).i32(partitions);
            for partition in 0..partitions {
                reply.i16(0).i32(partition).i32(node).i32(0).i32(0);
            }
        }
    }

    fn produce(&mut self, request: &mut Reader<'_>, reply: &mut Writer) {
        let (_no_transaction, acks, _timeout) = (request.i16(), request.i16(), request.i32());
        assert_eq!(acks, -1, "all in-sync replicas must have it");
        let (_topics, topic) = (request.i32(), request.string());
        let (_partitions, partition, _size) = (request.i32(), request.i32(), request.i32());
        request.take(BATCH_HEADER_BYTES);
        let _length_attributes_time_and_offset = [(); 4].map(|()| request.varint());
        let (key, value) = (request.text(), request.text());
        let headers = (0..request.varint()).map(|_| (request.text(), request.text()));
        let (headers, error) = (headers.collect(), self.refusals.pop());
        reply.i32(1).string(&topic).i32(1).i32(partition);
        let offset_times_and_throttle = [0; 20];
        (reply.i16(error.unwrap_or(0))).bytes(&offset_times_and_throttle);
        if error.is_none() {
            self.records.push(Record {
                topic,
                partition,
                key,
                value: serde_json::from_str(&value).unwrap(),
                headers,
            });
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take(&mut self, count: usize) -> Vec<u8> {
        self.0.split_off(..count).unwrap().to_vec()
    }

    fn i16(&mut self) -> i16 {
        i16::from_be_bytes(self.take(2).try_into().unwrap())
    }

    fn i32(&mut self) -> i32 {
        i32::from_be_bytes(self.take(4).try_into().unwrap())
    }

    fn string(&mut self) -> String {
        let length = self.i16() as usize;
        String::from_utf8(self.take(length)).unwrap()
    }

    /// A zigzag number that is not negative.
    fn varint(&mut self) -> usize {
        let length = self.0.iter().position(|it| it & 0x80 == 0).unwrap() + 1;
        let digits = self.take(length).into_iter().rev();
        digits.fold(0, |sum, it| (sum << 7) | usize::from(it & 0x7f)) >> 1
    }

    fn text(&mut self) -> String {
        let length = self.varint();
        String::from_utf8(self.take(length)).unwrap()
    }
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn i16(&mut self, number: i16) -> &mut Self {
        self.bytes(&number.to_be_bytes())
    }

    fn i32(&mut self, number: i32) -> &mut Self {
        self.bytes(&number.to_be_bytes())
    }

    fn string(&mut self, text: &str) -> &mut Self {
        self.i16(text.len() as i16).bytes(text.as_bytes())
    }
}
