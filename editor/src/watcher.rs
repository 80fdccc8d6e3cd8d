//! Says when the mods' folders have changed and gone quiet again.

use std::{
    path::Path,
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

/// Text editors save in several steps, and the file may be empty between them.
const QUIET: Duration = Duration::from_millis(12);
/// Some move the file away first. Taking that for a deletion would despawn its objects.
const WAIT_FOR_RETURN: Duration = Duration::from_millis(400);

pub struct Watcher {
    _watching: RecommendedWatcher,
    has_news: Arc<AtomicBool>,
}

fn is_source(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden
        && path
            .extension()
            .is_some_and(|end| ["lua", "ron", "svg", "tmx"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}

impl Watcher {
    pub fn new(mods: &ModSet, wake: Waker) -> Result<Self> {
        let ((sender, events), has_news) = (channel(), Arc::new(AtomicBool::new(false)));
        let on_event = move |event: notify::Result<notify::Event>| {
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                sender.send(event.map(|event| event.paths).unwrap_or_default()).ok();
            }
        };
        let failed = |error| Error::new(format_args!("files that change will not be noticed: {error}"));
        let mut watching =
            RecommendedWatcher::new(on_event, notify::Config::default().with_follow_symlinks(false)).map_err(failed)?;
        let mut folders = mods.iter().flat_map(|each| each.files.folders());
        folders.try_for_each(|folder| watching.watch(folder, RecursiveMode::Recursive)).map_err(failed)?;
        let flag = has_news.clone();
        std::thread::spawn(move || {
            while let Ok(mut paths) = events.recv() {
                loop {
                    paths.retain(|path| is_source(path) && !path.exists());
                    let Ok(more) = events.recv_timeout(if paths.is_empty() { QUIET } else { WAIT_FOR_RETURN }) else {
                        break;
                    };
                    paths.extend(more);
                }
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
