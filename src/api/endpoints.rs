//! One list of handlers gives both their routes and their part of the OpenAPI document.
//!
//! The two are kept apart, since the code that builds the document is a tenth of the program. Only
//! tests run it, and Axiom serves what they wrote.

use axum::Router;
use axum::handler::Handler;
use axum::routing::{MethodFilter, on};
use utoipa::openapi::HttpMethod;

/// Defines `routes()` and `described()` for handlers that have a `#[utoipa::path]`.
macro_rules! endpoints {
    ($($($handler:ident)::+),+ $(,)?) => {
        pub fn routes() -> axum::Router<std::sync::Arc<$crate::service::Service>> {
            use $crate::api::endpoints::{add, path_of};
            let router = axum::Router::new();
            $(let router = add::<path_of!($($handler)::+), _, _>(router, $($handler)::+);)+
            router
        }

        pub fn described() -> utoipa::openapi::OpenApi {
            #[derive(utoipa::OpenApi)]
            #[openapi(paths($($($handler)::+),+))]
            struct Described;
            <Described as utoipa::OpenApi>::openapi()
        }
    };
}

/// The type that `#[utoipa::path]` puts beside a handler.
macro_rules! path_of {
    ($handler:ident) => {
        pastey::paste! { [<__path_ $handler>] }
    };
    ($module:ident::$handler:ident) => {
        pastey::paste! { $module::[<__path_ $handler>] }
    };
}

pub(super) use {endpoints, path_of};

pub fn add<Path: utoipa::Path, Arguments: 'static, State: Clone + Send + Sync + 'static>(
    router: Router<State>,
    handler: impl Handler<Arguments, State>,
) -> Router<State> {
    (Path::methods().into_iter()).fold(router, |router, method| {
        router.route(&Path::path(), on(filter_for(method), handler.clone()))
    })
}

fn filter_for(method: HttpMethod) -> MethodFilter {
    match method {
        HttpMethod::Get => MethodFilter::GET,
        HttpMethod::Post => MethodFilter::POST,
        HttpMethod::Put => MethodFilter::PUT,
        HttpMethod::Delete => MethodFilter::DELETE,
        HttpMethod::Patch => MethodFilter::PATCH,
        HttpMethod::Head => MethodFilter::HEAD,
        HttpMethod::Options => MethodFilter::OPTIONS,
        HttpMethod::Trace => MethodFilter::TRACE,
    }
}
