//! Tags that move, go and come back.

use axiom::internals::base::DataDir;
use axiom::internals::event::Timestamp;
use axiom::internals::ingest::{Batch, Destination, Ingest};
use axiom::internals::schema::Registry;
use axiom::internals::service::Service;
use axiom::internals::simulator::github::Action::{self, *};
use axiom::internals::simulator::{Fault, Reply};
use serde_json::{Value, json};

use super::scene::{HOUR, REPOSITORY, SOURCE, Scene, check};

const PUSH: Action<'static> = Push {
    branch: "main",
    commits: 1,
    message: "Work",
};

#[test]
fn each_move_of_a_tag_is_one_event_also_back_to_where_it_was() {
    let scene = Scene::start();
    scene.act(CreateBranch("first"));
    scene.act(PUSH);
    scene.poll();
    for action in [
        Tag("nightly/#1"),
        MoveTag("nightly/#1", "first"),
        MoveTag("nightly/#1", "main"),
        MoveTag("nightly/#1", "first"),
    ] {
        scene.act(action);
        assert_eq!([scene.poll(), scene.poll()], [1, 0], "{action:?}");
    }
    scene.act(MoveTag("nightly/#1", "main"));
    scene.poll();
    scene.act(DeleteTag("nightly/#1"));
    assert_eq!(scene.poll(), 0);
    scene.act(Tag("nightly/#1"));
    assert_eq!([scene.poll(), scene.poll()], [1, 0]);
    scene.assert_truth();

    let push = scene.events_of("push")[0]["payload"].take();
    let [first, main] = ["beforeSha", "afterSha"].map(|it| push[it].as_str().unwrap());
    let id = |sha, nth| format!("4100:tag:nightly/#1:{sha}{nth}");
    check(
        &scene.events_of("tag.created"),
        &["/sourceEventId", "/sourceData/movedFrom"],
        json!([
            [id(main, ""), null],
            [id(first, ""), main],
            [id(main, ":2"), first],
            [id(first, ":2"), main],
            [id(main, ":3"), first],
            [id(main, ":4"), null],
        ]),
    );
}

#[test]
fn a_tag_from_before_the_source_gives_an_event_only_when_it_moves() {
    let mut scene = Scene::without_source();
    scene.act(Tag("latest"));
    scene.act(PUSH);
    scene.clock.advance(HOUR);
    scene.add_source(&[REPOSITORY]);
    assert_eq!(scene.poll(), 0);
    scene.act(MoveTag("latest", "main"));
    assert_eq!([scene.poll(), scene.poll()], [1, 0]);
    scene.assert_truth();
}

#[test]
fn a_tag_that_a_list_leaves_out_is_not_new_when_it_shows_again() {
    let scene = Scene::start();
    scene.act(Tag("v1/#1"));
    scene.poll();
    for nothing in [Reply::json(200, &json!([])), Reply::empty(204)] {
        let server = scene.github.server();
        server.fail(usize::MAX, Fault::Reply(nothing), |it| {
            it.path.ends_with("/tags")
        });
        assert_eq!(scene.poll(), 0);
        server.clear_hooks();
        assert_eq!(scene.poll(), 0);
    }
}

#[test]
fn tags_that_were_known_by_name_alone_give_no_event_until_they_move() {
    let mut scene = Scene::start();
    scene.act(Tag("latest"));
    scene.act(PUSH);
    scene.poll();
    scene.app.stop();
    keep_names_alone(&scene, &["refs/tags/latest"]);
    scene.app.restart();
    assert_eq!(scene.poll(), 0);
    scene.act(MoveTag("latest", "main"));
    assert_eq!(scene.poll(), 1);
}

#[test]
fn tags_from_while_a_repository_was_out_of_the_source_give_no_event() {
    let scene = Scene::start();
    scene.github.add_repository("sample-org/other");
    scene.act(Tag("latest"));
    scene.settle();
    let name = |repositories: &[&str]| scene.app.put(SOURCE, scene.source(repositories));
    name(&["sample-org/other"]).expect(200);
    for action in [PUSH, MoveTag("latest", "main"), Tag("meanwhile")] {
        scene.act(action);
    }
    scene.clock.advance(HOUR);
    scene.poll();
    name(&["sample-org/other", REPOSITORY]).expect(200);
    assert_eq!(scene.poll(), 0);
    scene.act(Tag("after"));
    assert_eq!(scene.poll(), 1);
}

/// Rewrites the cursors as version 0.1.0 kept them.
fn keep_names_alone(scene: &Scene, names: &[&str]) {
    let data_dir = DataDir::create(scene.app.data_dir()).unwrap();
    let service = Service::with_registry(data_dir, Registry::load().unwrap(), &drop).unwrap();
    let ingest = Ingest::new(Destination {
        store: service.store.clone(),
        registry: service.registry.clone(),
        source_id: "code".into(),
        source_type: "github",
        cancel: Default::default(),
    });
    let list: Value = ingest.recall("4100/tags").unwrap().unwrap();
    let batch = (Batch::default().forget("4100/tag-targets"))
        .remember("4100/tags", &json!({"pages": list["pages"]}))
        .and_then(|it| it.remember("4100/tag-names", &names));
    ingest.submit(batch.unwrap(), Timestamp::MIN).unwrap();
    ingest.flush().unwrap();
}
