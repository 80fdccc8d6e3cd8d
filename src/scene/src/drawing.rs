//! Reads an SVG file, and refuses one that reaches outside itself or would take long to draw.

use std::sync::Mutex;

use gloaming_engine::{Error, File, Result};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};

use crate::svg_limits;

const PIXELS_PER_CELL: f32 = 700.0;
const LARGEST_IMAGE: f32 = 1400.0;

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
        let text = file.xml()?;
        let xml = file.parse_xml(&text)?;
        svg_limits::check_source(&xml, file)?;
        let parsed = usvg::Tree::from_xmltree(&xml, &usvg::Options { image_href_resolver, ..Default::default() });
        if let Some(href) = outsider.into_inner().expect("nothing panics with it") {
            let cause = "an SVG cannot take in another image or file; draw it in shapes, or join images in a patch";
            return Err(Error::new(cause).at(file.locate_text(&href)));
        }
        let tree = parsed.map_err(|error| Error::new(error).at(file.origin()))?;
        svg_limits::check_tree(&tree, file)?;
        let size = tree.size();
        let scale = (cells * PIXELS_PER_CELL / size.width()).min(LARGEST_IMAGE / size.width().max(size.height()));
        Ok(Self {
            size: [size.width(), size.height()]
                .map(|side| ((side * scale).round() as u32).clamp(1, LARGEST_IMAGE as u32)),
            tree,
        })
    }

    pub fn rasterise(&self) -> RgbaImage {
        let ([width, height], drawn) = (self.size, self.tree.size());
        let mut pixmap = tiny_skia::Pixmap::new(width, height).expect("the size is small, and not zero");
        let scale = tiny_skia::Transform::from_scale(width as f32 / drawn.width(), height as f32 / drawn.height());
        resvg::render(&self.tree, scale, &mut pixmap.as_mut());
        RgbaImage::from_raw(width, height, pixmap.take()).expect("a pixmap is RGBA")
    }
}
