//! The binary under test, on a temporary data folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;
use ureq::Agent;
use ureq::http::Request;

use crate::wait_for;

pub struct Instance {
    child: Child,
    root: TempDir,
    address: Address,
    agent: Agent,
}

#[derive(Default, Deserialize)]
struct Address {
    url: String,
    token: String,
}

impl Instance {
    pub fn start(binary: &Path) -> anyhow::Result<Self> {
        let root = TempDir::new()?;
        let child = Command::new(binary)
            .args(["--port", "0", "--no-open", "--data-dir"])
            .arg(root.path().join("data"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot run {}", binary.display()))?;
        let config = Agent::config_builder().http_status_as_error(false);
        let mut instance = Self {
            child,
            root,
            address: Address::default(),
            agent: config.proxy(None).build().new_agent(),
        };
        let announcement = instance.scratch("data/instance.json");
        wait_for("the instance to listen", || Ok(announcement.exists()))?;
        instance.address = serde_json::from_slice(&fs::read(announcement)?)?;
        Ok(instance)
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn get(&self, path: &str) -> anyhow::Result<Value> {
        self.call("GET", path, String::new())
    }

    pub fn send(&self, method: &str, path: &str, body: &Value) -> anyhow::Result<Value> {
        self.call(method, path, body.to_string())
    }

    /// The items of every page.
    pub fn list(&self, path: &str) -> anyhow::Result<Vec<Value>> {
        let mut all = Vec::new();
        for page in 1.. {
            match self.get(&format!("{path}?limit=500&page={page}"))?["items"].take() {
                Value::Array(items) if !items.is_empty() => all.extend(items),
                _ => break,
            }
        }
        Ok(all)
    }

    fn call(&self, method: &str, path: &str, body: String) -> anyhow::Result<Value> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}/api/v1{path}", self.address.url))
            .header("Authorization", format!("Bearer {}", self.address.token));
        let mut reply = self.agent.run(request.body(body)?)?;
        let text = reply.body_mut().read_to_string()?;
        ensure!(reply.status().is_success(), "{method} {path}: {text}");
        Ok(serde_json::from_str(&text)?)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}
