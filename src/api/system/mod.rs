//! The instance itself: its health, its data as a whole, and its life.

mod backup;
mod health;
mod instance;
mod packs;
mod retention;
mod sample_data;

use std::sync::Arc;

pub use health::SystemHealth;
pub use instance::InstanceFacts;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::service::Service;

pub fn routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new()
        .routes(routes!(health::get_health))
        .routes(routes!(health::get_troubles))
        .routes(routes!(health::diagnose_instance))
        .routes(routes!(retention::get_retention, retention::set_retention))
        .routes(routes!(packs::export_pack))
        .routes(routes!(packs::preview_pack))
        .routes(routes!(packs::import_pack))
        .routes(routes!(backup::download_backup))
        .routes(routes!(backup::restore_backup))
        .routes(routes!(backup::prepare_restore))
        .routes(routes!(backup::finish_restore, backup::discard_restore))
        .routes(routes!(instance::get_instance))
        .routes(routes!(instance::get_autostart, instance::set_autostart))
        .routes(routes!(instance::shut_down))
        .routes(routes!(
            sample_data::get_sample_data,
            sample_data::load_sample_data,
            sample_data::remove_sample_data
        ))
}
