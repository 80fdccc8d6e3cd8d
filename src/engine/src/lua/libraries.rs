//! Which library a name means to a mod. No mod can change what it means to another.

use mlua::{Function, Lua};

use crate::{Error, Mod, ModSet, Name, Names, Result, fail};

/// The full name of a library, which `require` takes too.
pub(super) fn key(of: &Mod, name: &str) -> String {
    format!("{}:{}", of.manifest.name, name.replace('/', "."))
}

/// Each library's key, by its short and its full name. The earlier of `mods` has the short one.
fn libraries<'a>(mods: impl IntoIterator<Item = &'a Mod>) -> Names<Name> {
    let mut all = Names::default();
    for each in mods {
        for name in
            each.files.of_kind("lib", "lua").map(|(name, _)| name).chain(each.libraries.iter().map(|each| each.0))
        {
            let key = Name::from(key(each, name));
            all.entry(name.replace('/', ".").into()).or_insert(key.clone());
            all.insert(key.clone(), key);
        }
    }
    all
}

/// By each mod's name, the libraries in its reach; and by the empty name, all of them.
pub(crate) struct Scope(Names<Names<Name>>);

impl Scope {
    pub fn of(mods: &ModSet) -> Self {
        let of_mods = mods.iter().map(|each| (each.manifest.name.clone(), libraries(mods.in_reach_of(each))));
        Self(of_mods.chain([(Name::default(), libraries(mods.iter().rev()))]).collect())
    }

    /// The key of the library that `user` means by `name`.
    pub fn find(&self, user: &str, name: &str) -> Result<&Name> {
        match (self.0[user].get(name), self.0[""].get(name).and_then(|key| key.rsplit_once(':'))) {
            (Some(key), _) => Ok(key),
            (None, Some((owner, _))) => {
                fail!("the library `{name}` belongs to the mod `{owner}`; add that to `depends` in mod.ron")
            }
            (None, None) => Err(Error::unknown("library", name, self.0[user].keys())),
        }
    }
}

/// For the prelude: gives a key, or nil and why there is none.
pub(super) fn finder(lua: &Lua, mods: &ModSet) -> mlua::Result<Function> {
    let scope = Scope::of(mods);
    lua.create_function(move |_, (user, name): (String, String)| {
        Ok(scope
            .find(&user, &name)
            .map_or_else(|error| (None, Some(error.to_string())), |key| (Some(key.to_string()), None)))
    })
}
