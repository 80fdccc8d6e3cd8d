//! Writes a game out, to a file or into a hash.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;
use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{FORMAT, Line, Runs, SEMANTICS, SaveHeader, SavedLayer, SavedMod, SavedObject, SavedPlayer};
use crate::{
    Discovery, Error, Game, Layer, Name, Names, ObjectId, Origin, Result, SlotRef, Value, World,
    game::fuel,
    world::{Dormant, Identity, Knowledge},
};

impl Game {
    /// Writes a save. If that fails, whatever was at `path` stays whole.
    pub fn save(&self, path: &Path) -> Result<()> {
        let write = || {
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(&self.save_to_bytes())?;
            file.commit()
        };
        write().map_err(|error| Error::new(format_args!("cannot save: {error}")).at(Origin::file(path.display())))
    }

    pub fn save_to_bytes(&self) -> Vec<u8> {
        let saved = |each: &crate::Mod| SavedMod {
            name: each.manifest.name.clone(),
            version: each.manifest.version.clone(),
            base: self.mods.is_base(&each.manifest.name),
            folder: each.folder.clone().filter(|folder| folder.to_str().is_some()),
        };
        let manifest = &self.mods.scenario().manifest;
        let header = SaveHeader {
            gloaming_save: FORMAT,
            scenario: manifest.name.clone(),
            title: manifest.title().clone(),
            day: self.day(),
            mods: self.mods.iter().map(saved).chain(self.absent_mods.iter().cloned()).collect(),
            mechanics: self.mechanics().into_iter().chain(self.absent_mechanics.clone()).collect(),
        };
        let mut bytes = Vec::new();
        write_line(&mut bytes, &header);
        self.write_state(&mut bytes);
        bytes
    }
}

fn write_line(to: &mut Vec<u8>, line: &impl serde::Serialize) {
    serde_json::to_writer(&mut *to, line)
        .map_err(io::Error::from)
        .and_then(|()| writeln!(to))
        .expect("plain data is JSON");
}

fn runs<T: PartialEq + Copy, U>(values: &[T], mut each: impl FnMut(T) -> U) -> Runs<U> {
    values.chunk_by(|a, b| a == b).map(|run| (run.len(), each(run[0]))).collect()
}

impl World {
    /// Sixteen hex digits that stand for everything a save holds.
    pub fn hash(&self) -> String {
        let mut bytes = Vec::new();
        self.write_state(&mut bytes);
        fuel::spend(bytes.len() as i64 / 16);
        format!("{:016x}", xxh3_64(&bytes))
    }

    fn write_state(&self, to: &mut Vec<u8>) {
        let (alive, retired): (Vec<_>, Vec<_>) = self.claimed().partition(|&object| self.exists(object));
        let objects = alive.iter().filter_map(|&object| Some(self.saved_object(object, self.find_identity(object)?)));
        let players = alive.iter().filter_map(|player| self.saved_player(*player, self.knowledge.get(player)?));
        let pending = self.pending.iter().map(|(due, pending)| Line::Pending {
            due: *due,
            object: self.id(pending.object).clone(),
            message: pending.message.clone(),
            fields: pending.fields.clone(),
        });
        let layers = self.map().layers().filter(|(_, layer)| !layer.cells.is_empty());
        let lines = [Line::Counters(self.counters)]
            .into_iter()
            .chain(layers.map(|(_, layer)| Line::Layer(self.saved_layer(layer))))
            .chain(objects.map(Line::Object))
            .chain([Line::Retired(self.sorted_ids(retired))])
            .chain(players.map(Line::Player))
            .chain(pending);
        let count = lines.map(|line| write_line(to, &line)).count();
        write_line(to, &Line::End(count));
    }

    fn sorted_ids(&self, objects: impl IntoIterator<Item = ObjectId>) -> Vec<Name> {
        let mut ids: Vec<_> = objects.into_iter().map(|object| self.id(object).clone()).collect();
        ids.sort_unstable();
        ids
    }

    fn saved_layer(&self, layer: &Layer) -> SavedLayer {
        // Numbered afresh, so that the file does not depend on cells that have been rolled back.
        let mut kinds = IndexSet::new();
        let cells = runs(&layer.cells, |kind| kinds.insert_full(kind).0);
        let kinds = kinds.into_iter().map(|kind| self.plain(self.map().kind(kind))).collect();
        SavedLayer {
            name: layer.name.clone(),
            columns: layer.columns,
            rows: layer.rows,
            height: layer.height,
            kinds,
            cells,
        }
    }

    fn saved_object(&self, object: ObjectId, identity: &Identity) -> SavedObject {
        let registry = self.registry();
        let fields = |store: crate::declare::StoreId| {
            let names = registry.stores[store.0 as usize].fields.keys().zip(0..);
            names.filter_map(move |(name, index)| {
                Some((name.clone(), self.plain(self.value(object, SlotRef { store, index })?)))
            })
        };
        let of_logics = || identity.logics.iter().map(|&logic| registry.logic(logic));
        let semantics =
            self.stores_of(Some(identity)).into_iter().filter(|store| of_logics().all(|logic| logic.store != *store));
        let mut semantics = Value::record(semantics.flat_map(fields));
        let mut logics: Names<Value> =
            of_logics().map(|logic| (logic.name.clone(), Value::record(fields(logic.store)))).collect();
        for Dormant { logic: name, fields: kept, position, .. } in &identity.dormant {
            if name != SEMANTICS && !logics.contains_key(name) {
                logics.shift_insert(logics.len().min(*position), name.clone(), crate::record! {});
            }
            let record = if name == SEMANTICS { &mut semantics } else { &mut logics[name] };
            for (field, value) in kept
                .as_entries()
                .unwrap_or_default()
                .iter()
                .filter(|(field, _)| record.entry(field).is_nil())
                .collect::<Vec<_>>()
            {
                *record = std::mem::take(record).with(field, value.clone());
            }
        }
        let ignoring = identity
            .ignoring
            .iter()
            .map(|&(logic, message)| (registry.logic(logic).name.clone(), registry.message(message).name.clone()));
        let ignored_while_dormant = identity
            .dormant
            .iter()
            .flat_map(|each| each.ignoring.iter().map(|message| (each.logic.clone(), message.clone())));
        SavedObject {
            id: self.id(object).clone(),
            template: identity.template.map(|template| self.id(template).clone()),
            is_template: identity.is_template,
            semantics,
            logics,
            ignoring: ignoring.chain(ignored_while_dormant).collect::<BTreeSet<_>>().into_iter().collect(),
        }
    }

    /// `None` if he knows nothing, as he does again once his first discovery is rolled back.
    fn saved_player(&self, player: ObjectId, known: &Knowledge) -> Option<SavedPlayer> {
        let layers = self
            .map()
            .layers()
            .zip(&known.cells)
            .filter(|(_, cells)| cells.iter().any(|&level| level != Discovery::Unseen));
        let saved = SavedPlayer {
            id: self.id(player).clone(),
            cells: layers.map(|((_, layer), cells)| (layer.name.clone(), runs(cells, |level| level))).collect(),
            revealed: self.sorted_ids(known.revealed.iter().copied()),
            news: known.news.iter().cloned().collect(),
        };
        (!saved.cells.is_empty() || !saved.revealed.is_empty() || !saved.news.is_empty()).then_some(saved)
    }
}
