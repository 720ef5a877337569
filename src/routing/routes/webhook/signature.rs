//! Standard Webhooks signatures, version 1.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

pub struct Key(Hmac<Sha256>);

impl Key {
    /// Reads base64, with or without the `whsec_` before it, as receivers' libraries do.
    pub fn parse(secret: &str) -> Option<Self> {
        let encoded = secret.strip_prefix("whsec_").unwrap_or(secret);
        let bytes = STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).ok();
        let bytes = bytes.filter(|it| !it.is_empty())?;
        Hmac::new_from_slice(&bytes).ok().map(Self)
    }

    pub fn sign(self, id: &str, timestamp: &str, body: &str) -> String {
        let mut mac = self.0;
        for part in [id, ".", timestamp, ".", body] {
            mac.update(part.as_bytes());
        }
        format!("v1,{}", STANDARD.encode(mac.finalize().into_bytes()))
    }
}
