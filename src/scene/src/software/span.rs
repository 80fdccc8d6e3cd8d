//! The one routine that paints pixels.

use std::num::Wrapping;

use super::{Palette, shape::Span};
use crate::{Atlas, ColourMap};

/// A pixel's four channels, each in 16 bits of one number, so that one multiplication scales them all.
/// No channel passes 255 × 256, so nothing wraps; the type only spares the checks.
type Wide = Wrapping<u64>;
const LOW_BYTES: Wide = Wrapping(0x00ff_00ff_00ff_00ff);
const HALVES: Wide = Wrapping(0x0080_0080_0080_0080);

fn widen(pixel: [u8; 4]) -> Wide {
    let packed: Wide = Wrapping(u32::from_le_bytes(pixel).into());
    (packed | packed << 24) & LOW_BYTES
}

fn narrow(wide: Wide) -> [u8; 4] {
    ((wide | wide >> 24).0 as u32).to_le_bytes()
}

/// `share` is of 256.
fn mix(from: Wide, to: Wide, share: u64) -> Wide {
    ((from * Wrapping(256 - share) + to * Wrapping(share) + HALVES) >> 8) & LOW_BYTES
}

/// Each channel, which holds up to 255 × 255, divided by 255.
fn over_255(wide: Wide) -> Wide {
    let rounded = wide + HALVES;
    ((rounded + ((rounded >> 8) & LOW_BYTES)) >> 8) & LOW_BYTES
}

pub(super) struct Paints<'a> {
    texels: &'a [[u8; 4]],
    stride: usize,
    colours: &'a [[u8; 4]],
    palette: Option<&'a Palette>,
    /// 255 × 65,536 over each number, to spare a division at each soft edge.
    reciprocals: [u32; 256],
}

impl<'a> Paints<'a> {
    pub fn new(colours: &'a ColourMap, atlas: &'a Atlas, palette: Option<&'a Palette>) -> Self {
        let reciprocals = std::array::from_fn(|number| (255 << 16) / number.max(1) as u32);
        Self {
            texels: atlas.pixels.as_chunks().0,
            stride: atlas.pixels.width() as usize,
            colours: colours.0.as_chunks().0,
            palette,
            reciprocals,
        }
    }

    /// Paints a span into a row of 32-bit colours, or of indexes into the palette.
    pub fn paint<const BYTES: usize, const ADDITIVE: bool>(&self, row: &mut [[u8; BYTES]], span: &Span) {
        let fixed = |coordinate: f32| Wrapping((coordinate * 65536.0) as i64);
        let [mut u, mut v] = [0, 1].map(|axis| fixed(span.texel[axis] - 0.5 + span.step[axis] * span.start as f32));
        let ([du, dv], tones, accents) =
            (span.step.map(fixed), span.row as usize * 256, ColourMap::ACCENTS as usize * 256);
        for pixel in &mut row[span.start..span.end] {
            let at = ((v >> 16) * Wrapping(self.stride as i64) + (u >> 16)).0 as usize;
            let [across, down] = [u, v].map(|coordinate| (coordinate.0 >> 8) as u64 & 255);
            (u, v) = (u + du, v + dv);
            let pair = |at: usize| self.texels.get(at..).and_then(<[_]>::first_chunk::<2>);
            let (Some(upper), Some(lower)) = (pair(at), pair(at.wrapping_add(self.stride))) else { continue };
            // Flat colour, and nothing at all, make up most of any image.
            let [red, green, blue, alpha] = if upper[0] == upper[1] && upper == lower {
                upper[0]
            } else {
                narrow(mix(
                    mix(widen(upper[0]), widen(upper[1]), across),
                    mix(widen(lower[0]), widen(lower[1]), across),
                    down,
                ))
            };
            if alpha == 0 {
                continue;
            }
            let warm = red.saturating_sub(blue).min(alpha);
            let cold = green.saturating_sub(blue).min(alpha - warm);
            let grey = alpha - warm - cold;
            let tone = match grey {
                255 => blue.into(),
                _ => ((u64::from(blue) * u64::from(self.reciprocals[usize::from(grey)]) + 0x8000) >> 16).min(255)
                    as usize,
            };
            let layers = [(tones + tone, grey), (accents, warm), (accents + 1, cold)];
            if let (Some(palette), [index]) = (self.palette, &mut pixel[..]) {
                *index = palette.blend::<ADDITIVE>(*index, layers);
            } else if let Ok(pixel) = <&mut [u8; 4]>::try_from(&mut pixel[..]) {
                *pixel = self.blend::<ADDITIVE>(*pixel, layers);
            }
        }
    }

    /// Each layer is an entry of the colour map, and its share of 255.
    #[inline(always)]
    fn blend<const ADDITIVE: bool>(&self, behind: [u8; 4], [tone, warm, cold]: [(usize, u8); 3]) -> [u8; 4] {
        if !ADDITIVE && tone.1 == 255 {
            return self.colours[tone.0];
        }
        let share = |(entry, share): (usize, u8)| widen(self.colours[entry]) * Wrapping(share.into());
        let own = share(tone) + if warm.1 | cold.1 == 0 { Wrapping(0) } else { share(warm) + share(cold) };
        if ADDITIVE {
            let light = narrow(over_255(own));
            return [0, 1, 2, 3].map(|channel| behind[channel].saturating_add(light[channel]));
        }
        narrow(over_255(own + widen(behind) * Wrapping((255 - tone.1 - warm.1 - cold.1).into())))
    }
}
