//! Finds a mod's faults without playing it, and goes on past each.

mod calls;
mod expressions;
mod scopes;
mod screens;
mod syntax;
mod types;
mod walk;

use crate::{
    Draft, Error, Findings, Mod, ModSet, Name, Origin, Result, Sources, Spot, declare::Unchecked, lua::Host,
    lua::Scope, spec, view::Screens,
};

/// As much of a game as its files' faults allow.
pub struct Survey {
    mods: ModSet,
    host: Host,
    libraries: Scope,
    /// By each library's key. One that never ends is waited for once.
    members: std::cell::RefCell<crate::Names<Option<Vec<Name>>>>,
    draft: Draft,
    screens: Screens,
}

impl Survey {
    /// Finds all that would stop the game from starting.
    pub fn of(mods: &ModSet, findings: &mut Findings) -> Result<Self> {
        let (host, registry) = Host::load(mods, findings)?;
        let (sources, errors) = Sources::of(mods);
        for error in errors {
            let file = error.origin().and_then(|origin| mods.shown_as(&origin.file)).cloned();
            match file {
                Some(file) => findings.check_file::<()>(&file, Err(error)),
                None => findings.check(Err(error)),
            };
        }
        let draft = Draft::new(registry.into(), sources);
        check_defaults(&draft, findings);
        let mut lacking = Vec::new();
        for problem in draft.problems() {
            let (cause, Spot::Entry(id, _) | Spot::Class(id, _)) = (problem.error.cause(), &problem.spot);
            lacking.extend(cause.contains("unknown Logic").then_some(id));
            let follows = cause.starts_with("the default of")
                || cause.contains("none of its Logics") && lacking.contains(&id)
                || cause.contains("off the map") && findings.lacks_a_mod();
            if !follows && !findings.is_full() {
                findings.add(problem.clone().located());
            }
        }
        for (option, choice, of) in mods.iter().flat_map(Mod::choices) {
            findings
                .check(draft.mechanics_for(option, &choice).map_err(|error| error.at(of.origin(&["options", option]))));
        }
        Ok(Self {
            mods: mods.clone(),
            host,
            libraries: Scope::of(mods),
            members: Default::default(),
            draft,
            screens: Screens::load(mods, findings),
        })
    }

    /// Finds what in `subject` would go wrong only in play. `patches` are the names of all that there are.
    pub fn examine(&self, subject: &Mod, patches: &[Name], findings: &mut Findings) {
        walk::check_lua(self, subject, findings);
        screens::check(self, subject, patches, findings);
        self.check_looks(subject, patches, findings);
        check_places(subject, findings);
    }

    fn check_looks(&self, subject: &Mod, patches: &[Name], findings: &mut Findings) {
        let registry = self.draft.registry();
        for source in self.draft.sources().objects.iter().filter(|source| source.mod_name == subject.manifest.name) {
            for (id, entry) in source.contents.iter().map(|entry| &**entry) {
                for (path, slot) in spec::fields(registry, entry) {
                    let look = entry.get_in(&path).and_then(|value| value.as_str());
                    let look =
                        look.filter(|_| registry.field(slot).ui.as_deref() == Some("patch") && !findings.is_full());
                    if let Some(error) = look.and_then(|look| check_patch(look, patches).err()) {
                        let keys = Vec::from_iter([id].into_iter().chain(&path).map(Name::as_str));
                        findings.add(error.about(format_args!("object `{id}`")).at(source.file.locate(&keys)));
                    }
                }
            }
        }
    }
}

/// A default that names an object is otherwise looked up only when it is first needed.
fn check_defaults(draft: &Draft, findings: &mut Findings) {
    for (_, logic) in draft.registry().logics() {
        for (name, field) in &logic.declared {
            let origin = Origin { line: field.line.or(logic.origin.line), ..logic.origin.clone() };
            let about = |error: Error| error.about(format_args!("the default of `{name}`")).at(origin);
            findings.check(field.initial(&Unchecked(draft)).map_err(about));
        }
    }
}

fn check_patch(name: &str, patches: &[Name]) -> Result<()> {
    if name.is_empty() || patches.iter().any(|patch| patch == name) {
        Ok(())
    } else {
        Err(Error::unknown("patch", name, patches))
    }
}

/// A file in a misspelt folder would be passed over in silence.
fn check_places(subject: &Mod, findings: &mut Findings) {
    const FOLDERS: [&str; 9] = ["art", "colours", "lib", "logics", "maps", "objects", "patches", "screens", "tests"];
    for (_, file) in subject.files.iter().filter(|(path, _)| path.ends_with(".luau") || path.ends_with(".lua.txt")) {
        findings.insist(Error::new("nothing reads this file; its name must end in `.lua`").at(file.origin()));
    }
    for (path, file) in
        subject.files.iter().filter(|(path, _)| [".lua", ".ron", ".svg", ".tmx"].iter().any(|end| path.ends_with(end)))
    {
        if let Some((folder, _)) = path.split_once('/').filter(|(folder, _)| !FOLDERS.contains(folder)) {
            let error = Error::unknown("folder", folder, FOLDERS);
            if error.cause().ends_with('?') {
                findings.insist(error.about("nothing reads this file").at(file.origin()));
            }
        }
    }
}
