//! Backups on their way out and in. Both pass through a scratch file, never through memory.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use futures_util::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio_util::io::ReaderStream;
use utoipa::ToSchema;

use crate::api::{ApiError, ApiResult, blocking};
use crate::app::{Instance, restore};
use crate::base::clock;
use crate::service::Service;
use crate::store::StoreError;

const CHUNK_BYTES: usize = 256 << 10;

/// One file with every event, source and subscription, and no secret.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes a body")]
struct BackupFile(Vec<u8>);

/// Download a consistent backup. Polling and deliveries go on meanwhile.
#[utoipa::path(post, path = "/api/v1/system/backup", tag = "system", responses(
    (status = 200, description = "The backup", body = BackupFile, content_type = "application/octet-stream"),
))]
pub async fn download_backup(State(service): State<Arc<Service>>) -> ApiResult<impl IntoResponse> {
    let backup = blocking(move || {
        let path = service.data_dir.scratch_file()?.into_temp_path();
        service.store.backup(&path)?;
        Ok(path)
    })
    .await?;
    let file = tokio::fs::File::open(&backup).await?;
    let today = jiff::Timestamp::from(clock::now()).strftime("%Y-%m-%d");
    let disposition = format!("attachment; filename=\"axiom-backup-{today}.redb\"");
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (
            header::CONTENT_LENGTH,
            file.metadata().await?.len().to_string(),
        ),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    let chunks = ReaderStream::with_capacity(file, CHUNK_BYTES).inspect(move |_| {
        let _deleted_when_the_download_ends = &backup;
    });
    Ok((headers, Body::from_stream(chunks)))
}

/// Check a backup, and restart into it. The replaced store is kept under `backups`.
#[utoipa::path(post, path = "/internal/restore",
    request_body(content = BackupFile, content_type = "application/octet-stream"),
    responses((status = 202, description = "Axiom is restarting")))]
pub async fn restore_backup(
    State(service): State<Arc<Service>>,
    Extension(instance): Extension<Arc<Instance>>,
    body: Body,
) -> ApiResult<StatusCode> {
    let (file, upload) = service.data_dir.scratch_file()?.into_parts();
    receive(body, file.into()).await?;
    blocking(move || {
        restore::stage(&service.data_dir, upload).map_err(refusal)?;
        instance.set_restart_wanted(true);
        service.shutdown.request();
        Ok(StatusCode::ACCEPTED)
    })
    .await
}

async fn receive(body: Body, mut file: tokio::fs::File) -> ApiResult<()> {
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|error| {
            ApiError::bad_request(format!("The upload was cut short ({error}); send it again"))
        })?;
        file.write_all(&chunk).await.map_err(StoreError::from)?;
    }
    Ok(file.flush().await.map_err(StoreError::from)?)
}

/// The scratch file's name would mean nothing to the person who chose the backup.
fn refusal(mut error: StoreError) -> ApiError {
    match &mut error {
        StoreError::NotABackup { path, .. } | StoreError::Newer { path, .. } => {
            *path = "The file".into();
            ApiError::bad_request(error)
        }
        _ => error.into(),
    }
}
