//! Takes up Logics, objects and screens whose files have changed, keeping the state of play.

use std::rc::Rc;

use crate::{
    Draft, Findings, Game, ModSet, Name, ObjectId, Result, SlotRef, Source, Sources, Value, lua::Host, view::Screens,
    world::Identity,
};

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
        let drafts = (!have_same(&self.mods, &mods, "objects", "ron")).then(|| self.sources_before_and_after(&mods));
        let drafts = drafts.transpose()?.map(|pair| pair.map(|sources| Draft::new(registry.clone(), sources)));
        if let Some(problem) = drafts.as_ref().and_then(|[_, new]| new.problems().first()) {
            return Err(problem.clone().located());
        }
        let mut adopt = |game: &mut Self| match &drafts {
            Some([old, new]) => game.turn(|game| game.adopt(old, new, &mut reloaded.kept).map(Ok)).map(drop),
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
        if let Some([_, new]) = &drafts {
            self.sources = Some(new.sources().clone());
        }
        (self.mods, self.screens) = (mods, screens);
        Ok(reloaded)
    }

    /// Both have the same maps, and share the objects files that have not changed.
    fn sources_before_and_after(&mut self, mods: &ModSet) -> Result<[Sources; 2]> {
        let read = || Sources::read(&Vec::from_iter(self.mods.iter()), |_| true).0;
        let before = self.sources.get_or_insert_with(read).clone();
        let mut after = Sources { objects: Vec::new(), maps: before.maps.clone() };
        for each in mods.iter() {
            for (_, file) in each.files.of_kind("objects", "ron") {
                let is_same = |old: &&Source<_>| old.file.shown == file.shown && old.file.bytes().ok() == file.bytes().ok();
                let known = before.objects.iter().find(is_same).map(|old| old.contents.clone());
                after.objects.push(Source::new(each, file, known.map_or_else(|| file.entries(), Ok)?));
            }
        }
        Ok([before, after])
    }

    /// Makes the changes that lead from `old` to `new`.
    fn adopt(&mut self, old: &Draft, new: &Draft, kept: &mut Vec<String>) -> Result<()> {
        let described = |draft: &Draft| Vec::from_iter(draft.templates().chain(draft.objects()));
        for id in described(old).into_iter().map(|object| old.id(object)).filter(|id| new.find(id).is_none()) {
            self.find(id).filter(|&object| self.exists(object)).map(|object| self.despawn(object)).transpose()?;
        }
        let mut pairs = Vec::new();
        for now in described(new) {
            let (was, held) = (old.find(new.id(now)), self.find(new.id(now)));
            match held {
                // What play has despawned stays gone. What a file dropped and has again comes back.
                Some(object) if self.exists(object) || was.is_none() => pairs.push((was, now, object)),
                None => pairs.push((None, now, self.claim(Some(new.id(now)))?)),
                Some(_) => {}
            }
        }
        let mut known = Vec::new();
        for &(was, now, object) in &pairs {
            known.push(self.adopt_logics(object, was.map(|was| (old, was)), (new, now))?);
        }
        for &(was, now, object) in &pairs {
            let registry = self.registry().clone();
            let own = new.logics_of(now).iter().flat_map(|&logic| registry.logic(logic).fields.values());
            for &slot in SlotRef::UNIVERSAL.iter().chain(own) {
                let plain = |world: &crate::World, object| world.value(object, slot).map(|value| world.plain(value));
                let (before, after) = (was.and_then(|was| plain(old, was)), plain(new, now).unwrap_or_default());
                let Some(held) = (before.as_ref() != Some(&after)).then(|| plain(self, object)).flatten() else { continue };
                let mut is_whole = true;
                let merged = before.map_or(after.clone(), |before| merged(&before, &after, &held, &mut is_whole));
                self.write(object, slot, merged).map_err(|error| error.about(format_args!("object `{}`", new.id(now))))?;
                let name = format!("{}.{}", new.id(now), registry.slot_name(slot));
                kept.extend((!is_whole && !kept.contains(&name)).then_some(name));
            }
        }
        pairs.into_iter().zip(known).try_for_each(|((.., object), known)| self.greet(object, known))
    }

    /// Returns how many of the object's Logics it had before.
    fn adopt_logics(&mut self, object: ObjectId, old: Option<(&Draft, ObjectId)>, (new, now): (&Draft, ObjectId)) -> Result<usize> {
        let (had, has) = (old.map_or(&[][..], |(old, was)| old.logics_of(was)), new.logics_of(now));
        for logic in had.iter().filter(|logic| !has.contains(logic)) {
            if self.logics_of(object).contains(logic) {
                self.remove_logic(object, &new.registry().logic(*logic).name)?;
            }
        }
        let template = new.template(now).and_then(|template| self.find(new.id(template)));
        let (is_template, known) = (new.is_template(now), self.logics_of(object).len());
        let is_as_it_was = self.exists(object) && (self.template(object), self.is_template(object)) == (template, is_template);
        if !is_as_it_was || had != has {
            let mut identity = Identity { template, is_template, ..self.find_identity(object).cloned().unwrap_or_default() };
            has.iter().filter(|logic| !had.contains(logic)).for_each(|&logic| self.include_logic(&mut identity.logics, logic));
            self.reshape(object, Some(identity), None)?;
        }
        Ok(known)
    }
}

/// `held`, with each part that went from `before` to `after` in a file, unless play has changed that part too.
fn merged(before: &Value, after: &Value, held: &Value, is_whole: &mut bool) -> Value {
    match held {
        _ if held == before || held == after => after.clone(),
        Value::Record(entries) => {
            let entry = |(name, item): &(Name, Value)| (name.clone(), merged(before.entry(name), after.entry(name), item, is_whole));
            Value::record(entries.iter().map(entry))
        }
        _ => {
            *is_whole &= before == after;
            held.clone()
        }
    }
}
