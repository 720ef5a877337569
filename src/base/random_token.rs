//! Text that nobody can guess.

use anyhow::{Context, Result};
use subtle::ConstantTimeEq;

pub fn random_token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .ok()
        .context("the system gave no random numbers")?;
    Ok(hex::encode(bytes))
}

/// Takes as long wherever the two differ.
pub fn same_secret(known: &str, given: &str) -> bool {
    known.as_bytes().ct_eq(given.as_bytes()).into()
}
