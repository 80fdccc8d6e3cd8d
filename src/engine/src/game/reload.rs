//! Takes up Logics, objects and screens whose files have changed, keeping the state of play.

use std::rc::Rc;

use crate::{Draft, Findings, Game, ModSet, Registry, Result, Source, Sources, lua::Host, view::Screens};

type Changed = Option<rustc_hash::FxHashSet<crate::ObjectId>>;

/// What a reload took up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reloaded {
    /// Each of "Logics", "objects" and "screens" whose files were different.
    pub kinds: Vec<&'static str>,
    /// The fields that a file changed, and play had changed first. They are as play left them.
    pub kept: Vec<String>,
}

/// Whether two sets of mods have the same files of a kind.
fn have_same(ours: &ModSet, theirs: &ModSet, folder: &str, extension: &str) -> bool {
    let contents = |mods| ModSet::of_kind(mods, folder, extension).map(|(_, file)| (&file.shown, file.bytes().ok()));
    contents(ours).eq(contents(theirs))
}

impl Game {
    /// Goes on with `mods`, which are this game's with newer files. If any of them is broken, nothing changes.
    /// Undo is lost only if the Logics' data is declared differently.
    pub fn reload(&mut self, mods: &ModSet) -> Result<Reloaded> {
        let (mods, mut reloaded) = (mods.clone().with_sources_kept(), Reloaded::default());
        let screens = Findings::strictly(|findings| Ok(Screens::load(&mods, findings)))?;
        let has_new_lua = !["logics", "lib"].iter().all(|folder| have_same(&self.mods, &mods, folder, "lua"));
        let host = has_new_lua.then(|| Findings::strictly(|findings| Host::load(&mods, findings))).transpose()?;
        let host = host.map(|(host, registry)| (host, Rc::new(registry)));
        let registry = host.as_ref().map_or(self.registry(), |(_, registry)| registry).clone();
        let (mut drafts, mut changed) = (None, None);
        if !have_same(&self.mods, &mods, "objects", "ron") {
            let pair;
            (pair, changed) = self.drafts_before_and_after(&mods, &registry)?;
            pair[1].refuse_problems()?;
            drafts = Some(pair);
        }
        let mut adopt = |game: &mut Self| match drafts.as_deref() {
            Some([old, new]) => {
                let concerns = |object| changed.as_ref().is_none_or(|changed| changed.contains(&object));
                game.turn(|game| game.adopt(old, new, concerns, &mut reloaded.kept).map(Ok)).map(drop)
            }
            None => Ok(()),
        };
        let has_new_screens = !self.screens.is_like(&screens);
        match host {
            Some(_) if !registry.has_layout_of(self.registry()) => {
                let mut game = Self::restore(mods.clone(), &self.snapshot())?;
                adopt(&mut game)?;
                *self = game;
            }
            Some((host, _)) => {
                let earlier = (std::mem::replace(&mut self.lua, host), self.registry().clone());
                self.replace_registry(registry);
                self.queries.clear();
                if let Err(error) = adopt(self) {
                    self.lua = earlier.0;
                    self.replace_registry(earlier.1);
                    return Err(error);
                }
            }
            None => adopt(self)?,
        }
        let kinds = [("Logics", has_new_lua), ("objects", drafts.is_some()), ("screens", has_new_screens)];
        reloaded.kinds.extend(kinds.into_iter().filter(|(_, is_new)| *is_new).map(|(kind, _)| kind));
        self.drafts = drafts.or(self.drafts.take());
        (self.mods, self.screens) = (mods, screens);
        Ok(reloaded)
    }

    /// With them come the objects that differ, if that is known.
    fn drafts_before_and_after(
        &mut self,
        mods: &ModSet,
        registry: &Rc<Registry>,
    ) -> Result<(Box<[Draft; 2]>, Changed)> {
        let kept = self.drafts.take();
        let before = kept.as_ref().map_or_else(|| Sources::of(&self.mods).0, |drafts| drafts[1].sources().clone());
        let after = with_objects_of(mods, &before)?;
        let Some(mut drafts) = kept.filter(|drafts| Rc::ptr_eq(drafts[0].registry(), registry)) else {
            return Ok((Box::new([before, after].map(|sources| Draft::new(registry.clone(), sources))), None));
        };
        drafts[0].update(before);
        let changed = drafts[1].update(after);
        Ok((drafts, changed))
    }
}

/// It has the maps of `before`, and shares the objects files that have not changed.
fn with_objects_of(mods: &ModSet, before: &Sources) -> Result<Sources> {
    let mut after = Sources { objects: Vec::new(), maps: before.maps.clone() };
    for each in mods.iter() {
        for (_, file) in each.files.of_kind("objects", "ron") {
            let is_same = |old: &&Source<_>| old.file.shown == file.shown && old.file.bytes().ok() == file.bytes().ok();
            let known = before.objects.iter().find(is_same).map(|old| old.contents.clone());
            after.objects.push(Source::new(each, file, known.map_or_else(|| file.entries(), Ok)?));
        }
    }
    Ok(after)
}
