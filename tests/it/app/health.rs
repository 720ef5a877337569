use axiom::internals::base::clock;
use axiom::internals::event::Timestamp;

use crate::routing::rig::Rig;
use crate::support::request;

#[test]
fn it_names_the_version_and_the_time_and_is_down_without_its_store() {
    let rig = Rig::paused();
    let url = format!("{}/api/v1/system/health", rig.url);
    let health = || request("GET", &url, &[], b"").unwrap().expect(200);

    let before = clock::now();
    let mut sound = health();
    assert_eq!(sound["status"], "UP");
    assert_eq!(sound["version"], env!("CARGO_PKG_VERSION"));
    let timestamp: Timestamp = serde_json::from_value(sound["timestamp"].take()).unwrap();
    assert!((before..=clock::now()).contains(&timestamp));

    rig.app.store.close().unwrap();
    assert_eq!(health()["status"], "DOWN");
}
