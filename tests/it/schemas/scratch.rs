//! A folder of schema files, and the real program run in it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const TITLE: &str = "ci/build/finished";

pub struct Scratch(TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    /// Standard output, then standard error, with forward slashes in paths.
    pub text: String,
}

/// A small schema of [`TITLE`], as a person would write it.
pub fn build_finished(version: &str) -> Value {
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": format!("/{TITLE}/{version}"),
        "title": TITLE,
        "description": "A build ended. Déjà vu is allowed.",
        "type": "object",
        "required": ["status"],
        "properties": {
            "$schema": {"type": "string"},
            "status": {"type": "string", "enum": ["passed", "failed"]},
            "seconds": {"type": "integer"},
        },
    })
}

/// The ways in which editors and shells save the same text.
pub fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        format!("\n \n{}\n\n", text.replace('\n', "\n\n")).into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("schémas d'été ").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn write_json(&self, name: &str, json: &Value) {
        self.write(name, format!("{json:#}\n"));
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut json = self.read_json(name);
        change(&mut json);
        self.write_json(name, &json);
    }

    /// Makes `schema` the current one of its title, and materializes it.
    #[track_caller]
    pub fn release(&self, schema: &Value) {
        self.write_json(
            &format!("{}/current.json", schema["title"].as_str().unwrap()),
            schema,
        );
        self.run("materialize .").passes(&["Wrote"]);
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = crate::support::axiom();
        command.arg("schemas").args(arguments.split(' '));
        command
            .current_dir(self.0.path())
            .env("AXIOM_HOME", self.path(".data"));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.pipe(b"", arguments)
    }

    pub fn pipe(&self, input: &[u8], arguments: &str) -> Outcome {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The program may stop reading early, which the outcome shows.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Outcome {
            code: output.status.code(),
            text: text.replace(std::path::MAIN_SEPARATOR, "/"),
        }
    }

    pub fn commit(&self) {
        for arguments in [
            "init -q",
            "add -A",
            "commit -q --allow-empty --no-verify --no-gpg-sign -m sample",
        ] {
            let mut git = Command::new("git");
            git.args([
                "-c",
                "user.name=Sample Ana",
                "-c",
                "user.email=ana@example.com",
            ]);
            git.env_remove("GIT_DIR")
                .env_remove("GIT_WORK_TREE")
                .env_remove("GIT_INDEX_FILE");
            assert!(
                git.args(arguments.split(' '))
                    .current_dir(self.0.path())
                    .status()
                    .unwrap()
                    .success()
            );
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn passes(&self, phrases: &[&str]) {
        self.ends_with_code(0, phrases);
    }

    #[track_caller]
    pub fn fails(&self, phrases: &[&str]) {
        self.ends_with_code(1, phrases);
    }

    #[track_caller]
    fn ends_with_code(&self, code: i32, phrases: &[&str]) {
        assert_eq!(self.code, Some(code), "{}", self.text);
        for phrase in phrases {
            assert!(
                self.text.contains(phrase),
                "no {phrase:?} in:\n{}",
                self.text
            );
        }
    }
}
