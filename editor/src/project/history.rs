//! Undo and redo, without limit. A gesture is one step, however many edits it makes.

use std::sync::Arc;

use super::{Document, Documents, Project};

struct Step {
    label: String,
    /// As they are on the other side of the step.
    documents: Documents,
    /// The file whose change outside the editor it is, if it is that.
    reloaded: Option<String>,
}

#[derive(Default)]
pub(super) struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    is_in_gesture: bool,
}

impl History {
    pub fn record(&mut self, label: String, before: Documents) {
        if !std::mem::replace(&mut self.is_in_gesture, true) {
            self.undo.push(Step { label, documents: before, reloaded: None });
        }
        self.redo.clear();
    }

    /// Gives every step this version of a file, so that no undo changes it.
    pub fn rebase(&mut self, path: &str, document: Option<&Arc<Document>>, now: &Documents) {
        for steps in [&mut self.undo, &mut self.redo] {
            steps.iter_mut().for_each(|step| super::put(&mut step.documents, path, document.cloned()));
            let later = steps.iter().skip(1).map(|step| &step.documents).chain([now]);
            let mut matters =
                Vec::from_iter(steps.iter().zip(later).map(|(step, later)| step.documents != *later)).into_iter();
            steps.retain(|_| matters.next().unwrap_or(true));
        }
        self.is_in_gesture = false;
    }
}

impl Project {
    /// Takes up a file as it was changed outside. If no step touches it, undo leaves it alone. Otherwise the change
    /// has to be a step too, and undoing that asks which version is to be kept.
    pub(super) fn adopt(&mut self, path: &str, document: Option<Arc<Document>>) {
        self.end_gesture();
        let (before, History { undo, redo, .. }) = (self.documents.clone(), &mut self.history);
        super::put(&mut self.documents, path, document.clone());
        if undo.iter().chain(&*redo).all(|step| step.documents.get(path) == before.get(path)) {
            return self.history.rebase(path, document.as_ref(), &self.documents);
        }
        redo.clear();
        if undo.last().is_none_or(|last| last.reloaded.as_deref() != Some(path)) {
            undo.push(Step {
                label: format!("outside change to {path}"),
                documents: before,
                reloaded: Some(path.into()),
            });
        }
    }

    /// The next edit starts a new step. A gesture that came back to where it began leaves none.
    pub fn end_gesture(&mut self) {
        if std::mem::take(&mut self.history.is_in_gesture) {
            self.history.undo.pop_if(|step| step.documents == self.documents);
        }
    }

    /// What `undo` would take back.
    pub fn undo_label(&self) -> Option<&str> {
        Some(&self.history.undo.last()?.label)
    }

    pub fn redo_label(&self) -> Option<&str> {
        Some(&self.history.redo.last()?.label)
    }

    /// False if there is nothing to undo.
    pub fn undo(&mut self) -> bool {
        self.travel(|history| (&mut history.undo, &mut history.redo))
    }

    pub fn redo(&mut self) -> bool {
        self.travel(|history| (&mut history.redo, &mut history.undo))
    }

    fn travel(&mut self, stacks: fn(&mut History) -> (&mut Vec<Step>, &mut Vec<Step>)) -> bool {
        self.end_gesture();
        let (from, to) = stacks(&mut self.history);
        let Some(mut step) = from.pop() else { return false };
        std::mem::swap(&mut step.documents, &mut self.documents);
        let differs = |path: &String| self.documents.get(path) != self.disk.documents.get(path);
        let conflict = step.reloaded.clone().filter(differs);
        self.disk.conflicts.extend(conflict);
        to.push(step);
        self.derive();
        true
    }
}
