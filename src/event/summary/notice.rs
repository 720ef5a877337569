//! The words for Axiom's own notices.

use super::line::{counted, one_line};
use super::{MAX_TITLE_CHARS, Summary, value};
use crate::event::{Payload, Timestamp};

const ACTOR: &str = "Axiom";

/// `None` for what is no notice.
pub(super) fn summary(payload: &Payload, url: &str) -> Option<Summary> {
    let (action, subject, detail, title) = match payload {
        Payload::SourceFailing(it) => (
            "failed to read",
            &it.source_name,
            String::new(),
            it.error.clone(),
        ),
        Payload::SourceRecovered(it) => (
            "could read",
            &it.source_name,
            "again".to_owned(),
            format!("It had been failing since {}.", moment(it.failing_since)),
        ),
        Payload::SecretExpiring(it) => (
            "warned that the secret",
            &it.secret_name,
            match it.days_left {
                0 => "has expired".to_owned(),
                days => format!("expires within {}", counted(days, "day")),
            },
            format!("Its expiry date is {}.", moment(it.expires_on)),
        ),
        Payload::DeliveryExhausted(it) => (
            "gave up on a delivery of",
            &it.subscription_name,
            String::new(),
            it.error.clone(),
        ),
        Payload::ArchiveVersionCreated(it) => (
            "archived an event in the bucket",
            &it.bucket,
            String::new(),
            it.key.clone(),
        ),
        _ => return None,
    };
    let subject = one_line(subject, MAX_TITLE_CHARS);
    Some(Summary {
        sentence: (format!("{ACTOR} {action} {subject} {detail}").trim_end()).to_owned(),
        actor: ACTOR.to_owned(),
        action: action.to_owned(),
        subject,
        detail,
        title: Some(one_line(&title, MAX_TITLE_CHARS)),
        excerpt: None,
        url: url.to_owned(),
        change: None,
    })
}

fn moment(time: Timestamp) -> String {
    let text = time.to_string();
    value::date(&text).unwrap_or(text)
}
