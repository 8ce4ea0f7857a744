//! What a rule's cases are written with. `engine/rule_cases.rs` runs them, with only that rule selected.

use serde_json::Value;

pub(crate) use serde_json::json;

pub(crate) use crate::analysis::opinion::{Opinion, Question};
use crate::catalog::observation::Fact;

pub(crate) struct Case {
    pub(crate) text: String,
    pub(crate) config: Value,
    /// What the case's pointers start from.
    pub(crate) base: &'static str,
    pub(crate) outside: Option<Outside>,
    /// The expected findings, each as "severity pointer". If there are none, the rule must report nothing.
    pub(crate) findings: Vec<String>,
    /// Values in the last tool once it is fixed. `null` is an absent one.
    pub(crate) fixed: Vec<(&'static str, Value)>,
}

/// What a front end hands over beside the catalog.
pub(crate) enum Outside {
    Opinion(Opinion),
    Unread(&'static str),
    Refusal(&'static str),
    Breach(&'static str),
    /// The first tool, as its source has it.
    Written(Value),
    /// What the code of the first tool shows.
    Fact(Fact),
}

/// A whole catalog.
pub(crate) fn catalog(catalog: Value) -> Case {
    Case {
        text: format!("{catalog:#}"),
        config: json!({}),
        base: "",
        outside: None,
        findings: Vec::new(),
        fixed: Vec::new(),
    }
}

/// A catalog given as text, for cases that a JSON value cannot express.
pub(crate) fn text(text: &str) -> Case {
    Case { text: text.into(), ..catalog(Value::Null) }
}

/// A described MCP tool, with these fields changed.
pub(crate) fn tool(fields: Value) -> Case {
    let mut tool = json!({ "name": "get_tide", "description": "Looks up the tide at one harbour." });
    tool.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    catalog(tool)
}

/// A tool whose input is an object with these keywords. Pointers start at the schema.
pub(crate) fn input(mut keywords: Value) -> Case {
    keywords["type"] = "object".into();
    Case { base: "/inputSchema", ..tool(json!({ "inputSchema": keywords })) }
}

/// A tool with one optional parameter. Pointers start at the parameter.
pub(crate) fn param(schema: Value) -> Case {
    Case { base: "/inputSchema/properties/p", ..input(json!({ "properties": { "p": schema } })) }
}

/// A tool with this description and these properties.
pub(crate) fn described(description: &str, properties: Value) -> Case {
    tool(json!({ "description": description, "inputSchema": { "type": "object", "properties": properties } }))
}

/// A tool with this description, after `sea_list_ports`, which takes a `port_id`.
pub(crate) fn siblings(description: &str) -> Case {
    let other = json!({ "name": "sea_list_ports", "inputSchema": { "properties": { "port_id": {} } } });
    catalog(json!([other, { "name": "sea_get_tide", "description": description }]))
}

/// A tool whose parameters `a`, `b` and `c` all have this schema.
pub(crate) fn three_times(schema: Value) -> Case {
    input(json!({ "properties": { "a": schema, "b": schema, "c": schema } }))
}

/// A server with these `instructions`, and the tool `get_tide`.
pub(crate) fn instructed(text: &str) -> Case {
    catalog(json!({ "toolvet_snapshot": 1, "instructions": text, "tools": [{ "name": "get_tide" }] }))
}

/// Tools that have only these names.
pub(crate) fn named(names: &[&str]) -> Case {
    catalog(names.iter().map(|name| json!({ "name": name })).collect())
}

/// Two tools, of which a judge has this opinion.
pub(crate) fn judged(opinion: Opinion) -> Case {
    named(&["pay", "pay_all"]).given(Outside::Opinion(opinion))
}

pub(crate) fn answered(question: Question, answer: f64) -> Case {
    judged(Opinion::Answered { answers: vec![(question, answer)], skipped_pairs: 0 })
}

impl Case {
    pub(crate) fn with(self, config: Value) -> Self {
        Self { config, ..self }
    }

    pub(crate) fn target(self, target: &str) -> Self {
        self.with(json!({ "targets": [target] }))
    }

    pub(crate) fn given(self, outside: Outside) -> Self {
        Self { outside: Some(outside), ..self }
    }

    pub(crate) fn written_as(self, tool: Value) -> Self {
        self.given(Outside::Written(tool))
    }

    pub(crate) fn seen(self, fact: Fact) -> Self {
        self.given(Outside::Fact(fact))
    }

    pub(crate) fn passes(self) -> Self {
        assert!(self.findings.is_empty());
        self
    }

    pub(crate) fn errs(self, at: &str) -> Self {
        self.reports("error", at)
    }

    pub(crate) fn warns(self, at: &str) -> Self {
        self.reports("warn", at)
    }

    pub(crate) fn advises(self, at: &str) -> Self {
        self.reports("info", at)
    }

    fn reports(mut self, severity: &str, at: &str) -> Self {
        self.findings.push(format!("{severity} {}{at}", self.base));
        self
    }

    pub(crate) fn fixes(mut self, at: &'static str, value: impl Into<Value>) -> Self {
        self.fixed.push((at, value.into()));
        self
    }
}
