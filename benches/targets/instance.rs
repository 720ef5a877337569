//! The real binary on a temporary data folder, and what Linux says of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;
use ureq::http::Request;

pub struct Instance {
    child: Child,
    address: Address,
    agent: Agent,
    folder: TempDir,
}

#[derive(Deserialize)]
struct Address {
    url: String,
    token: String,
    pid: u32,
}

impl Instance {
    pub fn start() -> Result<Self> {
        // The system's temporary folder may be in memory, where nothing is durable.
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let (child, address) = launch(folder.path())?;
        Ok(Self {
            child,
            address,
            agent: loopback_agent(),
            folder,
        })
    }

    /// Returns once the API has answered.
    pub fn start_again(&mut self) -> Result<()> {
        (self.child, self.address) = launch(self.folder.path())?;
        self.get("/system/health").map(drop)
    }

    pub fn stop(&mut self) -> Result<()> {
        self.post("/system/shutdown", &json!({}))?;
        ensure!(self.child.wait()?.success(), "axiom did not stop cleanly");
        Ok(())
    }

    pub fn kill(&mut self) -> Result<()> {
        self.child.kill()?;
        Ok(self.child.wait().map(drop)?)
    }

    pub fn poll(&self, source_id: &str) -> Result<Value> {
        self.post(&format!("/event-sources/{source_id}/poll"), &json!({}))
    }

    pub fn get(&self, path: &str) -> Result<Value> {
        self.send("GET", path, String::new())
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<Value> {
        self.send("POST", path, body.to_string())
    }

    pub fn put(&self, path: &str, body: &Value) -> Result<Value> {
        self.send("PUT", path, body.to_string())
    }

    fn send(&self, method: &str, path: &str, body: String) -> Result<Value> {
        let request = (Request::builder().method(method))
            .uri(format!("{}/api/v1{path}", self.address.url))
            .header("Authorization", format!("Bearer {}", self.address.token));
        let mut reply = self.agent.run(request.body(body)?)?;
        let text = reply.body_mut().read_to_string()?;
        ensure!(reply.status().is_success(), "{method} {path}: {text}");
        Ok(serde_json::from_str(&text).unwrap_or_default())
    }

    pub fn store_path(&self) -> PathBuf {
        self.folder.path().join("axiom.redb")
    }

    /// In bytes: `VmRSS` is the resident memory now, `VmHWM` its peak.
    pub fn memory(&self, field: &str) -> Result<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find(|line| line.starts_with(field));
        let kibibytes = line.and_then(|line| line.split_whitespace().nth(1));
        Ok(kibibytes.context("no such field")?.parse::<u64>()? * 1024)
    }

    /// User and system time so far, which Linux counts in hundredths of a second.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id()))?;
        let ticks = stat.split(' ').skip(13).take(2).map(str::parse::<f64>);
        Ok(ticks.sum::<Result<f64, _>>()? / 100.0)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.kill().ok();
    }
}

pub fn loopback_agent() -> Agent {
    let config = Agent::config_builder().proxy(None);
    config.http_status_as_error(false).build().new_agent()
}

fn launch(folder: &Path) -> Result<(Child, Address)> {
    let mut child = Command::new(env!("CARGO_BIN_EXE_axiom"))
        .args(["--port", "0", "--no-open", "--data-dir"])
        .arg(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    loop {
        ensure!(child.try_wait()?.is_none(), "axiom did not start");
        let text = fs::read(folder.join("instance.json")).unwrap_or_default();
        match serde_json::from_slice::<Address>(&text) {
            Ok(address) if address.pid == child.id() => return Ok((child, address)),
            _ => std::thread::sleep(Duration::from_micros(500)),
        }
    }
}
