//! What can cost points, as a share of its category. `docs/score.md` gives the same table in points.

use serde::Serialize;

use crate::config::Categories;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Description,
    Parameters,
    BestPractices,
    Naming,
    Examples,
}

impl Category {
    pub const ALL: [Self; 5] = [Self::Description, Self::Parameters, Self::BestPractices, Self::Naming, Self::Examples];

    pub fn title(self) -> &'static str {
        ["Description", "Parameters", "Best practices", "Naming", "Examples"][self as usize]
    }
}

impl Categories {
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

    pub(super) fn sum(self) -> u32 {
        Category::ALL.into_iter().fold(0, |sum, category| sum.saturating_add(self.get(category)))
    }
}

pub(super) struct Check {
    pub(super) id: &'static str,
    pub(super) category: Category,
    /// Out of the category's default weight. Other weights scale it.
    pub(super) points: u32,
    pub(super) fix: &'static str,
}

macro_rules! checks {
    ($($name:ident $id:literal $category:ident $points:literal $fix:literal;)*) => {
        $(pub(super) const $name: Check = Check { id: $id, category: Category::$category, points: $points, fix: $fix };)*
    };
}

checks! {
    NO_DESCRIPTION "description-missing" Description 25 "say what it does, what comes back and what can fail";
    HOLLOW "description-hollow" Description 22 "say something that the name does not: what it acts on, and when to use it";
    FEW_WORDS "description-short" Description 9 "write ten words or more that tell it from other tools";
    NO_OPENING_VERB "description-verb" Description 4 "open with what it does: \"Lists…\", \"Creates…\"";
    NO_RESULT "description-result" Description 5 "say what comes back, or add an output schema";
    NO_FAILURE "description-failure" Description 4 "say what can fail, and why";
    LOWER_CASE "description-capital" Description 1 "start with a capital letter";
    MANY_WORDS "description-long" Description 1 "cut it to 200 words, or move detail to the parameters";
    NO_SCHEMA "schema-missing" Parameters 25 "add an object schema, with empty `properties` if it takes no input";
    BAD_SCHEMA "schema-invalid" Parameters 5 "correct what `toolvet check` reports as `schema-invalid`";
    UNTYPED "parameters-untyped" Parameters 6 "give each a `type`";
    UNDESCRIBED "parameters-undescribed" Parameters 11 "say what each value means, and its form or unit";
    NO_REQUIRED "required-missing" Parameters 3 "add `required`, empty if every parameter is optional";
    NO_HINTS "hints-missing" BestPractices 8 "set the hints that say whether it reads, writes or destroys";
    OPEN_OBJECT "additional-properties" BestPractices 4 "set `additionalProperties`, usually to false";
    RESULT_UNDOCUMENTED "result-undocumented" BestPractices 4 "say what comes back, or add an output schema";
    ERRORS_UNDOCUMENTED "errors-undocumented" BestPractices 4 "say what can fail, and why";
    NO_NAME "name-missing" Naming 15 "give it a name";
    NOT_SNAKE_CASE "name-case" Naming 4 "write it in snake_case";
    NO_NAME_VERB "name-verb" Naming 6 "start it with a verb, or add yours to `score.verbs`";
    LONG_NAME "name-long" Naming 3 "cut it to 64 characters";
    SHORT_NAME "name-short" Naming 2 "use three characters or more";
    NO_EXAMPLE "example-missing" Examples 15 "add one worked example of the arguments";
    PARTIAL_EXAMPLE "example-partial" Examples 8 "give an example of the whole call, or of each required parameter";
    BAD_EXAMPLE "example-invalid" Examples 5 "correct or remove it";
}
