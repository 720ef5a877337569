//! How failed polls add up. No test may leave loopback, so being offline is tried here alone.

use std::time::Duration;

use axiom::internals::event::Timestamp;
use axiom::internals::sources::{FailedPoll, Outage, Source};
use serde_json::json;

/// The polls are five minutes apart: `.` succeeds, `x` fails, `o` fails offline, and `t` has its
/// token rejected. `expected` has `F` and `R` under those that give a notice.
#[track_caller]
fn check(polls: &str, expected: &str) {
    let source: Source = serde_json::from_value(json!({
        "id": "site", "name": "Site", "sourceType": "jira", "enabled": true, "baseUrl": "",
        "pollInterval": 300, "configuration": {}, "ingestFrom": Timestamp::MIN,
        "createdOn": Timestamp::MIN, "modifiedOn": Timestamp::MIN,
    }))
    .unwrap();
    let (mut outage, mut ids) = (None, Vec::new());
    let marks = polls.chars().map(|poll| {
        let failed = (poll != '.').then_some(FailedPoll {
            began_at: Timestamp::MIN,
            error: "It broke.",
            is_token_rejected: poll == 't',
            is_online: poll != 'o',
            time_passed: Duration::from_mins(5),
        });
        let Some(notice) = Outage::follow(&mut outage, &source, failed) else {
            return ' ';
        };
        assert!(!ids.contains(&notice.id), "{} came twice", notice.id);
        ids.push(notice.id);
        match notice.payload.type_name().as_str() {
            "source.failing" => 'F',
            _ => 'R',
        }
    });
    assert_eq!(marks.collect::<String>(), expected, "{polls}");
}

#[test]
fn ten_minutes_of_failure_give_one_notice_and_its_end_another() {
    check("xxxxxx..", "  F   R ");
    check("xxx.xxx.", "  FR  FR");
    check("xx.xx.xx", "        ");
}

#[test]
fn a_rejected_token_is_reported_at_once() {
    check("ttx.t", "F  RF");
    check("xxxt.", "  F R");
}

#[test]
fn time_offline_does_not_count() {
    check("oooooooo.", "         ");
    check("xooooooox.", "          ");
    check("xxooooxx.", "       FR");
    check("xxxoooxxx", "  F      ");
}
