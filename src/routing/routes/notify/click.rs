//! Opens an event's address when its notification is clicked.

use std::thread;

use tokio::sync::Semaphore;

/// Each notification that can be clicked holds a thread until it is closed.
static WATCHERS: Semaphore = Semaphore::const_new(32);

/// Runs `was_clicked`, which blocks, on a thread of its own, and opens `link` if it was.
pub fn open_on_click(link: &str, was_clicked: impl FnOnce() -> bool + Send + 'static) {
    let is_web_page = link.starts_with("https://") || link.starts_with("http://");
    let (true, Ok(permit)) = (is_web_page, WATCHERS.try_acquire()) else {
        return;
    };
    let link = link.to_owned();
    let watch = move || {
        let _held_until_closed = permit;
        if was_clicked()
            && let Err(error) = open::that_detached(&link)
        {
            tracing::warn!("Cannot open {link}: {error}");
        }
    };
    if let Err(error) = thread::Builder::new()
        .name("notification".into())
        .spawn(watch)
    {
        tracing::warn!("Cannot watch a notification for a click: {error}");
    }
}
