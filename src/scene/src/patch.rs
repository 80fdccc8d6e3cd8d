//! Patches: recipes that build a picture from images and other patches, by conditions and by chance.

use std::f32::consts::TAU;

use gloaming_engine::{Error, File, Findings, ModSet, Name, Names, Result, Value};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Blend, atlas::Wanted};

/// The most images that one patch may come to, so that nesting cannot multiply without end.
const MAX_PIECES: usize = 4096;
const MAX_NESTING: usize = 32;
const MAX_PATCHES: usize = 10_000;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Patch {
    #[serde(default)]
    pick: Pick,
    parts: Vec<Part>,
}

#[derive(Clone, Default, Deserialize)]
enum Pick {
    #[default]
    All,
    First,
    One,
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Part {
    image: Option<Name>,
    frames: Vec<Name>,
    fps: f32,
    patch: Option<Name>,
    blend: Blend,
    flat: bool,
    drift: (f32, f32),
    sway: f32,
    period: f32,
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
            frames: Vec::new(),
            fps: 8.0,
            patch: None,
            blend: Blend::Alpha,
            flat: false,
            drift: (0.0, 0.0),
            sway: 0.0,
            period: 10.0,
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

impl Part {
    fn images(&self) -> impl Iterator<Item = &Name> {
        self.image.iter().chain(&self.frames)
    }

    fn moves(&self) -> bool {
        self.frames.len() > 1 || self.drift != (0.0, 0.0) || self.sway != 0.0
    }
}

/// An image, placed in cell units from a patch's anchor.
#[derive(Clone, Copy, Default)]
pub(crate) struct Piece {
    /// An index into [`Patches::images`].
    pub image: usize,
    pub right: f32,
    pub up: f32,
    pub back: f32,
    pub width: f32,
    pub mirrored: bool,
    pub blend: Blend,
    /// It lies level, at the height `up`, rather than standing.
    pub flat: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Patches {
    patches: Names<(Patch, File)>,
    /// Each image that a patch uses, with the greatest width that one gives it.
    images: Names<(File, f32)>,
}

impl Patches {
    /// It is fit to draw with only if nothing is added to `findings`.
    pub fn load(mods: &ModSet, findings: &mut Findings) -> Self {
        let mut loaded = Self::default();
        for (_, file) in mods.of_kind("patches", "ron") {
            let patches = findings.check_file(file, file.ron::<Names<Patch>>()).unwrap_or_default();
            if loaded.patches.len() + patches.len() > MAX_PATCHES {
                findings.add(Error::new(format!("a game may have {MAX_PATCHES} patches at most")).at(file.origin()));
                continue;
            }
            loaded.patches.extend(patches.into_iter().map(|(name, patch)| (name, (patch, file.clone()))));
        }
        let art: Names<&File> = mods.of_kind("art", "svg").map(|(name, file)| (name.into(), file)).collect();
        let mut sizes = Names::default();
        for (name, (patch, file)) in &loaded.patches {
            let mut chain = Vec::new();
            if findings.check(loaded.check(name, &mut chain, &mut sizes)).is_none() {
                // One error is enough for all the patches on the way to it.
                sizes.extend(chain.into_iter().map(|name| (name.into(), (0, 0))));
            }
            for (part, image) in patch.parts.iter().flat_map(|part| part.images().map(move |image| (part, image))) {
                let Some(&found) = art.get(image) else {
                    let error = Error::unknown("image", image, art.keys()).about(format_args!("patch {name}"));
                    (!findings.is_full()).then(|| findings.add(error.at(file.locate_word(&[name], image))));
                    continue;
                };
                let (_, width) = loaded.images.entry(image.clone()).or_insert_with(|| (found.clone(), 0.0));
                *width = width.max(part.width);
            }
        }
        loaded
    }

    /// Returns the most images that the patch can come to, and how deep it is.
    fn check<'a>(
        &'a self,
        name: &'a Name,
        chain: &mut Vec<&'a str>,
        sizes: &mut Names<(usize, usize)>,
    ) -> Result<(usize, usize)> {
        if let Some(&known) = sizes.get(name).filter(|(_, depth)| chain.len() + depth <= MAX_NESTING) {
            return Ok(known);
        }
        let ((patch, file), circles) = (&self.patches[name], chain.contains(&name.as_str()));
        chain.push(name);
        let fault = |chain: &[&str], error: Error| {
            let origin = file.locate_word(&[name], error.stranger().map_or("", Name::as_str));
            Err(error.about(format_args!("patch {}", chain.join(" → "))).at(origin))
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
        let (mut size, mut depth) = (0, 1);
        for part in &patch.parts {
            let sources =
                [part.image.is_some(), !part.frames.is_empty(), part.patch.is_some()].map(u8::from).iter().sum::<u8>();
            let (of_part, below) = match &part.patch {
                _ if sources != 1 => {
                    return fault(chain, Error::new("each part needs one of `image`, `frames` and `patch`"));
                }
                _ if !(part.width > 0.0 && part.scale > 0.0 && part.period > 0.0) => {
                    return fault(chain, Error::new("`width`, `scale` and `period` must be above 0"));
                }
                Some(inner) if self.patches.contains_key(inner) => self.check(inner, chain, sizes)?,
                Some(inner) => return fault(chain, Error::unknown("patch", inner, self.patches.keys())),
                None => (1, 0),
            };
            size = if let Pick::All = patch.pick { size + of_part.max(1) } else { size.max(of_part) };
            depth = depth.max(below + 1);
        }
        // Looking through parts takes time even when none is drawn.
        size = size.max(patch.parts.len() / 16);
        if size > MAX_PIECES {
            return fault(chain, Error::new(format!("it comes to more than {MAX_PIECES} images")));
        }
        chain.pop();
        sizes.insert(name.clone(), (size, depth));
        Ok((size, depth))
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.patches.keys()
    }

    /// Each `when` in the patch and in those that it contains, and whether any part moves by itself.
    pub fn conditions(&self, name: &str) -> (Vec<(&Name, &Value)>, bool) {
        let (mut conditions, mut moves) = (Vec::new(), false);
        let (mut reached, mut next) = (Names::from_iter(self.patches.get(name).map(|found| (name.into(), found))), 0);
        while let Some((patch, _)) = reached.get_index(next).map(|(_, found)| *found) {
            for part in &patch.parts {
                conditions.extend(&part.when);
                moves |= part.moves();
                reached.extend(part.patch.iter().map(|inner| (inner.clone(), &self.patches[inner])));
            }
            next += 1;
        }
        (conditions, moves)
    }

    pub fn images(&self) -> Vec<Wanted<'_>> {
        self.images.iter().map(|(name, (file, width))| (name, file, *width)).collect()
    }

    /// The images of a patch in the order it lists them, and whether any of it moves with time.
    pub fn expand(&self, name: &str, seed: u64, variable: &dyn Fn(&str) -> Value) -> Option<(Vec<Piece>, bool)> {
        let time = variable("time").as_f64().unwrap_or_default() as f32;
        let mut expansion = Expansion { patches: self, variable, time, pieces: Vec::new(), moves: false };
        expansion.patch(&self.patches.get(name)?.0, Piece { width: 1.0, ..Piece::default() }, seed);
        Some((expansion.pieces, expansion.moves))
    }
}

struct Expansion<'a> {
    patches: &'a Patches,
    variable: &'a dyn Fn(&str) -> Value,
    time: f32,
    pieces: Vec<Piece>,
    moves: bool,
}

impl Expansion<'_> {
    /// `frame` places the patch, and its width is the patch's scale.
    fn patch(&mut self, patch: &Patch, frame: Piece, seed: u64) {
        let variable = self.variable;
        // Each part has dice of its own, so that one dropping out with distance does not change the rest.
        let parts =
            patch.parts.iter().zip(0u64..).map(|(part, index)| (part, xxh3_64_with_seed(&index.to_le_bytes(), seed)));
        let mut passing = parts.filter(|(part, seed)| {
            roll(*seed, "chance") < part.chance
                && part.when.iter().all(|(name, wanted)| matches(&variable(name), wanted))
        });
        self.moves |= patch.parts.iter().any(|part| part.when.contains_key("time"));
        let only = match patch.pick {
            Pick::All => return passing.for_each(|(part, seed)| self.part(part, frame, seed)),
            Pick::First => passing.next(),
            Pick::One => passing.max_by_key(|(_, seed)| *seed),
        };
        only.into_iter().for_each(|(part, seed)| self.part(part, frame, seed));
    }

    fn part(&mut self, part: &Part, frame: Piece, seed: u64) {
        self.moves |= part.moves();
        let (time, phase) = (self.time, roll(seed, "phase"));
        let swing = if part.sway == 0.0 { 0.0 } else { part.sway * ((time / part.period + phase) * TAU).sin() };
        let right =
            (part.at.0 + part.jitter * (2.0 * roll(seed, "jitter") - 1.0) + swing + part.drift.0 * time) * frame.width;
        let placed = Piece {
            image: 0,
            right: frame.right + if frame.mirrored { -right } else { right },
            up: frame.up + (part.at.1 + part.drift.1 * time) * frame.width,
            back: frame.back + part.back * frame.width,
            width: frame.width * part.scale,
            mirrored: frame.mirrored != (roll(seed, "mirror") < part.mirror),
            blend: if part.blend == Blend::Add { Blend::Add } else { frame.blend },
            flat: frame.flat || part.flat,
        };
        let (patches, count) = (self.patches, part.images().count());
        match &part.patch {
            Some(inner) => self.patch(&patches.patches[inner].0, placed, seed),
            None => {
                let shown = part.images().nth((time * part.fps + phase * count as f32) as usize % count);
                let image =
                    shown.and_then(|image| patches.images.get_index_of(image)).expect("loading checked each part");
                self.pieces.push(Piece { image, width: placed.width * part.width, ..placed });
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
