//! Runs a program for each event.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, PipeReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use process_wrap::std::{ChildWrapper, CommandWrap};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::redact::Redactor;
use super::{
    Action, Failure, FailureKind, InvalidField, Report, RouteAnswer, RouteContext, RouteRequest,
    RouteRun, null_as_default,
};
use crate::base::Shutdown;

const MAX_TIMEOUT_SECONDS: u64 = 24 * 3_600;
const KEPT_OUTPUT_BYTES: usize = 4 * 1024;
/// More is read than kept, so that a secret across the cut is still recognized.
const READ_OUTPUT_BYTES: usize = 4 * KEPT_OUTPUT_BYTES;
/// A child that was left running may hold the output open for ever.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(500);

/// Runs a program, with no shell and with the event on its standard input.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommandRoute {
    /// The program and its arguments.
    pub argv: Vec<String>,
    /// After this long, the program and its children are ended.
    #[serde(
        default = "default_timeout_seconds",
        deserialize_with = "timeout_or_default"
    )]
    #[schema(minimum = 1, maximum = 86_400)]
    pub timeout_seconds: u64,
    /// Whether a failed run is tried again.
    #[serde(default, deserialize_with = "null_as_default")]
    pub retry: bool,
}

fn default_timeout_seconds() -> u64 {
    60
}

fn timeout_or_default<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_else(default_timeout_seconds))
}

enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Interrupted,
}

impl Action for CommandRoute {
    fn check(&self, _enabled: bool) -> Result<(), InvalidField> {
        InvalidField::unless(
            self.argv.first().is_some_and(|it| !it.trim().is_empty()),
            "argv",
            r#"names no program; write it like ["python3", "/path/to/script.py"]"#,
        )?;
        InvalidField::unless(
            !self.argv.iter().any(|it| it.contains('\0')),
            "argv",
            "holds a NUL character; remove it",
        )?;
        InvalidField::unless(
            (1..=MAX_TIMEOUT_SECONDS).contains(&self.timeout_seconds),
            "timeoutSeconds",
            format_args!("must be from 1 to {MAX_TIMEOUT_SECONDS}"),
        )
    }

    fn run(&self, run: &RouteRun<'_>, context: &RouteContext) -> Report {
        let variables = [
            ("AXIOM_EVENT_TYPE", run.envelope.event_type.as_str()),
            ("AXIOM_EVENT_REF", run.envelope.subject_url.as_str()),
            ("AXIOM_DELIVERY_ID", run.id),
        ];
        let sent = RouteRequest {
            target: self.argv.join(" "),
            headers: BTreeMap::from(variables.map(|(name, value)| (name.into(), value.into()))),
            body: format!("{}\n", run.event),
        };
        let secrets = context.all_secrets();
        let (failure, answer) = match self.execute(&sent, &secrets, &context.shutdown) {
            Ok((ending, output)) => {
                let output = Redactor::new(secrets).redact(&output);
                let cut = output.ceil_char_boundary(output.len().saturating_sub(KEPT_OUTPUT_BYTES));
                let answer = RouteAnswer {
                    status: match ending {
                        Ending::Exited(status) => status.code(),
                        Ending::TimedOut | Ending::Interrupted => None,
                    },
                    body: output[cut..].to_owned(),
                };
                (self.judge(&ending), Some(answer))
            }
            Err(error) => (Some(self.failure(self.cannot_run(&error))), None),
        };
        Report {
            failure,
            sent: Some(sent),
            answer,
        }
    }
}

impl CommandRoute {
    pub(super) const MEMBERS: &[&str] = &["argv", "timeoutSeconds", "retry"];

    fn execute(
        &self,
        request: &RouteRequest,
        secrets: &[String],
        shutdown: &Shutdown,
    ) -> io::Result<(Ending, String)> {
        let (output, output_end) = io::pipe()?;
        let (input_end, mut input) = io::pipe()?;
        let mut command = Command::new(self.program());
        command.args(self.argv.iter().skip(1));
        for (name, value) in std::env::vars_os() {
            let value = value.to_string_lossy();
            if secrets.iter().any(|secret| secret.trim() == value.trim()) {
                command.env_remove(name);
            }
        }
        command.envs(&request.headers);
        command.stdin(Stdio::from(input_end));
        command.stdout(output_end.try_clone()?).stderr(output_end);

        // Both threads start first, so that nothing can fail while the child runs unwatched.
        let tail = Tail::follow(output)?;
        let event = request.body.clone();
        // A program is free not to read its input.
        thread::Builder::new().spawn(move || input.write_all(event.as_bytes()).ok())?;
        let mut child = spawn_with_own_children(command)?;

        let ending = self.wait(child.as_mut(), shutdown);
        if !matches!(ending, Ok(Ending::Exited(_))) {
            child.kill().ok();
        }
        Ok((ending?, tail.finish()))
    }

    fn wait(&self, child: &mut dyn ChildWrapper, shutdown: &Shutdown) -> io::Result<Ending> {
        let started = Instant::now();
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(Ending::Exited(status));
            }
            if shutdown.is_requested() {
                return Ok(Ending::Interrupted);
            }
            let elapsed = started.elapsed();
            if elapsed.as_secs() >= self.timeout_seconds {
                return Ok(Ending::TimedOut);
            }
            shutdown
                .sleep((elapsed / 8).clamp(Duration::from_millis(1), Duration::from_millis(100)));
        }
    }

    fn judge(&self, ending: &Ending) -> Option<Failure> {
        let program = self.program();
        match ending {
            Ending::Exited(status) if status.success() => None,
            Ending::Exited(status) => Some(self.failure(format!("{program} failed ({status})"))),
            Ending::TimedOut => Some(self.failure(format!(
                "{program} timed out after {} s and was ended; raise timeoutSeconds if it needs longer",
                self.timeout_seconds
            ))),
            Ending::Interrupted => Some(Failure::interrupted()),
        }
    }

    fn cannot_run(&self, error: &io::Error) -> String {
        let advice = match error.kind() {
            io::ErrorKind::NotFound => {
                "; give the program's whole path, and each argument as its own item of argv"
            }
            _ => "",
        };
        format!("Cannot run {}: {error}{advice}", self.program())
    }

    fn failure(&self, message: String) -> Failure {
        if self.retry {
            Failure::passing(message)
        } else {
            Failure::new(FailureKind::Final, message)
        }
    }

    fn program(&self) -> &str {
        self.argv.first().map_or("", String::as_str)
    }
}

/// Starts it in a process group or a job of its own, so that killing it ends its children too.
fn spawn_with_own_children(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    {
        use process_wrap::std::{CreationFlags, JobObject};
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        let mut flags = CreationFlags(Default::default());
        flags.0.0 = CREATE_NO_WINDOW;
        command.wrap(flags).wrap(JobObject);
    }
    command.spawn()
}

/// The last bytes of a program's output, however much it writes.
struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    ended: mpsc::Receiver<()>,
}

impl Tail {
    fn follow(mut output: PipeReader) -> io::Result<Self> {
        let bytes = Arc::new(Mutex::new(VecDeque::new()));
        let (end, ended) = mpsc::channel();
        let kept = Arc::clone(&bytes);
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 8 * 1024];
            while let Ok(count @ 1..) = output.read(&mut chunk) {
                let mut kept = kept.lock();
                kept.extend(&chunk[..count]);
                let excess = kept.len().saturating_sub(READ_OUTPUT_BYTES);
                kept.drain(..excess);
            }
            end.send(()).ok();
        })?;
        Ok(Self { bytes, ended })
    }

    fn finish(self) -> String {
        self.ended.recv_timeout(LAST_OUTPUT_WAIT).ok();
        String::from_utf8_lossy(self.bytes.lock().make_contiguous()).into_owned()
    }
}
