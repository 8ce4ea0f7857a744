//! A trial's result in words, with no markup.

use toolvet_core::language::phrase::{code_list, count};
use toolvet_core::search::Engine;
use toolvet_core::syntax::sanitize::excerpt;
use toolvet_core::trial::compare::{Comparison, Flip, TrialVerdict};
use toolvet_core::trial::report::{ArgumentFault, BadArgument, Cause, Confusion, MissKind, RequestTally, TrialReport};

pub(super) struct Section {
    pub(super) title: &'static str,
    pub(super) rows: Vec<Row>,
}

#[derive(Default)]
pub(super) struct Row {
    pub(super) head: String,
    pub(super) requests: Vec<String>,
    pub(super) notes: Vec<String>,
}

pub(super) fn percent(share: f64) -> String {
    // Only a perfect run reads 100%, and only one with nothing right 0%.
    let whole = (share * 100.0).round();
    format!("{}%", if share > 0.0 && share < 1.0 { whole.clamp(1.0, 99.0) } else { whole })
}

pub(super) fn tool_or_none(tool: Option<&str>) -> &str {
    tool.unwrap_or("no tool")
}

pub(super) fn quoted(request: &str) -> String {
    format!("\"{}\"", excerpt(&request.split_whitespace().collect::<Vec<_>>().join(" "), 160))
}

pub(super) fn picked(tool: Option<&str>, kind: MissKind) -> String {
    match (tool, kind) {
        (Some(tool), MissKind::InventedName) => format!("{tool} (not a tool that was offered)"),
        (Some(tool), MissKind::ForbiddenCall) => format!("{tool} (must never be called)"),
        (Some(tool), MissKind::WrongArguments) => format!("{tool} with wrong arguments"),
        (Some(tool), _) => tool.into(),
        (None, MissKind::InventedName) => "a tool that was not offered".into(),
        (None, MissKind::MalformedCall) => "a malformed call".into(),
        (None, MissKind::NotFound) => "not returned by the search".into(),
        (None, _) => "no call".into(),
    }
}

/// Who chose the tools: a model, a search, or both.
pub(super) fn chooser(report: &TrialReport) -> String {
    let search = report.search.map(|engine| match engine {
        Engine::Codex => "Codex's tool search",
        Engine::Claude => "Claude's tool search",
    });
    report.model.as_deref().into_iter().chain(search).collect::<Vec<_>>().join(" with ")
}

/// Whether the gates passed. `None` where there are none, and all went well.
pub(super) fn status(report: &TrialReport) -> Option<String> {
    let summary = &report.summary;
    let is_worse = report.comparison.as_ref().is_some_and(|comparison| comparison.verdict == TrialVerdict::Worse);
    let least = summary.min_accuracy.map(|least| format!("{}%", (least * 1e4).round() / 100.0));
    match least {
        _ if summary.failed > 0 => Some(format!("Incomplete: {} got no answer", count(summary.failed, "call"))),
        _ if is_worse => Some("Failed: it is worse than the old version".into()),
        Some(least) if summary.is_under_minimum() => Some(format!("Failed: the accuracy is under {least}")),
        least => least.map(|least| format!("Passed: the accuracy is at least {least}")),
    }
}

/// The summary lines. They hold no text from a catalog, a request or a model.
pub(super) fn headlines(report: &TrialReport) -> Vec<String> {
    let summary = &report.summary;
    let Some((accuracy, [low, high])) = summary.accuracy.zip(summary.interval) else { return Vec::new() };
    let mut lines = vec![format!(
        "{} of {} {}: {} (95% interval {} to {}, over {})",
        summary.right,
        summary.trials,
        if report.model.is_some() { "right" } else { "returned by the search" },
        percent(accuracy),
        percent(low),
        percent(high),
        count(summary.requests, "request")
    )];
    let miss = |(kind, times): (&MissKind, &usize)| match kind {
        MissKind::WrongTool => format!("{times} with the wrong tool"),
        MissKind::NoCall => format!("{times} with no call"),
        MissKind::UnwantedCall => format!("{times} with a call that was not needed"),
        MissKind::InventedName => format!("{times} with an invented name"),
        MissKind::ForbiddenCall => format!("{times} with a forbidden call"),
        MissKind::WrongArguments => format!("{times} with wrong arguments"),
        MissKind::MalformedCall => format!("{times} with a malformed call"),
        MissKind::NotFound => format!("{times} whose tool no search returned"),
    };
    if report.model.is_none() {
        let is_first =
            |request: &&RequestTally| request.searched.as_ref().is_some_and(|searched| searched.rank == Some(1));
        let first = report.requests.iter().filter(is_first).count();
        let limit = report.search.map_or(0, Engine::limit);
        lines.push(format!("Ranked first: {}. A search returns {limit} tools", count(first, "request")));
    } else if !summary.misses.is_empty() {
        lines.push(format!("Misses: {}", summary.misses.iter().map(miss).collect::<Vec<_>>().join(", ")));
    }
    if summary.bad_arguments > 0 {
        lines.push(format!("Right tool, rejected arguments: {}", count(summary.bad_arguments, "call")));
    }
    let untried = report.tools.iter().filter(|tool| tool.trials == 0 && tool.expected.is_some()).count();
    if untried > 0 && summary.failed == 0 {
        lines.push(format!("Not tried, since no request expects them first: {}", count(untried, "tool")));
    }
    if summary.generated > 0 {
        lines.push(format!("Generated and not yet reviewed: {}", count(summary.generated, "request")));
    }
    if let Some(comparison) = report.comparison.as_ref().filter(|comparison| comparison.requests > 0) {
        lines.push(format!("{}: {}", verdict(comparison, summary.failed == 0), evidence(comparison)));
        if comparison.left_out > 0 {
            let requests = count(comparison.left_out, "request");
            lines.push(format!("Not compared, since the old version lacks their tool: {requests}"));
        }
    }
    lines
}

fn verdict(comparison: &Comparison, is_whole: bool) -> String {
    let verdict = match comparison.verdict {
        TrialVerdict::Better => "Better than the old version",
        TrialVerdict::Worse => "Worse than the old version",
        TrialVerdict::Same if comparison.too_few => "Too few requests to tell it from the old version",
        TrialVerdict::Same => "The same as the old version",
    };
    format!("{verdict}{}", if is_whole { "" } else { ", so far" })
}

pub(super) fn evidence(comparison: &Comparison) -> String {
    let [low, high] = comparison.interval.map(|end| (end * 100.0).round() as i32);
    let chance = if comparison.p_value < 0.001 { "p < 0.001".into() } else { format!("p = {:.3}", comparison.p_value) };
    format!(
        "{} → {} on {}; {} gained, {} lost ({low:+} to {high:+} points, {chance})",
        percent(comparison.accuracy_before),
        percent(comparison.accuracy_after),
        count(comparison.requests, "request"),
        comparison.gained.len(),
        comparison.lost.len(),
    )
}

pub(super) fn sections(report: &TrialReport, most_requests: usize) -> Vec<Section> {
    let picked_badly = report.confusions.iter().filter(|confusion| confusion.kind != MissKind::NotFound);
    let confusions = picked_badly.map(|confusion| confusion_row(report, confusion, most_requests));
    let mut rows: Vec<Row> = confusions.collect();
    // Both directions of a confused pair have the same causes, so each cause is shown only once.
    let mut said = std::collections::HashSet::new();
    for row in &mut rows {
        let had_notes = !row.notes.is_empty();
        row.notes.retain(|note| said.insert(note.clone()));
        row.notes.extend((had_notes && row.notes.is_empty()).then(|| "may be why: as above".into()));
    }
    let arguments = |kind| report.arguments.iter().filter(|bad| bad.kind == kind).map(argument_row).collect();
    let searches = |is_shown: &dyn Fn(Option<usize>) -> bool| {
        report.requests.iter().filter_map(|request| search_row(request, is_shown)).collect()
    };
    let catalogs = report.catalogs.iter().filter(|_| report.catalogs.len() > 1).map(|catalog| match catalog.trials {
        0 => format!("{}: not tried", catalog.name),
        trials => format!("{}: {} of {trials} right", catalog.name, catalog.right),
    });
    let failures =
        report.failures.iter().map(|(cause, times)| Row { head: format!("{times}× {cause}"), ..Row::default() });
    let flips = |of: fn(&Comparison) -> &Vec<Flip>| report.comparison.iter().flat_map(of).map(flip_row).collect();
    let sections = [
        Section { title: "Misses: expected → picked", rows },
        Section { title: "Not returned by the search", rows: searches(&|rank| rank.is_none()) },
        Section { title: "Returned, but not first", rows: searches(&|rank| rank > Some(1) && report.model.is_none()) },
        Section { title: "Wrong arguments", rows: arguments(ArgumentFault::Wrong) },
        Section { title: "Arguments that the schema rejects", rows: arguments(ArgumentFault::Rejected) },
        Section {
            title: "Each server or agent, tried by itself",
            rows: catalogs.map(|head| Row { head, ..Row::default() }).collect(),
        },
        Section { title: "Gained since the old version", rows: flips(|comparison| &comparison.gained) },
        Section { title: "Lost since the old version", rows: flips(|comparison| &comparison.lost) },
        Section {
            title: "Read this with care",
            rows: report.notes.iter().map(|note| Row { head: note.clone(), ..Row::default() }).collect(),
        },
        Section { title: "No answer from the API", rows: failures.collect() },
    ];
    sections.into_iter().filter(|section| !section.rows.is_empty()).collect()
}

fn argument_row(bad: &BadArgument) -> Row {
    let parameter = bad.parameter.as_ref().map_or("the arguments".into(), |name| format!("`{}`", excerpt(name, 80)));
    Row {
        head: format!("{}, {parameter}: {} of {}", bad.tool, bad.count, count(bad.of, "call")),
        requests: vec![format!("{}: {}", quoted(&bad.request), bad.cause)],
        ..Row::default()
    }
}

/// `is_shown` is asked with the expected tool's rank.
fn search_row(request: &RequestTally, is_shown: &dyn Fn(Option<usize>) -> bool) -> Option<Row> {
    let searched = request.searched.as_ref().filter(|searched| is_shown(searched.rank))?;
    let (tool, query) = (request.expect.first()?, searched.query.as_ref()?);
    let outcome = searched.place.map_or("shares no word with".into(), |place| format!("is number {place} for"));
    let ahead = &searched.returned[..searched.rank.map_or(searched.returned.len(), |rank| rank - 1)];
    let listed =
        |lead: &str, items: &[String], most| (!items.is_empty()).then(|| format!("{lead} {}", code_list(items, most)));
    Some(Row {
        head: format!("{tool} {outcome} {}", quoted(query)),
        requests: Vec::from_iter(
            (*query != request.request).then(|| format!("the user asked {}", quoted(&request.request))),
        ),
        notes: [listed("first came", ahead, 3), listed("its text lacks", &searched.lacks, 8)]
            .into_iter()
            .flatten()
            .collect(),
    })
}

fn confusion_row(report: &TrialReport, confusion: &Confusion, most_requests: usize) -> Row {
    let of_tool = report.requests.iter().filter(|request| request.expect.first() == confusion.expected.as_ref());
    let trials: usize = of_tool.clone().map(|request| request.trials).sum();
    let mut missed = of_tool.filter_map(|request| {
        let miss =
            request.misses.iter().find(|miss| (&miss.picked, miss.kind) == (&confusion.picked, confusion.kind))?;
        let times = if request.trials > 1 { format!(" ({} of {})", miss.count, request.trials) } else { String::new() };
        let is_answer = miss.picked.is_none() && !miss.said.is_empty();
        let said = if is_answer { format!(", answered {}", quoted(&excerpt(&miss.said, 60))) } else { String::new() };
        Some(format!("{}{times}{said}", quoted(&request.request)))
    });
    let mut requests: Vec<String> = missed.by_ref().take(most_requests).collect();
    match missed.count() {
        0 => {}
        more => requests.push(format!("… and {more} more; --verbose lists all")),
    }
    let unexpected = if confusion.kind == MissKind::ForbiddenCall { "anything else" } else { "no tool" };
    let expected = confusion.expected.as_deref().unwrap_or(unexpected);
    let picked = picked(confusion.picked.as_deref(), confusion.kind);
    Row {
        head: format!("{expected} → {picked}: {} of {trials}", confusion.count),
        requests,
        notes: confusion.findings.iter().map(cause_line).collect(),
    }
}

fn cause_line(cause: &Cause) -> String {
    let tool = cause.tool.as_ref().map(|tool| format!("{tool}: ")).unwrap_or_default();
    let help = cause.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
    let place = cause.location.as_ref().map(|at| format!(" {}:{}", at.path, at.line)).unwrap_or_default();
    format!("may be why: {tool}{}{help} [{}]{place}", cause.message, cause.rule)
}

pub(super) fn flip_line(flip: &Flip) -> String {
    let right = tool_or_none(flip.expected.as_deref());
    let wrong = picked(flip.wrong_pick.as_deref(), flip.kind.unwrap_or(MissKind::NoCall));
    let change = if flip.right_after > flip.right_before {
        format!("was {wrong}, now {right}")
    } else {
        format!("was {right}, now {wrong}")
    };
    let times = match flip.trials {
        1 => String::new(),
        trials => format!(" (right {} → {} of {trials})", flip.right_before, flip.right_after),
    };
    format!("{}: {change}{times}", quoted(&flip.request))
}

fn flip_row(flip: &Flip) -> Row {
    Row { head: flip_line(flip), ..Row::default() }
}
