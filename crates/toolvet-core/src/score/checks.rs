//! What can cost points, as a share of its category.

use serde::Serialize;

use crate::score::checks::Category::{BestPractices, Description, Examples, Naming, Parameters};
use crate::score::options::Categories;

/// A part of the score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    /// What the description says.
    Description,
    /// The input schema, and its parameters' types and descriptions.
    Parameters,
    /// Hints, a closed schema, and documented results and errors.
    BestPractices,
    /// The name.
    Naming,
    /// A worked example.
    Examples,
}

impl Category {
    /// In the order that reports give them.
    pub const ALL: [Self; 5] = [Self::Description, Self::Parameters, Self::BestPractices, Self::Naming, Self::Examples];

    /// Its name for people.
    pub fn title(self) -> &'static str {
        match self {
            Self::Description => "Description",
            Self::Parameters => "Parameters",
            Self::BestPractices => "Best practices",
            Self::Naming => "Naming",
            Self::Examples => "Examples",
        }
    }
}

impl Categories {
    /// The points in one category.
    pub fn get(mut self, category: Category) -> u32 {
        *self.get_mut(category)
    }

    pub(super) fn get_mut(&mut self, category: Category) -> &mut u32 {
        match category {
            Category::Description => &mut self.description,
            Category::Parameters => &mut self.parameters,
            Category::BestPractices => &mut self.best_practices,
            Category::Naming => &mut self.naming,
            Category::Examples => &mut self.examples,
        }
    }

    pub(crate) fn sum(self) -> u32 {
        Category::ALL.into_iter().fold(0, |sum, category| sum.saturating_add(self.get(category)))
    }
}

pub(super) struct Check {
    pub(super) id: &'static str,
    /// Checks that one change would satisfy together share the same cause.
    pub(super) cause: &'static str,
    pub(super) category: Category,
    /// The most points that it can cost at the category's default weight. A configured weight scales this.
    pub(super) points: u32,
    /// When the check fails, as the manual describes it.
    pub(super) when: &'static str,
    pub(super) fix: &'static str,
    /// The form of the fix, where `THING` is what the tool acts on. It is empty if one is made from the tool's own parts,
    /// or if there is nothing to write.
    pub(super) sample: &'static str,
}

const fn check(id: &'static str, category: Category, points: u32, [when, fix, sample]: [&'static str; 3]) -> Check {
    Check { id, cause: id, category, points, when, fix, sample }
}

impl Check {
    /// A copy of this check that counts the same fault in another category.
    const fn also(&self, id: &'static str, category: Category, points: u32) -> Self {
        Self { id, category, points, ..*self }
    }
}

macro_rules! checks {
    ($($name:ident = $check:expr;)*) => {
        $(pub(super) static $name: Check = $check;)*
        pub(super) static ALL: &[&Check] = &[$(&$name),*];
    };
}

/// The points for saying when to use a tool, what it returns and what limits it, as a ratio to the points for having
/// enough words.
pub(super) static QUESTIONS_SHARE: f64 =
    (NO_OCCASION.points + NO_RESULT.points + NO_FAILURE.points) as f64 / FEW_WORDS.points as f64;

const WRITE_IT: &str = "write what it does, when to use it, what comes back and what limits it, with a fact in each";
const WHOLE_DESCRIPTION: &str = "<What it does to the THING, and what else changes>. Use it when <the case, and the tool for \
    other cases>. Returns <the fields, and their order>. Fails if <the cause>.";

checks! {
    NO_DESCRIPTION = check("description-missing", Description, 25, [
        "No description, or a scaffold",
        WRITE_IT,
        WHOLE_DESCRIPTION,
    ]);
    HOLLOW = check("description-hollow", Description, 23, [
        "Only the name again, stock phrases or unrelated words",
        WRITE_IT,
        WHOLE_DESCRIPTION,
    ]);
    FEW_WORDS = check("description-short", Description, 16, [
        "Under 24 distinct words of fact about the tool, by the root of their share",
        "say more that a model cannot guess: what it covers, what it changes, what it needs first",
        "It covers <which period or scope>, and leaves out <what>.",
    ]);
    NO_OCCASION = check("description-occasion", Description, 2, [
        "Nothing on when to use it, or on when to use another tool",
        "name the case that calls for it, or when to use another tool",
        "Use it to <the goal>. To <a goal nearby>, use <the other tool>.",
    ]);
    NO_RESULT = check("description-result", Description, 3, [
        "Nothing on what comes back, in the text or in an output schema",
        "name the parts that come back, or add an output schema",
        "Returns <which parts of the THING, or only a success message>.",
    ]);
    NO_FAILURE = check("description-failure", Description, 2, [
        "Nothing on what limits it or can fail",
        "name a limit or a cause of failure that the schema does not show",
        "Fails if <the state or the right that is lacking>. At most <how many> at once.",
    ]);
    NO_OPENING_VERB = check("description-verb", Description, 2, [
        "It opens with neither a verb nor \"Use…\"",
        "open with what it does, or with when to use it",
        "Lists the…, or: Use this when…",
    ]);
    SLOW_OPENING = check("description-opening", Description, 1, [
        "It opens with \"This tool\"",
        "drop \"This tool\", and open with the verb",
        "Lists the…",
    ]);
    LOWER_CASE = check("description-capital", Description, 1, ["It starts in lower case", "start with a capital letter", "Lists the…"]);
    NO_SCHEMA = check("schema-missing", Parameters, 25, [
        "No schema, where the format needs one",
        "add an object schema, with empty `properties` if it takes no input",
        r#"{"type": "object", "properties": {}}"#,
    ]);
    BAD_SCHEMA = check("schema-invalid", Parameters, 25, [
        "A root of another type than `object`; a fifth for any other invalid schema",
        "correct what `toolvet check` reports as `schema-invalid`",
        r#"{"type": "object", "properties": {…}}"#,
    ]);
    UNTYPED = check("parameters-untyped", Parameters, 6, [
        "Parameters with no type: a third for one, and the rest by their share",
        "give each a `type`",
        "",
    ]);
    UNDESCRIBED = check("parameters-undescribed", Parameters, 13, [
        "Parameters with no real description, there or in a docstring, by their share",
        "say what each value means, and its form or unit",
        "",
    ]);
    NO_REQUIRED = check("required-missing", Parameters, 1, [
        "Properties, and no `required` list",
        "add `required`, empty if every parameter is optional",
        "",
    ]);
    NO_HINTS = check("hints-missing", BestPractices, 6, [
        "No hint about behaviour, where the format has hints",
        "set the hints that say whether it reads, writes or destroys",
        "",
    ]);
    OPEN_OBJECT = check("additional-properties", BestPractices, 1, [
        "No `additionalProperties`, where the format and the targets allow it",
        "set `additionalProperties`, usually to false",
        "",
    ]);
    RESULT_UNDOCUMENTED = NO_RESULT.also("result-undocumented", BestPractices, 3);
    ERRORS_UNDOCUMENTED = NO_FAILURE.also("errors-undocumented", BestPractices, 2);
    NO_NAME = check("name-missing", Naming, 15, ["No name", "give it a name", ""]);
    NO_NAME_VERB = check("name-verb", Naming, 4, [
        "No verb first, after any namespace",
        "start it with a verb, or add yours to `score.verbs`",
        "",
    ]);
    NOT_SNAKE_CASE = check("name-case", Naming, 2, ["Not snake_case", "write it in snake_case", ""]);
    LONG_NAME = check("name-long", Naming, 3, ["Over 64 characters", "cut it to 64 characters", ""]);
    SHORT_NAME = check("name-short", Naming, 2, ["Under 3 characters", "use three characters or more", ""]);
    NO_EXAMPLE = check("example-missing", Examples, 15, [
        "Free-form parameters with no example, by their share; half for one that is described",
        "give an example of each free-form value, in its description",
        "",
    ]);
    PARTIAL_EXAMPLE = NO_EXAMPLE.also("example-partial", Examples, 15);
    BAD_EXAMPLE = check("example-invalid", Examples, 5, ["An invalid example beside a valid one", "correct or remove it", ""]);
}
