//! `schemas/released`, which is materialized from `schemas/events`.

use std::fs;
use std::path::Path;

use axiom::internals::schema::{Mode, Repository};
use serde_json::json;

use super::scratch::Scratch;

const PUSH: &str = "events/payloads/push.json";

fn copy_of_ours() -> Scratch {
    let copy = Scratch::new();
    let ours = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas");
    for file in ["events/envelope.json", "events/defs.json", PUSH] {
        copy.write(file, fs::read(ours.join(file)).unwrap());
    }
    copy.edit(PUSH, |push| push["x-version"] = json!("1.0.0"));
    fs::create_dir(copy.path("released")).unwrap();
    copy.run("materialize released")
        .passes(&["Wrote released/axiom/push/1.0.0.json"]);
    copy
}

#[test]
fn our_own_repository_is_in_order() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas/released");
    let report = Repository::open(&released).unwrap().check(None);
    assert_eq!(report.errors, []);
    assert_eq!(report.lineages, super::registry().descriptions().len());
}

/// `check` would let a new major version or a descriptor promise less, and saved filters would break.
#[test]
fn every_version_of_ours_keeps_full_compatibility() {
    let repository = Repository::embedded();
    for (name, _) in super::registry().descriptions() {
        let lineage = repository.lineage(&format!("axiom/{name}")).unwrap();
        let releases = repository.releases(&lineage.unwrap()).unwrap();
        assert_eq!(releases[0].version.to_string(), "1.0.0");
        let mut changes = releases.iter().flat_map(|it| &it.changes);
        let breaking = changes.find(|change| change.breaks(Mode::Full));
        assert!(breaking.is_none(), "{name}: {breaking:?}");
    }
}

#[test]
fn an_edit_needs_a_new_version() {
    let copy = copy_of_ours();
    copy.edit(PUSH, |push| {
        push["properties"]["size"] = json!({"type": ["integer", "null"]})
    });
    copy.run("check released")
        .fails(&["events/payloads/push.json: error: differs from axiom/push/1.0.0.json"]);

    copy.edit(PUSH, |push| push["x-version"] = json!("1.1.0"));
    copy.run("materialize released").passes(&["1.1.0.json"]);
    copy.run("check released").passes(&["all in order"]);

    let repository = Repository::open(&copy.path("released")).unwrap();
    let releases = repository
        .releases(&repository.lineage("axiom/push").unwrap().unwrap())
        .unwrap();
    assert_eq!(
        releases.iter().map(|it| it.mode).collect::<Vec<_>>(),
        [None, Some(Mode::Full)]
    );
    assert_eq!(
        releases[1].changes[0].to_string(),
        "$.payload.size: property added"
    );
}

#[test]
fn a_new_version_must_be_compatible() {
    let copy = copy_of_ours();
    copy.edit("events/defs.json", |defs| {
        defs["$defs"]["Commit"]["required"] = json!(["sha"])
    });
    copy.edit(PUSH, |push| push["x-version"] = json!("1.1.0"));
    copy.run("materialize released").passes(&[]);
    copy.run("check released")
        .fails(&["1.1.0.json: error: $.payload.commits[].sha: is now `required`"]);
}
