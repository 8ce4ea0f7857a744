//! One tool under check.

use std::cell::{OnceCell, RefCell};

use crate::analysis::confusion::wording;
use crate::analysis::credentials::{self, Credential};
use crate::analysis::passages;
use crate::analysis::passages::Passage;
use crate::analysis::texts::Texts;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::language::docstring::Argument;
use crate::language::effect::{self, Judgement};
use crate::language::english::is_english;
use crate::language::guidance::SplitDescription;
use crate::language::intent::{self, Intent};
use crate::language::mentions::Mention;
use crate::language::split::{Split, Splits};
use crate::language::{docstring, mentions};
use crate::schema::Outline;
use crate::schema::meta::{self, Draft, Fault, Reading};
use crate::schema::params::{Param, params};

/// A tool under check, with the analysis that rules share.
pub struct Subject<'a> {
    /// The tool itself.
    pub tool: &'a Tool,
    /// The catalog that it is in.
    pub catalog: &'a Catalog,
    /// False if `name` is absent or null.
    pub(crate) has_name: bool,
    pub(crate) outline: Outline<'a>,
    params: OnceCell<Vec<Param<'a>>>,
    faults: OnceCell<Vec<Fault>>,
    effect: OnceCell<Judgement<'a>>,
    english: OnceCell<bool>,
    credentials: OnceCell<Vec<Credential<'a>>>,
    texts: OnceCell<Texts<'a>>,
    splits: OnceCell<Splits<'a>>,
    parted: OnceCell<SplitDescription<'a>>,
    docstring: OnceCell<Vec<Argument<'a>>>,
    mentions: OnceCell<Vec<Mention<'a>>>,
    passages: OnceCell<Vec<Passage<'a>>>,
    intents: OnceCell<Vec<(Intent, &'a str, String)>>,
    /// Whether each provider's table that has been run rejects the tool, by the table's address.
    pub(crate) rejections: RefCell<Vec<(usize, bool)>>,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(tool: &'a Tool, catalog: &'a Catalog) -> Self {
        Self {
            tool,
            catalog,
            has_name: tool.body().has("name"),
            outline: Outline::new(tool.schema(), tool.schema_pointer()),
            params: OnceCell::new(),
            faults: OnceCell::new(),
            effect: OnceCell::new(),
            english: OnceCell::new(),
            credentials: OnceCell::new(),
            texts: OnceCell::new(),
            splits: OnceCell::new(),
            parted: OnceCell::new(),
            docstring: OnceCell::new(),
            mentions: OnceCell::new(),
            passages: OnceCell::new(),
            intents: OnceCell::new(),
            rejections: RefCell::default(),
        }
    }

    /// Every parameter at every depth.
    pub fn params(&self) -> &[Param<'a>] {
        self.params
            .get_or_init(|| self.tool.schema().map(|root| params(root, &self.outline.resolver)).unwrap_or_default())
    }

    /// Why the schema is not valid by its own draft.
    pub(crate) fn schema_faults(&self) -> &[Fault] {
        self.faults.get_or_init(|| {
            let draft = self.tool.schema().and_then(Draft::named_in).unwrap_or(Draft::Seven);
            let mut faults = meta::shape_faults(
                &self.outline,
                Reading { draft, null_is_absent: true, gemini: self.tool.has_gemini_schema() },
            );
            faults.extend(meta::compile_faults(&self.outline));
            faults
        })
    }

    pub(crate) fn effect(&self) -> Judgement<'a> {
        *self.effect.get_or_init(|| {
            effect::judge(self.tool.name(), if self.is_english() { self.tool.description() } else { "" })
        })
    }

    pub(crate) fn texts(&self) -> &Texts<'a> {
        self.texts.get_or_init(|| Texts::of(&self.tool.entry))
    }

    /// The words of a text. Those of the tool's own prose, or of a slice of it, are found only once.
    pub(crate) fn split<'t>(&self, text: &'t str) -> Split<'_, 't>
    where
        'a: 't,
    {
        let prose = || self.texts().all.iter().filter(|text| text.may_be_sentence() || text.under == "description");
        self.splits.get_or_init(|| Splits::new(prose().map(|text| text.text))).of(text)
    }

    /// The description, with its guidance set apart.
    pub(crate) fn parted(&self) -> &SplitDescription<'a> {
        self.parted.get_or_init(|| wording::parted(self.tool, self.catalog))
    }

    /// The arguments that the description lists.
    pub(crate) fn docstring(&self) -> &[Argument<'a>] {
        self.docstring.get_or_init(|| docstring::arguments(self.tool.description()))
    }

    /// The names in the description.
    pub(crate) fn mentions(&self) -> &[Mention<'a>] {
        self.mentions.get_or_init(|| mentions::find(self.tool.description()))
    }

    /// The texts about the tool's parameters, in the order of the parameters.
    pub(super) fn passages(&self) -> &[Passage<'a>] {
        self.passages.get_or_init(|| passages::find(self))
    }

    /// Suspect sentences, with their pointers.
    pub(crate) fn intents(&self) -> &[(Intent, &'a str, String)] {
        self.intents.get_or_init(|| {
            let texts = self.texts();
            let prose = texts.all.iter().filter(|text| text.may_be_sentence());
            prose
                .flat_map(|text| {
                    intent::find(&self.split(text.text))
                        .into_iter()
                        .map(move |(intent, sentence)| (intent, sentence, texts.pointer(text)))
                })
                .collect()
        })
    }

    pub(crate) fn credentials(&self) -> &[Credential<'a>] {
        self.credentials.get_or_init(|| credentials::find(self))
    }

    pub(crate) fn is_english(&self) -> bool {
        *self.english.get_or_init(|| is_english(&self.split(self.tool.description())))
    }
}
