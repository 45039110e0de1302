//! The types that a handler sees, decided once for both languages.

mod builder;
mod reading;

pub use builder::declare;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Any,
    Boolean,
    Integer,
    Number,
    String,
    Array(Box<Type>),
    Map(Box<Type>),
    Nullable(Box<Type>),
    Named(String),
    /// A named type inside itself, with no array or map between.
    Recursive(String),
}

pub struct Declaration {
    pub name: String,
    pub doc: String,
    pub shape: Shape,
}

pub enum Shape {
    Struct {
        fields: Vec<Field>,
        rest: Rest,
    },
    /// Each variant's name, and the text that it stands for.
    Enum(Vec<(String, String)>),
    /// Each variant's name and type. The first that fits is taken.
    Union(Vec<(String, Type)>),
    Alias(Type),
}

/// What becomes of properties that a struct has no field for.
#[derive(Clone, PartialEq)]
pub enum Rest {
    Ignored,
    Refused,
    /// Kept under this identifier.
    Kept(String),
}

pub struct Field {
    pub key: String,
    pub identifier: String,
    pub doc: String,
    pub kind: Type,
    pub is_optional: bool,
}

impl Type {
    fn nullable(self) -> Self {
        match self {
            Self::Any | Self::Nullable(_) => self,
            other => Self::Nullable(Box::new(other)),
        }
    }

    /// The type as an item of an array or map, which needs no box of its own.
    fn held(self) -> Box<Self> {
        Box::new(match self {
            Self::Recursive(name) => Self::Named(name),
            Self::Nullable(inner) => Self::Nullable(inner.held()),
            other => other,
        })
    }
}
