//! Toasts on Windows. The library escapes their text.

use std::error::Error;

use notify_rust::{Notification, NotificationResponse};

use super::Notice;
use super::click::open_on_click;

pub(super) fn show(notice: &Notice<'_>) -> Result<(), Box<dyn Error>> {
    let mut notification = Notification::new();
    let shown = notification
        .summary(notice.title)
        .body(notice.text)
        .show()?;
    open_on_click(notice.link, move || {
        let mut clicked = false;
        let waited = shown.wait_for_response(|response: &NotificationResponse| {
            clicked = matches!(response, NotificationResponse::Default);
        });
        waited.is_ok() && clicked
    });
    Ok(())
}
