//! Shares a command's files out among threads. A profile cannot leave the thread that read it.

use super::planning::{self, Planned};
use super::request::{InputFile, Request};
use crate::error::{Error, ErrorKind, Result};
use crate::inputs::{OpenedFile, Selection};
use indicatif::ProgressBar;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};

/// A result that needs something of every thread.
pub struct Meeting<Part, Whole> {
    parts: Mutex<mpsc::Receiver<Part>>,
    pub whole: OnceLock<Whole>,
}

impl<Part, Whole> Meeting<Part, Whole> {
    /// Each thread needs a clone of the sender.
    pub fn new() -> (Self, mpsc::Sender<Part>) {
        let (sender, receiver) = mpsc::channel();
        (Self { parts: Mutex::new(receiver), whole: OnceLock::new() }, sender)
    }

    /// Hands in a thread's parts, and waits for the rest. One of the threads makes the whole.
    pub fn meet(
        &self,
        sender: mpsc::Sender<Part>,
        parts: Vec<Part>,
        make: impl FnOnce(Vec<Part>) -> Whole,
    ) -> &Whole {
        // The receiver lives as long as this does.
        parts.into_iter().for_each(|part| drop(sender.send(part)));
        drop(sender);
        self.whole.get_or_init(|| {
            make(self.parts.lock().unwrap_or_else(PoisonError::into_inner).iter().collect())
        })
    }
}

pub struct Reading<'a> {
    pub request: &'a Request<'a>,
    pub selection: &'a Selection,
    pub progress: ProgressBar,
    /// The largest first, so that no thread is left with one at the end.
    files: Vec<&'a InputFile<'a>>,
    next_file: AtomicUsize,
    planning: Meeting<OpenedFile, Result<Planned>>,
}

pub fn changed_file() -> Error {
    Error::new(ErrorKind::Io, "The file changed while it was being read.")
}

impl<'a> Reading<'a> {
    pub fn new(request: &'a Request, selection: &'a Selection) -> (Self, mpsc::Sender<OpenedFile>) {
        let mut files: Vec<&InputFile> = request.files.iter().collect();
        files.sort_by_key(|file| std::cmp::Reverse(file.opened.size));
        let ((planning, sender), progress) = (Meeting::new(), request.progress_bar());
        (
            Self { request, selection, progress, files, next_file: AtomicUsize::new(0), planning },
            sender,
        )
    }

    /// One that no thread has taken yet.
    pub fn next_file(&self) -> Option<&'a InputFile<'a>> {
        self.files.get(self.next_file.fetch_add(1, Relaxed)).copied()
    }

    /// Waits until all files are described. `files` are those that this thread has read.
    pub fn plan(
        &self,
        sender: mpsc::Sender<OpenedFile>,
        files: Vec<OpenedFile>,
    ) -> Option<&Planned> {
        let plan = |files| {
            self.progress.finish_and_clear();
            planning::plan(self.request, files, self.selection)
        };
        self.planning.meet(sender, files, plan).as_ref().ok()
    }

    pub fn into_plan(self) -> Result<Planned> {
        self.planning.whole.into_inner().ok_or_else(changed_file)?
    }

    /// Runs `work` on as many threads as are of use, each with its own `senders`.
    pub fn on_threads<Senders: Clone + Send, T: Send>(
        &self,
        senders: Senders,
        work: impl Fn(Senders) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| {
            let work = &work;
            let spawn = |senders| scope.spawn(move || work(senders));
            let others: Vec<_> =
                (1..cores.min(self.files.len())).map(|_| spawn(senders.clone())).collect();
            let own = work(senders);
            let joined = others
                .into_iter()
                .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            own.into_iter().chain(joined).collect()
        })
    }
}
