//! A big, unchanging site for benchmarks, rendered ahead so that a page costs only a copy.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;
use serde_json::json;

use super::search::{self, Listing, Match};
use super::wire::{self, List, PAGE_CAP, Paging, Shape};
use super::{Issue, Project, World, activity, truth};
use crate::event::Timestamp;
use crate::simulator::Clock;

const FIRST_ID: u64 = 1_000_000;
const HOUR: Duration = Duration::from_secs(3_600);

/// Only each issue's compressed JSON is kept; its steps are rebuilt from the seed when needed.
pub struct Archive {
    seed: u64,
    size: usize,
    project: Arc<Project>,
    begins: Timestamp,
    rendered: Vec<(Listing, Box<[u8]>)>,
    /// The full pages of each list that a search hit cannot embed, by issue id and offset.
    rendered_pages: HashMap<(u64, List, usize), Box<[u8]>>,
    latest_search: Mutex<Option<(String, Arc<[Match]>)>>,
}

impl Archive {
    pub const PROJECT: &str = "BIG";
    /// Every event is younger than this, and over a day old.
    pub const AGE: Duration = Duration::from_secs(400 * 24 * 3_600);

    /// A site of `size` issues with about ten events each, and the exact number of its events.
    pub fn world(seed: u64, size: usize) -> (World, usize) {
        let mut world = World::new(Clock::default());
        let now = world.clock.now();
        let mut archive = Self {
            seed,
            size,
            project: world.add_project(Self::PROJECT, "Big Sample"),
            begins: now - Self::AGE + HOUR,
            rendered: Vec::with_capacity(size),
            rendered_pages: HashMap::new(),
            latest_search: Mutex::default(),
        };
        let shape = Shape::for_search(&world, vec!["*all".to_owned()], "changelog");
        let mut events = 0;
        for index in 0..size {
            let issue = archive.build(index);
            events += truth::count(&issue);
            let json = lz4_flex::compress_prepend_size(&search::hit(&world, &issue, &shape));
            let listing = Listing::new(issue.id, &issue.steps);
            archive.rendered.extend(listing.map(|it| (it, json.into())));
            if issue.steps.len() > shape.comment_cap {
                archive.render_pages(&world, &issue);
            }
        }
        world.archive = Some(archive);
        (world, events)
    }

    pub(super) fn listings(&self) -> impl Iterator<Item = Listing> {
        self.rendered.iter().map(|(listing, _)| *listing)
    }

    /// Runs `search` only for the first page of a walk, so that the others cost the same at any size.
    pub(super) fn searching_once(
        &self,
        jql: &str,
        search: impl FnOnce() -> Arc<[Match]>,
    ) -> Arc<[Match]> {
        let mut latest = self.latest_search.lock();
        latest.take_if(|(earlier, _)| earlier != jql);
        let (_, matches) = latest.get_or_insert_with(|| (jql.to_owned(), search()));
        Arc::clone(matches)
    }

    pub(super) fn rendered_page(&self, id: u64, list: List, start: usize) -> Option<Vec<u8>> {
        lz4_flex::decompress_size_prepended(self.rendered_pages.get(&(id, list, start))?).ok()
    }

    /// A request for the changelog gets every field, so all clients are sent the same bytes.
    pub(super) fn rendered(
        &self,
        world: &World,
        listing: &Listing,
        shape: &Shape,
    ) -> Option<Vec<u8>> {
        let (_, json) = &self.rendered[self.index_of(listing.id)?];
        if shape.changelog {
            return lz4_flex::decompress_size_prepended(json).ok();
        }
        if shape.is_ids_only() {
            let (id, project, number) = (listing.id, Self::PROJECT, listing.number);
            let hit = match shape.wants("key") {
                true => format!(r#"{{"id":"{id}","key":"{project}-{number}"}}"#),
                false => format!(r#"{{"id":"{id}"}}"#),
            };
            return Some(hit.into_bytes());
        }
        let is_listed = |field: &String| ["id", "key", "updated"].contains(&field.as_str());
        (shape.wants("updated") && shape.fields.iter().all(is_listed)).then(|| {
            let hit = json!({
                "id": listing.id.to_string(),
                "key": format!("{}-{}", Self::PROJECT, listing.number),
                "fields": {"updated": wire::time(world, listing.updated)},
            });
            hit.to_string().into_bytes()
        })
    }

    pub(super) fn rebuild(&self, id: u64) -> Option<Issue> {
        self.index_of(id).map(|index| self.build(index))
    }

    pub(super) fn id_of(&self, (project_id, number): (u64, u64)) -> Option<u64> {
        (project_id == self.project.id).then_some(number.checked_add(FIRST_ID - 1)?)
    }

    fn render_pages(&mut self, world: &World, issue: &Issue) {
        for list in [List::Changelog, List::Comments] {
            for start in (0..list.length(&issue.steps)).step_by(PAGE_CAP) {
                let paging = Paging::new(start, PAGE_CAP);
                let page = list.page(world, &issue.steps, paging).to_string();
                let page = lz4_flex::compress_prepend_size(page.as_bytes());
                self.rendered_pages
                    .insert((issue.id, list, start), page.into());
            }
        }
    }

    fn index_of(&self, id: u64) -> Option<usize> {
        let index = usize::try_from(id.checked_sub(FIRST_ID)?).ok()?;
        (index < self.size).then_some(index)
    }

    fn build(&self, index: usize) -> Issue {
        let mut rng = Rng::with_seed(self.seed ^ index as u64).fork();
        let mut at = self.begins + (HOUR * 24 * 330).mul_f64(index as f64 / self.size as f64);
        let state = activity::first_state(&mut rng, self.project.clone(), index as u64 + 1);
        let mut issue = Issue::new(FIRST_ID + index as u64, state, at);
        // As on real sites, a few issues have more history than a search hit can embed.
        let steps = match rng.u8(..100) {
            0 => rng.u32(60..130),
            _ => rng.u32(2..16),
        };
        for _ in 0..steps {
            at = at + (HOUR * 12).mul_f64(rng.f64());
            let by = activity::someone(&mut rng);
            activity::advance(&mut rng, issue.act(by, at));
        }
        issue
    }
}
