//! Why a record was not sent, in words that say what to mend.
//!
//! Each failure is tried again, since giving one up would let its item's later records pass it.

use std::time::Duration;

use rskafka::BackoffError;
use rskafka::client::error::{Error, ProtocolError};

use super::connection::Cluster;
use crate::base::clock;
use crate::routing::routes::unreachable::SIGNS_OF_OUTDATED_CERTIFICATE;
use crate::routing::routes::{Failure, FailureKind};

/// How Unix and Windows report a failed name lookup or a missing network.
const SIGNS_OF_NO_NETWORK: [&str; 5] = [
    "failed to lookup address",
    "Network is unreachable",
    "Network is down",
    "os error 1100",
    "os error 10051",
];

pub(super) fn silent(broker: &str, waited: Duration) -> Failure {
    let seconds = waited.as_secs();
    Failure::passing(format!(
        "The broker {broker} did not answer within {seconds} seconds"
    ))
}

pub(super) fn unconfirmed(waited: Duration) -> Failure {
    let seconds = waited.as_secs();
    Failure::passing(format!(
        "The cluster did not confirm the record within {seconds} seconds"
    ))
}

/// rskafka keeps only the text of an error that it meets while connecting.
pub(super) fn of_connecting(broker: &str, cluster: &Cluster, error: &Error) -> Failure {
    let cause = cause(error);
    let says = |parts: &[&str]| parts.iter().any(|it| cause.contains(it));
    if says(&SIGNS_OF_NO_NETWORK) {
        let message = format!(
            "Cannot find the broker {broker}: this computer is offline, or the host name is wrong ({cause})"
        );
        return Failure::new(FailureKind::Offline, message);
    }
    Failure::passing(if says(&["SaslAuthenticationFailed"]) {
        "The cluster refused the login; check the user name and the password".to_owned()
    } else if says(&["UnsupportedSaslMechanism", "unsupported sasl mechanism"]) {
        "The cluster does not offer this login mechanism; choose another".to_owned()
    } else if says(&["IllegalSaslState", "matching version for: Sasl"]) {
        format!("The broker {broker} takes no login on this port; turn the login off")
    } else if says(&["Sasl handshake failed"]) {
        format!("Cannot log in to the broker {broker} ({cause})")
    } else if says(&SIGNS_OF_OUTDATED_CERTIFICATE) {
        format!(
            "The certificate of the broker {broker} is out of date, or this computer's clock is wrong ({cause})"
        )
    } else if says(&["certificate"]) {
        format!("This computer does not trust the certificate of the broker {broker} ({cause})")
    } else if says(&[
        "Connection is poisoned",
        "tls handshake",
        "corrupt message",
        "reset",
    ]) {
        let guess = match (cluster.tls, &cluster.login) {
            (false, None) => "needs TLS or a login",
            (false, Some(_)) => "needs TLS",
            (true, None) => "takes no TLS, or needs a login",
            (true, Some(_)) => "takes no TLS",
        };
        format!("The broker {broker} hung up; perhaps it {guess}, or is no Kafka broker")
    } else {
        format!("Cannot reach the broker {broker} ({cause})")
    })
}

pub(super) fn of_sending(topic: &str, error: &Error) -> Failure {
    Failure::passing(match innermost(error) {
        Error::ServerError { protocol_error, .. } => {
            format!("{} ({protocol_error})", advice(topic, *protocol_error))
        }
        Error::Connection(rskafka::ConnectionError::Transport { broker, error }) => format!(
            "Cannot reach {broker}, the address that the cluster gives for the topic {topic}; check that this broker runs, and its advertised listeners ({error})"
        ),
        other => format!("Cannot send to the topic {topic} ({})", cause(other)),
    })
}

fn advice(topic: &str, error: ProtocolError) -> String {
    use ProtocolError::*;
    match error {
        UnknownTopicOrPartition | InvalidTopicException => {
            format!("There is no topic named {topic}; create it, or check its name")
        }
        TopicAuthorizationFailed | ClusterAuthorizationFailed => {
            format!("This user may not write to the topic {topic}, or there is no such topic")
        }
        MessageTooLarge | RecordListTooLarge => {
            format!("The event is too large for the topic {topic}; raise its max.message.bytes")
        }
        InvalidTimestamp => format!(
            "The cluster refuses the record's time, {}; check this computer's clock",
            clock::now()
        ),
        NotEnoughReplicas | NotEnoughReplicasAfterAppend | RequestTimedOut => {
            format!("Too few replicas of the topic {topic} are in sync to keep the record safe")
        }
        LeaderNotAvailable | NotLeaderOrFollower => {
            format!("The topic {topic} is changing its leader, or has none")
        }
        _ => format!("The cluster refused the record for the topic {topic}"),
    }
}

fn innermost(error: &Error) -> &Error {
    match error {
        Error::RetryFailed(BackoffError::DeadlineExceded { source, .. }) => {
            source.downcast_ref().map_or(error, innermost)
        }
        _ => error,
    }
}

/// The error's text, without the layers that only say that nothing was retried.
fn cause(error: &Error) -> String {
    let text = error.to_string();
    let after_layers = ["Source: ", "IO Error: "]
        .iter()
        .fold(text.as_str(), |rest, layer| {
            rest.rsplit_once(layer).map_or(rest, |(_, inner)| inner)
        });
    after_layers.to_owned()
}
