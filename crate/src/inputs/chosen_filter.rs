//! Turns the event, thread and process that the user named into ones that all recordings have.

use super::events::ChosenEvent;
use super::files::OpenProfile;
use super::query::Filter;
use super::roles::Role;
use super::selection::Choice;
use super::threads::Threads;
use crate::error::{Error, ErrorKind};

pub struct ChosenFilter {
    pub filter: Filter,
    pub events: Vec<Choice>,
    pub threads: Vec<Choice>,
    pub processes: Vec<Choice>,
    /// What was named but is not there. The filter does without it.
    pub unmatched: Vec<Error>,
    pub remarks: Vec<String>,
}

impl ChosenFilter {
    pub fn new(
        wanted: &Filter,
        event: ChosenEvent,
        profiles: &[OpenProfile],
        recordings: &[(Role, Vec<OpenProfile>)],
    ) -> Self {
        let mut filter = Filter { event: event.name, ..wanted.clone() };
        let (mut unmatched, mut remarks) = (Vec::from_iter(event.unmatched), Vec::new());

        let mut choose = |threads: &Threads, mut menu: Vec<Choice>, chosen: &mut Option<String>| {
            let Some(wanted) = chosen.take() else { return menu };
            *chosen = threads.resolve(&wanted).map_err(|error| unmatched.push(error)).ok();
            let Some(value) = chosen.clone() else { return menu };
            if value != wanted {
                remarks.push(format!(
                    "Ids differ between recordings, so {wanted} is chosen by its name, {value}."
                ));
            }
            if menu.iter().all(|choice| choice.value != value) {
                menu.push(Choice { title: value.clone(), value });
            }
            menu
        };
        let threads = Threads::new("thread", recordings, |it| (&it.id, &it.name));
        let threads = choose(&threads, threads.menu(), &mut filter.thread);
        // A lone id selects a process too, but is not offered as one.
        let processes = choose(
            &Threads::new("process", recordings, |it| (it.process_id(), &it.process_name)),
            Threads::new("process", recordings, |it| (&it.process, &it.process_name)).menu(),
            &mut filter.process,
        );
        let mut all_threads = profiles.iter().flat_map(|it| &it.outline.threads);
        if filter.thread.is_some() && !all_threads.any(|thread| filter.selects(thread)) {
            unmatched.push(Error::new(
                ErrorKind::Unavailable,
                "No thread of that process has that id or name.",
            ));
            filter.thread = None;
        }
        Self { filter, events: event.menu, threads, processes, unmatched, remarks }
    }
}
