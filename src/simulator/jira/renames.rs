//! Things that the account sees under another name than the changelog has: because they were
//! renamed, or because its language is not the site's.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::catalog::{Named, Status, User};
use super::{Action, State, Step};

/// Today's names, by id and first name, since ids repeat from one kind of thing to another.
#[derive(Default)]
pub struct Renames(BTreeMap<(&'static str, &'static str), &'static str>);

impl Renames {
    pub fn add(&mut self, thing: impl Into<Named>, name: &'static str) {
        let thing = thing.into();
        self.0.insert((thing.id, thing.name), name);
    }

    pub(super) fn name_of(&self, thing: impl Into<Named>) -> &'static str {
        let Named { id, name } = thing.into();
        self.0.get(&(id, name)).copied().unwrap_or(name)
    }

    pub(super) fn rename(&self, thing: &mut Named) {
        thing.name = self.name_of(*thing);
    }

    pub(super) fn rename_user(&self, user: &mut User) {
        user.name = self.name_of(*user);
    }

    pub(super) fn status(&self, status: Status) -> Status {
        let name = self.name_of(status);
        Status { name, ..status }
    }

    /// The steps under today's names. The text of their changelog items stays as it was written.
    pub(super) fn steps<'a>(&self, steps: &'a [Step]) -> Cow<'a, [Step]> {
        if self.0.is_empty() {
            return steps.into();
        }
        let mut steps = steps.to_vec();
        for step in &mut steps {
            step.by.iter_mut().for_each(|it| self.rename_user(it));
            self.rename_in(Arc::make_mut(&mut step.state));
            if let Action::Entry { items, .. } = &mut step.action {
                let sides = items.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]);
                (sides.filter_map(|it| it.value.as_mut())).for_each(|it| it.rename(self));
            }
        }
        steps.into()
    }

    fn rename_in(&self, state: &mut State) {
        state.status = self.status(state.status);
        let things = [&mut state.issue_type, &mut state.priority].into_iter();
        let things = things.chain(&mut state.resolution).chain(&mut state.team);
        let things = things
            .chain(&mut state.fix_versions)
            .chain(&mut state.components);
        things.for_each(|it| self.rename(it));
        let people = state.reporter.iter_mut().chain(&mut state.assignee);
        people.for_each(|it| self.rename_user(it));
        state.custom.values_mut().for_each(|it| it.rename(self));
    }
}

impl From<Status> for Named {
    fn from(Status { id, name, .. }: Status) -> Self {
        Self { id, name }
    }
}

impl From<User> for Named {
    fn from(
        User {
            account_id: id,
            name,
        }: User,
    ) -> Self {
        Self { id, name }
    }
}
