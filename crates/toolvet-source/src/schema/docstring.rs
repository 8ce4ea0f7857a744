//! A docstring in Google's, NumPy's or Sphinx's style, in the sections that the Python frameworks see.

use crate::eval::texts::{cleaned, dedented};

const OF_PARAMETERS: [&str; 4] = ["args", "arguments", "params", "parameters"];
const OF_OTHER_PARAMETERS: [&str; 6] =
    ["keyword args", "keyword arguments", "other args", "other arguments", "other params", "other parameters"];
const STRUCTURED: [&str; 11] = [
    "attributes",
    "classes",
    "examples",
    "exceptions",
    "functions",
    "methods",
    "modules",
    "raises",
    "receives",
    "warns",
    "yields",
];
/// FastMCP ends a description at a note with one of these headings.
const CLOSING_NOTES: [&str; 18] = [
    "attention",
    "caution",
    "danger",
    "error",
    "example",
    "hint",
    "important",
    "note",
    "notes",
    "raise",
    "references",
    "return",
    "see also",
    "tip",
    "todo",
    "warning",
    "warnings",
    "yield",
];

/// Which framework's reading of a docstring is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    AsWritten,
    /// Without its indent.
    Cleaned,
    /// It is not read at all.
    Ignored,
    FastMcp,
    OpenAiAgents,
    PydanticAi {
        has_return_type: bool,
    },
    /// LangChain with `parse_docstring`.
    LangChain,
    LlamaIndex,
    Smolagents,
    Strands,
}

#[derive(Debug, PartialEq)]
enum Section {
    Text(String),
    /// The names with their texts, and whether they are the main parameters.
    Parameters(Vec<(String, String)>, bool),
    Returns(String),
    /// Any other heading as it is written, with the text under it.
    Note(String, String),
    /// Such as `Raises`.
    Structured,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Docstring {
    pub(crate) description: String,
    pub(crate) parameters: Vec<(String, String)>,
}

impl Docstring {
    pub(crate) fn read(docstring: &str, reading: Reading) -> Self {
        let text = cleaned(docstring);
        let sections = sections(&text, reading);
        let of_section = |section: &Section| match section {
            Section::Parameters(entries, is_main) if *is_main || reading != Reading::OpenAiAgents => entries.clone(),
            _ => Vec::new(),
        };
        let description = match reading {
            Reading::AsWritten => return Self { description: docstring.into(), ..Self::default() },
            Reading::Cleaned => return Self { description: text, ..Self::default() },
            Reading::Ignored => return Self::default(),
            Reading::LlamaIndex => return Self { description: docstring.into(), parameters: typed_entries(&text) },
            Reading::Smolagents => {
                let in_one_line = |(name, text): (String, String)| (name, text.replace('\n', " "));
                let description =
                    text.split("Args:").flat_map(|part| part.split("Returns:")).next().unwrap_or_default();
                let parameters = sections.iter().flat_map(of_section).map(in_one_line).collect();
                return Self { description: description.trim().into(), parameters };
            }
            Reading::Strands => without_arguments(&text),
            Reading::FastMcp | Reading::LangChain => before_structure(&sections).unwrap_or(text),
            Reading::OpenAiAgents => sections
                .iter()
                .find_map(|section| if let Section::Text(text) = section { Some(text.clone()) } else { None })
                .unwrap_or_default(),
            Reading::PydanticAi { has_return_type } => with_notes_and_result(&sections, has_return_type),
        };
        Self { description, parameters: sections.iter().flat_map(of_section).collect() }
    }
}

/// The first line of each entry that is written as `:param name: text` or as `name (type): text`.
fn typed_entries(text: &str) -> Vec<(String, String)> {
    let of_line = |line: &str| {
        let (name, text) = match line.trim().strip_prefix(":param ") {
            Some(field) => field.split_once(": ")?,
            None => line.split_once('(').and_then(|(name, rest)| Some((name.trim(), rest.split_once("):")?.1)))?,
        };
        Some((name.into(), text.trim().into()))
    };
    text.lines().filter_map(of_line).collect()
}

/// All but the lines from `Args:` to the next heading that Strands knows.
fn without_arguments(text: &str) -> String {
    const LATER: [&str; 12] = [
        "returns",
        "return",
        "yields",
        "yield",
        "raises",
        "raise",
        "except",
        "exceptions",
        "examples",
        "example",
        "note",
        "notes",
    ];
    let mut is_left_out = false;
    let is_kept = |line: &&str| {
        let heading = if line.contains(':') { kind_of(line) } else { String::new() };
        is_left_out = OF_PARAMETERS.contains(&&*heading) || (is_left_out && !LATER.contains(&&*heading));
        !is_left_out
    };
    Vec::from_iter(text.lines().filter(is_kept)).join("\n").trim().into()
}

/// `None` if the docstring has no structure.
fn before_structure(sections: &[Section]) -> Option<String> {
    let prose = |section: &Section| match section {
        Section::Text(text) => Some(text.clone()),
        Section::Note(heading, body) if !CLOSING_NOTES.contains(&kind_of(heading).as_str()) => {
            let title = heading.split_once(": ").map_or(heading.trim_end_matches(':'), |(_, title)| title);
            let lines = body.lines().map(|line| if line.is_empty() { String::new() } else { format!("    {line}") });
            Some(format!("{title}:\n{}", lines.collect::<Vec<_>>().join("\n")))
        }
        _ => None,
    };
    let parts: Vec<String> = sections.iter().map_while(prose).collect();
    (parts.len() < sections.len()).then(|| parts.join("\n\n"))
}

fn with_notes_and_result(sections: &[Section], has_return_type: bool) -> String {
    let prose = |section: &Section| match section {
        Section::Text(text) => Some(text.clone()),
        Section::Note(heading, body) => Some(format!("{heading}\n{body}")),
        _ => None,
    };
    let summary = sections.iter().filter_map(prose).collect::<Vec<_>>().join("\n\n");
    let Some(result) =
        sections.iter().find_map(|section| if let Section::Returns(text) = section { Some(text) } else { None })
    else {
        return summary;
    };
    let typed = result.split_once(": ").filter(|(name, _)| !has_return_type && !name.contains('\n'));
    let described = typed.map_or(format!("<description>{result}</description>"), |(name, text)| {
        format!("<type>{name}</type>\n<description>{text}</description>")
    });
    let summary = if summary.is_empty() { summary } else { format!("<summary>{summary}</summary>\n") };
    format!("{summary}<returns>\n{described}\n</returns>")
}

fn kind_of(heading: &str) -> String {
    heading.split(':').next().unwrap_or_default().trim().to_lowercase()
}

/// Each line that has no indent, with the indented and the empty lines under it.
fn blocks(text: &str) -> Vec<(&str, String)> {
    let mut blocks: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        match blocks.last_mut().filter(|_| line.is_empty() || line.starts_with([' ', '\t'])) {
            Some((_, body)) => body.extend([line, "\n"]),
            None => blocks.push((line, String::new())),
        }
    }
    blocks
}

fn entry(name: &str, first_line: &str, more: &str) -> (String, String) {
    let name = name.trim().split(['(', ' ']).next().unwrap_or_default().trim_start_matches('*');
    (name.into(), format!("{}\n{}", first_line.trim(), dedented(more)).trim().into())
}

fn sections(text: &str, reading: Reading) -> Vec<Section> {
    let blocks = blocks(text);
    let mut sections = match () {
        () if blocks
            .iter()
            .any(|(line, _)| [":param ", ":return", ":raises"].iter().any(|field| line.starts_with(field))) =>
        {
            sphinx(&blocks)
        }
        () if blocks.iter().skip(1).any(|(line, _)| is_underline(line)) => numpy(&blocks),
        () => google(
            &blocks,
            matches!(reading, Reading::OpenAiAgents | Reading::LangChain | Reading::Smolagents | Reading::Strands),
        ),
    };
    for section in &mut sections {
        if let Section::Text(text) = section {
            *text = text.trim().into();
        }
    }
    sections.retain(|section| *section != Section::Text(String::new()));
    sections
}

fn is_underline(line: &str) -> bool {
    line.len() > 2 && line.trim_end().chars().all(|c| c == '-')
}

fn add_text(sections: &mut Vec<Section>, line: &str, body: &str) {
    match sections.last_mut() {
        Some(Section::Text(text)) => text.extend([line, "\n", body]),
        _ => sections.push(Section::Text(format!("{line}\n{body}"))),
    }
}

fn section(heading: &str, body: String, entries: impl FnOnce(&str) -> Vec<(String, String)>) -> Section {
    match kind_of(heading).as_str() {
        kind if OF_PARAMETERS.contains(&kind) => Section::Parameters(entries(&body), true),
        kind if OF_OTHER_PARAMETERS.contains(&kind) => Section::Parameters(entries(&body), false),
        kind if STRUCTURED.contains(&kind) => Section::Structured,
        "returns" => Section::Returns(body),
        _ => Section::Note(heading.trim_end().into(), body),
    }
}

/// A heading needs an empty line above it, and an indented one right below. Some frameworks take `Args:` without the
/// empty line.
fn google(blocks: &[(&str, String)], spares_parameters: bool) -> Vec<Section> {
    let mut sections = Vec::new();
    let (mut is_after_gap, mut is_in_code) = (true, false);
    for (line, body) in blocks {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let has_form = line.split_once(':').is_some_and(|(kind, title)| {
            kind.starts_with(is_word)
                && kind.chars().all(|c| is_word(c) || " -".contains(c))
                && (title.is_empty() || title.starts_with(' '))
        });
        let is_spared = spares_parameters && OF_PARAMETERS.contains(&kind_of(line).as_str());
        let has_body = body.lines().next().is_some_and(|first| !first.trim().is_empty());
        if has_form && has_body && !is_in_code && (is_after_gap || is_spared) {
            let entries = |body: &str| {
                self::blocks(body)
                    .into_iter()
                    .filter_map(|(line, more)| line.split_once(':').map(|(name, text)| entry(name, text, &more)))
                    .collect()
            };
            sections.push(section(line, dedented(body).trim().into(), entries));
        } else {
            add_text(&mut sections, line, body);
        }
        is_in_code ^= line.starts_with("```");
        is_after_gap = body.lines().last().is_some_and(|last| last.trim().is_empty());
    }
    sections
}

fn numpy(blocks: &[(&str, String)]) -> Vec<Section> {
    let is_heading = |index: usize| blocks.get(index + 1).is_some_and(|(next, _)| is_underline(next));
    let mut sections = Vec::new();
    let mut index = 0;
    while let Some((line, body)) = blocks.get(index) {
        if !is_heading(index) {
            add_text(&mut sections, line, body);
            index += 1;
            continue;
        }
        let end = (index + 2..blocks.len()).find(|&later| is_heading(later)).unwrap_or(blocks.len());
        let within = &blocks[index + 2..end];
        let of_block = |(line, more): &(&str, String)| {
            line.split(':').next().unwrap_or_default().split(',').map(|name| entry(name, "", more)).collect::<Vec<_>>()
        };
        let text = match kind_of(line).as_str() {
            "returns" => within.first().map(|(_, more)| dedented(more)).unwrap_or_default(),
            _ => within.iter().flat_map(|(line, more)| [line, "\n", more]).collect(),
        };
        sections.push(section(&format!("{line}:"), text.trim().into(), |_| within.iter().flat_map(of_block).collect()));
        index = end;
    }
    sections
}

fn sphinx(blocks: &[(&str, String)]) -> Vec<Section> {
    let mut sections = Vec::new();
    for (line, body) in blocks {
        let one_line = |text: &str| format!("{text} {body}").split_whitespace().collect::<Vec<_>>().join(" ");
        match line.strip_prefix(':').and_then(|field| field.split_once(':')) {
            Some((head, text)) if head.starts_with("param") || head.starts_with("arg") => {
                sections.push(Section::Parameters(
                    vec![entry(head.rsplit(' ').next().unwrap_or_default(), &one_line(text), "")],
                    true,
                ));
            }
            Some(("return" | "returns", text)) => sections.push(Section::Returns(one_line(text))),
            Some(_) => sections.push(Section::Structured),
            None if matches!(sections.last(), None | Some(Section::Text(_))) => add_text(&mut sections, line, body),
            None => {}
        }
    }
    sections
}
