//! Patches: recipes that build a picture from images and other patches, by conditions and by chance.

use gloaming_engine::{Error, File, ModSet, Name, Names, Result, Value};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The most images that one patch may come to, so that nesting cannot multiply without end.
const MAX_PIECES: usize = 4096;
const MAX_NESTING: usize = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Patch {
    #[serde(default)]
    pick: Pick,
    parts: Vec<Part>,
}

#[derive(Default, Deserialize)]
enum Pick {
    #[default]
    All,
    First,
    One,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Part {
    image: Option<Name>,
    patch: Option<Name>,
    width: f32,
    at: (f32, f32),
    back: f32,
    scale: f32,
    jitter: f32,
    chance: f32,
    mirror: f32,
    when: Names<Value>,
}

impl Default for Part {
    fn default() -> Self {
        Self {
            image: None,
            patch: None,
            width: 1.0,
            at: (0.0, 0.0),
            back: 0.0,
            scale: 1.0,
            jitter: 0.0,
            chance: 1.0,
            mirror: 0.0,
            when: Names::default(),
        }
    }
}

/// An image, placed in cell units from a patch's anchor.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    /// An index into [`Patches::images`].
    pub image: usize,
    pub right: f32,
    pub up: f32,
    pub back: f32,
    pub width: f32,
    pub mirrored: bool,
}

pub(crate) struct Patches {
    patches: Names<(Patch, File)>,
    /// Each image that a patch uses, with the greatest width that one gives it.
    images: Names<(File, f32)>,
}

impl Patches {
    pub fn load(mods: &ModSet) -> Result<Self> {
        let mut loaded = Self { patches: Names::default(), images: Names::default() };
        for (_, file) in mods.of_kind("patches", "ron") {
            loaded
                .patches
                .extend(file.ron::<Names<Patch>>()?.into_iter().map(|(name, patch)| (name, (patch, file.clone()))));
        }
        let art: Names<&File> = mods.of_kind("art", "svg").map(|(name, file)| (name.into(), file)).collect();
        let mut sizes = Names::default();
        for name in loaded.patches.keys() {
            loaded.check(name, &art, &mut Vec::new(), &mut sizes)?;
        }
        for part in loaded.patches.values().flat_map(|(patch, _)| &patch.parts) {
            if let Some(image) = &part.image {
                let (_, width) = loaded.images.entry(image.clone()).or_insert_with(|| (art[image].clone(), 0.0));
                *width = width.max(part.width * part.scale.max(1.0));
            }
        }
        Ok(loaded)
    }

    /// Returns the most images that the patch can come to.
    fn check<'a>(
        &'a self,
        name: &'a Name,
        art: &Names<&File>,
        chain: &mut Vec<&'a str>,
        sizes: &mut Names<usize>,
    ) -> Result<usize> {
        if let Some(&size) = sizes.get(name) {
            return Ok(size);
        }
        let ((patch, file), circles) = (&self.patches[name], chain.contains(&name.as_str()));
        chain.push(name);
        let fault = |chain: &[&str], error: Error| {
            Err(error.about(format_args!("patch {}", chain.join(" → "))).at(file.locate(&[name])))
        };
        if circles || chain.len() > MAX_NESTING {
            return fault(
                chain,
                Error::new(if circles {
                    "it contains itself".into()
                } else {
                    format!("patches nest {MAX_NESTING} deep at most")
                }),
            );
        }
        let mut size = 0;
        for part in &patch.parts {
            let of_part = match (&part.image, &part.patch) {
                _ if !(part.width > 0.0 && part.scale > 0.0) => {
                    return fault(chain, Error::new("`width` and `scale` must be above 0"));
                }
                (Some(image), None) if art.contains_key(image) => 1,
                (Some(image), None) => return fault(chain, Error::unknown("image", image, art.keys())),
                (None, Some(inner)) if self.patches.contains_key(inner) => self.check(inner, art, chain, sizes)?,
                (None, Some(inner)) => return fault(chain, Error::unknown("patch", inner, self.patches.keys())),
                _ => return fault(chain, Error::new("each part needs either an `image` or a `patch`")),
            };
            size = if let Pick::All = patch.pick { size + of_part } else { size.max(of_part) };
        }
        if size > MAX_PIECES {
            return fault(chain, Error::new(format!("it comes to more than {MAX_PIECES} images")));
        }
        chain.pop();
        sizes.insert(name.clone(), size);
        Ok(size)
    }

    pub fn images(&self) -> Vec<(&File, f32)> {
        self.images.values().map(|(file, width)| (file, *width)).collect()
    }

    /// The images of a patch, in the order it lists them; `None` if there is no such patch.
    pub fn expand(&self, name: &str, seed: u64, variable: &dyn Fn(&str) -> Value) -> Option<Vec<Piece>> {
        let (mut pieces, whole) =
            (Vec::new(), Piece { image: 0, right: 0.0, up: 0.0, back: 0.0, width: 1.0, mirrored: false });
        self.expand_into(&self.patches.get(name)?.0, whole, seed, variable, &mut pieces);
        Some(pieces)
    }

    /// `frame` places the patch, and its width is the patch's scale.
    fn expand_into(
        &self,
        patch: &Patch,
        frame: Piece,
        seed: u64,
        variable: &dyn Fn(&str) -> Value,
        pieces: &mut Vec<Piece>,
    ) {
        // Each part has dice of its own, so that one dropping out with distance does not change the rest.
        let parts =
            patch.parts.iter().zip(0u64..).map(|(part, index)| (part, xxh3_64_with_seed(&index.to_le_bytes(), seed)));
        let passes = |(part, seed): &(&Part, u64)| {
            roll(*seed, "chance") < part.chance
                && part.when.iter().all(|(name, wanted)| matches(&variable(name), wanted))
        };
        let passing = parts.filter(passes);
        let chosen: Vec<_> = match patch.pick {
            Pick::All => passing.collect(),
            Pick::First => passing.take(1).collect(),
            Pick::One => passing.max_by_key(|(_, seed)| *seed).into_iter().collect(),
        };
        for (part, seed) in chosen {
            let right = (part.at.0 + part.jitter * (2.0 * roll(seed, "jitter") - 1.0)) * frame.width;
            let placed = Piece {
                image: 0,
                right: frame.right + if frame.mirrored { -right } else { right },
                up: frame.up + part.at.1 * frame.width,
                back: frame.back + part.back * frame.width,
                width: frame.width * part.scale,
                mirrored: frame.mirrored != (roll(seed, "mirror") < part.mirror),
            };
            match (part.image.as_ref().and_then(|image| self.images.get_index_of(image)), &part.patch) {
                (Some(image), _) => pieces.push(Piece { image, width: placed.width * part.width, ..placed }),
                (None, Some(inner)) => self.expand_into(&self.patches[inner].0, placed, seed, variable, pieces),
                (None, None) => unreachable!("loading checked each part"),
            }
        }
    }
}

/// From 0 up to, but never, 1.
fn roll(seed: u64, purpose: &str) -> f32 {
    (xxh3_64_with_seed(purpose.as_bytes(), seed) >> 40) as f32 / (1 << 24) as f32
}

/// Two numbers are a range, any other list is a choice, and anything else must be equal.
fn matches(value: &Value, wanted: &Value) -> bool {
    match wanted.as_items() {
        Some([low, high]) if let (Some(low), Some(high)) = (low.as_f64(), high.as_f64()) => {
            value.as_f64().is_some_and(|number| (low..=high).contains(&number))
        }
        Some(choices) => choices.iter().any(|choice| choice.compare(value).is_eq()),
        None => wanted.compare(value).is_eq(),
    }
}
