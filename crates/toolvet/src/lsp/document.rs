//! One open file, checked as `toolvet check` would check it.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity,
    Hover, HoverContents, MarkupContent, MarkupKind, NumberOrString, Position, Range, TextEdit, Uri, WorkspaceEdit,
};
use toolvet_core::engine::fix::quick::{QuickFix, quick_fix};
use toolvet_core::engine::reference;
use toolvet_core::engine::run::Run;
use toolvet_core::rules;
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::syntax::source::Source;
use toolvet_core::{Finding, Linter, Location, Safety, Severity};

use crate::baseline;
use crate::project::{self, Buffers, Part, Purpose, Target};
use crate::secrets::redact;
use crate::settings::Settings;
use crate::sources::{Loaded, texts};

pub(super) struct Document {
    uri: Uri,
    /// It is named by its absolute path, or by its URI if it has no file.
    source: Arc<Source>,
    checked: Result<Checked>,
}

#[derive(Default)]
struct Checked {
    loaded: Loaded,
    findings: Vec<Finding>,
}

/// The name of the document's file, as findings show it.
pub(super) fn name_of(uri: &Uri) -> String {
    let path = url::Url::parse(uri.as_str()).ok().and_then(|url| url.to_file_path().ok());
    path.map_or(uri.as_str().into(), |path| project::absolute(&path).to_string_lossy().into())
}

/// Reads a document's tools. An editor sends every file of a language, so a file with no tools gives an empty result
/// and not an error.
fn read(source: &Source, settings: &Settings, buffers: &Buffers, purpose: Purpose) -> Result<Loaded> {
    let target = Target::of(source.name(), settings)?.with_buffers(buffers);
    match &target.part {
        _ if target.is_left_out_of_project() => Ok(Loaded::default()),
        Part::SourceFiles(_) => Ok(target.read(&purpose.into()).unwrap_or_default()),
        _ => {
            let mut loaded = texts::found(source.name(), source.text().into())?;
            target.name_catalogs(&mut loaded.catalogs);
            Ok(loaded)
        }
    }
}

fn check(source: &Source, buffers: &Buffers, purpose: Purpose) -> Result<Checked> {
    let settings = Settings::nearest(source.name().as_ref());
    let loaded = read(source, settings.as_ref().unwrap_or(&Settings::default()), buffers, purpose)?;
    if loaded.catalogs.is_empty() {
        return Ok(Checked::default());
    }
    // Only the message of a config error is kept. Its offset is in the config file, and means nothing in this document.
    let settings = settings.map_err(|error| anyhow!("{error:#}"))?;
    // A baseline that is yet to be written accepts nothing.
    let baseline =
        settings.baseline_path().filter(|path| path.exists()).map(|path| baseline::read(&path)).transpose()?;
    let linter = Linter::new(&settings.config)?;
    // A file that could not be read shows its own error when it is opened.
    let run = Run { wants_fixes: true, unread: Vec::new(), ..loaded.run(&linter, baseline.as_ref()) };
    let mut findings = run.report()?.findings;
    // Parts of a tool may stand in other files, which have their own diagnostics.
    let is_here = |location: &Option<Location>| {
        location.as_ref().map_or(loaded.programs.is_empty(), |at| at.path == source.name())
    };
    findings.retain(|finding| is_here(&finding.location));
    for finding in &mut findings {
        finding.related.retain(|related| is_here(&related.location));
    }
    Ok(Checked { loaded, findings })
}

impl Document {
    /// `buffers` has the text of every open document.
    pub(super) fn check(uri: Uri, text: String, buffers: &Buffers) -> Self {
        let source = Arc::new(Source::new(name_of(&uri), text));
        Self { checked: check(&source, buffers, Purpose::Check), uri, source }
    }

    pub(super) fn diagnostics(&self) -> Vec<Diagnostic> {
        match &self.checked {
            Ok(checked) => checked.findings.iter().map(|finding| self.diagnostic(finding)).collect(),
            Err(error) => {
                let at = error.downcast_ref().and_then(toolvet_core::Error::offset).unwrap_or(0);
                vec![diagnostic_at(self.range(at..at), DiagnosticSeverity::ERROR, &format!("{error:#}"))]
            }
        }
    }

    pub(super) fn hover(&self, position: Position) -> Option<Hover> {
        let is_here = |finding: &&Finding| {
            let range = self.range_of(finding.location.as_ref());
            (range.start..=range.end).contains(&position)
        };
        let findings = self.checked.as_ref().ok()?.findings.iter().filter(is_here);
        let pages: Vec<String> =
            findings.filter_map(|finding| rules::find(&finding.rule)).map(reference::explain).collect();
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: pages.join("\n") });
        (!pages.is_empty()).then_some(Hover { contents, range: None })
    }

    pub(super) fn actions(&self, range: Range, buffers: &Buffers) -> Vec<CodeActionOrCommand> {
        let is_here = |finding: &&Finding| {
            (range.start.line..=range.end.line).contains(&self.range_of(finding.location.as_ref()).start.line)
        };
        let Some(checked) =
            self.checked.as_ref().ok().filter(|checked| checked.findings.iter().any(|one| is_here(&one)))
        else {
            return Vec::new();
        };
        // Which parts of source can be edited takes longer to work out, so it is not done at each keystroke.
        let for_editing =
            (!checked.loaded.programs.is_empty()).then(|| check(&self.source, buffers, Purpose::Edit).ok()).flatten();
        let Checked { loaded, findings } = for_editing.as_ref().unwrap_or(checked);
        let read_back = |fixed: &_, texts: &_| project::read_back(&loaded.programs, buffers, fixed, texts);
        let action = |finding: &Finding| {
            Some(self.action(finding, quick_fix(&loaded.catalogs, finding, Some(&read_back))?).into())
        };
        findings.iter().filter(is_here).filter_map(action).collect()
    }

    fn action(&self, finding: &Finding, fix: QuickFix) -> CodeAction {
        let edits = fix.edits.iter().map(|edit| TextEdit::new(self.range(edit.range.clone()), edit.text.clone()));
        CodeAction {
            title: format!("toolvet: {}", visible(&fix.label())),
            kind: Some(CodeActionKind::QUICKFIX),
            is_preferred: Some(fix.safety == Safety::Safe),
            diagnostics: Some(vec![self.diagnostic(finding)]),
            edit: Some(WorkspaceEdit::new([(self.uri.clone(), edits.collect())].into())),
            ..Default::default()
        }
    }

    fn diagnostic(&self, finding: &Finding) -> Diagnostic {
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warn => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
        };
        let related = finding.related.iter().map(|related| DiagnosticRelatedInformation {
            location: lsp_types::Location::new(self.uri.clone(), self.range_of(related.location.as_ref())),
            message: related.message.to_string(),
        });
        let help = finding.help.as_ref().map(|help| format!("\n{}", visible(help))).unwrap_or_default();
        let message = format!("{}{help}", visible(&finding.message));
        Diagnostic {
            code: Some(NumberOrString::String(finding.rule.to_string())),
            related_information: Some(related.collect()),
            ..diagnostic_at(self.range_of(finding.location.as_ref()), severity, &message)
        }
    }

    /// Editors count columns in UTF-16 units.
    fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        let position = |offset| {
            let (line, [_, character]) = self.source.position(offset);
            Position::new(line as u32, character as u32)
        };
        Range::new(position(bytes.start), position(bytes.end))
    }

    fn range_of(&self, location: Option<&Location>) -> Range {
        self.range(location.map_or(0..0, |location| location.span.range()))
    }
}

fn diagnostic_at(range: Range, severity: DiagnosticSeverity, message: &str) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        source: Some("toolvet".into()),
        message: redact(message).into(),
        ..Default::default()
    }
}
