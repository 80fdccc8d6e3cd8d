//! Art is drawn in tones. The colour map turns a tone into a colour, by distance and hour.

use gloaming_engine::{Error, File, Result};
use image::{Rgba, RgbaImage};
use serde::Deserialize;

/// Rows of the colour map for each cell of distance.
const ROWS_PER_CELL: u32 = 4;
const HAZE_ROWS: u32 = 13 * ROWS_PER_CELL;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Colour([f32; 3]);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let hex = text.strip_prefix('#').filter(|hex| hex.len() == 6 && !hex.starts_with('+'));
        let number = hex.and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let [_, red, green, blue] =
            number.ok_or(format!("expected a colour such as \"#a0522d\", found {text:?}"))?.to_be_bytes();
        Ok(Self([red, green, blue].map(f32::from)))
    }
}

impl Colour {
    fn mix(self, other: Self, share: f32) -> Self {
        Self([0, 1, 2].map(|channel| self.0[channel] + (other.0[channel] - self.0[channel]) * share))
    }
}

/// The two stops either side of `position`, counted in stops, and how far it is between them.
fn between<T: Copy>(stops: &[T], position: f32) -> (T, T, f32) {
    let index = (position as usize).min(stops.len() - 1);
    (stops[index], stops[(index + 1).min(stops.len() - 1)], position.fract())
}

fn ramp(stops: &[Colour], share: f32) -> Colour {
    let (from, to, share) = between(stops, share * (stops.len() - 1) as f32);
    from.mix(to, share)
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Hour {
    hour: f32,
    tones: Vec<Colour>,
    haze: Colour,
    sky: Vec<Colour>,
    ground: Vec<Colour>,
    warm: Colour,
    cold: Colour,
}

/// `colours.ron`, or one of `colours/*.ron`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Colours {
    haze: Vec<f32>,
    hours: Vec<Hour>,
}

/// For one hour: a column for each of 256 tones, and a row for each distance, the sky and the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct ColourMap(pub RgbaImage);

impl ColourMap {
    pub const SKY: u32 = HAZE_ROWS;
    pub const GROUND: u32 = HAZE_ROWS + 1;
    /// Its first column is the warm accent, and its second the cold.
    pub const ACCENTS: u32 = HAZE_ROWS + 2;

    pub fn row_at(distance: f32) -> u32 {
        ((distance * ROWS_PER_CELL as f32).round() as u32).min(HAZE_ROWS - 1)
    }
}

impl Colours {
    pub fn load(file: &File) -> Result<Self> {
        let colours: Self = file.ron()?;
        let fault = |key, cause| Err(Error::new(cause).at(file.locate(&[key])));
        if colours.haze.is_empty() {
            return fault("haze", "give the haze for at least one distance");
        }
        if colours.hours.is_empty() || !colours.hours.is_sorted_by(|a, b| a.hour < b.hour) {
            return fault("hours", "give at least one hour, and list them from dawn to night");
        }
        if colours.hours.iter().any(|hour| [&hour.tones, &hour.sky, &hour.ground].iter().any(|ramp| ramp.is_empty())) {
            return fault("hours", "each hour needs at least one colour in `tones`, `sky` and `ground`");
        }
        Ok(colours)
    }

    pub fn at(&self, hour: f32) -> ColourMap {
        let next = self.hours.partition_point(|other| other.hour < hour).min(self.hours.len() - 1);
        let (early, late) = (&self.hours[next.saturating_sub(1)], &self.hours[next]);
        let lateness = if next == 0 { 0.0 } else { ((hour - early.hour) / (late.hour - early.hour)).min(1.0) };
        ColourMap(RgbaImage::from_fn(256, ColourMap::ACCENTS + 1, |tone, row| {
            let [red, green, blue] = self
                .colour(early, tone, row)
                .mix(self.colour(late, tone, row), lateness)
                .0
                .map(|level| level.round() as u8);
            Rgba([red, green, blue, 255])
        }))
    }

    fn colour(&self, hour: &Hour, tone: u32, row: u32) -> Colour {
        let share = tone as f32 / 255.0;
        match row {
            ColourMap::SKY => ramp(&hour.sky, share),
            ColourMap::GROUND => ramp(&hour.ground, share),
            ColourMap::ACCENTS if tone == 0 => hour.warm,
            ColourMap::ACCENTS => hour.cold,
            _ => {
                let (near, far, farness) = between(&self.haze, row as f32 / ROWS_PER_CELL as f32);
                ramp(&hour.tones, share).mix(hour.haze, near + (far - near) * farness)
            }
        }
    }
}
