//! The OpenAPI document, and what it says of every operation alike.

use axum::http::header;
use axum::response::IntoResponse;
use utoipa::openapi::path::Operation;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, OpenApi, Ref, RefOr, Response};

use super::{ApiError, is_public};

pub const PUBLISHED: &str = include_str!("../../schemas/openapi.json");

const BEARER: &str = "bearer";

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "Axiom",
        description = "The REST API of one Axiom instance. Its address and token are in `instance.json`, in the data folder. A member or a parameter that Axiom does not read is accepted, and named in the `warnings` that the reply then has, and in `Axiom-Warning` headers. Operations tagged `internal` serve the web app and may change in any release."
    ),
    components(schemas(ApiError))
)]
struct Base;

pub async fn serve() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], PUBLISHED)
}

pub fn base() -> OpenApi {
    <Base as utoipa::OpenApi>::openapi()
}

/// Adds the guard's demands and the errors that the frame answers for any handler.
pub fn complete(mut document: OpenApi) -> OpenApi {
    let scheme = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = document.components.get_or_insert_default();
    components.add_security_scheme(BEARER, scheme);
    document.security = Some(vec![SecurityRequirement::new(BEARER, [""; 0])]);
    for (path, item) in &mut document.paths.paths {
        let methods = [
            &mut item.get,
            &mut item.post,
            &mut item.put,
            &mut item.delete,
        ];
        for operation in methods.into_iter().flatten() {
            complete_operation(path, operation);
        }
    }
    document
}

fn complete_operation(path: &str, operation: &mut Operation) {
    if is_public(path) {
        operation.security = Some(Vec::new());
    }
    if path.starts_with("/internal/") {
        operation.tags = Some(vec!["internal".to_owned()]);
    }
    let has_body = operation.request_body.is_some();
    let has_input = has_body || operation.parameters.iter().flatten().next().is_some();
    let common = [
        (has_input, "400", "The request is malformed or invalid"),
        (!is_public(path), "401", "The token is missing or wrong"),
        (true, "403", "The Host or the Origin is foreign"),
        (path.contains('{'), "404", "There is no such item"),
        (has_body, "413", "The body is too large"),
        (true, "500", "Axiom itself failed"),
    ];
    let responses = &mut operation.responses.responses;
    for (_, status, description) in common.into_iter().filter(|it| it.0) {
        let entry = responses.entry(status.to_owned());
        entry.or_insert_with(|| Response::new(description).into());
    }
    for (status, response) in responses {
        if let RefOr::T(response) = response
            && status.starts_with(['4', '5'])
            && response.content.is_empty()
        {
            let body = Content::new(Some(Ref::from_schema_name("ApiError")));
            let media_type = "application/json".to_owned();
            response.content.insert(media_type, RefOr::T(body));
        }
    }
}
