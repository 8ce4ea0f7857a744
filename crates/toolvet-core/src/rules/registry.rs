//! How a rule is declared, listed and built.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::analysis::confusion::PairOptions;
use crate::analysis::naming::Verbs;
use crate::analysis::opinion::JudgeOptions;
use crate::analysis::rule::Rule;
use crate::finding::meta::Meta;
use crate::profiles::Target;

/// A rule as its folder's registry lists it.
pub struct Registered {
    pub meta: &'static Meta,
    pub(crate) build: Builder,
    pub(crate) options_schema: fn() -> Value,
    #[cfg(test)]
    pub(crate) cases: fn() -> Vec<super::cases::Case>,
}

/// Makes a rule from the options that the config gives it.
pub(crate) type Builder = fn(Value, &Setup) -> serde_json::Result<Option<Box<dyn Rule>>>;

/// Settings that rules are built with, apart from each rule's own options.
#[derive(Default)]
pub(crate) struct Setup {
    pub(crate) targets: Vec<&'static Target>,
    pub(crate) verbs: Verbs,
    pub(crate) pairs: PairOptions,
    pub(crate) judge: JudgeOptions,
    pub(crate) min_score: Option<u32>,
}

pub(crate) trait Build: Rule + Sized + 'static {
    type Options: DeserializeOwned + JsonSchema;

    /// `None` where the settings leave the rule nothing to do.
    fn build(options: Self::Options, setup: &Setup) -> Option<Self>;
}

pub(crate) fn build<R: Build>(options: Value, setup: &Setup) -> serde_json::Result<Option<Box<dyn Rule>>> {
    let rule = R::build(serde_json::from_value(options)?, setup);
    Ok(rule.map(|rule| Box::new(rule) as Box<dyn Rule>))
}

pub(crate) fn options_schema<R: Build>() -> Value {
    schemars::schema_for!(R::Options).to_value()
}

/// Declares a rule's options with their defaults. Their doc comments go into the reference.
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

options!(NoOptions {});

/// Declares a rule that is made of its options alone.
macro_rules! rule {
    ($name:ident $options:tt) => {
        options!($name $options);

        impl $crate::rules::registry::Build for $name {
            type Options = Self;

            fn build(options: Self, _: &$crate::rules::registry::Setup) -> Option<Self> {
                Some(options)
            }
        }
    };
}

/// Declares a rule that needs only the chosen targets.
macro_rules! rule_for_targets {
    ($name:ident) => {
        pub(crate) struct $name($crate::profiles::chosen::Chosen);

        impl $crate::rules::registry::Build for $name {
            type Options = $crate::rules::registry::NoOptions;

            fn build(_: Self::Options, setup: &$crate::rules::registry::Setup) -> Option<Self> {
                Some(Self($crate::profiles::chosen::Chosen(setup.targets.clone())))
            }
        }
    };
}

/// A rule's test cases, written with the helpers in `rules::cases`.
macro_rules! cases {
    ($($case:expr),+ $(,)?) => {
        #[cfg(test)]
        pub(super) fn cases() -> Vec<$crate::rules::cases::Case> {
            use $crate::rules::cases::*;
            vec![$($case),+]
        }
    };
}

/// Declares a folder's rule files, and lists their rules in `RULES`.
macro_rules! registry {
    ($($file:ident::$rule:ident),+ $(,)?) => {
        $(pub(crate) mod $file;)+

        pub(crate) static RULES: &[$crate::rules::registry::Registered] = &[$(
            $crate::rules::registry::Registered {
                meta: &$file::META,
                build: $crate::rules::registry::build::<$file::$rule>,
                options_schema: $crate::rules::registry::options_schema::<$file::$rule>,
                #[cfg(test)]
                cases: $file::cases,
            },
        )+];
    };
}
