//! The last bytes of a program's output, however much it writes.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

/// A child that was left running may hold the output open for ever.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(500);

pub(super) struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    ended: mpsc::Receiver<()>,
}

impl Tail {
    pub fn follow(mut output: PipeReader, max_bytes: usize) -> io::Result<Self> {
        let bytes = Arc::new(Mutex::new(VecDeque::new()));
        let (end, ended) = mpsc::channel();
        let kept = Arc::clone(&bytes);
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 8 * 1024];
            while let Ok(count @ 1..) = output.read(&mut chunk) {
                let mut kept = kept.lock();
                kept.extend(&chunk[..count]);
                let excess = kept.len().saturating_sub(max_bytes);
                kept.drain(..excess);
            }
            end.send(()).ok();
        })?;
        Ok(Self { bytes, ended })
    }

    pub fn finish(self) -> String {
        self.ended.recv_timeout(LAST_OUTPUT_WAIT).ok();
        String::from_utf8_lossy(self.bytes.lock().make_contiguous()).into_owned()
    }
}
