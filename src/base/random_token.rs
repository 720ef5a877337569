//! Text that nobody can guess.

use anyhow::{Context, Result};

pub fn random_token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .ok()
        .context("the system gave no random numbers")?;
    Ok(hex::encode(bytes))
}
