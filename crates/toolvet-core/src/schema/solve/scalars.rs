//! Builds strings, numbers and listed values. Candidates are made from the bounds in the facts, and then tested against
//! the facts.

use foldhash::HashSet;

use crate::schema::example::FORMATS;
use crate::schema::pattern;
use crate::schema::solve::facts::{Atom, Fact};
use crate::schema::solve::{Answer, Solver, State, first_found};
use crate::syntax::json::Json;

const MOST_CHARACTERS: usize = 200_000;
const BOUNDS: [&str; 4] = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];

/// The values of an `enum` or a `const`.
fn values<'a>(atom: &Atom<'a>) -> Option<&'a [Json]> {
    match atom.keyword {
        "enum" if atom.rule.is_array() => Some(atom.rule.items()),
        "const" => Some(std::slice::from_ref(atom.rule)),
        _ => None,
    }
}

/// The shortest list that the value must be on.
pub(super) fn listed<'a>(state: &State<'a>) -> Option<&'a [Json]> {
    state.atoms().filter(|atom| atom.owner.holds).filter_map(values).min_by_key(|values| values.len())
}

fn excluded<'a>(state: &State<'a>) -> impl Iterator<Item = &'a Json> {
    state.atoms().filter(|atom| !atom.owner.holds).filter_map(values).flatten()
}

/// A text that equal scalars share.
fn spelling(value: &Json) -> Option<String> {
    if let Some(whole) = value.as_i128() {
        return Some(whole.to_string());
    }
    match value.as_f64() {
        Some(number) => Some((number + 0.0).to_string()),
        None => (!value.is_object() && !value.is_array()).then(|| value.to_string()),
    }
}

impl<'a> Solver<'a, '_> {
    /// The first candidate that meets all the facts. The answer is `Impossible` only if every candidate certainly fails
    /// one.
    pub(super) fn first_that_fits(&mut self, state: &State<'a>, candidates: impl IntoIterator<Item = Json>) -> Answer {
        // When two long lists are compared, most values are on both, so a set rules those out quickly.
        let excluded: HashSet<String> = excluded(state).filter_map(spelling).collect();
        self.spend(excluded.len() / 8);
        first_found(candidates.into_iter().map(|value| {
            if !state.types.admits(&value)
                || state.taken.contains(&value)
                || spelling(&value).is_some_and(|text| excluded.contains(&text))
            {
                return Answer::Impossible;
            }
            let mut is_certain = true;
            for fact in state.facts.iter().filter(|fact| !matches!(fact, Fact::Opaque)) {
                match self.meets_fact(&value, fact) {
                    Some(false) => return Answer::Impossible,
                    verdict => is_certain &= verdict.is_some(),
                }
            }
            if is_certain { Answer::Found(value) } else { Answer::Unknown }
        }))
    }

    pub(super) fn string(&mut self, state: &State<'a>) -> Answer {
        let lengths = state.counts("minLength", "maxLength");
        if lengths.is_empty() {
            return Answer::Impossible;
        }
        if lengths.end == 1 {
            return self.first_that_fits(state, ["".into()]);
        }
        if lengths.start > MOST_CHARACTERS {
            return Answer::Unknown;
        }
        let length = lengths.start.max(1);
        let patterns = state.atoms().filter(|atom| atom.keyword == "pattern").filter_map(|atom| atom.rule.as_str());
        let matching = [0, 1, 2, length, 300]
            .into_iter()
            .flat_map(|longer| patterns.clone().flat_map(move |pattern| pattern::samples(pattern, longer)));
        let plain = ('a'..='z').chain("0A-_. !".chars()).map(|filler| filler.to_string().repeat(length));
        let longer =
            ["ab", "ba", "a b", "a1", "1a", "a-B", "a".repeat(length + 1).as_str(), "", "other"].map(String::from);
        let seeds: Vec<String> = matching.filter(|text| !text.is_empty()).chain(plain).chain(longer).collect();
        // A pattern is seldom anchored at both ends, so a text that matches can be padded to any length.
        let padded = seeds.iter().take(16).flat_map(|seed| {
            let missing = length.saturating_sub(seed.len()).max(1);
            ['a', 'z', '0', '!'].into_iter().flat_map(move |filler| {
                let padding = filler.to_string().repeat(missing);
                [format!("{seed}{padding}"), format!("{padding}{seed}")]
            })
        });
        let candidates = written(state).into_iter().chain(seeds.iter().cloned().chain(padded).map(Json::from));
        match self.first_that_fits(state, candidates.filter(|value| value.as_str().is_some())) {
            Answer::Impossible => Answer::Unknown,
            answer => answer,
        }
    }

    /// Builds a number. Without `multipleOf`, all integers between two bounds give the same result, and so do all
    /// fractions, so one of each is tried.
    pub(super) fn number(&mut self, state: &State<'a>) -> Answer {
        let bounding = state.atoms().filter(|atom| BOUNDS.contains(&atom.keyword));
        let bounds = bounding.flat_map(|atom| BOUNDS.iter().filter_map(|keyword| atom.owner.schema.get(keyword)));
        let mut borders: Vec<f64> = bounds
            .chain(excluded(state))
            .chain(state.taken.iter())
            .filter_map(Json::as_f64)
            .filter(|border| border.is_finite())
            .chain([1.0])
            .collect();
        borders.sort_by(f64::total_cmp);
        borders.dedup();

        let mut steps: Vec<f64> =
            state.atoms().filter(|atom| atom.keyword == "multipleOf").filter_map(|atom| atom.rule.as_f64()).collect();
        let has_steps = !steps.is_empty();
        steps.extend([steps.iter().product(), 1.0]);
        let mut candidates = vec![1.0];
        for (index, &border) in borders.iter().enumerate() {
            let room = borders.get(index + 1).map_or(1.0, |next| (next - border).min(1.0));
            candidates.extend([border, border - 0.5, border + room / 2.0, border + room / 4.0, border * 2.0]);
            for step in &steps {
                candidates
                    .extend([1.0, 0.0, -1.0, 2.0, -2.0, 3.0].map(|times| ((border / step).floor() + times) * step));
            }
        }
        // Whole numbers make the plainest examples.
        candidates.sort_by_key(|number| number.fract() != 0.0);
        let candidates =
            written(state).into_iter().chain(candidates.into_iter().map(|number| Json::from(number + 0.0)));
        match self.first_that_fits(state, candidates.filter(|value| value.as_f64().is_some())) {
            Answer::Impossible if has_steps && self.has_room_without_steps(state) => Answer::Unknown,
            answer => answer,
        }
    }

    fn has_room_without_steps(&mut self, state: &State<'a>) -> bool {
        let mut rest = state.clone();
        rest.facts.retain(|fact| !matches!(fact, Fact::Keyword(atom) if atom.keyword == "multipleOf"));
        !matches!(self.number(&rest), Answer::Impossible)
    }
}

/// The values that the schemas themselves suggest, which read best in an example.
fn written(state: &State<'_>) -> Vec<Json> {
    let mut found = Vec::new();
    for schema in state.goals.iter().filter(|goal| goal.holds).map(|goal| goal.schema) {
        found.extend(
            schema
                .list("examples")
                .iter()
                .take(3)
                .chain(schema.field("example"))
                .chain(schema.field("default"))
                .cloned(),
        );
        found.extend(
            FORMATS.iter().filter(|(name, _)| schema.text("format") == Some(name)).map(|(_, text)| Json::from(*text)),
        );
    }
    found
}
