//! Maps a module to a library of standard cells, with Yosys and its ABC.

use crate::circuit::{Module, Verilog};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::{fs, io::ErrorKind, process::Command};
use tempfile::TempDir;

/// From Debian's package `qflow-tech-osu018`.
const DEFAULT_LIBERTY_PATH: &str = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";

/// Maps without restructuring the logic, which already has a low depth, then buffers and sizes.
/// Yosys replaces the commas with spaces.
const ABC_SCRIPT: &str = "+strash;amap;topo;buffer,-p;upsize;dnsize;stime,-p";

#[derive(clap::Args)]
pub(crate) struct SynthesisOptions {
    /// Do not run Yosys
    #[arg(long, conflicts_with_all = ["liberty", "driving_cell", "nand_cell"])]
    no_synthesis: bool,
    /// The cell library [default: the OSU 180 nm library of Debian's qflow-tech-osu018]
    #[arg(long, value_name = "FILE")]
    liberty: Option<PathBuf>,
    /// The library's cell that drives each input
    #[arg(long, value_name = "CELL", default_value = "INVX1", value_parser = parse_cell_name)]
    driving_cell: String,
    /// The library's two-input NAND, whose area is one gate equivalent
    #[arg(long, value_name = "CELL", default_value = "NAND2X1", value_parser = parse_cell_name)]
    nand_cell: String,
}

pub(super) struct Mapping {
    /// Of the longest path, without wire load, setup time or clock-to-output time.
    pub(super) delay_ns: f64,
    /// In gate equivalents.
    pub(super) area: f64,
}

pub(super) struct Synthesizer {
    directory: WorkingDirectory,
    liberty_path: PathBuf,
    nand_area: f64,
}

impl Synthesizer {
    /// Returns `None` if synthesis is disabled, or if it is unavailable and `--liberty` is absent.
    pub(super) fn find(options: &SynthesisOptions) -> Result<Option<Self>> {
        if options.no_synthesis {
            return Ok(None);
        }
        let liberty_path = options.liberty.clone().unwrap_or(DEFAULT_LIBERTY_PATH.into());
        let is_yosys_missing = Command::new("yosys")
            .arg("-V")
            .output()
            .is_err_and(|error| error.kind() == ErrorKind::NotFound);
        if options.liberty.is_none() && (is_yosys_missing || !liberty_path.exists()) {
            let missing = if is_yosys_missing { "yosys" } else { DEFAULT_LIBERTY_PATH };
            eprintln!("note: no mapped delay and area, because {missing} was not found");
            return Ok(None);
        }

        let directory = WorkingDirectory::create()?;
        let liberty = fs::read(&liberty_path)
            .with_context(|| format!("cannot read --liberty {liberty_path:?}"))?;
        directory.write_file("cells.lib", liberty)?;
        directory.write_file(
            "io.constr",
            format!("set_driving_cell {}\nset_load 0.01\n", options.driving_cell),
        )?;
        let measure_cell = |option: &str, cell: &str| {
            let area = directory.measure_cell_area(cell);
            area.with_context(|| format!("cannot load {option} {cell} from {liberty_path:?}"))
        };
        // ABC would continue without a driving cell that it cannot find.
        measure_cell("--driving-cell", &options.driving_cell)?;
        let nand_area = measure_cell("--nand-cell", &options.nand_cell)?;
        Ok(Some(Self { directory, liberty_path, nand_area }))
    }

    pub(super) fn liberty_path(&self) -> &Path {
        &self.liberty_path
    }

    pub(super) fn map_module(&self, module: &Module) -> Result<Mapping> {
        let script = format!(
            "hierarchy -check -top {}; proc; techmap; flatten; opt_clean -purge; \
             dfflibmap -liberty cells.lib; abc -liberty cells.lib -constr io.constr -script {ABC_SCRIPT}; \
             opt_clean -purge; stat -liberty cells.lib",
            module.name()
        );
        let log = self.directory.run_yosys(&Verilog(module).to_string(), &script)?;
        Ok(Mapping {
            delay_ns: parse_figure(&log, "Delay =")? / 1000.0,
            area: parse_area(&log, module.name())? / self.nand_area,
        })
    }
}

/// Holds the inputs of Yosys under fixed names, so that no user's path becomes part of a script.
struct WorkingDirectory(TempDir);

impl WorkingDirectory {
    fn create() -> Result<Self> {
        let directory = TempDir::new().context("cannot create a temporary directory")?;
        // Yosys writes the absolute path into ABC's script, which has no escapes.
        let path = directory.path().canonicalize()?;
        ensure!(
            !path.to_string_lossy().contains([';', '"', '\'', '\n']),
            "ABC cannot read from {path:?}; set TMPDIR to a path without quotes or semicolons"
        );
        Ok(Self(directory))
    }

    fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.0.path().join(name);
        fs::write(&path, contents).with_context(|| format!("cannot write {path:?}"))
    }

    fn measure_cell_area(&self, cell: &str) -> Result<f64> {
        let verilog = format!("module probe; \\{cell} instance_0 (); endmodule\n");
        let log = self.run_yosys(&verilog, "hierarchy -top probe; stat -liberty cells.lib")?;
        parse_area(&log, "probe").ok().context("the library has no such cell")
    }

    /// Runs `script` on `verilog`, and returns the log.
    fn run_yosys(&self, verilog: &str, script: &str) -> Result<String> {
        self.write_file("design.v", verilog)?;
        let mut command = Command::new("yosys");
        // Yosys passes `TMPDIR` to a shell without quoting it.
        command.current_dir(self.0.path()).env("TMPDIR", ".").args(["-p", script, "design.v"]);
        let output = command.output().context("cannot run yosys")?;
        let message = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "yosys failed ({}): {}", output.status, message.trim());
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// A cell name is written into Verilog and into ABC's constraints, so it must be one identifier.
fn parse_cell_name(name: &str) -> Result<String> {
    let is_valid = |character: char| character.is_ascii_alphanumeric() || character == '_';
    ensure!(
        !name.is_empty() && name.chars().all(is_valid),
        "a cell name consists of letters, digits and underscores"
    );
    Ok(name.to_owned())
}

fn parse_area(log: &str, module_name: &str) -> Result<f64> {
    parse_figure(log, &format!("Chip area for module '\\{module_name}':"))
}

/// Parses the word that follows the last `label` in `log`.
fn parse_figure(log: &str, label: &str) -> Result<f64> {
    let word = log.rsplit_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
    word.and_then(|word| word.parse().ok())
        .with_context(|| format!("the log of yosys has no number after \"{label}\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_parsed_or_named_as_missing() {
        let log =
            "ABC: Area = 9.00   Delay =  9096.86 ps\n   Chip area for module '\\top': 24.000000\n";
        assert_eq!(parse_figure(log, "Delay =").unwrap(), 9096.86);
        assert_eq!(parse_area(log, "top").unwrap(), 24.0);
        assert!(parse_area(log, "other").unwrap_err().to_string().contains("'\\other'"));
    }
}
