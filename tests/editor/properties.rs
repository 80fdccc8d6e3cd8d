//! What holds after any run of edits.

use gloaming_editor::{Edit, Project, SourceEdit, Stroke};
use gloaming_engine::{Direction, Field, Kind, Name, ObjectId, Role, SlotRef, Value, World};
use proptest::prelude::*;

use super::files::{contents, copy_of, project};
use crate::{properties::seeded, support::repository};

/// Numbers from which one edit is made, once the world that it is for is known.
struct Dice(std::vec::IntoIter<u16>);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % count.max(1)
    }

    fn one<T>(&mut self, among: impl IntoIterator<Item = T>) -> Option<T> {
        let mut all = Vec::from_iter(among);
        (!all.is_empty()).then(|| all.swap_remove(self.below(all.len())))
    }

    fn word(&mut self) -> Name {
        self.one(["a", "b c", "it's \"so\"\n\\", "é//*", "<&>", "None", "7"]).unwrap().into()
    }

    fn cell(&mut self) -> [i32; 2] {
        [(); 2].map(|()| self.below(20) as i32)
    }

    fn value(&mut self, world: &World, field: &Field) -> Value {
        match &field.kind {
            Kind::Bool => (self.below(2) == 1).into(),
            Kind::Int => (field.min.unwrap_or(-5.0) as i64 + self.below(2) as i64).into(),
            Kind::Number => (field.min.unwrap_or(-5.0) + self.below(10) as f64 / 10.0).into(),
            Kind::Choice(choices) => self.one(choices).cloned().into(),
            Kind::Flags(flags) => Value::record(flags.iter().map(|flag| (flag.clone(), (self.below(2) == 1).into()))),
            Kind::Colour => format!("#{:06x}", self.below(0xffff)).into(),
            Kind::Direction => self.one(Direction::NAMES).into(),
            Kind::Cell => Value::list(self.cell().map(Value::from).into_iter().chain(["surface".into()])),
            Kind::Object => {
                let fits = |object: &ObjectId| field.with.as_ref().is_none_or(|with| world.has(*object, with).unwrap());
                world.plain(&self.one(world.objects().filter(fits)).into())
            }
            Kind::List(item) => {
                Value::list((0..self.below(4)).map(|_| self.value(world, item)).filter(|item| !item.is_nil()))
            }
            Kind::Record(fields) => {
                Value::record(fields.iter().map(|(name, field)| (name.clone(), self.value(world, field))))
            }
            _ => self.word().into(),
        }
    }

    fn edit(&mut self, world: &World) -> Option<Edit> {
        let (registry, kind) = (world.registry(), self.below(18));
        // A few objects get most of the edits, so that these meet.
        let favourite = self
            .one(["maren", "iron_gate", "gate_lever", "wolves", "wolves_6_4", "lord", "alder", "lord_1"])
            .and_then(|id| world.find(id));
        let object = favourite.filter(|_| self.below(3) > 0).or(self.one(world.templates().chain(world.objects())))?;
        let (objects, logics) = (vec![world.id(object).clone()], world.logics_of(object));
        let slots = logics.iter().flat_map(|&logic| registry.logic(logic).fields.values()).chain(&SlotRef::UNIVERSAL);
        let slot = *self.one(slots)?;
        let (field, logic) =
            (registry.slot_name(slot).into(), self.one(logics).map(|&logic| registry.logic(logic).name.clone()));
        let layer = self.one(world.map().layers())?.1.name.clone();
        Some(match kind {
            0..5 => Edit::Set { objects, field, inner: Vec::new(), value: self.value(world, registry.field(slot)) },
            5 => SourceEdit::Revert { objects, field, inner: Vec::new() }.into(),
            6 => Edit::AddLogic { objects, logic: self.one(["vault", "door", "waypoint", "mission"])?.into() },
            7 => Edit::RemoveLogic { objects, logic: logic? },
            8 => SourceEdit::RaiseLogic { objects, logic: logic? }.into(),
            9 => Edit::Create {
                stem: "lord".into(),
                template: Some("lord".into()),
                logic: None,
                at: Value::list(self.cell()),
            },
            10 => Edit::Move { objects, by: [1, -1] },
            11 => Edit::Copy { objects, by: [0, 1], layer: Some(layer) },
            12 => Edit::Delete(objects),
            13 => SourceEdit::Rename { from: objects[0].clone(), to: self.word() }.into(),
            14 => {
                let (name, [columns, rows]) =
                    (self.one(["surface", "caves"])?.into(), self.cell().map(|side| side + 18));
                SourceEdit::Layer { name, columns, rows, height: self.below(2) as i32, terrain: Some("plains".into()) }
                    .into()
            }
            _ => {
                let role = self.one(Role::ALL)?;
                let class = match role {
                    Role::Terrain => self.one(["lake", "plains"])?.into(),
                    Role::Area => self.one(["alder", "oxley"])?.into(),
                    Role::Objects => self.one(["wolves", "door"])?.into(),
                    _ => self.word(),
                };
                Edit::Paint(Stroke {
                    layer,
                    cells: (0..6).map(|_| self.cell()).collect(),
                    role,
                    class,
                    erase: self.below(4) == 0,
                })
            }
        })
    }
}

fn comments(files: &std::collections::BTreeMap<String, Vec<u8>>) -> Vec<String> {
    let lines =
        files.values().flat_map(|bytes| Vec::from_iter(String::from_utf8_lossy(bytes).lines().map(String::from)));
    lines.filter(|line| line.starts_with("    // ")).filter(|line| !line.contains("lure")).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 200, ..seeded(32) })]

    /// Both in a scenario's own files, and as a mod over it.
    #[test]
    fn any_run_of_edits_is_saved_as_it_was_shown_and_undone_to_the_same_hash(
        is_in_place: bool,
        rolls in prop::collection::vec(prop::collection::vec(any::<u16>(), 40), 1..40),
    ) {
        let desk = copy_of(&repository("mods/first-light"));
        desk.write("copy/mod.ron", r#"(name: "copy", version: "1.0.0")"#);
        desk.write("copy/logics/vault.lua", std::fs::read(repository("tests/fixtures/vault.lua")).unwrap());
        let (original, mut edited) = (contents(&desk.path("copy")), project(&desk.path("copy")));
        if !is_in_place {
            edited = Project::over(edited.saved_mods().clone()).unwrap();
            edited.save_as("over", &desk.path("over")).unwrap();
        }
        let (folder, mut hashes) = (edited.folder().unwrap().to_owned(), vec![edited.draft().hash()]);
        let (untouched, mut made) = (contents(&folder), Vec::new());
        for roll in rolls {
            let Some(edit) = Dice(roll.into_iter()).edit(edited.draft()) else { continue };
            let hash = edited.draft().hash();
            made.push(edit.clone());
            if edited.apply(edit).is_err() {
                prop_assert_eq!(edited.draft().hash(), hash, "a refused edit changes nothing");
            }
            edited.end_gesture();
            hashes.push(edited.draft().hash());
        }
        hashes.dedup();
        edited.save().unwrap();
        prop_assert_eq!(&project(&folder).draft().hash(), hashes.last().unwrap(), "after {:?}", made);
        prop_assert_eq!(comments(&contents(&desk.path("copy"))), comments(&original));

        let mut undone = vec![edited.draft().hash()];
        while edited.undo() {
            undone.insert(0, edited.draft().hash());
        }
        undone.dedup();
        prop_assert_eq!(&undone, &hashes);
        edited.save().unwrap();
        let mut saved = contents(&folder);
        saved.remove("maps/swatches.png");
        prop_assert!(saved == untouched);
        while edited.redo() {}
        prop_assert_eq!(&edited.draft().hash(), hashes.last().unwrap());
    }
}

#[test]
fn a_mod_that_deletes_any_one_object_of_a_scenario_is_still_sound() {
    let mut project = Project::over(gloaming::catalog().unwrap().resolve("first-light", &[""; 0]).unwrap()).unwrap();
    let draft = project.draft();
    let own = draft
        .templates()
        .chain(draft.objects())
        .filter(|&object| draft.entries(object).all(|(giver, _)| giver.mod_name != "core"));
    for id in Vec::from_iter(own.map(|object| draft.id(object).clone())) {
        project.apply(Edit::Delete(vec![id.clone()])).unwrap();
        let problems = Vec::from_iter(project.draft().problems().iter().map(|problem| problem.error.to_string()));
        assert!(problems.is_empty() && project.draft().find(&id).is_none(), "{id}: {problems:?}");
        project.end_gesture();
        project.undo();
    }
}
