//! The tile numbers in a Tiled layer that is not CSV. The `tiled` crate lacks the XML form, and would inflate the
//! others without limit.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use roxmltree::Node;

use crate::{Error, Result, fail};

/// Gives up after one more than `count`.
pub(super) fn tile_numbers(data: Node, count: usize) -> Result<Vec<u32>> {
    let packed = match data.attribute("encoding") {
        None => {
            let tiles = data.children().filter(|node| node.has_tag_name("tile"));
            return tiles.map(|tile| tile.attribute("gid").unwrap_or("0").parse().map_err(Error::new)).collect();
        }
        Some("base64") => BASE64_STANDARD.decode(data.text().unwrap_or_default().trim()).map_err(Error::new)?,
        Some(other) => return Err(Error::unknown("encoding", other, ["csv", "base64"])),
    };
    let unpacked: Box<dyn Read> = match data.attribute("compression").unwrap_or_default() {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(zstd::Decoder::with_buffer(&packed[..]).map_err(Error::new)?),
        other => return Err(Error::unknown("compression", other, ["zlib", "gzip", "zstd"])),
    };
    let mut bytes = Vec::new();
    unpacked.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(Error::new)?;
    if bytes.len() > 4 * count {
        fail!("there are more tiles than cells");
    }
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
