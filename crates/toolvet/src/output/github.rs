//! GitHub Actions annotations.

use std::path::{Path, PathBuf};

use toolvet_core::syntax::sanitize::visible;
use toolvet_core::{Report, Severity};

use super::{Remark, totals};
use crate::project::git_root;

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&visible(text)).replace(':', "%3A").replace(',', "%2C")
}

/// The way from the repository's root to the working folder. GitHub places an annotation by its path from that root.
fn working_folder() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    git_root(&here).and_then(|root| here.strip_prefix(root).ok()).map(PathBuf::from).unwrap_or_default()
}

fn place(remark: &Remark<'_>, folder: &Path) -> String {
    let Some(at) = remark.location else { return format!("file={}", property(remark.catalog)) };
    // A live source has a name, and no file.
    let path = match Path::new(&at.path).extension() {
        Some(_) if !at.path.contains("://") => {
            toolvet_source::normal(&folder.join(&at.path)).to_string_lossy().replace('\\', "/")
        }
        _ => at.path.clone(),
    };
    let extent = if at.line == at.end_line {
        format!("col={},endColumn={}", at.column, at.end_column)
    } else {
        format!("endLine={}", at.end_line)
    };
    format!("file={},line={},{extent}", property(&path), at.line)
}

/// `arrange` puts the title and the place in their order.
fn annotations(remarks: &[Remark<'_>], arrange: fn(String, String) -> [String; 2]) -> String {
    let folder = working_folder();
    let annotation = |remark: &Remark<'_>| {
        let command = match remark.severity {
            Severity::Info => "notice",
            Severity::Warn => "warning",
            Severity::Error => "error",
        };
        let title = format!("title={}", property(&format!("toolvet ({})", remark.rule)));
        format!("::{command} {}::{}\n", arrange(title, place(remark, &folder)).join(","), data(&remark.text))
    };
    remarks.iter().map(annotation).collect()
}

pub(super) fn render(report: &Report) -> String {
    let remarks: Vec<_> = report.findings.iter().map(Remark::of).collect();
    annotations(&remarks, |title, place| [title, place]) + &totals(report)
}

pub(super) fn of_changes(remarks: &[Remark<'_>]) -> String {
    annotations(remarks, |title, place| [place, title])
}
