//! Notifications over the session bus, on Linux and the BSDs.

use std::error::Error;
use std::time::Duration;

use notify_rust::{Notification, NotificationHandle, NotificationResponse};
use tokio::runtime::Builder;
use tokio::time::timeout;

use super::Notice;
use super::click::open_on_click;
use crate::routing::routes::escape_markup;

/// Some desktops keep a notification for ever, and never say that it closed.
const CLICK_WAIT: Duration = Duration::from_secs(30 * 60);

pub(super) fn show(notice: &Notice<'_>) -> Result<(), Box<dyn Error>> {
    let capabilities = notify_rust::get_capabilities()?;
    let can = |capability: &str| capabilities.iter().any(|it| it == capability);
    let mut notification = Notification::new();
    notification.appname("Axiom").summary(notice.title);
    if can("body-markup") {
        notification.body(&escape_markup(notice.text));
    } else {
        notification.body(notice.text);
    }
    if can("actions") {
        let shown = notification.action("default", "Open").show()?;
        open_on_click(notice.link, move || was_clicked(&shown));
    } else {
        notification.show()?;
    }
    Ok(())
}

fn was_clicked(shown: &NotificationHandle) -> bool {
    let mut clicked = false;
    let response = shown.wait_for_action_async(|response: &NotificationResponse| {
        clicked = matches!(response, NotificationResponse::Default);
    });
    match Builder::new_current_thread().enable_time().build() {
        Ok(runtime) => runtime.block_on(async { timeout(CLICK_WAIT, response).await.ok() }),
        Err(_) => return false,
    };
    clicked
}
