//! Creates a file atomically: it has no name until it is complete, so an error or a signal leaves
//! nothing behind.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

/// Creates `path`, readable only by its owner, with what `fill` writes. It never overwrites a file.
pub(crate) fn create_file(path: &Path, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
    // This only fails early. `link_file` and `persist_copy` are what prevent overwriting.
    ensure!(path.symlink_metadata().is_err(), "{} already exists", path.display());
    let describe_failure = || format!("cannot create {}", path.display());
    let absolute_path = std::path::absolute(path).with_context(describe_failure)?;
    let directory = absolute_path.parent().with_context(describe_failure)?;

    let mut file = tempfile::tempfile_in(directory).with_context(describe_failure)?;
    fill(&file)?;
    match link_file(&file, path) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => {
            file.rewind().and_then(|()| persist_copy(file, directory, path))
        }
        result => result,
    }
    .and_then(|()| sync_directory(directory))
    .with_context(describe_failure)
}

/// Names an `O_TMPFILE` file. Returns `Unsupported` if `file` is not one, or `/proc` is missing.
#[cfg(target_os = "linux")]
fn link_file(file: &File, path: &Path) -> io::Result<()> {
    use nix::{errno::Errno, fcntl::AT_FDCWD, fcntl::AtFlags, unistd::linkat};
    use std::os::{fd::AsRawFd, unix::fs::PermissionsExt};

    // A file system without Unix modes rejects this, and has no `O_TMPFILE` either.
    file.set_permissions(PermissionsExt::from_mode(0o600)).or(Err(io::ErrorKind::Unsupported))?;
    file.sync_all()?;
    let source = format!("/proc/self/fd/{}", file.as_raw_fd());
    match linkat(AT_FDCWD, &*source, AT_FDCWD, path, AtFlags::AT_SYMLINK_FOLLOW) {
        Err(Errno::ENOENT | Errno::EPERM) => Err(io::ErrorKind::Unsupported.into()),
        result => Ok(result?),
    }
}

#[cfg(not(target_os = "linux"))]
fn link_file(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Copies `contents` to `path` through a named temporary file in `directory`. Signals are blocked
/// for as long as that file exists.
pub(crate) fn persist_copy(
    mut contents: impl Read,
    directory: &Path,
    path: &Path,
) -> io::Result<()> {
    #[cfg(unix)]
    let _unblock_signals = {
        use nix::sys::signal::{SigSet, SigmaskHow};
        let previous_mask = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
        scopeguard::guard(previous_mask, |mask| mask.thread_set_mask().expect("a valid mask"))
    };
    let mut copy = tempfile::NamedTempFile::new_in(directory)?;
    io::copy(&mut contents, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    copy.persist_noclobber(path)?;
    Ok(())
}

/// Makes a new name durable. Otherwise a crash could lose a key that has already been used.
fn sync_directory(directory: &Path) -> io::Result<()> {
    match File::open(directory) {
        // Windows opens no directory, and Unix none that is write-only.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        directory => directory?.sync_all(),
    }
}
