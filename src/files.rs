//! Bounded reads and atomic writes.

use crate::error::{Error, Result};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 16 << 20;
pub(crate) const TEMP_PREFIX: &str = ".gsd-tmp-";

/// Decoded text with `\n` line ends.
pub(crate) struct Text {
    pub content: String,
    /// Some bytes were not text, so `content` must not be written back in their place.
    pub lossy: bool,
}

pub(crate) fn decode(bytes: &[u8]) -> Text {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let lossy = malformed || memchr::memchr(0, text.as_bytes()).is_some();
    let content = match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n"),
        None => text.into_owned(),
    };
    Text { content, lossy }
}

impl Text {
    /// The content, for reading only. A stray byte costs one character, but NULs throughout mean another encoding.
    pub fn readable(self) -> Result<String> {
        if self.lossy && self.content.matches('\0').count() > 8 {
            self.exact()
        } else {
            Ok(self.content)
        }
    }

    /// The content, for files whose meaning a replaced character could change.
    pub fn exact(self) -> Result<String> {
        if !self.lossy {
            return Ok(self.content);
        }
        let line = self
            .content
            .lines()
            .position(|line| line.contains(['\0', '\u{fffd}']));
        Err(Error::new("this is not UTF-8 text")
            .at_line(line.map_or(1, |index| index + 1))
            .hint("save it as UTF-8"))
    }
}

pub(crate) fn check_size(bytes: u64, name: &Path) -> Result<()> {
    if bytes <= MAX_FILE_BYTES {
        return Ok(());
    }
    Err(Error::limit("larger than the limit of 16 MiB")
        .in_file(name.display())
        .hint("shorten it or move it away"))
}

pub(crate) fn read_limited(reader: impl Read, name: &Path, expected: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    reader
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::io("read", name, &cause))?;
    check_size(bytes.len() as u64, name)?;
    Ok(bytes)
}

/// `None` when there is no such file.
pub(crate) fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    let metadata = match fs::metadata(path) {
        Ok(metadata) => metadata,
        Err(cause)
            if matches!(
                cause.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            return Ok(None);
        }
        Err(cause) => return Err(Error::io("read", path, &cause)),
    };
    // Opening a pipe or a device could block for ever.
    if !metadata.is_file() {
        return Err(Error::new("not a regular file")
            .in_file(path.display())
            .hint("move it away"));
    }
    check_size(metadata.len(), path)?;
    let file = File::open(path).map_err(|cause| Error::io("read", path, &cause))?;
    read_limited(file, path, metadata.len()).map(Some)
}

pub(crate) fn read_text(path: &Path) -> Result<Option<Text>> {
    Ok(read_bytes(path)?.map(|bytes| decode(&bytes)))
}

pub(crate) struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_dir: bool,
}

/// A folder's entries by name; none when there is no such folder.
pub(crate) fn list(folder: &Path) -> Result<Vec<Entry>> {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(cause)
            if matches!(
                cause.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            return Ok(Vec::new());
        }
        Err(cause) => return Err(Error::io("list", folder, &cause)),
    };
    let mut found = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|cause| Error::io("list", folder, &cause))?;
        let path = entry.path();
        let is_dir = entry
            .file_type()
            .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && path.is_dir()));
        found.push(Entry {
            name: entry.file_name().to_string_lossy().into_owned(),
            path,
            is_dir,
        });
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

pub(crate) fn create_dir(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create the folder", folder, &cause))
}

pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("remove", path, &cause))
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Durability {
    /// On disk before the call returns.
    Synced,
    /// For caches, hook state and copies, where waiting for the disk would cost more than it saves.
    Fast,
}

/// Replaces a file in one step, keeping its permissions. A link stays a link.
pub(crate) fn write_atomic(path: &Path, bytes: &[u8], durability: Durability) -> Result<()> {
    let target = if path.is_symlink() {
        resolve(path)
    } else {
        path.to_path_buf()
    };
    let folder = target.parent().unwrap_or(Path::new("."));
    create_dir(folder)?;
    let write = || -> io::Result<()> {
        let mut temp = tempfile::Builder::new()
            .prefix(TEMP_PREFIX)
            .make_in(folder, |path| File::create_new(path))?;
        if let Ok(metadata) = fs::metadata(&target) {
            temp.as_file().set_permissions(metadata.permissions())?;
        }
        temp.as_file_mut().write_all(bytes)?;
        if durability == Durability::Synced {
            temp.as_file().sync_all()?;
        }
        temp.persist(&target)?;
        Ok(())
    };
    write().map_err(|cause| Error::io("write", path, &cause))?;
    if durability == Durability::Synced
        && let Ok(folder) = File::open(folder)
    {
        // The rename has happened, and not every file system can sync a folder.
        let _ = folder.sync_all();
    }
    Ok(())
}

/// The real location of a path that may not exist yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    match (dunce::canonicalize(path), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (Err(_), Some(parent), Some(name)) => resolve(parent).join(name),
        _ => path.to_path_buf(),
    }
}

/// A repository can bring links with it, which must not steer a write elsewhere.
pub(crate) fn ensure_inside(root: &Path, path: &Path) -> Result<()> {
    if resolve(path).starts_with(resolve(root)) {
        return Ok(());
    }
    Err(Error::new(format!(
        "leads out of {} through a symbolic link",
        root.display()
    ))
    .in_file(path.display())
    .hint("replace the link with a real file or folder"))
}

/// Waits for an exclusive lock, which ends with the returned file or the process.
pub(crate) fn lock(path: &Path) -> Result<File> {
    let open = || {
        File::options()
            .create(true)
            .truncate(false)
            .read(true)
            .write(true)
            .open(path)
    };
    let file =
        open().or_else(|_| fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| open()));
    file.and_then(|file| file.lock().map(|()| file))
        .map_err(|cause| Error::io("lock", path, &cause))
}

#[cfg(unix)]
pub(crate) fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
pub(crate) fn is_executable(_: &fs::Metadata) -> bool {
    false
}

pub(crate) fn make_executable(path: &Path) -> Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        fs::metadata(path)
            .and_then(|metadata| {
                fs::set_permissions(
                    path,
                    fs::Permissions::from_mode(metadata.permissions().mode() | 0o111),
                )
            })
            .map_err(|cause| Error::io("make executable", path, &cause))?;
    }
    let _ = path;
    Ok(())
}

/// Maps in order, on several threads when there is enough work to pay for them.
pub(crate) fn map_parallel<T: Sync, R: Send>(
    inputs: &[T],
    per_thread: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    if inputs.len() < 2 * per_thread {
        return inputs.iter().map(work).collect();
    }
    let threads = std::thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(8)
        .min(inputs.len() / per_thread);
    std::thread::scope(|scope| {
        let mut chunks = inputs.chunks(inputs.len().div_ceil(threads));
        let own = chunks.next().unwrap_or_default();
        let others: Vec<_> = chunks
            .map(|chunk| scope.spawn(|| chunk.iter().map(&work).collect::<Vec<R>>()))
            .collect();
        let mut results: Vec<R> = own.iter().map(&work).collect();
        for thread in others {
            results.extend(
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    })
}
