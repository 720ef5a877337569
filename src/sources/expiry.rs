//! Warning of the secrets that are about to expire.
//!
//! The scheduler asks, since it wakes often anyway, and it is the sources' servers that show
//! whether this computer's clock is right.

use std::time::Duration;

use super::Sources;
use crate::base::{Secret, clock};
use crate::event::{Notice, Payload, SecretExpiringPayload, Timestamp};
use crate::store::{SourceFacts, StoreError};

/// Nearest first.
const DAYS_AHEAD: [u64; 2] = [1, 7];
const DAY: Duration = Duration::from_hours(24);

impl Sources {
    pub(super) fn warn_of_expiring_secrets(&self) -> Result<(), StoreError> {
        let secrets = self.0.secrets.list();
        if secrets.iter().all(|it| it.expires_on.is_none()) {
            return Ok(());
        }
        let here = clock::now();
        let now = match SourceFacts::time_at_servers(&self.0.store.read()?, here)? {
            Some(confirmed) => confirmed,
            // If the clock has jumped, this poll is about to show it.
            None if self.is_any_poll_scheduled() => return Ok(()),
            None => here,
        };
        secrets.iter().try_for_each(|it| self.warn_of(it, now))
    }

    /// Gives only the nearest warning that is due, as after a week away.
    fn warn_of(&self, secret: &Secret, now: Timestamp) -> Result<(), StoreError> {
        let Some(expires_on) = secret.expires_on else {
            return Ok(());
        };
        let days_left = expires_on.since(now).as_secs().div_ceil(DAY.as_secs());
        for days_ahead in DAYS_AHEAD {
            let notice = Notice {
                id: format!("secret.expiring:{}:{expires_on}:{days_ahead}", secret.id),
                subject_url: format!("urn:axiom:secret:{}", secret.id),
                payload: Payload::SecretExpiring(SecretExpiringPayload {
                    secret_name: secret.name.clone(),
                    expires_on,
                    days_left,
                }),
            };
            if self.0.notices.was_given(&notice)? {
                break;
            }
            if days_left <= days_ahead {
                return self.0.notices.give(notice);
            }
        }
        Ok(())
    }
}
