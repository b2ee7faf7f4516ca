use crate::format::{CHUNK_LEN, HEADER_LEN, TAG_LEN};
use crate::{Command, Paths, child, output::persist_copy, report_result, run_command};
use clap::Parser;
use std::fs::{self, File};
use std::process;
use tempfile::TempDir;

/// A directory with a file `key`.
struct Directory(TempDir);

impl Directory {
    fn new() -> Self {
        let directory = TempDir::new().unwrap();
        run_command(Command::Keygen { key: directory.path().join("key") }).unwrap();
        Self(directory)
    }

    fn paths(&self) -> Paths {
        let [key, input, output] = ["key", "input", "output"].map(|name| self.0.path().join(name));
        Paths { key, input, output }
    }

    /// Returns the output or the error message, and asserts that no other file remains.
    fn convert(&self, command: fn(Paths) -> Command, input: &[u8]) -> Result<Vec<u8>, String> {
        fs::write(self.paths().input, input).unwrap();
        let output = run_command(command(self.paths())).map(|()| {
            let output = fs::read(self.paths().output).unwrap();
            fs::remove_file(self.paths().output).unwrap();
            output
        });
        assert_eq!(self.list_names(), ["input", "key"]);
        output.map_err(|error| format!("{error:#}"))
    }

    /// Returns a command that runs `seal` in this directory.
    fn build_command(&self, arguments: &str) -> process::Command {
        let mut command = child::build_command("tests::enter_child", arguments);
        command.current_dir(&self.0);
        command
    }

    fn list_names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[test]
fn files_round_trip_at_every_chunk_boundary() {
    let directory = Directory::new();
    for len in [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 2 * CHUNK_LEN] {
        let plaintext: Vec<u8> = (0..len).map(|i| (i % 251) as u8).collect();
        let sealed = directory.convert(Command::Encrypt, &plaintext).unwrap();
        assert_eq!(sealed.len(), HEADER_LEN + len + (len / CHUNK_LEN + 1) * TAG_LEN);
        assert_ne!(
            sealed[HEADER_LEN..],
            directory.convert(Command::Encrypt, &plaintext).unwrap()[HEADER_LEN..]
        );
        assert_eq!(directory.convert(Command::Decrypt, &sealed), Ok(plaintext));
    }
}

#[test]
fn modified_input_creates_no_file() {
    let directory = Directory::new();
    let sealed = directory.convert(Command::Encrypt, &vec![7; 2 * CHUNK_LEN + 5]).unwrap();
    let (header, chunks) = sealed.split_at(HEADER_LEN);
    let chunks: Vec<_> = chunks.chunks(CHUNK_LEN + TAG_LEN).collect();

    let truncated = [0, 8, HEADER_LEN, HEADER_LEN + CHUNK_LEN + TAG_LEN, sealed.len() - 1]
        .map(|len| sealed[..len].to_vec());
    let flipped = [0, 8, 9, HEADER_LEN, sealed.len() - 1].map(|index| {
        let mut file = sealed.clone();
        file[index] ^= 1;
        file
    });
    let rearranged =
        [[header, chunks[1], chunks[0], chunks[2]].concat(), [&*sealed, &[0]].concat()];
    for file in truncated.iter().chain(&flipped).chain(&rearranged) {
        assert!(directory.convert(Command::Decrypt, file).is_err());
    }
    assert!(
        directory.convert(Command::Decrypt, &flipped[1]).unwrap_err().contains("format version 0")
    );
    assert!(
        Directory::new().convert(Command::Decrypt, &sealed).unwrap_err().contains("key is wrong")
    );
}

#[test]
fn no_file_is_overwritten() {
    let directory = Directory::new();
    let Paths { key, input, output } = directory.paths();
    let key_text = fs::read(&key).unwrap();
    fs::write(input, "new").unwrap();
    fs::write(&output, "old").unwrap();
    assert!(run_command(Command::Keygen { key: key.clone() }).is_err());
    assert!(run_command(Command::Encrypt(directory.paths())).is_err());
    assert_eq!((fs::read(key).unwrap(), fs::read(output).unwrap()), (key_text, b"old".to_vec()));
}

#[test]
fn version_1_file_decrypts_with_every_key_encoding() {
    let (directory, key) = (Directory::new(), "0123456789abcdef".repeat(4));
    let stored = include_bytes!("version-1.sealed");
    let utf16 = format!("\u{feff}{key}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf8 = [
        key.clone(),
        key.to_uppercase() + "\r\n",
        format!("\u{feff} {key}\u{a0}\n\n"),
        format!("{0}{key}{0}", "\n".repeat(2000)),
    ];
    for bytes in utf8.map(String::into_bytes).into_iter().chain([utf16]) {
        fs::write(directory.paths().key, bytes).unwrap();
        assert_eq!(directory.convert(Command::Decrypt, stored), Ok(vec![0; CHUNK_LEN + 3]));
    }
}

#[test]
fn malformed_key_files_are_rejected() {
    let (directory, key) = (Directory::new(), "0123456789abcdef".repeat(4));
    for (text, expected) in [
        (key[1..].to_owned(), "has 63 and 0 other"),
        (format!("{key}{}zz", " ".repeat(1024)), "has 64 and 1026 other"),
        (format!("{key}{}zz", " ".repeat(65536)), "has over 65536 bytes"),
    ] {
        fs::write(directory.paths().key, text).unwrap();
        let message = directory.convert(Command::Encrypt, b"").unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
#[ignore = "the entry point of child processes"]
fn enter_child() {
    #[cfg(unix)]
    signals::restore_default_actions();
    child::enter(|arguments| report_result(run_command(Command::parse_from(arguments))));
}

#[test]
fn dash_is_standard_input_and_output() {
    let (directory, plaintext) = (Directory::new(), vec![7; 2 * CHUNK_LEN + 5]);
    let run_filter = |arguments, input: &[u8]| {
        fs::write(directory.paths().input, input).unwrap();
        let stdin = File::open(directory.paths().input).unwrap();
        let output = child::collect_output(directory.build_command(arguments).stdin(stdin));
        assert_eq!(directory.list_names(), ["input", "key"]);
        (output.status.code(), output.stdout)
    };
    let (status, sealed) = run_filter("encrypt key - -", &plaintext);
    assert_eq!(status, Some(0));
    assert!(run_filter("decrypt key - -", &sealed) == (Some(0), plaintext));
    // The first two chunks are valid, and still must not be released.
    assert!(run_filter("decrypt key input -", &sealed[..sealed.len() - 1]) == (Some(1), vec![]));
}

#[test]
fn dash_is_rejected_as_a_key_file() {
    let directory = Directory::new();
    for arguments in ["keygen -", "encrypt - key output"] {
        let output = child::collect_output(&mut directory.build_command(arguments));
        assert!(String::from_utf8(output.stderr).unwrap().contains("must be a file, not -"));
        assert_eq!(directory.list_names(), ["key"]);
    }
}

#[test]
fn unwritable_standard_error_does_not_panic() {
    let directory = Directory::new();
    let mut command = directory.build_command("encrypt key missing output");
    let output = child::collect_output(command.stderr(child::open_unwritable_pipe()));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn persist_copy_does_not_overwrite() {
    let directory = Directory::new();
    let persist =
        |contents: &[u8]| persist_copy(contents, directory.0.path(), &directory.paths().output);
    persist(b"old").unwrap();
    assert_eq!(persist(b"new").unwrap_err().kind(), std::io::ErrorKind::AlreadyExists);
    assert_eq!(fs::read(directory.paths().output).unwrap(), b"old");
    assert_eq!(directory.list_names(), ["key", "output"]);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_a_new_file() {
    use std::os::unix::fs::MetadataExt;
    assert_eq!(fs::metadata(Directory::new().paths().key).unwrap().mode() & 0o777, 0o600);
}

/// A sync has no effect that a process can observe, so this traces the system calls.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn keygen_syncs_the_file_and_then_the_directory() {
    let directory = Directory::new();
    let seal = directory.build_command("keygen new");
    let mut strace = process::Command::new("strace");
    strace
        .args(["-f", "-y", "-qq", "-e", "trace=fsync,linkat,renameat2"])
        .current_dir(&directory.0);
    strace.arg(seal.get_program()).args(seal.get_args());
    strace.envs(seal.get_envs().map(|(name, value)| (name, value.unwrap())));
    let trace = String::from_utf8(strace.output().unwrap().stderr).unwrap();
    let calls: Vec<_> = trace.lines().filter(|line| line.ends_with("= 0")).collect();
    let [.., sync_file, link, sync_directory] = calls[..] else { panic!("{trace}") };
    assert!(sync_file.contains("fsync(") && link.contains("\"new\""), "{trace}");
    let suffix = format!("{}>)", directory.0.path().file_name().unwrap().display());
    assert!(sync_directory.contains("fsync(") && sync_directory.contains(&suffix), "{trace}");
}

#[cfg(unix)]
mod signals {
    use super::*;
    use nix::sys::signal::{self, SigHandler, Signal, Signal::*};
    use std::io::{self, Read, Write};
    use std::os::unix::process::ExitStatusExt;

    /// `nohup` and a shell's background jobs ignore these, and a child inherits that.
    pub(super) fn restore_default_actions() {
        for signal in [SIGINT, SIGHUP] {
            // SAFETY: the default action runs no code in this process.
            unsafe { signal::signal(signal, SigHandler::SigDfl) }.unwrap();
        }
    }

    #[test]
    fn interrupted_decryption_leaves_no_file() {
        let directory = Directory::new();
        let sealed = directory.convert(Command::Encrypt, &vec![7; 24 * CHUNK_LEN]).unwrap();
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGKILL] {
            let mut command = directory.build_command("decrypt key /dev/stdin output");
            let mut child = command.stdin(process::Stdio::piped()).spawn().unwrap();
            // This is more than a pipe holds, so the child has written plaintext when it returns.
            let mut stdin = child.stdin.take().unwrap();
            stdin.write_all(&sealed[..20 * CHUNK_LEN]).unwrap();
            signal::kill(nix::unistd::Pid::from_raw(child.id() as i32), signal).unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(signal as i32));
            assert_eq!(directory.list_names(), ["input", "key"], "after {signal}");
        }
    }

    #[test]
    fn persist_copy_defers_signals() {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let directory = Directory::new();
            let mut command = child::build_command("tests::signals::enter_copy", signal.as_str());
            let status = command.current_dir(&directory.0).output().unwrap().status;
            assert_eq!(status.signal(), Some(signal as i32));
            assert_eq!(directory.list_names(), ["key", "output"], "after {signal}");
            assert_eq!(fs::read(directory.paths().output).unwrap(), b"before, after");
        }
    }

    #[test]
    #[ignore = "the entry point of child processes"]
    fn enter_copy() {
        struct RaiseOnRead(Signal);
        impl Read for RaiseOnRead {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Ok(signal::raise(self.0).map(|()| 0)?)
            }
        }
        restore_default_actions();
        child::enter(|arguments| {
            let raise = RaiseOnRead(arguments[1].parse().unwrap());
            let contents = b"before".chain(raise).chain(&b", after"[..]);
            report_result(
                persist_copy(contents, ".".as_ref(), "output".as_ref()).map_err(Into::into),
            )
        });
    }
}
