//! The one error type, and the "did you mean" that most errors end with.

use std::fmt;

use crate::Name;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub file: String,
    /// From 1; `None` when the fault lies with the file as a whole.
    pub line: Option<usize>,
}

impl Origin {
    pub fn new(file: impl fmt::Display, line: usize) -> Self {
        Self { file: file.to_string(), line: Some(line) }
    }

    pub fn file(file: impl fmt::Display) -> Self {
        Self { file: file.to_string(), line: None }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

/// A cause, and where it lies if that is known. Boxed so that a `Result` is no bigger than its value.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    origin: Option<Origin>,
    /// What is wrong, and perhaps after a semicolon, what to do.
    cause: String,
    /// The name that nothing has, if that is the fault.
    stranger: Option<Name>,
}

impl Error {
    #[cold]
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { origin: None, cause: cause.to_string(), stranger: None }))
    }

    /// Says that no `kind` is called `name`, and suggests the nearest of `known`.
    #[cold]
    pub fn unknown<S: AsRef<str>>(kind: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let wanted = name.to_lowercase();
        let nearest = known
            .into_iter()
            .filter(|other| other.as_ref().len().abs_diff(name.len()) <= name.len().div_ceil(3) && name.len() <= 200)
            .map(|other| (strsim::damerau_levenshtein(&wanted, &other.as_ref().to_lowercase()), other))
            .filter(|(distance, _)| *distance <= name.len().div_ceil(3))
            .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())));
        let error = match nearest {
            Some((_, other)) => Self::new(format!("unknown {kind} `{name}`; did you mean `{}`?", other.as_ref())),
            None => Self::new(format!("unknown {kind} `{name}`")),
        };
        error.naming(name)
    }

    /// Places the error, unless something nearer to the fault has done so already.
    pub fn at(mut self, origin: Origin) -> Self {
        self.0.origin.get_or_insert(origin);
        self
    }

    /// Says what the cause is about.
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.0.origin.as_ref()
    }

    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Says that the fault is a name that nothing has.
    pub fn naming(mut self, stranger: &str) -> Self {
        self.0.stranger = Some(stranger.into());
        self
    }

    pub fn stranger(&self) -> Option<&Name> {
        self.0.stranger.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(origin) = self.origin() {
            write!(f, "{origin}: ")?;
        }
        f.write_str(self.cause())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted cause.
#[macro_export]
macro_rules! fail {
    ($($cause:tt)*) => {
        return Err($crate::Error::new(format_args!($($cause)*)))
    };
}
