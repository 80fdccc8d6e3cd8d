//! The errors of a reading that goes on past each.

use rustc_hash::FxHashSet;

use crate::{Error, File, Name, Result};

/// Nobody reads further than this.
const MAX_LISTED: usize = 500;

#[derive(Default)]
pub struct Findings {
    errors: Vec<Error>,
    /// Names that something unreadable may have declared. That they are unknown elsewhere is no news.
    doubtful: FxHashSet<Name>,
    doubts_all: bool,
}

impl Findings {
    /// Runs a reading for which any error is the end.
    pub fn strictly<T>(read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut findings = Self::default();
        let read = read(&mut findings);
        findings.errors.into_iter().next().map_or(read, Err)
    }

    pub fn add(&mut self, error: Error) {
        let follows_from_another = error.stranger().is_some_and(|name| self.doubts_all || self.doubtful.contains(name));
        if !follows_from_another || self.is_empty() {
            self.insist(error);
        }
    }

    /// `add` for a name that no other file could have declared.
    pub fn insist(&mut self, error: Error) {
        let repeats = |known: &Error| {
            *known == error
                || (error.stranger().is_some()
                    && (known.origin(), known.stranger()) == (error.origin(), error.stranger()))
        };
        if !self.is_full() && !self.errors.iter().any(repeats) {
            self.errors.push(error);
        }
    }

    /// `add`, unless that line has an error already, of which this is likely a result.
    pub fn add_if_elsewhere(&mut self, error: Error) {
        if self.errors.iter().all(|known| known.origin() != error.origin()) {
            self.add(error);
        }
    }

    pub fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// `check` for the reading of a whole file, which may have declared its own name or any word in it.
    pub fn check_file<T>(&mut self, file: &File, result: Result<T>) -> Option<T> {
        let read = self.check(result.map_err(|error| error.at(file.origin())));
        if read.is_none() {
            let text = format!("{} {}", file.shown, file.text().unwrap_or_default());
            let words = text.split(|c: char| !(c.is_alphanumeric() || "_-".contains(c)));
            self.doubtful.extend(words.take(1 << 20).map(Name::from));
        }
        read
    }

    pub fn doubt(&mut self, name: &str) {
        self.doubtful.insert(name.into());
    }

    /// For when a whole mod is missing.
    pub fn doubt_all(&mut self) {
        self.doubts_all = true;
    }

    pub fn lacks_a_mod(&self) -> bool {
        self.doubts_all
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= MAX_LISTED
    }

    /// By file and line.
    pub fn into_sorted(mut self) -> Vec<Error> {
        self.errors.sort_by_key(|error| error.origin().map(|origin| (origin.file.clone(), origin.line)));
        self.errors
    }
}
