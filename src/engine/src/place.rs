//! Places and directions. 0,0 is in the north-west: x grows east and y south.

use serde::{Deserialize, Serialize};

/// A map layer's number in one running game. Files name layers instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LayerId(pub(crate) u16);

impl LayerId {
    pub const SURFACE: Self = Self(0);
}

/// A cell's position, which may lie off the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub layer: LayerId,
    pub y: i32,
    pub x: i32,
}

impl Place {
    /// No coordinate is further from 0 than this, so sums and differences never overflow.
    pub const REACH: i32 = 1 << 16;

    pub fn surface(x: i32, y: i32) -> Self {
        Self { layer: LayerId::SURFACE, y, x }
    }

    pub fn offset(self, dx: i32, dy: i32) -> Self {
        let shift = |from: i32, by: i32| from.saturating_add(by).clamp(-Self::REACH, Self::REACH);
        Self { x: shift(self.x, dx), y: shift(self.y, dy), ..self }
    }

    /// Cells east or west plus cells north or south, whatever the layers.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    #[default]
    N,
    Ne,
    E,
    Se,
    S,
    Sw,
    W,
    Nw,
    Up,
    Down,
}

impl Direction {
    /// Clockwise from north.
    pub const COMPASS: [Self; 8] = [Self::N, Self::Ne, Self::E, Self::Se, Self::S, Self::Sw, Self::W, Self::Nw];
    pub const NAMES: [&str; 10] = ["n", "ne", "e", "se", "s", "sw", "w", "nw", "up", "down"];
    const WORDS: [&str; 10] =
        ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest", "up", "down"];

    /// Reads the short name or the whole word.
    pub fn parse(name: &str) -> Option<Self> {
        let index = (0..Self::NAMES.len()).find(|&i| Self::NAMES[i] == name || Self::WORDS[i] == name)?;
        Self::COMPASS.into_iter().chain([Self::Up, Self::Down]).nth(index)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    /// The step in x and y; none for up and down.
    pub fn offset(self) -> (i32, i32) {
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, 0), (0, 0)][self as usize]
    }

    /// Turned clockwise by `eighths` of a circle. Up and down stay as they are.
    pub fn turned(self, eighths: i32) -> Self {
        match self {
            Self::Up | Self::Down => self,
            _ => Self::COMPASS[(self as i32 + eighths).rem_euclid(8) as usize],
        }
    }
}
