//! Random mixes of clock jumps, restarts, retention, replays, restores and a failing receiver,
//! against a model of what must be stored and delivered.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use axiom::internals::event::Timestamp;
use axiom::internals::simulator::Reply;
use fastrand::Rng;
use parking_lot::Mutex;
use serde_json::json;

use super::{DAY_SECONDS, HOUR_SECONDS, Scene, text_of};
use crate::jira::rig::{DAY, MINUTE};
use crate::routing::Api;
use crate::routing::receiver::{Receiver, body, busy};
use crate::support::{eventually, seeds};

const CLOCK_ERRORS: [i64; 6] = [
    0,
    0,
    2 * HOUR_SECONDS,
    -2 * HOUR_SECONDS,
    30 * DAY_SECONDS,
    -3 * DAY_SECONDS,
];

/// A comment is known by its date, which is also its text.
type Comments = BTreeSet<Timestamp>;
/// How often each receiver's path has accepted each comment.
type Accepted = BTreeMap<(String, Timestamp), u32>;

/// What a backup holds.
#[derive(Clone, Default)]
struct Saved {
    ever_stored: Comments,
    stored: Comments,
    subscriptions: Vec<Subscription>,
    retention_days: u32,
    is_on_hold: bool,
    last_poll: Option<Timestamp>,
}

#[derive(Clone)]
struct Subscription {
    id: u64,
    path: String,
    made_at: Timestamp,
    is_enabled: bool,
    matched: Comments,
    undelivered: Comments,
    to_replay: Comments,
}

struct Run {
    scene: Scene,
    receiver: Receiver,
    is_up: Arc<Mutex<bool>>,
    accepted: Arc<Mutex<Accepted>>,
    written: Comments,
    expected: Accepted,
    saved: Saved,
    backup: Option<(Vec<u8>, Saved)>,
}

#[test]
fn nothing_is_lost_or_doubled_through_any_mix_of_mishaps() {
    let (mut deliveries, mut removals) = (0, 0);
    for seed in seeds(0..3) {
        let (mut run, mut rng) = (Run::new(), Rng::with_seed(seed));
        run.subscribe(&mut rng);
        run.check("the start");
        for step in 0..60 {
            // No sum of these comes within minutes of a cut-off, so each age is beyond doubt.
            run.scene.pass(MINUTE * 61 * [1, 1, 9, 20][rng.usize(..4)]);
            let what = run.act(&mut rng);
            run.check(&format!("seed {seed}, step {step}: {what}"));
        }
        deliveries += run.expected.len();
        removals += run.saved.ever_stored.len() - run.saved.stored.len();
    }
    assert!(deliveries > 20 && removals > 5, "{deliveries} {removals}");
}

impl Run {
    fn new() -> Self {
        let (is_up, accepted) = (
            Arc::new(Mutex::new(true)),
            Arc::<Mutex<Accepted>>::default(),
        );
        let (accepts, log) = (Arc::clone(&is_up), Arc::clone(&accepted));
        let receiver = Receiver::answering(move |request| {
            if !*accepts.lock() {
                return busy();
            }
            let comment = text_of(&body(request)).parse().unwrap();
            *log.lock()
                .entry((request.path.clone(), comment))
                .or_default() += 1;
            Reply::empty(204)
        });
        Self {
            scene: Scene::new(),
            receiver,
            is_up,
            accepted,
            written: Comments::new(),
            expected: Accepted::new(),
            saved: Saved::default(),
            backup: None,
        }
    }

    fn act(&mut self, rng: &mut Rng) -> &'static str {
        let chosen = rng.usize(..self.saved.subscriptions.len());
        match rng.u8(..24) {
            0..5 => self.comment(),
            5..10 => {
                self.comment();
                self.poll()
            }
            10..12 => self.jump(rng),
            12 => {
                self.scene.rig.app.restart();
                "kill"
            }
            13..15 => {
                (self.saved.retention_days, self.saved.is_on_hold) = (rng.u32(..3), false);
                self.scene.keep_days(self.saved.retention_days);
                "set the retention"
            }
            15 => self.subscribe(rng),
            16..18 => {
                let it = &mut self.saved.subscriptions[chosen];
                it.is_enabled ^= true;
                self.scene
                    .rig
                    .app
                    .edit(it.id, json!({"enabled": it.is_enabled}));
                "switch a subscription"
            }
            18..20 => self.replay(chosen, rng),
            20 => {
                *self.is_up.lock() ^= true;
                "switch the receiver"
            }
            _ => self.back_up_or_restore(),
        }
    }

    fn comment(&mut self) -> &'static str {
        let now = self.now();
        self.scene.comment(&now.to_string());
        self.written.insert(now);
        "comment"
    }

    fn poll(&mut self) -> &'static str {
        let new = &self.written - &self.saved.ever_stored;
        assert_eq!(self.scene.rig.poll(), new.len() as u64);
        for it in self
            .saved
            .subscriptions
            .iter_mut()
            .filter(|it| it.is_enabled)
        {
            it.matched.extend(new.range(it.made_at..));
            it.undelivered.extend(new.range(it.made_at..));
        }
        self.saved.ever_stored.extend(&new);
        self.saved.stored.extend(new);
        self.saved.last_poll = Some(self.now());
        "poll"
    }

    fn jump(&mut self, rng: &mut Rng) -> &'static str {
        self.scene
            .set_clock_error(rng.choice(CLOCK_ERRORS).unwrap());
        "jump"
    }

    /// Between two polls, as with a source that is being polled, with jumps on either side.
    fn subscribe(&mut self, rng: &mut Rng) -> &'static str {
        self.poll();
        self.jump(rng);
        let path = format!("/{}", rng.u32(..));
        let route = json!({"type": "webhook", "url": self.receiver.url() + &path});
        let subscription = Subscription {
            made_at: self.now(),
            id: self.scene.rig.app.subscribe(json!({"routing": [route]})),
            path,
            is_enabled: true,
            matched: Comments::new(),
            undelivered: Comments::new(),
            to_replay: Comments::new(),
        };
        self.saved.subscriptions.push(subscription);
        self.jump(rng);
        self.scene.pass(MINUTE * 61);
        self.comment();
        self.poll();
        "subscribe"
    }

    fn replay(&mut self, chosen: usize, rng: &mut Rng) -> &'static str {
        let since = self.now() - DAY * rng.u32(1..5) - MINUTE / 2;
        let it = &mut self.saved.subscriptions[chosen];
        let asked = Comments::from_iter(self.saved.stored.range(since..).copied());
        let path = format!("/subscriptions/{}/replay", it.id);
        let reply = self.scene.rig.app.post(&path, json!({"since": since}));
        let lacking = (&asked - &it.matched).len();
        assert_eq!(reply.expect(200)["count"], lacking);
        if lacking > 0 {
            it.to_replay.extend(asked);
        }
        "replay"
    }

    fn back_up_or_restore(&mut self) -> &'static str {
        let Some((file, saved)) = self.backup.take() else {
            self.backup = Some((self.scene.back_up(), self.saved.clone()));
            return "back up";
        };
        self.scene.restore(&file);
        self.saved = saved;
        self.saved.is_on_hold = true;
        "restore"
    }

    fn check(&mut self, place: &str) {
        self.deliver();
        assert_eq!(*self.accepted.lock(), self.expected, "{place}");
        self.apply_retention();
        let stored = self
            .scene
            .stored()
            .into_iter()
            .map(|it| it.parse().unwrap());
        assert_eq!(Comments::from_iter(stored), self.saved.stored, "{place}");
    }

    fn deliver(&mut self) {
        let (app, is_up) = (&self.scene.rig.app, *self.is_up.lock());
        for it in self
            .saved
            .subscriptions
            .iter_mut()
            .filter(|it| it.is_enabled)
        {
            let replayed = &std::mem::take(&mut it.to_replay) - &it.matched;
            it.matched.extend(&replayed);
            it.undelivered.extend(replayed);
            for comment in it.undelivered.extract_if(.., |_| is_up) {
                *self.expected.entry((it.path.clone(), comment)).or_default() += 1;
            }
            let known = it.matched.intersection(&self.saved.stored).count();
            eventually("the deliveries", || {
                let health = app.health(it.id);
                let count = |status: &str| health["counts"][status].as_u64().unwrap() as usize;
                if is_up && count("failed") + count("exhausted") > 0 {
                    app.post(&format!("/subscriptions/{}/retry", it.id), json!({}));
                }
                let open = count("pending") + count("failed") + count("exhausted");
                // Deliveries of one item wait behind a failed one, and only then is none in flight.
                let is_at_rest = count("pending") == 0 || count("failed") > 0;
                // Retention may have run by itself meanwhile.
                let is_whole = open == it.undelivered.len() && open + count("completed") <= known;
                let has_sent = self
                    .expected
                    .iter()
                    .filter(|(key, _)| key.0 == it.path)
                    .all(|(key, times)| self.accepted.lock().get(key) >= Some(times));
                (is_at_rest && is_whole && has_sent && health["isReplaying"] == false).then_some(())
            });
        }
    }

    fn apply_retention(&mut self) {
        let Saved {
            retention_days,
            is_on_hold,
            last_poll,
            ..
        } = self.saved;
        if retention_days == 0 || is_on_hold {
            return;
        }
        self.scene.keep_days(retention_days);
        let local =
            Timestamp::from_millis(self.now().as_millis() + self.scene.error_seconds * 1000);
        let cutoff = last_poll.unwrap().min(local) - DAY * retention_days;
        let Saved {
            stored,
            subscriptions,
            ..
        } = &mut self.saved;
        stored.retain(|comment| {
            let waits = |it: &Subscription| {
                it.undelivered.contains(comment) || it.to_replay.contains(comment)
            };
            *comment >= cutoff || subscriptions.iter().any(waits)
        });
    }

    fn now(&self) -> Timestamp {
        self.scene.rig.clock().now()
    }
}
