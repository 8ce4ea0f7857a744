//! Text to vectors.

use crate::analysis::confusion::rounded;
use crate::analysis::confusion::terms::{self, Terms};
use crate::analysis::parallel;
use crate::language::javascript;
use crate::syntax::error::{Error, Result};

/// Turns texts into vectors whose cosine says how alike the texts are.
pub trait Embedder: Sync {
    /// Names the model and its version. Vectors are cached under it.
    fn id(&self) -> String;

    /// One vector for each text, in order.
    fn embed(&self, texts: &[String]) -> Result<Vec<Vector>>;

    /// Whether the embedder knows what words mean. Only then does a pair's similarity count toward its risk.
    fn is_semantic(&self) -> bool {
        true
    }

    /// Whether this is the `Builtin` embedder. A check makes its vectors directly from the words that it has already
    /// split.
    #[doc(hidden)]
    fn is_builtin(&self) -> bool {
        false
    }
}

/// A vector of length one, or zero.
#[derive(Debug, Clone, PartialEq)]
pub struct Vector(pub(super) Shape);

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Shape {
    Dense(Vec<f32>),
    Sparse(Terms),
}

impl Vector {
    /// Scales the values to length one.
    pub fn new(mut values: Vec<f32>) -> Self {
        let length = values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
        // A vector that already has length one is not scaled again, so that values from a cache keep every bit.
        if length > 0.0 && (length - 1.0).abs() > 1e-6 {
            for value in values.iter_mut() {
                *value = (f64::from(*value) / length) as f32;
            }
        }
        Self(Shape::Dense(values))
    }

    /// Empty for the built-in scorer's vectors.
    pub fn values(&self) -> &[f32] {
        if let Shape::Dense(values) = &self.0 { values } else { &[] }
    }

    /// How alike two texts are, from -1 to 1.
    pub fn cosine(&self, other: &Self) -> f64 {
        rounded(match (&self.0, &other.0) {
            (Shape::Sparse(a), Shape::Sparse(b)) => f64::from(terms::dot(a, b)),
            _ => self.values().iter().zip(other.values()).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum(),
        })
    }
}

/// Embeds the texts, and fails on malformed vectors, which would otherwise be reported as "no pair is alike".
pub fn embed_checked(embedder: &dyn Embedder, texts: &[String]) -> Result<Vec<Vector>> {
    let vectors = embedder.embed(texts)?;
    let sound = |vector: &Vector| match &vector.0 {
        Shape::Dense(values) => {
            values.iter().all(|value| value.is_finite()) && values.iter().any(|&value| value != 0.0)
        }
        Shape::Sparse(_) => true,
    };
    let fault = if vectors.len() != texts.len() {
        format!("{} vectors for {} texts", vectors.len(), texts.len())
    } else if vectors.iter().any(|vector| vector.values().len() != vectors[0].values().len()) {
        "vectors of different sizes".into()
    } else if !vectors.iter().all(sound) {
        "a vector that is empty, all zeros or not finite".into()
    } else {
        return Ok(vectors);
    };
    Err(Error::new(format!("the embedder {} gave {fault}", embedder.id())))
}

/// A name with `_`, `-` and camelCase opened into spaces.
pub(crate) fn opened_name(name: &str) -> String {
    let mut opened = String::with_capacity(name.len() + 4);
    let mut before = ' ';
    for c in name.chars() {
        match c {
            '_' | '-' if matches!(before, '_' | '-') => {}
            '_' | '-' => opened.push(' '),
            _ if c.is_ascii_uppercase() && (before.is_ascii_lowercase() || before.is_ascii_digit()) => {
                opened.extend([' ', c])
            }
            _ => opened.push(c),
        }
        before = c;
    }
    javascript::trim(&opened).into()
}

/// What a model reads when it chooses a tool. The lint and the runtime margins embed the same text.
pub fn text_of(name: &str, description: &str) -> String {
    match javascript::trim(description) {
        "" => opened_name(name),
        description => [&opened_name(name), ": ", description].concat(),
    }
}

/// The offline scorer: word stems with fixed weights. It needs no download, and a pair's similarity does not depend on
/// the rest of the catalog.
#[derive(Debug, Clone, Copy)]
pub struct Builtin;

impl Embedder for Builtin {
    fn id(&self) -> String {
        "builtin".into()
    }

    fn embed(&self, texts: &[String]) -> Result<Vec<Vector>> {
        Ok(parallel::map(texts.len(), |index| Vector(Shape::Sparse(terms::of_text(&texts[index])))))
    }

    fn is_semantic(&self) -> bool {
        false
    }

    fn is_builtin(&self) -> bool {
        true
    }
}

/// agentfootprint's mock, which counts letters.
#[derive(Debug, Clone, Copy)]
pub struct Mock;

impl Mock {
    /// A vector that is not yet of length one.
    pub fn counts(text: &str, dimensions: usize) -> Vec<f64> {
        let mut counts = vec![0.0; dimensions];
        for unit in text.encode_utf16().filter(|_| dimensions > 0) {
            counts[usize::from(unit) % dimensions] += 1.0;
        }
        counts
    }
}

impl Embedder for Mock {
    fn id(&self) -> String {
        "mock".into()
    }

    fn embed(&self, texts: &[String]) -> Result<Vec<Vector>> {
        Ok(texts
            .iter()
            .map(|text| Vector::new(Self::counts(text, 32).into_iter().map(|count| count as f32).collect()))
            .collect())
    }

    fn is_semantic(&self) -> bool {
        false
    }
}
