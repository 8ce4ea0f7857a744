//! The built-in rules. Adding one takes a file here and a line in the registry below.

pub(crate) mod custom;
pub mod reference;
mod requested;

use serde_json::Value;

use crate::{Rule, Severity};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    Default,
    /// Advice that most good catalogs would trip.
    OptIn,
    /// It speaks only when a flag asks for its check, so `select` does not turn it off.
    OnRequest,
}

pub struct Doc {
    pub id: &'static str,
    pub severity: Severity,
    pub tier: Tier,
    pub summary: &'static str,
    pub why: &'static str,
    /// A catalog that the rule reports and one that it passes. The tests run both.
    pub example: Option<Example>,
}

pub struct Example {
    /// The config that it needs, as JSON.
    pub config: &'static str,
    pub bad: &'static str,
    pub good: &'static str,
}

const fn example(bad: &'static str, good: &'static str) -> Option<Example> {
    Some(Example { config: "{}", bad, good })
}

pub struct Builtin {
    pub doc: &'static Doc,
    pub(crate) build: fn(Value) -> serde_json::Result<Box<dyn Rule>>,
}

/// Declares a rule's type. Its fields are the rule's options, and their doc comments go into the reference.
macro_rules! options {
    ($name:ident { $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr),* $(,)? }) => {
        #[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub(crate) struct $name {
            $($(#[$doc])* pub(crate) $field: $type),*
        }

        #[allow(clippy::derivable_impls)]
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }
    };
}

macro_rules! registry {
    ($($module:ident::$rule:ident),*; $($requested:ident),*) => {
        pub static BUILTINS: &[Builtin] = &[
            $(Builtin { doc: &$module::DOC, build: build::<$module::$rule> },)*
            $(Builtin { doc: &requested::$requested, build: build::<NoOptions> },)*
        ];

        pub(crate) fn option_schemas() -> Vec<(&'static str, Value)> {
            vec![
                $(($module::DOC.id, schemars::schema_for!($module::$rule).to_value()),)*
                $((requested::$requested.id, schemars::schema_for!(NoOptions).to_value()),)*
            ]
        }
    };
}

fn build<R: Rule + serde::de::DeserializeOwned + 'static>(options: Value) -> serde_json::Result<Box<dyn Rule>> {
    Ok(Box::new(serde_json::from_value::<R>(options)?))
}

options!(NoOptions {});

impl Rule for NoOptions {}

mod client_name_too_long;
mod consequential_hint_missing;
mod credential_in_catalog;
mod default_invalid;
mod description_missing;
mod description_missing_or_short;
mod description_short;
mod duplicate_name;
pub(crate) mod enum_in_prose;
mod example_invalid;
mod hidden_characters;
mod hint_contradiction;
mod llm_name_collision;
mod lookalike_name;
mod name_format;
pub(crate) mod optional_param_undocumented;
mod options_without_hint;
mod param_description_missing;
mod poisoned_text;
mod required_undeclared;
pub(crate) mod says_what_not_when;
mod scaffold_left;
mod schema_invalid;
pub(crate) mod token_budget;
mod tool_budget;
mod tool_malformed;
mod tool_redirect;

registry!(
    tool_malformed::ToolMalformed,
    duplicate_name::DuplicateName,
    name_format::NameFormat,
    description_missing::DescriptionMissing,
    description_short::DescriptionShort,
    param_description_missing::ParamDescriptionMissing,
    schema_invalid::SchemaInvalid,
    llm_name_collision::LlmNameCollision,
    tool_budget::ToolBudget,
    consequential_hint_missing::ConsequentialHintMissing,
    options_without_hint::OptionsWithoutHint,
    description_missing_or_short::DescriptionMissingOrShort,
    says_what_not_when::SaysWhatNotWhen,
    enum_in_prose::EnumInProse,
    optional_param_undocumented::OptionalParamUndocumented,
    required_undeclared::RequiredUndeclared,
    default_invalid::DefaultInvalid,
    example_invalid::ExampleInvalid,
    scaffold_left::ScaffoldLeft,
    client_name_too_long::ClientNameTooLong,
    hidden_characters::HiddenCharacters,
    lookalike_name::LookalikeName,
    poisoned_text::PoisonedText,
    tool_redirect::ToolRedirect,
    credential_in_catalog::CredentialInCatalog,
    hint_contradiction::HintContradiction,
    token_budget::TokenBudget;
    CONFUSABLE_PAIR,
    PROVIDER_REJECTS,
    PROVIDER_IGNORES,
    PROVIDER_DISPUTED,
    SOURCE_FAILED,
    BROWSER_REJECTS,
    JUDGE_FAILED,
    JUDGE_QUALITY,
    JUDGE_HINT,
    JUDGE_OVERLAP,
    JUDGE_TRUNCATED,
    JUDGE_UNAVAILABLE,
    JUDGE_TIMEOUT
);

pub fn find(id: &str) -> Option<&'static Doc> {
    BUILTINS.iter().map(|builtin| builtin.doc).find(|doc| doc.id == id)
}
