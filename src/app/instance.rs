//! What the server knows of itself: its address, its token and who may sign in.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use subtle::ConstantTimeEq;

use super::sample_data::SampleData;
use crate::base::clock;
use crate::event::Timestamp;

const CODE_LIFETIME: Duration = Duration::from_secs(5 * 60);

pub struct Instance {
    pub url: String,
    pub token: String,
    pub is_demo: bool,
    pub started_on: Timestamp,
    pub login_codes: LoginCodes,
    pub sample_data: SampleData,
    restart_wanted: AtomicBool,
}

impl Instance {
    pub fn new(url: String, token: String, is_demo: bool) -> Self {
        Self {
            url,
            token,
            is_demo,
            started_on: clock::now(),
            login_codes: LoginCodes::default(),
            sample_data: SampleData::default(),
            restart_wanted: AtomicBool::new(false),
        }
    }

    pub fn accepts(&self, token: &str) -> bool {
        same_secret(&self.token, token)
    }

    /// The code is in the fragment, which a browser sends to no server.
    pub fn login_link(&self) -> Result<String> {
        let code = self.login_codes.issue(clock::now())?;
        Ok(format!("{}/login#code={code}", self.url))
    }

    /// Whether the next shutdown is followed by a start.
    pub fn set_restart_wanted(&self, wanted: bool) {
        self.restart_wanted.store(wanted, Ordering::SeqCst);
    }

    pub fn is_restart_wanted(&self) -> bool {
        self.restart_wanted.load(Ordering::SeqCst)
    }
}

/// Short-lived, single-use codes, which keep the token off the browser's command line.
#[derive(Default)]
pub struct LoginCodes(Mutex<Vec<(String, Timestamp)>>);

impl LoginCodes {
    pub fn issue(&self, now: Timestamp) -> Result<String> {
        let code = random_token()?;
        let mut codes = self.0.lock();
        codes.retain(|(_, expiry)| *expiry > now);
        codes.push((code.clone(), now + CODE_LIFETIME));
        Ok(code)
    }

    pub fn redeem(&self, code: &str, now: Timestamp) -> bool {
        let mut codes = self.0.lock();
        let position = codes.iter().position(|it| same_secret(&it.0, code));
        position.is_some_and(|position| codes.swap_remove(position).1 > now)
    }
}

pub fn random_token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .ok()
        .context("the system gave no random numbers")?;
    Ok(hex::encode(bytes))
}

fn same_secret(known: &str, given: &str) -> bool {
    known.as_bytes().ct_eq(given.as_bytes()).into()
}
