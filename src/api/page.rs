//! Paged lists.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{ApiError, ApiResult, Query};

const DEFAULT_LIMIT: usize = 20;
const MAX_LIMIT: usize = 500;

/// One page of a list.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub items: Vec<T>,
    pub total_count: u64,
    pub page: usize,
    pub limit: usize,
}

/// The page that a request asks for. Take it as a handler's argument, beside any [`Query`].
#[derive(Debug, Clone, Copy, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Counted from 1.
    #[param(required = false, minimum = 1, default = 1)]
    pub page: usize,
    /// Items on a page. More than 500 means 500.
    #[param(required = false, minimum = 1, default = 20)]
    pub limit: usize,
}

impl Paging {
    pub fn new(page: Option<usize>, limit: Option<usize>) -> ApiResult<Self> {
        match (page.unwrap_or(1), limit.unwrap_or(DEFAULT_LIMIT)) {
            (0, _) => Err(ApiError::bad_request("page: pages count from 1")),
            (_, 0) => Err(ApiError::bad_request("limit: ask for at least 1 item")),
            (page, limit) => Ok(Self {
                page,
                limit: limit.min(MAX_LIMIT),
            }),
        }
    }

    /// How many items come before this page.
    pub fn offset(self) -> usize {
        (self.page - 1).saturating_mul(self.limit)
    }

    /// The places of this page's items in the whole list.
    pub fn positions(self) -> std::ops::Range<usize> {
        self.offset()..self.offset().saturating_add(self.limit)
    }

    /// Wraps items that are this page already.
    pub fn page_of<T>(self, items: Vec<T>, total_count: u64) -> Page<T> {
        Page {
            items,
            total_count,
            page: self.page,
            limit: self.limit,
        }
    }

    /// Cuts this page from a whole list.
    pub fn cut<T>(self, all: Vec<T>) -> Page<T> {
        let total_count = all.len() as u64;
        let items = all.into_iter().skip(self.offset()).take(self.limit);
        self.page_of(items.collect(), total_count)
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Paging {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> ApiResult<Self> {
        #[derive(Deserialize)]
        struct Given {
            page: Option<usize>,
            limit: Option<usize>,
        }
        let Query(given) = Query::<Given>::from_request_parts(parts, state).await?;
        Self::new(given.page, given.limit)
    }
}
