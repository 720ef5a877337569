use axiom::internals::event::Timestamp;
use axiom::internals::simulator::github::{
    Action, GithubSimulator, Repository, TOKEN, differences,
};
use axiom::internals::simulator::{Clock, Request, Server};
use fastrand::Rng;
use serde_json::{Value, json};

use super::Service;
use crate::github::scene::ANA;

const REPOSITORIES: [&str; 2] = ["sample-org/shop", "sample-org/tools"];

pub struct Github {
    simulator: GithubSimulator,
    repositories: [Repository; 2],
}

impl Service for Github {
    const TOKEN: &str = TOKEN;

    fn start(clock: Clock) -> Self {
        let simulator = GithubSimulator::start(clock).unwrap();
        let repositories = REPOSITORIES.map(|name| simulator.add_repository(name));
        repositories[0].get().has_workflows = true;
        Self {
            repositories,
            simulator,
        }
    }

    fn server(&self) -> &Server {
        self.simulator.server()
    }

    fn source(&self) -> Value {
        json!({"sourceType": "github", "configuration": {"repositories": REPOSITORIES, "workflowRuns": true}})
    }

    fn vary(&self, random: &mut Rng) {
        let mut world = self.simulator.world();
        world.largest_page = [2, 5, 100][random.usize(..3)];
        world.pages_by_offset = random.bool();
    }

    fn stir(&self, random: &mut Rng) {
        self.repositories[usize::from(random.u8(..4) == 0)].improvise(random);
    }

    fn accept_only(&self, token: &str) {
        self.simulator.world().token = token.to_owned();
    }

    fn add_demanding_item(&self) -> (String, impl Fn(&Request) -> bool + Send + 'static) {
        let number = self.repositories[0]
            .act(ANA, Action::OpenIssue("Unreadable", ""))
            .unwrap();
        let path = format!("{}/issues/{number}/timeline", REPOSITORIES[0]);
        (format!("#{number}"), move |request: &Request| {
            request.path.ends_with(&path)
        })
    }

    fn assert_truth(&self, stored: &[Value], since: Timestamp) {
        let mut truth = self.simulator.truth();
        truth.retain(|event| event.at >= since);
        assert_eq!(differences(&truth, stored), [""; 0]);
    }
}
