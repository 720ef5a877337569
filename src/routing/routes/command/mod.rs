//! Runs a program for each event.

mod strays;
mod tail;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tether;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::ChildWrapper;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::redact::Redactor;
use super::{
    Action, Failure, FailureKind, InvalidField, Report, RouteAnswer, RouteContext, RouteRequest,
    RouteRun, null_as_default,
};
use crate::base::Shutdown;

use tail::Tail;

const MAX_TIMEOUT_SECONDS: u64 = 24 * 3_600;
const KEPT_OUTPUT_BYTES: usize = 4 * 1024;
/// More is read than kept, so that a secret across the cut is still recognized.
const READ_OUTPUT_BYTES: usize = 4 * KEPT_OUTPUT_BYTES;
const DELIVERY_ID_VARIABLE: &str = "AXIOM_DELIVERY_ID";
const DATA_DIR_VARIABLE: &str = "AXIOM_DATA_DIR";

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
            (DELIVERY_ID_VARIABLE, run.id),
        ];
        let sent = RouteRequest {
            target: self.argv.join(" "),
            // No variable can hold a NUL, and the program would never start.
            headers: BTreeMap::from(
                variables.map(|(name, value)| (name.into(), value.replace('\0', ""))),
            ),
            body: format!("{}\n", run.event),
        };
        let secrets = context.all_secrets();
        let (failure, answer) = match self.execute(run.id, &sent, &secrets, context) {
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
    fn execute(
        &self,
        delivery_id: &str,
        request: &RouteRequest,
        secrets: &[String],
        context: &RouteContext,
    ) -> io::Result<(Ending, String)> {
        // Instances that were restored from one backup have the same delivery ids.
        let folder = context.data_dir.path();
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let marks = [
            (DELIVERY_ID_VARIABLE, OsStr::new(delivery_id)),
            (DATA_DIR_VARIABLE, folder.as_os_str()),
        ];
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
        command
            .envs(&request.headers)
            .env(DATA_DIR_VARIABLE, &folder);
        command.stdin(Stdio::from(input_end));
        command.stdout(output_end.try_clone()?).stderr(output_end);

        // Both threads start first, so that nothing can fail while the child runs unwatched.
        let tail = Tail::follow(output, READ_OUTPUT_BYTES)?;
        let event = request.body.clone();
        // A program is free not to read its input.
        thread::Builder::new().spawn(move || input.write_all(event.as_bytes()).ok())?;
        // Nothing of an earlier run of this delivery may run beside its repeat.
        strays::end_all_with(&marks);
        let (mut child, tether) = tether::spawn(command)?;

        let ending = self.wait(child.as_mut(), &context.shutdown);
        if !matches!(ending, Ok(Ending::Exited(_))) {
            child.kill().ok();
            strays::end_all_with(&marks);
        }
        tether.release();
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
                "{program} timed out after {} s and was ended; raise its time limit if it needs longer",
                self.timeout_seconds
            ))),
            Ending::Interrupted => Some(Failure::interrupted()),
        }
    }

    fn cannot_run(&self, error: &io::Error) -> String {
        let advice = match error.kind() {
            io::ErrorKind::NotFound => {
                "; give the program's whole path, and each argument as its own item"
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
