//! The token and the port that a data folder keeps, so that a bookmark goes on working.

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::base::{DataDir, private_file, random_token};

const DEFAULT_PORT: u16 = 9191;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Identity {
    token: String,
    port: Option<u16>,
}

/// Starts listening, and gives the folder's token. A `chosen_port` holds for this run only.
pub fn listen(data_dir: &DataDir, chosen_port: Option<u16>) -> Result<(TcpListener, String)> {
    let path = data_dir.identity_path();
    // Losing this file costs one sign-in, so a damaged one is replaced.
    let mut identity: Identity = std::fs::read(&path)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    if identity.token.is_empty() {
        identity.token = random_token()?;
    }

    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match chosen_port {
        Some(port) => bind(port).with_context(|| {
            format!("cannot listen on port {port}; pass another to --port, or leave --port out")
        })?,
        None => {
            let listener = bind(identity.port.unwrap_or(DEFAULT_PORT))
                .or_else(|_| bind(0))
                .context("cannot listen on 127.0.0.1")?;
            identity.port = Some(listener.local_addr()?.port());
            listener
        }
    };
    private_file::write_json(&path, &identity)
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok((listener, identity.token))
}
