use axiom::internals::event::Timestamp;
use axiom::internals::simulator::jira::{
    EMAIL, Jira, Quirks, TOKEN, activity, catalog, differences,
};
use axiom::internals::simulator::{Clock, Request, Server};
use fastrand::Rng;
use serde_json::{Value, json};

use super::Service;
use crate::github::scene::SECOND;

const PROJECTS: [&str; 2] = ["WEB", "OPS"];

impl Service for Jira {
    const TOKEN: &str = TOKEN;

    fn start(clock: Clock) -> Self {
        let jira = Jira::start(clock).unwrap();
        for key in PROJECTS {
            jira.world().add_project(key, key);
        }
        // Several pages, so that a poll can be cut between them.
        jira.world().quirks.page_cap = 3;
        jira
    }

    fn server(&self) -> &Server {
        self.server()
    }

    fn source(&self) -> Value {
        json!({"sourceType": "jira", "configuration": {"projects": PROJECTS, "email": EMAIL}})
    }

    fn vary(&self, random: &mut Rng) {
        self.world().quirks = Quirks::random(random);
    }

    fn stir(&self, random: &mut Rng) {
        activity::stir(random, &mut self.world(), &PROJECTS);
    }

    fn accept_only(&self, token: &str) {
        self.world().token = token.to_owned();
    }

    fn add_demanding_item(&self) -> (String, impl Fn(&Request) -> bool + Send + 'static) {
        let mut world = self.world();
        let id = world.create("WEB", catalog::ANA, "More comments than a search embeds");
        for _ in 0..120 {
            world.clock.advance(SECOND);
            world.act(id, catalog::BEN).comment("Me too.");
        }
        (world.issues[&id].state().key(), |request: &Request| {
            request.path.ends_with("/comment")
        })
    }

    fn assert_truth(&self, stored: &[Value], since: Timestamp) {
        let mut truth = self.world().truth(&[]);
        truth.retain(|event| event.at >= since);
        assert_eq!(differences(&truth, stored), [""; 0]);
    }
}
