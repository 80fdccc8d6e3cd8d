//! Reads an SVG file, and refuses one that reaches outside itself or would take long to draw.

use std::sync::Mutex;

use gloaming_engine::{Error, File, Origin, Result};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};

const PIXELS_PER_CELL: f32 = 700.0;
const LARGEST_IMAGE: f32 = 1400.0;
/// In plain shapes, of which the core's busiest image has under 200.
const MAX_EFFORT: usize = 5000;
/// What a group with an opacity, clip or mask costs, or a dashed line; and each step of a filter.
const LAYER_EFFORT: usize = 10;
const FILTER_EFFORT: usize = 250;

pub(crate) struct Drawing {
    tree: usvg::Tree,
    /// In pixels.
    pub size: [u32; 2],
}

impl Drawing {
    /// For showing at `cells` wide.
    pub fn read(file: &File, cells: f32) -> Result<Self> {
        let outsider = Mutex::new(None);
        let refuse = |what: &str| outsider.lock().expect("nothing panics with it").replace(what.to_owned()).and(None);
        let image_href_resolver = usvg::ImageHrefResolver {
            resolve_data: Box::new(|_, _, _| refuse("data:")),
            resolve_string: Box::new(|href, _| refuse(href)),
        };
        let parsed = usvg::Tree::from_str(&file.xml()?, &usvg::Options { image_href_resolver, ..Default::default() });
        if let Some(href) = outsider.into_inner().expect("nothing panics with it") {
            let cause = "an SVG cannot take in another image or file; draw it in shapes, or join images in a patch";
            return Err(Error::new(cause).at(file.locate_text(&href)));
        }
        let tree = parsed.map_err(|error| {
            let line = if let usvg::Error::ParsingFailed(xml) = &error { Some(xml.pos().row as usize) } else { None };
            Error::new(error).at(Origin { line, ..file.origin() })
        })?;
        let mut left = MAX_EFFORT;
        if spend(tree.root(), &mut left).is_none() {
            let cause =
                format!("the image is too intricate: it may come to {MAX_EFFORT} shapes; use fewer, and fewer effects");
            return Err(Error::new(cause).at(file.origin()));
        }
        let size = tree.size();
        let scale = (cells * PIXELS_PER_CELL / size.width()).min(LARGEST_IMAGE / size.width().max(size.height()));
        Ok(Self { size: [size.width(), size.height()].map(|side| (side * scale).round().max(1.0) as u32), tree })
    }

    pub fn rasterise(&self) -> RgbaImage {
        let ([width, height], drawn) = (self.size, self.tree.size());
        let mut pixmap = tiny_skia::Pixmap::new(width, height).expect("the size is small, and not zero");
        let scale = tiny_skia::Transform::from_scale(width as f32 / drawn.width(), height as f32 / drawn.height());
        resvg::render(&self.tree, scale, &mut pixmap.as_mut());
        RgbaImage::from_raw(width, height, pixmap.take()).expect("a pixmap is RGBA")
    }
}

/// `None` once there is not enough `left`.
fn spend(group: &usvg::Group, left: &mut usize) -> Option<()> {
    use usvg::filter::Kind;
    for step in group.filters().iter().flat_map(|filter| filter.primitives()) {
        // The time that these take grows with numbers in the file.
        let is_unbounded = matches!(step.kind(), Kind::Turbulence(_) | Kind::Morphology(_) | Kind::ConvolveMatrix(_));
        *left = left.checked_sub(FILTER_EFFORT).filter(|_| !is_unbounded)?;
    }
    for node in group.children() {
        let effort = match node {
            usvg::Node::Group(inner) if inner.should_isolate() => LAYER_EFFORT,
            usvg::Node::Path(path) => {
                let is_dashed = path.stroke().is_some_and(|stroke| stroke.dasharray().is_some());
                path.data().len() / 100 + if is_dashed { LAYER_EFFORT } else { 1 }
            }
            _ => 0,
        };
        *left = left.checked_sub(effort)?;
        let mut spent = if let usvg::Node::Group(inner) = node { spend(inner, left) } else { Some(()) };
        node.subroots(|root| {
            spent = spent.and_then(|()| left.checked_sub(LAYER_EFFORT)).and_then(|rest| {
                *left = rest;
                spend(root, left)
            })
        });
        spent?;
    }
    Some(())
}
