//! A delivery as a record of its own, and events that cannot be read.

use std::time::Duration;

use axiom::internals::base::clock;
use axiom::internals::event::{Arrival, ItemKey, Timestamp};
use axiom::internals::routing::{Delivery, SubscriptionId, tables};
use axiom::internals::simulator::Reply;
use axiom::internals::store::{EncodedItem, EventToStore, Seq};
use serde_json::json;
use uuid::Uuid;

use super::receiver::{busy, name};
use super::rig::{SOURCE, dated, event};
use super::{Api, Receiver, Rig, assert_says};

fn plan(rig: &Rig, id: u64, seqs: &[u64], due_at: Timestamp) {
    let events = seqs.iter().copied().map(Seq).collect();
    let mut delivery = Delivery {
        due_at: Some(due_at),
        ..Delivery::new(SubscriptionId(id), events, ItemKey(seqs[0]))
    };
    rig.app
        .store
        .write(|tx| tables::put_delivery(tx, &mut delivery))
        .unwrap();
    rig.app.routing.wake();
}

#[test]
fn a_delivery_of_several_events_is_made_when_due_and_resumes_where_it_failed() {
    let (rig, now) = (Rig::start(), clock::now());
    let refusals = parking_lot::Mutex::new(vec!["WEB-2".to_owned()]);
    let receiver =
        Receiver::answering(
            move |it| match refusals.lock().pop_if(|one| *one == name(it)) {
                Some(_) => busy(),
                None => Reply::empty(204),
            },
        );
    let old = now - Duration::from_hours(48);
    rig.store([
        dated("WEB-1", old),
        event("WEB-2"),
        event("WEB-3"),
        event("WEB-4"),
    ]);
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    plan(&rig, id, &[4], now + Duration::from_hours(1));
    plan(&rig, id, &[1, 2, 3], now);
    rig.retry(&rig.wait_for(id, 1, "failed")[0]).expect(200);
    assert_eq!(rig.wait_for(id, 1, "completed")[1]["status"], "pending");
    assert_eq!(receiver.names(), ["WEB-1", "WEB-2", "WEB-2", "WEB-3"]);

    assert_eq!(
        rig.app
            .expire_events(now - Duration::from_hours(1))
            .unwrap(),
        1
    );
    assert_eq!(rig.matched(id), ["WEB-2", "WEB-4"]);
}

#[test]
fn an_event_that_cannot_be_read_holds_up_no_other() {
    let (rig, receiver) = (Rig::start(), Receiver::accepting());
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    let source_id = &SOURCE.into();
    let event_to_spoil = event("WEB-1").into_event(Arrival {
        schema: "",
        id: Uuid::now_v7(),
        source: "jira",
        event_source_id: source_id,
        created_on: clock::now(),
    });
    let spoilt = EventToStore {
        event: &event_to_spoil,
        json: br#"{"id": 7}"#.into(),
        is_history: false,
    };
    let item = EncodedItem::new("WEB", &[spoilt]);
    rig.app
        .store
        .write(|tx| tx.insert_events(source_id, [&item]))
        .unwrap();
    rig.store([event("WEB-2")]);
    rig.wait_for(id, 1, "completed");
    assert_eq!(receiver.names(), ["WEB-2"]);
    assert_says(&rig.health(id)["lastError"], "cannot be read");
}

#[test]
fn deliveries_whose_routes_are_removed_are_not_called_delivered() {
    let (rig, receiver) = (Rig::start(), Receiver::answering(|_| busy()));
    let id = rig.subscribe(json!({"routing": [receiver.route()]}));
    rig.store([event("WEB-1"), event("WEB-1/behind")]);
    rig.wait_for(id, 1, "failed");
    rig.edit(id, json!({"routing": []}));
    assert_says(
        &rig.wait_for(id, 2, "dismissed")[1]["errorMessage"],
        "routes were removed",
    );
    let health = rig.health(id);
    assert_eq!(
        json!([health["lastDeliveryAt"], health["failingSince"]]),
        json!([null, null])
    );
}
