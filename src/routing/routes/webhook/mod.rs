//! POSTs each event to an address, with the Standard Webhooks headers.

mod address;
mod body;
mod signature;

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ureq::{Agent, Timeout};
use url::Url;
use utoipa::ToSchema;

use super::redact::Redactor;
use super::{
    Action, Failure, FailureKind, InvalidField, Report, RouteAnswer, RouteContext, RouteRequest,
    RouteRun, null_as_default,
};
use crate::base::Secrets;
use crate::base::clock;
use crate::base::http::Reply;

use body::WebhookFormat;

const TIMEOUT: Duration = Duration::from_secs(30);
const KEPT_REPLY_BYTES: usize = 1024;
/// More is read than kept, so that a secret across the cut is still recognized.
const READ_REPLY_BYTES: u64 = 16 * 1024;

/// POSTs the event. Only a 2xx answer succeeds, and no redirect is followed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WebhookRoute {
    /// An http or https address. `${secret:NAME}` stands for all of it or for a part.
    pub url: String,
    #[serde(default, deserialize_with = "null_as_default")]
    pub format: WebhookFormat,
    /// The secret that holds the signing key, `whsec_` and then base64.
    #[serde(default)]
    pub secret_name: Option<String>,
}

impl Action for WebhookRoute {
    fn check(&self, enabled: bool) -> Result<(), InvalidField> {
        address::check(&self.url, enabled).map_err(|it| InvalidField::new("url", it))
    }

    fn warning(&self, context: &RouteContext) -> Option<String> {
        let address = address::resolve(&self.url, &context.secrets);
        address.and(self.signing_key(&context.secrets)).err()
    }

    fn receiver(&self, context: &RouteContext) -> Option<String> {
        Some(address::resolve(&self.url, &context.secrets).ok()?.into())
    }

    fn run(&self, run: &RouteRun<'_>, context: &RouteContext) -> Report {
        let (url, request) = match self.prepare(run, &context.secrets) {
            Ok(prepared) => prepared,
            Err(problem) => return Failure::passing(problem).into(),
        };
        let sent = match context.webhooks.for_address(&url, TIMEOUT) {
            Ok(agent) => send(&agent, url, &request),
            Err(problem) => return Failure::passing(problem.to_string()).into(),
        };
        let redactor = Redactor::new(context.all_secrets());
        let (failure, answer) = match sent {
            Ok(reply) => (judge(&reply), Some(answer(&reply, &redactor))),
            Err(error) => (Some(connection_failure(&error)), None),
        };
        Report {
            failure: failure.map(|it| Failure::new(it.kind, redactor.redact(&it.message))),
            sent: Some(request),
            answer,
        }
    }
}

impl WebhookRoute {
    pub(super) const MEMBERS: &[&str] = &["url", "format", "secretName"];

    pub(super) fn secret_names(&self) -> Vec<&str> {
        let in_address = address::secret_names(&self.url);
        in_address.chain(self.key_name()).collect()
    }

    fn key_name(&self) -> Option<&str> {
        self.secret_name.as_deref().filter(|it| !it.is_empty())
    }

    pub(in crate::routing) fn forget_secrets(&mut self) {
        self.secret_name = None;
        address::forget_secrets(&mut self.url);
    }

    fn prepare(
        &self,
        run: &RouteRun<'_>,
        secrets: &Secrets,
    ) -> Result<(Url, RouteRequest), String> {
        let url = address::resolve(&self.url, secrets)?;
        let body = self.format.body(run).map_err(|it| it.to_string())?;
        let seconds = (clock::now().as_millis() / 1000).to_string();
        let mut headers = BTreeMap::new();
        let mut set = |name: &str, value: &str| headers.insert(name.to_owned(), value.to_owned());
        set("content-type", self.format.content_type());
        set("webhook-id", run.id);
        set("webhook-timestamp", &seconds);
        if let Some(key) = self.signing_key(secrets)? {
            set("webhook-signature", &key.sign(run.id, &seconds, &body));
        }
        let request = RouteRequest {
            target: self.url.clone(),
            headers,
            body,
        };
        Ok((url, request))
    }

    fn signing_key(&self, secrets: &Secrets) -> Result<Option<signature::Key>, String> {
        let Some(name) = self.key_name() else {
            return Ok(None);
        };
        let key = signature::Key::parse(&secret(secrets, name)?).ok_or_else(|| {
            format!("The secret {name} is not a signing key; set it to whsec_ followed by base64")
        })?;
        Ok(Some(key))
    }
}

fn secret(secrets: &Secrets, name: &str) -> Result<String, String> {
    let value = secrets.value(name).map(|it| it.trim().to_owned());
    value.ok_or_else(|| format!("There is no secret named {name}; add it under Secrets"))
}

fn send(agent: &Agent, url: Url, request: &RouteRequest) -> Result<Reply, ureq::Error> {
    let mut post = agent.post(url.as_str());
    for (name, value) in &request.headers {
        post = post.header(name, value);
    }
    let (head, content) = post.send(&request.body)?.into_parts();
    let mut body = Vec::new();
    // The status has decided already; a reply that breaks off is shown as far as it came.
    content
        .into_reader()
        .take(READ_REPLY_BYTES)
        .read_to_end(&mut body)
        .ok();
    Ok(Reply {
        status: head.status.as_u16(),
        headers: head.headers,
        body,
        url,
    })
}

fn judge(reply: &Reply) -> Option<Failure> {
    let advice = match reply.status {
        200..300 => return None,
        300..400 => "; redirects are not followed, so give the final address",
        _ => "",
    };
    let message = format!("The receiver answered HTTP {}{advice}", reply.status);
    let retry_after = reply.retry_after();
    let kind = match reply.status {
        429 => FailureKind::RateLimited { retry_after },
        _ => FailureKind::Passing { retry_after },
    };
    Some(Failure::new(kind, message))
}

fn answer(reply: &Reply, redactor: &Redactor) -> RouteAnswer {
    let mut body = redactor.redact(&String::from_utf8_lossy(&reply.body));
    body.truncate(body.floor_char_boundary(KEPT_REPLY_BYTES));
    RouteAnswer {
        status: Some(reply.status.into()),
        body,
    }
}

/// Tells a computer without a network from a receiver that is down.
pub fn connection_failure(error: &ureq::Error) -> Failure {
    let is_offline = match error {
        ureq::Error::HostNotFound | ureq::Error::Timeout(Timeout::Resolve) => true,
        ureq::Error::Io(error) => {
            matches!(
                error.kind(),
                ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown
            ) || is_failed_lookup(error)
        }
        _ => false,
    };
    if is_offline {
        let message = format!(
            "Cannot find the receiver: this computer is offline, or the host name is wrong ({error})"
        );
        return Failure::new(FailureKind::Offline, message);
    }
    Failure::passing(match error {
        ureq::Error::Timeout(_) => format!("The receiver did not answer in time ({error})"),
        _ => format!("Cannot reach the receiver ({error})"),
    })
}

/// The standard library gives a failed name lookup no kind of its own.
fn is_failed_lookup(error: &std::io::Error) -> bool {
    const WINSOCK_LOOKUP_ERRORS: std::ops::RangeInclusive<i32> = 11_001..=11_004;
    match error.raw_os_error() {
        Some(code) => WINSOCK_LOOKUP_ERRORS.contains(&code),
        None => error.to_string().contains("failed to lookup address"),
    }
}
