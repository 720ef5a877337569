//! The requests that write one object once.
//!
//! It looks before it writes, since some services ignore `If-None-Match`. The reply to that look
//! also tells the service's time, by which all that follows is signed and locked.
//!
//! A signed address grants access to whoever holds it, so none leaves this module.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use md5::{Digest, Md5};
use rusty_s3::{Bucket, Credentials, S3Action};
use ureq::Agent;

use super::error::{Refusal, S3Error};
use super::{CONTENT_TYPE, LockMode};
use crate::base::http::Reply;
use crate::base::{Timestamp, clock};

const SIGNATURE_LIFETIME: Duration = Duration::from_mins(15);
/// A `Date` header has whole seconds and takes time to arrive, so less is no sign of a wrong clock.
const NOTABLE_SKEW_MILLIS: i64 = 60_000;
const READ_REPLY_BYTES: u64 = 16 * 1024;
/// Says `false` on an object written without `announce`, so that finding it later announces nothing.
const ANNOUNCE_HEADER: &str = "x-amz-meta-axiom-announce";
/// The route's lock may have changed by the time that the object is found and announced.
const LOCK_DAYS_HEADER: &str = "x-amz-meta-axiom-lock-days";
/// Shows that the bucket takes the lock, and leaves nothing that cannot be deleted.
const TEST_LOCK: Duration = Duration::from_mins(1);

pub(super) struct Client {
    agent: Agent,
    bucket: Bucket,
    credentials: Credentials,
    /// How far the service's clock is ahead of this computer's.
    skew_millis: i64,
    /// Those of the last write.
    pub sent_headers: BTreeMap<String, String>,
}

pub(super) struct NewObject<'a> {
    pub key: String,
    pub content: &'a str,
    pub lock: Option<Lock>,
    pub is_to_be_announced: bool,
}

pub(super) struct Lock {
    pub mode: LockMode,
    /// `None` in a test.
    pub days: Option<u32>,
}

pub(super) struct StoredObject {
    pub version: Version,
    /// An earlier attempt wrote it.
    pub was_there: bool,
    pub may_be_announced: bool,
    pub lock_days: Option<u32>,
}

#[derive(PartialEq, Eq, strum::Display)]
pub(super) enum Version {
    #[strum(to_string = "{0}")]
    Id(String),
    #[strum(to_string = "none, as the bucket keeps no versions")]
    Unversioned,
    #[strum(to_string = "unknown, as the access key may not read the object")]
    Unreadable,
}

impl Client {
    pub fn new(agent: Agent, bucket: Bucket, credentials: Credentials) -> Self {
        Self {
            agent,
            bucket,
            credentials,
            skew_millis: 0,
            sent_headers: BTreeMap::new(),
        }
    }

    pub fn write_once(&mut self, object: &NewObject<'_>) -> Result<StoredObject, S3Error> {
        if let Some(found) = self.find(&object.key)? {
            return Ok(found);
        }
        let mut headers = self.headers_for(object);
        let mut reply = self.put(object, &headers)?;
        if reply.status == 501 {
            headers.remove("if-none-match");
            reply = self.put(object, &headers)?;
        }
        match reply.status {
            200..300 => Ok(StoredObject {
                lock_days: object.lock.as_ref().and_then(|it| it.days),
                ..StoredObject::read(&reply, false)?
            }),
            412 => Ok(self.find(&object.key)?.unwrap_or(StoredObject {
                version: Version::Unreadable,
                was_there: true,
                may_be_announced: true,
                lock_days: None,
            })),
            _ => Err(self.refusal(&reply)),
        }
    }

    pub fn clock_remark(&self) -> Option<String> {
        self.is_clock_wrong().then(|| {
            let (here, there) = (clock::now(), self.service_time());
            format!("This computer's clock says {here}. Axiom went by the service's: {there}.")
        })
    }

    /// `None` also if the look is refused: a key may be allowed to write and not to read, and only
    /// the reply to a write says what else is wrong.
    fn find(&mut self, key: &str) -> Result<Option<StoredObject>, S3Error> {
        let mut reply = self.head(key)?;
        if matches!(reply.status, 400 | 401 | 403) && self.is_clock_wrong() {
            reply = self.head(key)?;
        }
        match reply.status {
            200..300 => StoredObject::read(&reply, true).map(Some),
            408 | 429 | 500 | 502.. => Err(self.refusal(&reply)),
            _ => Ok(None),
        }
    }

    fn headers_for(&self, object: &NewObject<'_>) -> BTreeMap<String, String> {
        let mut headers = BTreeMap::new();
        let mut set = |name: &str, value: String| headers.insert(name.to_owned(), value);
        set("content-type", CONTENT_TYPE.to_owned());
        set("content-md5", STANDARD.encode(Md5::digest(object.content)));
        set("if-none-match", "*".to_owned());
        set(ANNOUNCE_HEADER, object.is_to_be_announced.to_string());
        if let Some(Lock { mode, days }) = object.lock {
            let duration = days.map_or(TEST_LOCK, |it| Duration::from_hours(24 * u64::from(it)));
            let until = self.service_time() + duration;
            set("x-amz-object-lock-mode", mode.to_string());
            set("x-amz-object-lock-retain-until-date", until.to_string());
            if let Some(days) = days {
                set(LOCK_DAYS_HEADER, days.to_string());
            }
        }
        headers
    }

    fn head(&mut self, key: &str) -> Result<Reply, ureq::Error> {
        let action = self.bucket.head_object(Some(&self.credentials), key);
        let url = action.sign_with_time(SIGNATURE_LIFETIME, &self.service_time().into());
        let response = self.agent.head(url.as_str()).call()?;
        Ok(self.receive(response))
    }

    fn put(
        &mut self,
        object: &NewObject<'_>,
        headers: &BTreeMap<String, String>,
    ) -> Result<Reply, ureq::Error> {
        self.sent_headers.clone_from(headers);
        let mut action = self.bucket.put_object(Some(&self.credentials), &object.key);
        for (name, value) in headers {
            action.headers_mut().insert(name.as_str(), value.as_str());
        }
        let url = action.sign_with_time(SIGNATURE_LIFETIME, &self.service_time().into());
        let mut request = self.agent.put(url.as_str());
        for (name, value) in headers {
            request = request.header(name, value);
        }
        let response = request.send(object.content)?;
        Ok(self.receive(response))
    }

    fn receive(&mut self, response: ureq::http::Response<ureq::Body>) -> Reply {
        let reply = Reply::start_of(response, self.bucket.base_url().clone(), READ_REPLY_BYTES);
        if let Some(date) = reply.date() {
            self.skew_millis = date.as_millis() - clock::now().as_millis();
        }
        reply
    }

    fn service_time(&self) -> Timestamp {
        Timestamp::from_millis(clock::now().as_millis() + self.skew_millis)
    }

    fn is_clock_wrong(&self) -> bool {
        self.skew_millis.abs() > NOTABLE_SKEW_MILLIS
    }

    fn refusal(&self, reply: &Reply) -> S3Error {
        S3Error::Refused(Refusal::read(reply, &self.bucket))
    }
}

impl StoredObject {
    /// A web server that answers 200 to anything must not pass for an archive.
    fn read(reply: &Reply, was_there: bool) -> Result<Self, S3Error> {
        let is_page = (reply.header("content-type")).is_some_and(|it| it.starts_with("text/html"));
        let mut names = reply.headers.keys().map(|it| it.as_str());
        if is_page || !names.any(|it| it == "etag" || it.starts_with("x-amz-")) {
            return Err(S3Error::NotS3);
        }
        Ok(Self {
            version: match reply.header("x-amz-version-id") {
                None | Some("" | "null") => Version::Unversioned,
                Some(id) => Version::Id(id.to_owned()),
            },
            was_there,
            may_be_announced: reply.header(ANNOUNCE_HEADER) != Some("false"),
            lock_days: reply
                .header(LOCK_DAYS_HEADER)
                .and_then(|it| it.parse().ok()),
        })
    }
}
