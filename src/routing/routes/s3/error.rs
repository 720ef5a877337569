//! Why an event was not archived, in words that say what to mend.

use std::sync::LazyLock;

use regex::Regex;
use rusty_s3::Bucket;

use crate::base::http::{ProxyError, Reply};
use crate::base::{InvalidField, clock};
use crate::routing::routes::address::MissingSecret;
use crate::routing::routes::redact::Redactor;
use crate::routing::routes::{Failure, FailureKind, connection_failure};
use crate::store::StoreError;

const KEPT_MESSAGE_BYTES: usize = 1024;

#[derive(Debug, thiserror::Error)]
pub(super) enum S3Error {
    #[error(transparent)]
    Route(#[from] InvalidField),
    #[error(transparent)]
    Secret(#[from] MissingSecret),
    #[error(transparent)]
    Proxy(#[from] ProxyError),
    #[error(transparent)]
    Connection(#[from] ureq::Error),
    #[error("{}", .0.message)]
    Refused(Refusal),
    #[error(
        "The endpoint answers, but not as an S3 service does; give the address of its API, not of its web console"
    )]
    NotS3,
    #[error(
        "The object is written but not locked, as the bucket keeps no versions; use a bucket with object lock, or no lock"
    )]
    LockIgnored,
    #[error(
        "The object is written, but the access key may not read its version for the announcement; allow it s3:GetObject"
    )]
    VersionUnreadable,
    #[error("The object is written, but its announcement cannot be stored: {0}")]
    Announcement(#[from] StoreError),
    #[error("The event cannot be read: {0}")]
    Event(#[from] serde_json::Error),
}

/// What is kept of an error reply. Its whole body may quote the signed address.
#[derive(Debug)]
pub(super) struct Refusal {
    kind: FailureKind,
    message: String,
}

impl S3Error {
    /// Each is tried again, so that mending the key or the bucket is all that a person must do.
    pub fn into_failure(self, redactor: &Redactor) -> Failure {
        static SIGNED_ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[^\s(]*X-Amz-(?:Credential|Signature)(?:=|%3D)[^\s)]*")
                .expect("the pattern is valid")
        });
        let failure = match self {
            Self::Connection(error) => connection_failure(&error),
            Self::Refused(Refusal { kind, message }) => Failure::new(kind, message),
            other => Failure::passing(other.to_string()),
        };
        let mut message =
            redactor.redact(&SIGNED_ADDRESS.replace_all(&failure.message, "[address]"));
        message.truncate(message.floor_char_boundary(KEPT_MESSAGE_BYTES));
        Failure::new(failure.kind, message)
    }
}

impl Refusal {
    pub fn read(reply: &Reply, bucket: &Bucket) -> Self {
        let body = String::from_utf8_lossy(&reply.body);
        let document = roxmltree::Document::parse(body.trim_start()).ok();
        let text_of = |name: &str| {
            let mut members = document.as_ref()?.root_element().children();
            members.find(|it| it.has_tag_name(name))?.text()
        };
        let region = reply.header("x-amz-bucket-region").or(text_of("Region"));
        let (code, said) = (text_of("Code"), text_of("Message").unwrap_or_default());
        let advice = advice(reply.status, code.unwrap_or_default(), said, region, bucket);
        let message = match code {
            Some(code) if said.is_empty() => format!("{advice} ({code})"),
            Some(code) => format!("{advice} ({code}: {said})"),
            None => format!("{advice} (HTTP {})", reply.status),
        };
        let retry_after = reply.retry_after();
        let kind = match reply.status {
            429 => FailureKind::RateLimited { retry_after },
            _ => FailureKind::Passing { retry_after },
        };
        Self { kind, message }
    }
}

/// Services share codes among causes, so what they `said` must tell some apart.
fn advice(status: u16, code: &str, said: &str, region: Option<&str>, bucket: &Bucket) -> String {
    let (name, said) = (bucket.name(), said.to_lowercase());
    let says = |parts: &[&str]| parts.iter().any(|it| said.contains(it));
    let wrong_clock = || {
        let now = clock::now();
        format!(
            "This computer's clock, which says {now}, and the service's disagree; set the one that is wrong"
        )
    };
    let other_region = region.filter(|it| *it != bucket.region());
    match (code, status) {
        ("InvalidAccessKeyId", _) => {
            "The service does not know this access key; check the access key ID".into()
        }
        ("SignatureDoesNotMatch", _) => {
            "The secret access key does not belong to this access key ID; check the secret's value"
                .into()
        }
        ("ExpiredToken" | "InvalidToken", _) => {
            "The access key is a temporary one; use one that needs no session token".into()
        }
        ("NoSuchBucket" | "InvalidBucketName", _) => {
            format!("There is no bucket named {name}; create it, or check its name")
        }
        ("RequestTimeTooSkewed", _) => wrong_clock(),
        _ if says(&[
            "request has expired",
            "not valid yet",
            "not yet valid",
            "in the future",
        ]) =>
        {
            wrong_clock()
        }
        (_, 300..=400) if let Some(region) = other_region => {
            format!("The bucket {name} is in the region {region}; give that region")
        }
        (_, 400) if says(&["region"]) => format!("The bucket {name} is in another region"),
        (_, 400 | 501) if says(&["object lock", "objectlock", "object-lock"]) => {
            format!("The bucket {name} has no object lock; use a bucket that has it, or no lock")
        }
        (_, 300..400) => {
            "The service sends Axiom elsewhere; check the endpoint and the region".into()
        }
        (_, 401 | 403) => format!(
            "This access key may not write to the bucket {name}; allow it s3:PutObject, and for a lock s3:PutObjectRetention"
        ),
        (_, 404 | 405) => format!("The endpoint has no bucket named {name}; check both"),
        (_, 429 | 503) => "The service is busy".into(),
        (_, 500..) => "The service has failed".into(),
        _ => "The service refused the object".into(),
    }
}
