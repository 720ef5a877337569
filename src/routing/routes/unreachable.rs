//! Why an HTTP request got no reply.

use super::{Failure, FailureKind};
use crate::base::http::seems_offline;

/// As rustls words them.
pub(super) const SIGNS_OF_OUTDATED_CERTIFICATE: [&str; 2] =
    ["certificate expired", "certificate not valid yet"];
const SIGN_OF_NO_TLS: &str = "corrupt message of type InvalidContentType";

/// Tells a computer without a network from a receiver that is down.
pub fn connection_failure(error: &ureq::Error) -> Failure {
    if seems_offline(error) {
        let message = format!(
            "Cannot find the receiver: this computer is offline, or the host name is wrong ({error})"
        );
        return Failure::new(FailureKind::Offline, message);
    }
    Failure::passing(match error {
        ureq::Error::Timeout(_) => format!("The receiver did not answer in time ({error})"),
        _ if is_certificate_out_of_date(error) => format!(
            "The receiver's certificate is out of date, or this computer's clock is wrong ({error})"
        ),
        _ if error.to_string().contains(SIGN_OF_NO_TLS) => {
            format!(
                "Cannot reach the receiver ({error}); it does not seem to take https on this port"
            )
        }
        _ => format!("Cannot reach the receiver ({error})"),
    })
}

fn is_certificate_out_of_date(error: &ureq::Error) -> bool {
    let text = error.to_string();
    SIGNS_OF_OUTDATED_CERTIFICATE
        .iter()
        .any(|it| text.contains(it))
}
