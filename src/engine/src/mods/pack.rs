//! A mod as one zip file, which is read where it lies.

use std::{
    io::{self, BufReader, Cursor, Read, Write},
    path::Path,
    sync::{Arc, Mutex},
};

use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::files::MAX_FILES;
use crate::{Error, File, Files, Result, fail};

/// The most that a pack's files may come to, in bytes, packed or not.
const MAX_PACK: u64 = 1 << 30;

/// One of a pack's files.
#[derive(Clone)]
pub(super) struct Packed {
    archive: Arc<Mutex<ZipArchive<BufReader<std::fs::File>>>>,
    index: usize,
    pub checksum: u32,
}

impl Packed {
    /// Gives `read` the size that the index claims, and the contents.
    pub fn read<T>(&self, read: impl FnOnce(u64, &mut dyn Read) -> io::Result<T>) -> io::Result<T> {
        let mut archive = self.archive.lock().expect("reading does not panic");
        let entry = archive.by_index(self.index)?;
        // One byte more, so that the checksum is reached, and fails if the index lies.
        let size = entry.size();
        let mut contents = entry.take(size + 1);
        let read = read(size, &mut contents)?;
        if contents.limit() == 0 { Err(io::Error::other("it is larger than the pack's index says")) } else { Ok(read) }
    }
}

fn check_size(files: usize, bytes: u64) -> Result<()> {
    if files > MAX_FILES || bytes > MAX_PACK {
        fail!("a pack may hold {MAX_FILES} files, of {} MB in all", MAX_PACK >> 20);
    }
    Ok(())
}

impl Files {
    /// Lists a pack. The mod may be in a folder inside it, as a file manager zips one.
    pub fn pack(path: &Path) -> Result<Self> {
        let file = std::fs::File::open(path).map_err(Error::new)?;
        check_size(0, file.metadata().map_err(Error::new)?.len())?;
        let damaged = |error| Error::new(format_args!("this is not a mod's pack, or it is damaged: {error}"));
        let archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let (mut entries, mut total) = (Vec::new(), 0u64);
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            if entry.is_symlink() || name.starts_with('/') || name.split('/').any(|part| part == "..") {
                fail!("`{name}` is a link, or leads out of the pack");
            }
            total = total.saturating_add(entry.size());
            check_size(entries.len(), total)?;
            let parts = Vec::from_iter(name.split('/').filter(|part| *part != "."));
            if !parts.iter().any(|part| part.is_empty() || part.starts_with('.')) {
                entries.push((parts.join("/"), index, entry.crc32()));
            }
        }
        let (archive, mut files) = (Arc::new(Mutex::new(archive)), Self::default());
        for (name, index, checksum) in entries {
            let entry = Packed { archive: archive.clone(), index, checksum };
            files.insert(&name, File::packed(format!("{}/{name}", path.display()), entry));
        }
        let roots =
            files.iter().filter_map(|(name, _)| name.strip_suffix("/mod.ron").filter(|root| !root.contains('/')));
        Ok(match Vec::from_iter(roots)[..] {
            [root] if files.get("mod.ron").is_none() => files.below(root),
            _ => files,
        })
    }

    /// The same files give the same bytes, whenever and wherever they are packed.
    pub fn to_pack(&self) -> Result<Vec<u8>> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(0o644);
        let (mut pack, mut total) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
        for (count, (path, file)) in self.iter().enumerate() {
            let bytes = file.bytes()?;
            total += bytes.len() as u64;
            check_size(count + 1, total)?;
            pack.start_file(path, options).map_err(Error::new)?;
            pack.write_all(&bytes).map_err(Error::new)?;
        }
        Ok(pack.finish().map_err(Error::new)?.into_inner())
    }
}
