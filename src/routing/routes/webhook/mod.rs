//! POSTs each event to an address, with the Standard Webhooks headers.

mod body;
mod signature;

use std::collections::BTreeMap;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use ureq::Agent;
use url::Url;
use utoipa::ToSchema;

use super::address::{self, AddressError, MissingSecret};
use super::redact::Redactor;
use super::{
    Action, Failure, FailureKind, InvalidField, Report, RouteAnswer, RouteContext, RouteRequest,
    RouteRun, SecretMember, connection_failure, null_as_default,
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

#[derive(Debug, thiserror::Error)]
enum RequestError {
    #[error("The address {0}")]
    Address(#[from] AddressError),
    #[error(transparent)]
    Key(#[from] KeyError),
    #[error("The event cannot be written as a message: {0}")]
    Body(#[from] serde_json::Error),
}

#[derive(Debug, thiserror::Error)]
enum KeyError {
    #[error(transparent)]
    Missing(#[from] MissingSecret),
    #[error("The secret {0} is not a signing key; set it to whsec_ followed by base64")]
    Unfit(String),
}

impl Action for WebhookRoute {
    fn check(&self, enabled: bool) -> Result<(), InvalidField> {
        address::check(&self.url, enabled).map_err(|it| InvalidField::new("url", it))
    }

    fn warnings(&self, context: &RouteContext) -> Vec<InvalidField> {
        let problem = match address::resolve(&self.url, &context.secrets) {
            Ok(_) => self
                .signing_key(&context.secrets)
                .err()
                .map(InvalidField::whole),
            Err(address::AddressError::Secret(missing)) => Some(InvalidField::whole(missing)),
            Err(problem) => Some(InvalidField::new("url", problem)),
        };
        Vec::from_iter(problem)
    }

    fn secret_members(&mut self) -> Vec<SecretMember<'_>> {
        vec![
            SecretMember::Address(&mut self.url),
            SecretMember::Name(&mut self.secret_name),
        ]
    }

    fn receiver(&self, context: &RouteContext) -> Option<String> {
        Some(address::resolve(&self.url, &context.secrets).ok()?.into())
    }

    fn run(&self, run: &RouteRun<'_>, context: &RouteContext) -> Report {
        let (url, request) = match self.prepare(run, &context.secrets) {
            Ok(prepared) => prepared,
            Err(problem) => return Failure::passing(problem.to_string()).into(),
        };
        let redactor = Redactor::new(context.all_secrets().into_iter().chain(credentials(&url)));
        let sent = match context.agents.for_address(&url, TIMEOUT) {
            Ok(agent) => send(&agent, url, &request),
            Err(problem) => return Failure::passing(problem.to_string()).into(),
        };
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
    fn prepare(
        &self,
        run: &RouteRun<'_>,
        secrets: &Secrets,
    ) -> Result<(Url, RouteRequest), RequestError> {
        let url = address::resolve(&self.url, secrets)?;
        let body = self.format.body(run)?;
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

    fn signing_key(&self, secrets: &Secrets) -> Result<Option<signature::Key>, KeyError> {
        let Some(name) = self.secret_name.as_deref().filter(|it| !it.is_empty()) else {
            return Ok(None);
        };
        let key = signature::Key::parse(&address::secret(secrets, name)?);
        key.map(Some)
            .ok_or_else(|| KeyError::Unfit(name.to_owned()))
    }
}

/// The address's user and password as Basic authentication carries them. ureq would send them
/// still percent-encoded.
fn credentials(url: &Url) -> Option<String> {
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    (login != ":").then(|| STANDARD.encode(Vec::from_iter(percent_decode_str(&login))))
}

fn send(agent: &Agent, mut url: Url, request: &RouteRequest) -> Result<Reply, ureq::Error> {
    let credentials = credentials(&url);
    // Both fail only for an address that has no host.
    url.set_password(None).and(url.set_username("")).ok();
    let mut post = agent.post(url.as_str());
    if let Some(credentials) = credentials {
        post = post.header("authorization", format!("Basic {credentials}"));
    }
    for (name, value) in &request.headers {
        post = post.header(name, value);
    }
    let response = post.send(&request.body)?;
    Ok(Reply::start_of(response, url, READ_REPLY_BYTES))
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
