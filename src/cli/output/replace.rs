//! Gives an ordinary file new contents, and keeps all else about it.
//!
//! A draft is written beside the file and renamed over it, so that a full disk or a crash leaves the old one. That
//! makes a new file, though. Where the new one could not stand in for the old, the old is overwritten instead.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;

use ludc_library::loading::folder_of;
use tempfile::NamedTempFile;

use super::interrupts;

/// `path` is not a symbolic link, and need not exist.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    interrupts::deferred(|| {
        let Some(mut old) = open_existing(path)? else { return rename_over(draft_for(path)?, path, bytes) };
        let metadata = old.metadata()?;
        if has_hard_links(&metadata) {
            return overwrite(&mut old, bytes);
        }
        // Windows does not rename over an open file.
        drop(old);
        let renamed = draft_for(path).and_then(|draft| {
            copy_owner(&metadata, draft.as_file())?;
            draft.as_file().set_permissions(metadata.permissions())?;
            rename_over(draft, path, bytes)
        });
        match renamed {
            // The file or its folder is someone else's, or the file is mounted by itself, as in a container.
            Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy) => {
                overwrite(&mut OpenOptions::new().write(true).open(path)?, bytes)
            }
            outcome => outcome,
        }
    })
}

pub(super) fn check_writable(path: &Path) -> io::Result<()> {
    match open_existing(path)? {
        Some(_) => Ok(()),
        None => interrupts::deferred(|| draft_for(path).map(drop)),
    }
}

/// The file opened for writing, if there is one.
fn open_existing(path: &Path) -> io::Result<Option<File>> {
    match path.metadata() {
        // The system would let an administrator write to it.
        Ok(metadata) if metadata.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => OpenOptions::new().write(true).open(path).map(Some),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder_of(path), |draft| File::create_new(draft))
}

fn rename_over(mut draft: NamedTempFile, path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// The file grows first, so that a full disk is met while the old contents are still whole.
fn overwrite(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let old_length = file.seek(io::SeekFrom::End(0))?;
    let (start, growth) = bytes.split_at(bytes.len().min(old_length as usize));
    if let Err(error) = file.write_all(growth) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

#[cfg(unix)]
pub(super) fn has_hard_links(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

/// Stable Rust cannot count them here, so any file may have some.
#[cfg(not(unix))]
pub(super) fn has_hard_links(_: &Metadata) -> bool {
    true
}

#[cfg(unix)]
fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let own = to.metadata()?;
    if (own.uid(), own.gid()) == (from.uid(), from.gid()) {
        return Ok(());
    }
    fchown(to, Some(from.uid()), Some(from.gid())).map_err(|error| io::Error::new(ErrorKind::PermissionDenied, error))
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}
