//! The instance's address and token, and the codes that a browser trades for that token.

use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;

use crate::base::{Timestamp, clock, random_token, same_secret};

const CODE_LIFETIME: Duration = Duration::from_secs(5 * 60);

pub struct SignIn {
    pub url: String,
    pub token: String,
    pub codes: LoginCodes,
}

impl SignIn {
    pub fn new(url: String, token: String) -> Self {
        Self {
            url,
            token,
            codes: LoginCodes::default(),
        }
    }

    pub fn accepts(&self, token: &str) -> bool {
        same_secret(&self.token, token)
    }

    /// The code is in the fragment, which a browser sends to no server.
    pub fn login_link(&self) -> Result<String> {
        let code = self.codes.issue(clock::now())?;
        Ok(format!("{}/login#code={code}", self.url))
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

    /// Starts every code's life anew, for as long as none can be redeemed.
    pub fn renew(&self, now: Timestamp) {
        for (_, expiry) in self.0.lock().iter_mut() {
            *expiry = now + CODE_LIFETIME;
        }
    }
}
