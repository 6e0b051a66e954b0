//! The one error type: what went wrong, where, and the way out.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Text that the user wrote: a file, or one `--set`.
#[derive(Debug, PartialEq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// What an error points at.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub source: Arc<Source>,
    /// Bytes of the source; `None` blames the whole of it.
    pub span: Option<Range<usize>>,
}

impl Place {
    /// The number and the text of the line on which it starts.
    pub fn line(&self) -> Option<(usize, &str)> {
        let above = self.source.text.get(..self.span.as_ref()?.start)?.matches('\n').count();
        Some((above + 1, self.source.text.lines().nth(above).unwrap_or_default()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// A scene or an argument is wrong.
    Input,
    /// Anything else: no device, no memory, a run that diverged.
    Failure,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub cause: Cause,
    pub message: String,
    pub help: Option<String>,
    pub place: Option<Place>,
}

impl Error {
    pub fn input(message: impl Into<String>) -> Self {
        Self { cause: Cause::Input, message: message.into(), help: None, place: None }
    }

    pub fn failure(message: impl Into<String>) -> Self {
        Self { cause: Cause::Failure, ..Self::input(message) }
    }

    pub fn cannot_write(path: &Path, reason: impl Display) -> Self {
        Self::failure(format!("cannot write {}: {reason}", path.display()))
            .help("check that the folder can be written and that the disk has room")
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn at(self, place: &Place) -> Self {
        Self { place: Some(place.clone()), ..self }
    }

    pub fn exit_code(&self) -> u8 {
        match self.cause {
            Cause::Input => 2,
            Cause::Failure => 1,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Unlike a primary title, a secondary one may run over several lines, as a build log does.
        let mut group = Group::with_title(Level::ERROR.secondary_title(&self.message));
        if let Some(Place { source, span }) = &self.place {
            group = match span {
                Some(span) => group.element(
                    Snippet::source(&source.text)
                        .path(&source.name)
                        .annotation(AnnotationKind::Primary.span(span.clone())),
                ),
                None => group.element(Origin::path(&source.name)),
            };
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Error {}

/// Turns a library's error into a failure that says what Undine was doing.
pub trait Doing<T> {
    fn doing(self, action: &str) -> Result<T>;
}

impl<T, E: Display> Doing<T> for Result<T, E> {
    fn doing(self, action: &str) -> Result<T> {
        self.map_err(|reason| Error::failure(format!("cannot {action}: {reason}")))
    }
}
