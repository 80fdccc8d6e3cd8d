//! Says when the mods' folders have changed and gone quiet again.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::channel,
    },
    time::Duration,
};

use gloaming_engine::{Error, ModSet, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::editor::Waker;

/// Text editors save in several steps, and the file may be missing or empty between them.
const QUIET: Duration = Duration::from_millis(60);

pub(crate) struct Watcher {
    _watching: RecommendedWatcher,
    has_news: Arc<AtomicBool>,
}

impl Watcher {
    pub fn new(mods: &ModSet, wake: Waker) -> Result<Self> {
        let ((sender, events), has_news) = (channel(), Arc::new(AtomicBool::new(false)));
        let on_event = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                sender.send(()).ok();
            }
        };
        let failed = |error| Error::new(format_args!("changes made outside will not be seen until you save: {error}"));
        let mut watching = notify::recommended_watcher(on_event).map_err(failed)?;
        let mut folders = mods.iter().flat_map(|each| each.files.folders());
        folders.try_for_each(|folder| watching.watch(folder, RecursiveMode::Recursive)).map_err(failed)?;
        let flag = has_news.clone();
        std::thread::spawn(move || {
            while events.recv().is_ok() {
                while events.recv_timeout(QUIET).is_ok() {}
                flag.store(true, Ordering::Release);
                wake();
            }
        });
        Ok(Self { _watching: watching, has_news })
    }

    pub fn take_news(&self) -> bool {
        self.has_news.swap(false, Ordering::Acquire)
    }
}
