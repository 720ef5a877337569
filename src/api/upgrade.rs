//! What is served while an older store is upgraded: a page that shows how far that has come, and
//! that turns into the web app at the end.

use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router, middleware};
use serde::Serialize;
use tokio::sync::watch;

use super::{ApiError, ApiResult, Json, SharedHost, guard, is_api, is_intake, login, web_app};
use crate::store::UpgradeProgress;

const PAGE: &str = include_str!("upgrade.html");

pub fn router(host: SharedHost, progress: watch::Receiver<UpgradeProgress>) -> Router {
    Router::new()
        .route("/upgrade.json", get(get_progress))
        .route("/internal/login-links", post(login::create_login_link))
        .fallback(wait)
        .layer(middleware::from_fn(guard::admit))
        .layer(Extension(host))
        .with_state(progress)
}

/// It needs no token, so it does not say how many events there are.
#[derive(Serialize)]
struct Progress {
    /// Null while the copy is made.
    percent: Option<u64>,
}

async fn get_progress(State(progress): State<watch::Receiver<UpgradeProgress>>) -> Json<Progress> {
    let percent = match *progress.borrow() {
        UpgradeProgress::BackingUp => None,
        UpgradeProgress::Migrating { done, total } => (done * 100).checked_div(total),
    };
    Json(Progress { percent })
}

async fn wait(uri: Uri) -> ApiResult<Response> {
    if !is_api(uri.path()) && !is_intake(uri.path()) {
        return web_app::page_with_nonce(PAGE, web_app::Scripts::Inline);
    }
    let refusal = ApiError::new(
        StatusCode::SERVICE_UNAVAILABLE,
        "Axiom is upgrading its data; try again when that is done",
    );
    Ok(([(header::RETRY_AFTER, "5")], refusal).into_response())
}
