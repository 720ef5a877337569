//! The web app, built into the binary.

use axum::http::{Method, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use rust_embed::Embed;

use super::{ApiError, ApiResult, is_api, is_intake, refuse_method};
use crate::base::random_token;

const INDEX: &str = "index.html";
/// Files here have a hash in their names.
const HASHED_FOLDER: &str = "assets/";

#[derive(Embed)]
#[folder = "ui-dist/"]
struct Files;

/// Any path that is neither the API's nor a file is one of the app's own pages.
pub async fn serve(method: Method, uri: Uri) -> ApiResult<Response> {
    let name = uri.path().trim_start_matches('/');
    let file = Files::get(name).filter(|_| name != INDEX);
    let is_hashed = name.starts_with(HASHED_FOLDER);
    if is_api(uri.path()) || is_intake(uri.path()) || (is_hashed && file.is_none()) {
        return Err(ApiError::not_found(format!(
            "There is nothing at {}; /openapi.json lists the paths",
            uri.path()
        )));
    }
    if !matches!(method, Method::GET | Method::HEAD) {
        let allowed = [(header::ALLOW, "GET,HEAD")];
        return Ok((allowed, refuse_method(method, uri).await).into_response());
    }
    let Some(file) = file else {
        return index_page();
    };
    let caching = if is_hashed {
        "max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, caching),
    ];
    Ok((headers, file.data).into_response())
}

fn index_page() -> ApiResult<Response> {
    let file = Files::get(INDEX).ok_or_else(|| ApiError::internal("this build has no web app"))?;
    page_with_nonce(&String::from_utf8_lossy(&file.data), Scripts::Files)
}

pub(super) enum Scripts {
    Files,
    Inline,
}

/// Only the inline styles and scripts that the page marks with `__CSP_NONCE__` are run.
pub(super) fn page_with_nonce(page: &str, scripts: Scripts) -> ApiResult<Response> {
    let nonce = random_token()?;
    let page = page.replace("__CSP_NONCE__", &nonce);
    let scripts = match scripts {
        Scripts::Files => "'self'".to_owned(),
        Scripts::Inline => format!("'nonce-{nonce}'"),
    };
    let policy = format!(
        "default-src 'none'; script-src {scripts}; style-src 'self' 'nonce-{nonce}'; \
         style-src-attr 'unsafe-inline'; img-src 'self' data:; font-src 'self'; \
         connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'"
    );
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(page)).into_response())
}
