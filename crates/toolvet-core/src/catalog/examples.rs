//! Worked examples of arguments, wherever a format keeps them.

use crate::catalog::tool::Tool;
use crate::language::scaffold;
use crate::syntax::json::Json;

/// A worked example of arguments, and where it stands.
pub(crate) struct Example<'a> {
    pub(crate) pointer: String,
    pub(crate) value: &'a Json,
}

impl Tool {
    /// Examples of a whole call, wherever a format keeps them.
    pub(crate) fn examples(&self) -> Vec<Example<'_>> {
        let mut examples = Vec::new();
        for key in ["examples", "input_examples", "inputExamples"] {
            for (index, value) in self.body().list(key).iter().enumerate() {
                examples.push(Example { pointer: format!("{}/{index}", self.pointer(key)), value });
            }
        }
        if let Some(schema) = self.schema() {
            examples.extend(schema_examples(schema, || self.schema_pointer()));
        }
        examples
    }

    /// The schema key that marks an example as generated, since an example that holds only numbers has no text to put a
    /// mark in. Gemini refuses `$comment`, so it gets `title`.
    pub(crate) fn example_note_key(&self) -> &'static str {
        if self.has_gemini_schema() { "title" } else { "$comment" }
    }

    pub(crate) fn is_generated_example(&self, example: &Json) -> bool {
        let note = self.schema().and_then(|schema| schema.text(self.example_note_key()));
        note.is_some_and(scaffold::is_marked) || scaffold::is_marked(&example.to_string())
    }
}

pub(crate) fn schema_examples<'a>(schema: &'a Json, base: impl Fn() -> String) -> impl Iterator<Item = Example<'a>> {
    let single = schema.field("example").map(|value| Example { pointer: base() + "/example", value });
    let listed = schema.list("examples").iter().enumerate();
    listed.map(move |(index, value)| Example { pointer: format!("{}/examples/{index}", base()), value }).chain(single)
}
