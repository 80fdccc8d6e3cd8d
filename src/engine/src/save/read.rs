//! Reads a save back, matching fields by name against whatever the mods declare now.

use serde::Deserialize;

use super::{FORMAT, Line, Runs, SEMANTICS, SaveHeader, SavedLayer, SavedObject, SavedPlayer, mods::Migration};
use crate::{
    Error, File, Game, Layer, ModSet, Name, ObjectId, Origin, Place, Result, SlotRef, Value,
    declare::Unchecked,
    fail,
    mods::Plan,
    record,
    world::{Change, Dormant, Identity, Pending},
};

fn json_error(file: &File, error: &serde_json::Error) -> Error {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    Error::new(format_args!("the save is damaged: {cause}")).at(Origin::new(&file.shown, error.line().max(1)))
}

impl SaveHeader {
    pub fn read(file: &File) -> Result<Self> {
        Self::parse(file, &file.text()?)
    }

    fn parse(file: &File, text: &str) -> Result<Self> {
        /// The one field that every format has.
        #[derive(Deserialize)]
        struct Marked {
            gloaming_save: u32,
        }
        let first_line = |cause: String| Err(Error::new(cause).at(Origin::new(&file.shown, 1)));
        match Marked::deserialize(&mut serde_json::Deserializer::from_str(text)).map(|marked| marked.gloaming_save) {
            Ok(FORMAT) => Self::deserialize(&mut serde_json::Deserializer::from_str(text))
                .map_err(|error| json_error(file, &error)),
            Ok(format) => first_line(format!("the save has format {format}, and this Gloaming reads format {FORMAT}")),
            Err(error) if text.contains("gloaming_save") => Err(json_error(file, &error)),
            Err(_) => first_line("this is not a Gloaming save".into()),
        }
    }
}

/// A save's lines after the header, each with the offset at which it ends.
fn parse_lines(file: &File, text: &str) -> Result<Vec<(usize, Line)>> {
    let mut parser = serde_json::Deserializer::from_str(text);
    serde::de::IgnoredAny::deserialize(&mut parser).map_err(|error| json_error(file, &error))?;
    let (mut stream, mut lines) = (parser.into_iter(), Vec::new());
    while let Some(line) = stream.next() {
        lines.push((stream.byte_offset(), line.map_err(|error| json_error(file, &error))?));
    }
    match lines.pop() {
        Some((_, Line::End(count))) if count == lines.len() => Ok(lines),
        _ => {
            Err(Error::new("the save is damaged: lines are missing from it")
                .at(file.line_at(text, text.trim_end().len())))
        }
    }
}

fn expand<T: Copy>(runs: &Runs<T>, layer: (i32, i32)) -> Result<impl Iterator<Item = T>> {
    let total = runs.iter().try_fold(0usize, |total, (length, _)| total.checked_add(*length));
    if total != Some((layer.0 * layer.1) as usize) {
        fail!("the cells do not add up to {} × {}", layer.0, layer.1);
    }
    Ok(runs.iter().flat_map(|&(length, value)| std::iter::repeat_n(value, length)))
}

/// Ends the name of a field whose saved value waits for a mod that allows it.
const KEPT: &str = " (kept)";

/// What becomes of a saved value that does not fit its field.
#[derive(Clone, Copy)]
enum Misfit {
    Refuse,
    Keep,
    LeaveToMigrate,
}

impl Game {
    /// Opens a save with `mods`, which need not be those it was saved with. What they no longer declare
    /// is kept for its return, and the objects and layers that they have gained are added.
    pub fn load(mods: ModSet, file: &File) -> Result<Self> {
        let text = file.text()?;
        let header = SaveHeader::parse(file, &text)?;
        if header.scenario != mods.scenario().manifest.name {
            let cause = format!("this is a save of `{}`, not of `{}`", header.scenario, mods.scenario().manifest.name);
            return Err(Error::new(cause).at(Origin::new(&file.shown, 1)));
        }
        let lines = parse_lines(file, &text)?;
        let mut game = Self::empty(mods.clone(), 0)?;
        game.compare_mods(&header.mods).map_err(|error| error.at(Origin::new(&file.shown, 1)))?;
        let pass = |game: &mut Self, restore: &mut dyn FnMut(&mut Self, &Line) -> Result<()>| {
            lines
                .iter()
                .try_for_each(|(end, line)| restore(game, line).map_err(|error| error.at(file.line_at(&text, *end))))
        };
        pass(&mut game, &mut |game, line| match line {
            Line::Object(saved) => game.claim(Some(&saved.id)).map(drop),
            Line::Retired(ids) => ids.iter().try_for_each(|id| game.claim(Some(id)).map(drop)),
            _ => Ok(()),
        })?;
        pass(&mut game, &mut |game, line| {
            if let Line::Layer(saved) = line { game.restore_layer(saved) } else { Ok(()) }
        })?;
        let is_saved = |each: &crate::Mod| {
            header
                .mods
                .iter()
                .any(|saved| (&saved.name, &saved.version) == (&each.manifest.name, &each.manifest.version))
        };
        let gained = (!mods.iter().all(is_saved)).then(|| Plan::read(&mods, &mut game)).transpose()?;
        let mut migrations = Vec::new();
        pass(&mut game, &mut |game, line| match line {
            Line::Counters(counters) => game.restore_counters(*counters),
            Line::Object(saved) => {
                let restored = game.restore_object(saved, &header, &mut migrations);
                restored.map_err(|error| error.about(format_args!("object `{}`", saved.id)))
            }
            Line::Player(saved) => game.restore_player(saved),
            Line::Pending { due, object, message, fields } => {
                let pending = Pending { object: game.named(object)?, message: message.clone(), fields: fields.clone() };
                game.change(Change::Pending(Box::new((*due, Some(pending)))));
                Ok(())
            }
            _ => Ok(()),
        })?;
        if let Some(plan) = gained {
            let objects = plan.build(&mut game)?;
            game.greet_all(objects)?;
        }
        migrations.into_iter().try_for_each(|migration| game.migrate(migration))?;
        game.restore_mechanics(&header.mechanics)?;
        game.welcome(&header.mods)?;
        Ok(game)
    }

    fn restore_counters(&mut self, counters: crate::world::Counters) -> Result<()> {
        if [counters.day - 1, counters.tick, counters.turn, counters.serial]
            .iter()
            .any(|count| !(0..Value::MAX_INT).contains(count))
        {
            fail!("a counter is out of range");
        }
        self.counters = counters;
        Ok(())
    }

    fn restore_layer(&mut self, saved: &SavedLayer) -> Result<()> {
        Layer::check_size(saved.columns.into(), saved.rows.into())?;
        let mut kinds = Vec::new();
        for cell in &saved.kinds {
            let cell = self.map().field.coerce(cell.clone(), &Unchecked(self))?;
            kinds.push(self.map_mut().number_kind(cell));
        }
        let cells = expand(&saved.cells, (saved.columns, saved.rows))?.map(|kind| kinds.get(kind).copied());
        let cells = cells
            .collect::<Option<_>>()
            .ok_or_else(|| Error::new("a cell is of a kind that the layer does not list"))?;
        self.map_mut().put_layer(Layer {
            name: saved.name.clone(),
            columns: saved.columns,
            rows: saved.rows,
            height: saved.height,
            cells,
        });
        Ok(())
    }

    fn restore_object(
        &mut self,
        saved: &SavedObject,
        header: &SaveHeader,
        migrations: &mut Vec<Migration>,
    ) -> Result<()> {
        let (registry, object) = (self.registry().clone(), self.named(&saved.id)?);
        let template = saved.template.as_ref().map(|id| self.named(id)).transpose()?;
        let mut identity = Identity { template, is_template: saved.is_template, ..Identity::default() };
        // What a Logic needs was saved with it, unless it had been removed on purpose.
        let find = |name: &Name| {
            registry
                .saved_logic(name)
                .filter(|&id| registry.logic(id).name == *name || !saved.logics.contains_key(&registry.logic(id).name))
        };
        identity.logics.extend(saved.logics.keys().filter_map(find));
        let ignored = |(logic, message): &(Name, Name)| Some((find(logic)?, registry.message_named(message).ok()?.id?));
        identity.ignoring.extend(saved.ignoring.iter().filter_map(ignored));
        self.reshape(object, Some(identity.clone()), None)?;

        let semantics = Vec::from_iter(registry.semantics().filter_map(|name| Some((name, registry.semantic(name)?))));
        let misfit = if self.absent_mods.is_empty() { Misfit::Refuse } else { Misfit::Keep };
        let unclaimed = self.restore_fields(object, &semantics, &saved.semantics, misfit)?;
        let dormant = |logic: &str, fields, position| {
            let is_lost = |pair: &&(Name, Name)| pair.0 == logic && ignored(pair).is_none();
            let ignoring = saved.ignoring.iter().filter(is_lost).map(|(_, message)| message.clone()).collect();
            Dormant { logic: logic.into(), fields, position, ignoring }
        };
        identity.dormant.extend(unclaimed.map(|kept| dormant(SEMANTICS, kept, 0)));
        for (position, (name, fields)) in saved.logics.iter().enumerate() {
            let Some(id) = find(name) else {
                identity.dormant.push(dormant(name, fields.clone(), position));
                continue;
            };
            let logic = registry.logic(id);
            let owed = self.migrations(object, id, fields, &header.mods);
            let slots = Vec::from_iter(logic.fields.iter().map(|(name, slot)| (name, *slot)));
            let treatment = if owed.is_empty() { misfit } else { Misfit::LeaveToMigrate };
            let unclaimed = self.restore_fields(object, &slots, fields, treatment)?;
            // A field that `migrate` has no use for may yet belong to a mod that is away.
            if owed.is_empty() || !self.absent_mods.is_empty() {
                identity.dormant.extend(unclaimed.map(|kept| dormant(name, kept, position)));
            }
            migrations.extend(owed);
        }
        if identity.dormant.is_empty() { Ok(()) } else { self.reshape(object, Some(identity), None) }
    }

    /// Returns the saved fields that nothing declares.
    fn restore_fields(
        &mut self,
        object: ObjectId,
        slots: &[(&Name, SlotRef)],
        saved: &Value,
        misfit: Misfit,
    ) -> Result<Option<Value>> {
        let (registry, mut unclaimed) = (self.registry().clone(), record! {});
        let entries = saved.entries()?;
        for (key, value) in entries {
            let renamed = |(name, slot): &&(&Name, SlotRef)| {
                registry.field(*slot).was.as_ref() == Some(key) && entries.iter().all(|(other, _)| other != *name)
            };
            let slot = slots
                .iter()
                .find(|(name, _)| *name == key.trim_end_matches(KEPT))
                .or_else(|| slots.iter().find(renamed))
                .map(|(_, slot)| *slot);
            let Some(slot) = slot.filter(|&slot| self.value(object, slot).is_some()) else {
                unclaimed = unclaimed.with(key, value.clone());
                continue;
            };
            match (registry.field(slot).coerce(value.clone(), &Unchecked(self)), misfit) {
                (Ok(value), _) => self.put(object, slot, value)?,
                _ if key.ends_with(KEPT) => unclaimed = unclaimed.with(key, value.clone()),
                (_, Misfit::Keep) => unclaimed = unclaimed.with(&format!("{key}{KEPT}"), value.clone()),
                (_, Misfit::LeaveToMigrate) => {}
                (Err(error), Misfit::Refuse) => return Err(error.about(registry.slot_name(slot))),
            }
        }
        Ok(unclaimed.as_items().is_none().then_some(unclaimed))
    }

    fn restore_player(&mut self, saved: &SavedPlayer) -> Result<()> {
        let player = self.named(&saved.id)?;
        for (name, runs) in &saved.cells {
            let layer = self.map().layer_named(name)?;
            let Layer { columns, rows, .. } = *self.map().layer(layer);
            for (level, index) in expand(runs, (columns, rows))?.zip(0..) {
                self.discover(player, Place { layer, x: index % columns, y: index / columns }, level);
            }
        }
        for id in &saved.revealed {
            let object = self.named(id)?;
            self.reveal(player, object);
        }
        saved.news.iter().for_each(|item| self.change(Change::News(player, Box::new([Some(item.clone()), None]))));
        Ok(())
    }
}
