//! Finds where a quad crosses a row, and which texels it shows there.

use crate::{Atlas, Blend, Quad, corners};

/// A stretch of one row. Texel coordinates are those of the row's pixel 0, and grow by a step a pixel.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: usize,
    pub end: usize,
    pub texel: [f32; 2],
    pub step: [f32; 2],
    pub row: u32,
    pub blend: Blend,
}

/// An upright rectangle, or one of another quad's triangles.
pub(super) struct Shape<'a> {
    quad: &'a Quad,
    /// `None` for a rectangle.
    triangle: Option<[[f32; 2]; 3]>,
    pub top: f32,
    pub bottom: f32,
    /// The texel at the first corner, and how it changes a pixel to the right and a pixel down.
    texel: [f32; 2],
    across: [f32; 2],
    down: [f32; 2],
}

/// The first pixel whose middle is at or after `x`. A cast rounds towards zero, and stops at it.
fn pixel(x: f32) -> usize {
    let whole = (x - 0.5) as u32;
    whole as usize + usize::from((whole as f32) < x - 0.5)
}

impl<'a> Shape<'a> {
    pub fn of(quad: &'a Quad) -> impl Iterator<Item = Self> {
        let [[left, top], _, [right, bottom], _] = quad.corners;
        let is_upright = quad.corners == corners([left, top, right, bottom]) && top < bottom;
        let triangles = [[0, 1, 2], [0, 2, 3]].into_iter().take(if is_upright { 1 } else { 2 });
        triangles.filter_map(move |picked| {
            let (points @ [a, b, c], texels) =
                (picked.map(|corner| quad.corners[corner]), picked.map(|corner| corners(quad.source)[corner]));
            let area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
            let slope = |axis: usize, other: usize| {
                let rise = |corner: usize| texels[corner][axis] - texels[0][axis];
                (rise(1) * (c[other] - a[other]) - rise(2) * (b[other] - a[other]))
                    / if other == 1 { area } else { -area }
            };
            (area.abs() > 1e-3).then(|| Self {
                quad,
                triangle: (!is_upright).then_some(points),
                top: a[1].min(b[1]).min(c[1]),
                bottom: a[1].max(b[1]).max(c[1]),
                texel: texels[0],
                across: [slope(0, 1), slope(1, 1)],
                down: [slope(0, 0), slope(1, 0)],
            })
        })
    }

    /// What it shows in the row through `y`, and the part of that which is wholly opaque.
    #[inline]
    pub fn span(&self, y: f32, width: usize, atlas: &Atlas) -> Option<(Span, (usize, usize))> {
        if y < self.top || y >= self.bottom {
            return None;
        }
        let [x0, y0] = self.quad.corners[0];
        let texel = [0, 1].map(|axis| self.texel[axis] + (0.5 - x0) * self.across[axis] + (y - y0) * self.down[axis]);
        let pixels = |a: f32, b: f32| (pixel(a.min(b)).min(width), pixel(a.max(b)).min(width));
        let ((start, end), solid) = match self.triangle {
            Some([a, b, c]) => {
                // Each edge is worked from its upper end, so that two triangles agree on the one they share.
                let edges = [[a, b], [b, c], [c, a]].map(|[p, q]| if p[1] <= q[1] { [p, q] } else { [q, p] });
                let crossed = edges.into_iter().filter(|[p, q]| p[1] <= y && y < q[1]);
                let mut crossings = crossed.map(|[p, q]| p[0] + (q[0] - p[0]) * (y - p[1]) / (q[1] - p[1]));
                (pixels(crossings.next()?, crossings.next()?), (0, 0))
            }
            None => {
                let (top, x1) = (self.quad.source[1], self.quad.corners[2][0]);
                let outline = atlas.outline(self.quad.outline, texel[1] - top);
                let between = |[from, to]: [f32; 2]| match from < to {
                    true => pixels(x0 + (x1 - x0) * from, x0 + (x1 - x0) * to),
                    false => (0, 0),
                };
                (between(outline.drawn), if self.quad.blend == Blend::Alpha { between(outline.solid) } else { (0, 0) })
            }
        };
        (start < end).then_some((
            Span { start, end, texel, step: self.across, row: self.quad.row, blend: self.quad.blend },
            solid,
        ))
    }
}
