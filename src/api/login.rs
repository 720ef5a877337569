//! How a browser gets the token.

use axum::Extension;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::endpoints::endpoints;
use super::{ApiError, ApiResult, Json, SharedHost};
use crate::base::clock;

endpoints! {
    log_in,
    create_login_link,
}

#[derive(Deserialize, ToSchema)]
struct LoginRequest {
    /// From the login link's fragment.
    code: String,
}

#[derive(Serialize, ToSchema)]
struct LoginReply {
    token: String,
}

/// Trade a login link's code for the token.
#[utoipa::path(post, path = "/internal/login", request_body = LoginRequest, responses(
    (status = 200, description = "The bearer token", body = LoginReply),
    (status = 401, description = "The code is used, expired or unknown"),
))]
async fn log_in(
    Extension(host): Extension<SharedHost>,
    Json(request): Json<LoginRequest>,
) -> ApiResult<Json<LoginReply>> {
    if !host.sign_in().codes.redeem(&request.code, clock::now()) {
        return Err(ApiError::new(
            StatusCode::UNAUTHORIZED,
            "code: this link is used or expired; launch Axiom again for a new one",
        ));
    }
    let token = host.sign_in().token.clone();
    Ok(Json(LoginReply { token }))
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LoginLink {
    /// Works once, within five minutes.
    pub url: String,
}

/// Make a login link, as a second launch does.
#[utoipa::path(post, path = "/internal/login-links", responses(
    (status = 201, description = "The link", body = LoginLink),
))]
pub(super) async fn create_login_link(
    Extension(host): Extension<SharedHost>,
) -> ApiResult<(StatusCode, Json<LoginLink>)> {
    let url = host.sign_in().login_link()?;
    Ok((StatusCode::CREATED, Json(LoginLink { url })))
}
