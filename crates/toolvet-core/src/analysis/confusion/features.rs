//! The data that the pair search needs about one tool. It is gathered while the tool's words are already split.

use std::ops::Range;

use crate::analysis::confusion::embedder::{self, Shape, Vector};
use crate::analysis::confusion::terms::{self, Terms, Uses};
use crate::analysis::confusion::wording::{self, Boilerplate};
use crate::analysis::subject::Subject;
use crate::catalog::tool::Tool;
use crate::language::effect::Effect;
use crate::language::guidance::SplitDescription;
use crate::language::verbs::Verb;
use crate::language::word_set::WordSet;
use crate::language::words::{Key, name_words};
use crate::syntax::json::Json;
use crate::syntax::lines::offset_in;

static DELETES: WordSet = WordSet::new("delete destroy drop");
static SEARCHES: WordSet = WordSet::new("search find");
/// Verbs of no known effect that still name a tool's act.
static CHANGES: WordSet =
    WordSet::new("write edit patch open connect disconnect encode decode encrypt decrypt login logout");
const OPPOSITES: [(&str, &str); 12] = [
    ("start", "stop"),
    ("enable", "disable"),
    ("open", "close"),
    ("pause", "resume"),
    ("attach", "detach"),
    ("join", "leave"),
    ("increment", "decrement"),
    ("approve", "reject"),
    ("buy", "sell"),
    ("encode", "decode"),
    ("encrypt", "decrypt"),
    ("login", "logout"),
];
const NAME_WEIGHT: f32 = 2.0;
const PARAMETER_TEXT_WEIGHT: f32 = 0.5;

pub(crate) struct ToolFeatures<'a> {
    pub(super) tool: &'a Tool,
    pub(super) parted: SplitDescription<'a>,
    pub(super) act: Option<Act>,
    /// The word stems of the tool's own sentences, followed by those of its name and its parameters.
    uses: Uses,
    sentences: Vec<Sentence>,
}

struct Sentence {
    /// The byte range of the sentence in `parted.own`.
    place: Range<usize>,
    uses: Range<usize>,
}

impl<'a> ToolFeatures<'a> {
    pub(crate) fn of(subject: &Subject<'a>) -> Self {
        let tool = subject.tool;
        let own = subject.split(&subject.parted().own);
        let mut uses = Uses(Vec::with_capacity(48));
        let mut sentences = Vec::new();
        for sentence in wording::bare_sentences(own.text) {
            let start = offset_in(own.text, sentence);
            let first_use = uses.0.len();
            uses.add_text(&own.of(terms::head(sentence)), 1.0);
            sentences.push(Sentence { place: start..start + sentence.len(), uses: first_use..uses.0.len() });
        }
        uses.add_name(tool.name(), NAME_WEIGHT);
        for (name, schema) in parameters(tool) {
            uses.add_name(name, NAME_WEIGHT);
            if let Some(description) = schema.text("description") {
                uses.add_text(&subject.split(terms::head(description)), PARAMETER_TEXT_WEIGHT);
            }
        }
        uses.0.shrink_to_fit();
        Self { tool, parted: subject.parted().clone(), act: Act::of(tool), uses, sentences }
    }

    pub(super) fn sentences(&self) -> impl Iterator<Item = &str> {
        self.sentences.iter().map(|sentence| &self.parted.own[sentence.place.clone()])
    }

    /// Whether their names differ by one letter and their openings by one word, as `lpop` and `rpop` do.
    pub(super) fn is_twin_of(&self, other: &Self) -> bool {
        let Some((own, theirs)) = self.sentences().next().zip(other.sentences().next()) else { return false };
        let (own, theirs) = (own.split_whitespace(), theirs.split_whitespace());
        let are_long_alike = || own.clone().count() >= 5 && own.clone().count() == theirs.clone().count();
        let names = [self, other].map(|features| features.tool.name().as_bytes());
        let names_are_near =
            names[0].len() == names[1].len() && names[0].iter().zip(names[1]).filter(|(a, b)| a != b).count() == 1;
        names_are_near && are_long_alike() && own.clone().zip(theirs.clone()).filter(|(a, b)| a != b).count() <= 1
    }

    fn uses_in_sentences(&self) -> usize {
        self.sentences.last().map_or(0, |last| last.uses.end)
    }

    /// What an embedder is given.
    pub(super) fn text(&self) -> String {
        embedder::text_of(self.tool.name(), &self.parted.own)
    }

    /// The vector that the `Builtin` embedder would compute for `self.text()`.
    pub(super) fn builtin_vector(&self) -> Vector {
        let name = embedder::opened_name(self.tool.name());
        let is_whole = self.sentences.len() < wording::MOST_SENTENCES
            && name.len() + ": ".len() + self.parted.own.len() <= terms::MOST_BYTES;
        if !is_whole {
            return Vector(Shape::Sparse(terms::of_text(&self.text())));
        }
        let of_sentences = &self.uses.0[..self.uses_in_sentences()];
        let mut uses = Uses(Vec::with_capacity(of_sentences.len() + 8));
        uses.add_name(&name, 1.0);
        uses.0.extend(of_sentences);
        Vector(Shape::Sparse(terms::of_uses(uses.0)))
    }

    /// The weighted stems of all that a user's request can match: the name, the parameters and the description without
    /// its boilerplate.
    pub(super) fn profile(&self, boilerplate: &Boilerplate) -> Terms {
        let mut uses = Vec::with_capacity(self.uses.0.len());
        for (index, (text, sentence)) in self.sentences().zip(&self.sentences).enumerate() {
            if !boilerplate.has(index, text) {
                uses.extend(&self.uses.0[sentence.uses.clone()]);
            }
        }
        uses.extend(&self.uses.0[self.uses_in_sentences()..]);
        terms::of_uses(uses)
    }
}

/// The top-level parameters, through a `$ref` or one wrapper object.
fn parameters(tool: &Tool) -> impl Iterator<Item = (&str, &Json)> {
    let root = tool.schema();
    let own = root.into_iter().flat_map(|root| root.entries_of("properties"));
    own.flat_map(move |(name, schema)| {
        let target = schema.text("$ref").and_then(|reference| root?.at(reference.strip_prefix('#')?)).unwrap_or(schema);
        std::iter::once((name, schema)).chain(target.entries_of("properties"))
    })
    .take(200)
}

/// A tool's name, split into the effect of its verb and the object that its other words name.
#[derive(PartialEq)]
pub(super) struct Act {
    effect: Effect,
    object: u64,
    verb: String,
}

impl Act {
    fn of(tool: &Tool) -> Option<Self> {
        let verb_in = |(at, word)| {
            Some((at, Verb::in_name(word).filter(|verb| verb.effect != Effect::Unknown || CHANGES.contains(word))?))
        };
        let (at, verb) =
            name_words(tool.name()).enumerate().filter_map(verb_in).min_by_key(|(_, verb)| verb.noun_too)?;
        let others = name_words(tool.name()).enumerate().filter(|&(index, _)| index != at);
        Some(Self {
            verb: name_words(tool.name()).nth(at).unwrap_or_default().to_lowercase(),
            effect: if verb.effect == Effect::Unknown { Effect::Writes } else { verb.effect },
            object: others.fold(0, |sum, (_, word)| sum.wrapping_add(Key::of(word).stem())),
        })
    }

    pub(super) fn opposes(&self, other: &Self) -> bool {
        // A request to book or to buy often starts with a search, and real models do mix those two up.
        let leads_to = |a: &Self, b: &Self| SEARCHES.contains(&a.verb) && b.effect == Effect::Commits;
        let undoes = |a: &Self, b: &Self| {
            OPPOSITES.contains(&(&a.verb, &b.verb))
                || ["un", "de", "dis"].iter().any(|not| a.verb.strip_prefix(not) == Some(&b.verb))
        };
        let differ = self.effect != other.effect && !leads_to(self, other) && !leads_to(other, self);
        // Nobody who asks for something to be made or read wants something else deleted.
        let destroys_alone = |a: &Self, b: &Self| DELETES.contains(&a.verb) && b.effect < Effect::Commits;
        destroys_alone(self, other)
            || destroys_alone(other, self)
            || self.object == other.object && (differ || undoes(self, other) || undoes(other, self))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::analysis::confusion::embedder::{Builtin, Embedder};
    use crate::catalog::Catalog;

    #[test]
    fn a_search_is_not_opposed_to_what_it_leads_to() {
        for (a, b, wanted) in [
            ("search_hotel", "book_hotel", false),
            ("search_hotel", "delete_hotel", true),
            ("get_mail", "send_mail", true),
            ("start_pump", "stop_pump", true),
            ("lock_gate", "unlock_gate", true),
        ] {
            let tools = json!({ "tools": [{ "name": a }, { "name": b }] });
            let catalog = &Catalog::read("tools.json", tools.to_string()).unwrap()[0];
            let [first, second] = [0, 1].map(|index| Act::of(&catalog.tools[index]).unwrap());
            assert_eq!([first.opposes(&second), second.opposes(&first)], [wanted; 2], "{a} and {b}");
        }
    }

    #[test]
    fn its_vector_is_the_one_that_the_embedder_gives() {
        let many_sentences: String = (0..300).map(|n| format!("Port p{n}. ")).collect();
        let long_sentence: String = (0..3000).map(|n| format!("p{n} ")).collect();
        let guided = "Gets a tideTable, e.g. 潮汐表.\nFor ports, use list_ports instead.";
        for description in ["", guided, &many_sentences, &long_sentence] {
            let tools = json!([{ "name": "getHTTPTide", "description": description }, { "name": "list_ports" }]);
            let catalog = &Catalog::read("tools.json", json!({ "tools": tools }).to_string()).unwrap()[0];
            let tool_features = ToolFeatures::of(&Subject::new(&catalog.tools[0], catalog));
            assert_eq!([tool_features.builtin_vector()], *Builtin.embed(&[tool_features.text()]).unwrap());
        }
    }
}
