//! The options and the output that the programs of this package share.

use anyhow::{Result, bail};
use comfy_table::{CellAlignment, Table, presets::ASCII_MARKDOWN};
use std::collections::BTreeSet;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// What to run, and on which backend.
#[derive(clap::Args, Debug)]
pub struct Selection {
    /// Run only the workloads whose names contain all of these words, in any letter case
    pub filter: Vec<String>,

    /// Run our code on this backend, such as aesni or soft; the baselines keep their best
    #[cfg(feature = "levels")]
    #[arg(long)]
    level: Option<String>,
}

impl Selection {
    /// The items whose names match the filter.
    ///
    /// # Errors
    /// If there are none. The message lists the words of all names.
    pub fn filter_items<T>(
        &self,
        items: impl IntoIterator<Item = T>,
        get_name: impl Fn(&T) -> String,
    ) -> Result<Vec<T>> {
        let filter = self.filter.join(" ").to_lowercase();
        let (matching, others): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| {
            filter.split_whitespace().all(|word| get_name(item).to_lowercase().contains(word))
        });
        if matching.is_empty() {
            let names = Vec::from_iter(others.iter().map(get_name)).join(" ");
            let words = BTreeSet::from_iter(names.split([' ', ',', '(', ')']));
            let words = Vec::from_iter(words).join(" ");
            bail!("no workload matches {filter:?}. Names consist of these words:{words}");
        }
        Ok(matching)
    }

    /// Calls `run` on the backend of `--level`.
    ///
    /// # Errors
    /// If this CPU lacks that backend, or `run` fails.
    pub fn run_with_backend(&self, run: impl FnOnce() -> Result<()>) -> Result<()> {
        #[cfg(feature = "levels")]
        if let Some(name) = &self.level {
            use crypto_lanes::{Backend, testing::with_backend};
            let backend =
                Backend::available().find(|backend| backend.name().eq_ignore_ascii_case(name));
            let names: Vec<_> = Backend::available().map(Backend::name).collect();
            let error = || anyhow::anyhow!("--level {name}: this CPU has {}", names.join(", "));
            return with_backend(backend.ok_or_else(error)?, run);
        }
        run()
    }
}

/// The brand and the architecture.
pub fn get_cpu_name() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.iter().flat_map(System::cpus).next().map_or("", |cpu| cpu.brand());
    format!("{brand} ({})", std::env::consts::ARCH).trim().to_owned()
}

/// The columns of `text_columns` are aligned left, and the others right.
pub fn format_markdown_table<const N: usize>(
    header: [&str; N],
    text_columns: &[usize],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Table {
    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).set_header(header).add_rows(rows);
    for (_, column) in
        table.column_iter_mut().enumerate().filter(|(i, _)| !text_columns.contains(i))
    {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}
