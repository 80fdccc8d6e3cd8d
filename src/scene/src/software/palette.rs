//! 256 colours for one hour, with the tables that blend them.

use crate::ColourMap;

/// The steps of opacity that the tables have, from none to whole.
const LEVELS: usize = 17;

pub struct Palette {
    /// The colour map that it was made for.
    pub source: ColourMap,
    pub(super) colours: Vec<[u8; 4]>,
    /// The nearest colour to each entry of the colour map.
    indexes: Vec<u8>,
    /// By opacity, then the colour in front, then the one behind: covering it, and adding to it.
    blends: [Vec<u8>; 2],
}

impl Palette {
    pub fn new(map: &ColourMap) -> Self {
        let ramp = |row: u32, count: u32| (0..count).map(move |step| map.0[(step * 255 / (count - 1), row)].0);
        let hazes = [0.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0].into_iter().zip([24, 20, 18, 16, 14, 12, 10, 8, 6]);
        let mut colours = Vec::from_iter(hazes.flat_map(|(distance, count)| ramp(ColourMap::row_at(distance), count)));
        colours.extend(ramp(ColourMap::SKY, 64).chain(ramp(ColourMap::GROUND, 16)));
        // Each accent, and its way into shadow, snow and sky, for soft edges and glows.
        for accent in [0, 1].map(|column| map.0[(column, ColourMap::ACCENTS)].0) {
            for ground in [(0, 0), (128, 0), (255, 0), (128, ColourMap::SKY)].map(|entry| map.0[entry].0) {
                colours.extend((0..6).map(|step| cover(accent, ground, 1.0 - step as f32 / 6.0)));
            }
        }
        assert_eq!(colours.len(), 256);

        let mut known = vec![None; 1 << 18];
        let mut nearest = |colour: [u8; 4]| {
            let distance = |other: &[u8; 4]| {
                (0..3).map(|channel| u32::from(colour[channel].abs_diff(other[channel])).pow(2)).sum::<u32>()
            };
            let key = colour[..3].iter().fold(0, |key, &channel| key << 6 | usize::from(channel >> 2));
            *known[key].get_or_insert_with(|| {
                (0..=255u8).min_by_key(|&index| distance(&colours[usize::from(index)])).unwrap_or(0)
            })
        };
        let indexes = map.0.pixels().map(|pixel| nearest(pixel.0)).collect();
        let blends = [cover, add].map(|blend| {
            let entry = |index: usize| match (index >> 16, (index >> 8) as u8, index as u8) {
                (0, _, behind) => behind,
                (level, front, behind) => nearest(blend(
                    colours[usize::from(front)],
                    colours[usize::from(behind)],
                    level as f32 / (LEVELS - 1) as f32,
                )),
            };
            (0..LEVELS << 16).map(entry).collect()
        });
        Self { source: map.clone(), colours, indexes, blends }
    }

    /// Each layer is an entry of the colour map, and its share of 255. The largest gives the colour.
    #[inline(always)]
    pub(super) fn blend<const ADDITIVE: bool>(&self, behind: u8, layers: [(usize, u8); 3]) -> u8 {
        let opacity: usize = layers.iter().map(|layer| usize::from(layer.1)).sum();
        let front = self.indexes[layers
            .into_iter()
            .reduce(|best, layer| if layer.1 > best.1 { layer } else { best })
            .map_or(0, |layer| layer.0)];
        if !ADDITIVE && opacity == 255 {
            return front;
        }
        let level = (opacity * (LEVELS - 1) + 127) / 255;
        self.blends[usize::from(ADDITIVE)][level << 16 | usize::from(front) << 8 | usize::from(behind)]
    }
}

fn cover(front: [u8; 4], behind: [u8; 4], opacity: f32) -> [u8; 4] {
    [0, 1, 2, 3]
        .map(|channel| (f32::from(front[channel]) * opacity + f32::from(behind[channel]) * (1.0 - opacity) + 0.5) as u8)
}

fn add(front: [u8; 4], behind: [u8; 4], opacity: f32) -> [u8; 4] {
    [0, 1, 2, 3].map(|channel| (f32::from(front[channel]) * opacity + f32::from(behind[channel]) + 0.5) as u8)
}
