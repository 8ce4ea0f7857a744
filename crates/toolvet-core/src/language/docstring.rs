//! The arguments that a docstring lists, where it has become a tool's description.

use crate::language::word_set::WordSet;
use crate::language::words::words;
use crate::syntax::lines::offset_in;

/// `name (note): text`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Argument<'a> {
    pub(crate) name: &'a str,
    /// Its type, and often "optional".
    pub(crate) note: &'a str,
    pub(crate) text: &'a str,
}

static OF_ARGUMENTS: WordSet = WordSet::new("args arguments parameters params 参数 参数说明");
static QUALIFIERS: WordSet = WordSet::new("required optional keyword input other");
/// Section headings, which would be mistaken for arguments in a docstring that has no indentation.
static OTHER_HEADINGS: WordSet =
    WordSet::new("returns return yields raises example examples note notes usage none important warning caution");

/// The top-level entries of `Args:` and its kin, and each `:param name:`.
pub(crate) fn arguments(description: &str) -> Vec<Argument<'_>> {
    let mut reader = Reader { description, found: Vec::new(), section: Section::Outside, is_open: false };
    if description.contains('\n') || description.contains(":param") {
        for line in description.lines() {
            reader.read(line);
        }
    }
    reader.found
}

/// Splits a description into its opening prose and the rest, which starts with the whitespace before the first section,
/// such as `Args:`.
pub(crate) fn split_lead(description: &str) -> (&str, &str) {
    let opens_a_section = |line: &str| {
        let label = line.split_once(':').map_or(line, |(label, _)| label);
        let is_label =
            words(label).count() == 1 && starts_other_section(label) && !label.starts_with(char::is_lowercase);
        tagged(line).is_some() || is_heading(line) || is_label
    };
    let mut later_lines = description.match_indices('\n').map(|(at, _)| at);
    let end = later_lines.find(|&at| {
        !description[..at].trim().is_empty()
            && opens_a_section(description[at + 1..].lines().next().unwrap_or_default().trim())
    });
    description.split_at(end.map_or(description.len(), |at| description[..at].trim_end().len()))
}

#[derive(Clone, Copy)]
enum Section {
    Outside,
    /// Just after its heading.
    Opened,
    /// Among entries with this indent.
    Entries(usize),
}

struct Reader<'a> {
    description: &'a str,
    found: Vec<Argument<'a>>,
    section: Section,
    /// Whether the last argument's text may go on.
    is_open: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: &'a str) {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        if content.bytes().all(|byte| byte == b'-') {
            self.is_open = false;
            return;
        }
        if let Some(argument) = tagged(content) {
            self.section = Section::Outside;
            return self.add(argument);
        }
        if is_heading(content) {
            self.section = Section::Opened;
            self.is_open = false;
            return;
        }
        match self.section {
            Section::Outside => {}
            Section::Entries(usual) if indent > usual => self.go_on(content),
            Section::Entries(usual) if indent < usual => self.section = Section::Outside,
            _ => match entry(content) {
                Some(argument) => {
                    self.section = Section::Entries(indent);
                    self.add(argument);
                }
                None if self.is_open && !content.ends_with([':', '：', '*']) && !starts_other_section(content) => {}
                None => self.section = Section::Outside,
            },
        }
    }

    fn add(&mut self, argument: Argument<'a>) {
        self.found.push(argument);
        self.is_open = true;
    }

    fn go_on(&mut self, content: &'a str) {
        let Some(last) = self.found.last_mut().filter(|_| self.is_open) else { return };
        let offset = |part: &str| offset_in(self.description, part);
        let start = offset(if last.text.is_empty() { content } else { last.text });
        last.text = &self.description[start..offset(content) + content.len()];
    }
}

fn is_heading(line: &str) -> bool {
    line.len() < 32
        && !line.starts_with('-')
        && words(line).find(|word| !QUALIFIERS.contains(word)).is_some_and(|word| OF_ARGUMENTS.contains(word))
        && words(line).all(|word| QUALIFIERS.contains(word) || OF_ARGUMENTS.contains(word))
        && !line.starts_with(|c: char| c.is_ascii_lowercase())
}

fn starts_other_section(line: &str) -> bool {
    line.starts_with('#') || words(line).next().is_some_and(|word| OTHER_HEADINGS.contains(word))
}

/// `:param int name: text`, or `@param {number} name text`.
fn tagged(line: &str) -> Option<Argument<'_>> {
    if let Some(rest) = line.strip_prefix("@param ") {
        let (note, rest) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')).unwrap_or(("", rest));
        let (name, text) = split_name(rest.trim_start_matches([' ', '[']))?;
        return Some(Argument { name, note, text: text.trim_start_matches([' ', ']', '-', ':']) });
    }
    let (head, text) = line.strip_prefix(":param ")?.split_once([':', '：'])?;
    let (note, name) = head.trim().rsplit_once(' ').unwrap_or(("", head.trim()));
    Some(Argument { name: split_name(name)?.0, note, text: text.trim() })
}

fn entry(line: &str) -> Option<Argument<'_>> {
    let (name, rest) = split_name(line.trim_start_matches(['-', '*', '•', ' ', '`']))?;
    let rest = rest.trim_start_matches(['`', '*', '?', ' ']);
    let (note, rest) = match rest.strip_prefix(['(', '（']) {
        Some(inner) => ["):", ")：", ") :", ") -", "）", ")"].iter().find_map(|end| {
            let at = inner.find(end).filter(|&at| !inner[..at].contains("): "))?;
            Some((&inner[..at], inner[at..].trim_start_matches([')', '）', '*', ' '])))
        })?,
        None => ("", rest),
    };
    let text = rest.strip_prefix([':', '：', '–', '—']).or_else(|| rest.strip_prefix("- "))?;
    let is_plain_word =
        name.starts_with(char::is_uppercase) && !name[1..].contains(|c: char| c == '_' || c.is_uppercase());
    let is_heading = OTHER_HEADINGS.contains(name) && (text.is_empty() || name.starts_with(char::is_uppercase));
    let is_pattern = name.ends_with('_') && line.contains("_*");
    let is_other = is_plain_word || is_heading || is_pattern || text.starts_with("//");
    (!is_other).then(|| Argument { name, note, text: text.trim_start_matches(['*', ' ']) })
}

fn split_name(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c: char| !(c.is_ascii_alphanumeric() || c == '_')).unwrap_or(text.len());
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_').then(|| text.split_at(end))
}

#[cfg(test)]
mod tests {
    use super::arguments;

    #[test]
    fn reads_each_style() {
        for description in [
            "Lists.\n\n    Args:\n        port (str, optional): Its name.\n        days: How many.\n\n    Returns:\n        rows: All.",
            "Lists.\nArgs:\nport (str, optional): Its name.\ndays: How many.\nReturns:\nrows: All.",
            "Lists.\n\n**Parameters:**\n- `port` (str, optional) - Its name.\n- **days**: How many.\n\nFields:\n- rows: All.",
            "Lists.\n:param str, optional port: Its name.\n:param days: How many.\n:return: All.",
            "Lists.\n@param {str, optional} port - Its name.\n@param days How many.",
        ] {
            let found: Vec<_> =
                arguments(description).iter().map(|found| [found.name, found.note, found.text]).collect();
            assert_eq!(found, [["port", "str, optional", "Its name."], ["days", "", "How many."]], "{description}");
        }
    }

    #[test]
    fn a_nested_line_belongs_to_its_argument() {
        let [only] = arguments("Lists.\nArgs:\n  filter:\n    port: Its name.\n    days: How many.")[..] else {
            panic!()
        };
        assert_eq!(only.text, "port: Its name.\n    days: How many.");
    }
}
